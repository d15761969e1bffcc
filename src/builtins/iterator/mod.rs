//! `Iterator`: the prototype that all built-in iterators share, with the methods that consume one.

mod helper;
mod wrapper;

use std::ops::ControlFlow;

use super::array::callbacks::Callback;
use crate::heap::{Instance, Object, ObjectData, Value};
use crate::runtime::{Builtin, Call, Completion, IteratorRecord, Refusal, Throw, Vm, accessor, method};

pub static ITERATOR: Builtin =
    Builtin::class("Iterator", 0, construct).statics(&[method("from", 1, wrapper::from)]).prototype(&[
        accessor(
            "constructor",
            |vm, _| Ok(vm.intrinsic(&ITERATOR).into()),
            |vm, call| set_on_heir(vm, call, "constructor"),
        ),
        method("reduce", 1, reduce),
        method("toArray", 0, to_array),
        method("forEach", 1, |vm, call| search(vm, call, |_| false).map(|_| Value::UNDEFINED)),
        method("some", 1, |vm, call| Ok(search(vm, call, Value::is_truthy)?.is_some().into())),
        method("every", 1, |vm, call| Ok(search(vm, call, |result| !result.is_truthy())?.is_none().into())),
        method("find", 1, |vm, call| Ok(search(vm, call, Value::is_truthy)?.unwrap_or_default())),
        method("map", 1, helper::map),
        method("filter", 1, helper::filter),
        method("take", 1, helper::take),
        method("drop", 1, helper::drop),
        method("flatMap", 1, helper::flat_map),
        method("@@iterator", 0, |_, call| Ok(call.this())),
        accessor(
            "@@toStringTag",
            |vm, _| Ok(vm.static_value("Iterator")),
            |vm, call| set_on_heir(vm, call, "@@toStringTag"),
        ),
    ]);

/// What an iterator over an array or a collection gives at each step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Yields {
    Keys,
    Values,
    Entries,
}

fn construct(vm: &mut Vm, call: Call) -> Completion<Value> {
    if vm.require_new(call, &ITERATOR)? == call.callee() {
        return Err(vm.type_error("Abstract class Iterator not directly constructable"));
    }
    let prototype = vm.prototype_from_constructor(call, &ITERATOR)?;
    Ok(vm.new_object_with_prototype(Some(prototype)).into())
}

/// The setter of a property that looks like data to the objects that inherit it, but cannot be changed where it is.
fn set_on_heir(vm: &mut Vm, call: Call, key: &'static str) -> Completion<Value> {
    let (heir, key) = (receiver(vm, call)?, vm.key(key));
    if heir == vm.prototype(&ITERATOR) {
        vm.insist(Err(Refusal::ReadOnly), heir, Some(key))?;
    } else if vm.has_own_property(heir, key)? {
        vm.set(heir, key, call.arg(0))?;
    } else {
        vm.create_data_property(heir, key, call.arg(0))?;
    }
    Ok(Value::UNDEFINED)
}

/// The `this` that a built-in iterator's step was given, which must carry a `T`.
#[inline(always)]
pub fn stepped<T: ObjectData>(vm: &mut Vm, this: Value, builtin: &'static Builtin) -> Completion<Instance<T>> {
    this.downcast().ok_or_else(|| cannot_step(vm, this, builtin))
}

#[cold]
fn cannot_step(vm: &mut Vm, this: Value, builtin: &'static Builtin) -> Throw {
    let (class, receiver) = (builtin.name, vm.describe(this));
    vm.type_error(format_args!("Method {class}.prototype.next called on incompatible receiver {receiver}"))
}

fn receiver(vm: &mut Vm, call: Call) -> Completion<Object> {
    call.this()
        .as_object()
        .ok_or_else(|| vm.type_error(format_args!("Iterator.prototype.{} called on non-object", call.name())))
}

/// Opens `this` and checks the method's argument. A bad argument closes the iterator, since nobody else will.
fn open_with<T>(
    vm: &mut Vm,
    call: Call,
    check: impl FnOnce(&mut Vm, Value) -> Completion<T>,
) -> Completion<(IteratorRecord, T)> {
    let iterator = receiver(vm, call)?;
    let argument = check(vm, call.arg(0)).map_err(|throw| vm.close_iterator_and_rethrow(iterator, throw))?;
    Ok((vm.get_iterator_direct(iterator)?, argument))
}

fn open_with_callback(vm: &mut Vm, call: Call) -> Completion<(IteratorRecord, Callback)> {
    open_with(vm, call, |vm, function| Callback::new(vm, function, Value::UNDEFINED))
}

/// The first value for which the callback's result is one that `stops`.
fn search(vm: &mut Vm, call: Call, stops: fn(Value) -> bool) -> Completion<Option<Value>> {
    let (source, callback) = open_with_callback(vm, call)?;
    let mut indices = 0u64..;
    vm.drain_iterator(source, |vm, value| {
        let result = callback.call(vm, &[value, indices.next().unwrap_or_default().into()])?;
        Ok(if stops(result) { ControlFlow::Break(value) } else { ControlFlow::Continue(()) })
    })
}

fn reduce(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (source, callback) = open_with_callback(vm, call)?;
    let (initial, mut index) = match call.args().get(1) {
        Some(&initial) => (Some(initial), 0u64),
        None => (vm.step_iterator(source)?, 1),
    };
    let initial = initial.ok_or_else(|| vm.type_error("Reduce of a done iterator with no initial value"))?;
    // It lives in the heap, since the pins of one round are gone when the next one runs the iterator.
    let accumulator = vm.pin(vm.heap.alloc(std::cell::Cell::new(initial)));
    vm.drain_iterator(source, |vm, value| {
        accumulator.set(callback.call(vm, &[accumulator.get(), value, index.into()])?);
        index += 1;
        Ok(ControlFlow::<()>::Continue(()))
    })?;
    Ok(accumulator.get())
}

fn to_array(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (source, ()) = open_with(vm, call, |_, _| Ok(()))?;
    let array = vm.new_array(&[]);
    while let Some(value) = vm.scoped(|vm| vm.step_iterator(source))? {
        array.push(value);
    }
    Ok(array.into())
}
