//! `Array.fromAsync`, an async function in Rust: each `await` in it is a stage of a small state machine.

use std::cell::Cell;

use super::ARRAY;
use crate::builtins::async_from_sync;
use crate::builtins::promise::{Continuation, Outcome, Promise, Reaction};
use crate::heap::{Instance, Object, ObjectData, Value};
use crate::runtime::{Call, Completion, IteratorRecord, Vm};
use crate::trace_fields;

/// One call in progress.
struct Collection {
    /// An async iterator, or an array-like object.
    source: Object,
    /// The iterator's `next` method.
    next: Option<Value>,
    /// The length of an array-like.
    length: u64,
    mapper: Option<Object>,
    mapper_this: Value,
    array: Object,
    count: Cell<u64>,
    awaiting: Cell<Awaiting>,
    /// What to reject with, once the iterator is closed.
    error: Cell<Value>,
    result: Instance<Promise>,
}

trace_fields!(Collection: source, next, mapper, mapper_this, array, error, result);

impl ObjectData for Collection {
    fn class_name(&self) -> &'static str {
        "Array.fromAsync"
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Awaiting {
    /// An iterator result, or an element of an array-like.
    Input,
    Mapped,
    Closing,
}

pub(super) fn from_async(vm: &mut Vm, call: Call) -> Completion<Value> {
    let result = vm.new_promise();
    match vm.attempt(|vm| begin(vm, call, result))? {
        Ok(this) => vm.attempt(|vm| request_input(vm, this))?.or_else(|error| fail(vm, this, error))?,
        Err(reason) => vm.reject_promise(result, reason),
    }
    Ok(result.into())
}

fn begin(vm: &mut Vm, call: Call, result: Instance<Promise>) -> Completion<Instance<Collection>> {
    let (items, mapper) = (call.arg(0), call.arg(1));
    let mapper = match mapper.as_callable() {
        None if !mapper.is_undefined() => return Err(vm.complain(mapper, "is not a function")),
        mapper => mapper,
    };
    let async_method = vm.get_method(items, "@@asyncIterator")?;
    let method = if async_method.is_some() { async_method } else { vm.get_method(items, "@@iterator")? };
    let constructor = call.this().as_constructor().unwrap_or_else(|| vm.intrinsic(&ARRAY));
    let (array, source, next, length) = if let Some(method) = method {
        let array = vm.construct(constructor, &[])?;
        let record = vm.get_iterator_from_method(items, method)?;
        let IteratorRecord { iterator, next } =
            if async_method.is_some() { record } else { async_from_sync::wrap(vm, record)? };
        (array, iterator, Some(next), 0)
    } else {
        let source = vm.to_object(items)?;
        let length = vm.length_of_array_like(source)?;
        (vm.construct(constructor, &[length.into()])?, source, None, length)
    };
    let (mapper_this, count, awaiting, error) = (call.arg(2), 0.into(), Awaiting::Input.into(), Cell::default());
    let collection = Collection { source, next, length, mapper, mapper_this, array, count, awaiting, error, result };
    Ok(vm.new_instance_with_prototype(None, collection))
}

fn wait(vm: &mut Vm, this: Instance<Collection>, awaiting: Awaiting, value: Value) -> Completion<()> {
    this.awaiting.set(awaiting);
    vm.await_value(value, Reaction::continuing(this))
}

fn request_input(vm: &mut Vm, this: Instance<Collection>) -> Completion<()> {
    let input = match this.next {
        Some(next) => vm.call(next, this.source, &[])?,
        None if this.count.get() < this.length => vm.get(this.source, this.count.get())?,
        None => return finish(vm, this),
    };
    wait(vm, this, Awaiting::Input, input)
}

fn accept_input(vm: &mut Vm, this: Instance<Collection>, input: Value) -> Completion<()> {
    let item = if this.next.is_some() { vm.read_iterator_result(input)? } else { Some(input) };
    let Some(item) = item else { return finish(vm, this) };
    let Some(mapper) = this.mapper else { return store(vm, this, item) };
    let mapped = vm.call(mapper, this.mapper_this, &[item, this.count.get().into()])?;
    wait(vm, this, Awaiting::Mapped, mapped)
}

fn store(vm: &mut Vm, this: Instance<Collection>, value: Value) -> Completion<()> {
    vm.create_data_property(this.array, this.count.get(), value)?;
    this.count.update(|count| count + 1);
    request_input(vm, this)
}

fn finish(vm: &mut Vm, this: Instance<Collection>) -> Completion<()> {
    vm.set(this.array, "length", this.count.get())?;
    vm.resolve_promise(this.result, this.array)
}

/// An iterator is closed first. V8 does that even when the failure is the iterator's own, which the standard does not.
fn fail(vm: &mut Vm, this: Instance<Collection>, error: Value) -> Completion<()> {
    this.error.set(error);
    let close = |vm: &mut Vm| {
        let Some(method) = vm.get_method(this.source.into(), "return")? else { return Ok(false) };
        let closing = vm.call(method, this.source, &[])?;
        wait(vm, this, Awaiting::Closing, closing).map(|()| true)
    };
    let must_close = this.next.is_some() && this.awaiting.get() != Awaiting::Closing;
    if !(must_close && vm.attempt(close)?.unwrap_or(false)) {
        vm.reject_promise(this.result, error);
    }
    Ok(())
}

impl Continuation for Collection {
    fn resume(vm: &mut Vm, this: Instance<Self>, outcome: Outcome) -> Completion<()> {
        let progress = match (this.awaiting.get(), outcome) {
            (Awaiting::Closing, _) => Err(this.error.get()),
            (_, Err(reason)) => Err(reason),
            (Awaiting::Input, Ok(input)) => vm.attempt(|vm| accept_input(vm, this, input))?,
            (Awaiting::Mapped, Ok(value)) => vm.attempt(|vm| store(vm, this, value))?,
        };
        progress.or_else(|error| fail(vm, this, error))
    }
}
