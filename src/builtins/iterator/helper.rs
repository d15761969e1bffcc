//! The lazy iterator helpers. The standard writes each as a generator; here each is a step over a little state.

use std::cell::Cell;

use super::wrapper::open_flattenable;
use super::{ITERATOR, open_with, open_with_callback, stepped};
use crate::heap::{ObjectData, Value};
use crate::runtime::{Builtin, Call, Completion, IteratorRecord, MAX_SAFE_INTEGER, Native, Vm, method, shared, tag};
use crate::trace_fields;

static NEXT: Native = Native::next(step);

static HELPER: Builtin =
    Builtin::object("Iterator Helper", &[shared("next", &NEXT), method("return", 0, close), tag("Iterator Helper")])
        .extends(&ITERATOR);

struct Helper {
    source: IteratorRecord,
    advance: Advance,
    /// `undefined` for `take` and `drop`.
    callback: Value,
    /// The index for the callback, or how many values are still to be taken or dropped.
    count: Cell<u64>,
    /// The iterator that `flatMap` is part of the way through.
    inner: Cell<Option<IteratorRecord>>,
    state: Cell<State>,
}

type Advance = fn(&Helper, &mut Vm) -> Completion<Option<Value>>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Unstarted,
    Suspended,
    Running,
    Done,
}

trace_fields!(Helper: source, callback, inner);

impl ObjectData for Helper {
    fn class_name(&self) -> &'static str {
        "Iterator Helper"
    }
}

pub fn map(vm: &mut Vm, call: Call) -> Completion<Value> {
    with_callback(vm, call, Helper::next_mapped)
}

pub fn filter(vm: &mut Vm, call: Call) -> Completion<Value> {
    with_callback(vm, call, Helper::next_accepted)
}

pub fn flat_map(vm: &mut Vm, call: Call) -> Completion<Value> {
    with_callback(vm, call, Helper::next_flattened)
}

pub fn take(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (source, limit) = open_with(vm, call, to_limit)?;
    Ok(new_helper(vm, source, Helper::next_taken, Value::UNDEFINED, limit))
}

pub fn drop(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (source, limit) = open_with(vm, call, to_limit)?;
    Ok(new_helper(vm, source, Helper::next_after_dropping, Value::UNDEFINED, limit))
}

fn with_callback(vm: &mut Vm, call: Call, advance: Advance) -> Completion<Value> {
    let (source, callback) = open_with_callback(vm, call)?;
    Ok(new_helper(vm, source, advance, callback.function.into(), 0))
}

/// Infinity becomes a count that no program can use up.
fn to_limit(vm: &mut Vm, value: Value) -> Completion<u64> {
    let complaint = match vm.to_number(value)? {
        limit if limit.is_finite() && limit > MAX_SAFE_INTEGER as f64 => "must be a safe integer or Infinity",
        limit if limit > -1.0 => return Ok(limit as u64),
        _ => "must be positive",
    };
    let limit = vm.describe(value);
    Err(vm.range_error(format_args!("{limit} {complaint}")))
}

fn new_helper(vm: &mut Vm, source: IteratorRecord, advance: Advance, callback: Value, count: u64) -> Value {
    let (count, inner, state) = (Cell::new(count), Cell::new(None), Cell::new(State::Unstarted));
    vm.new_instance(&HELPER, Helper { source, advance, callback, count, inner, state }).into()
}

fn step(vm: &mut Vm, this: Value) -> Completion<Option<Value>> {
    let helper = stepped::<Helper>(vm, this, &HELPER)?;
    helper.run(vm, State::Running, helper.advance)
}

fn close(vm: &mut Vm, call: Call) -> Completion<Value> {
    let helper = vm.this_instance::<Helper>(call, &HELPER)?;
    let meanwhile = if helper.state.get() == State::Unstarted { State::Done } else { State::Running };
    helper.run(vm, meanwhile, Helper::close_sources)?;
    Ok(vm.new_iterator_result(Value::UNDEFINED, true).into())
}

impl Helper {
    /// Resumes as a generator does: never twice at once, and never again after it has ended or thrown.
    #[inline]
    fn run(&self, vm: &mut Vm, meanwhile: State, body: Advance) -> Completion<Option<Value>> {
        match self.state.get() {
            State::Running => return Err(vm.type_error("Generator is already running")),
            State::Done => return Ok(None),
            State::Unstarted | State::Suspended => self.state.set(meanwhile),
        }
        let outcome = body(self, vm);
        self.state.set(if matches!(outcome, Ok(Some(_))) { State::Suspended } else { State::Done });
        outcome
    }

    fn closing_on_throw<T>(&self, vm: &mut Vm, body: impl FnOnce(&mut Vm) -> Completion<T>) -> Completion<T> {
        body(vm).map_err(|throw| vm.close_iterator_and_rethrow(self.source.iterator, throw))
    }

    fn apply_callback(&self, vm: &mut Vm, value: Value) -> Completion<Value> {
        let index = self.count.replace(self.count.get() + 1);
        self.closing_on_throw(vm, |vm| vm.call(self.callback, Value::UNDEFINED, &[value, index.into()]))
    }

    fn close_sources(&self, vm: &mut Vm) -> Completion<Option<Value>> {
        if let Some(inner) = self.inner.get() {
            self.closing_on_throw(vm, |vm| vm.close_iterator(inner.iterator))?;
        }
        vm.close_iterator(self.source.iterator).map(|()| None)
    }

    fn next_mapped(&self, vm: &mut Vm) -> Completion<Option<Value>> {
        vm.step_iterator(self.source)?.map(|value| self.apply_callback(vm, value)).transpose()
    }

    fn next_accepted(&self, vm: &mut Vm) -> Completion<Option<Value>> {
        while let Some(value) = vm.scoped(|vm| vm.step_iterator(self.source))? {
            let verdict = vm.scoped(|vm| {
                vm.pin(value);
                self.apply_callback(vm, value)
            })?;
            if verdict.is_truthy() {
                return Ok(Some(value));
            }
        }
        Ok(None)
    }

    fn next_taken(&self, vm: &mut Vm) -> Completion<Option<Value>> {
        let Some(remaining) = self.count.get().checked_sub(1) else { return self.close_sources(vm) };
        self.count.set(remaining);
        vm.step_iterator(self.source)
    }

    fn next_after_dropping(&self, vm: &mut Vm) -> Completion<Option<Value>> {
        for _ in 0..self.count.take() {
            // A dropped result's `value` is not even read.
            let is_done = vm.scoped(|vm| {
                let result = vm.call(self.source.next, self.source.iterator, &[])?;
                let result = vm.require_iterator_result(result)?;
                vm.safepoint()?;
                vm.get(result, "done").map(Value::is_truthy)
            })?;
            if is_done {
                return Ok(None);
            }
        }
        vm.step_iterator(self.source)
    }

    fn next_flattened(&self, vm: &mut Vm) -> Completion<Option<Value>> {
        loop {
            if let Some(inner) = self.inner.get()
                && let Some(value) = vm.scoped(|vm| self.closing_on_throw(vm, |vm| vm.step_iterator(inner)))?
            {
                return Ok(Some(value));
            }
            self.inner.set(vm.scoped(|vm| self.open_next_inner(vm))?);
            if self.inner.get().is_none() {
                return Ok(None);
            }
        }
    }

    fn open_next_inner(&self, vm: &mut Vm) -> Completion<Option<IteratorRecord>> {
        let Some(mapped) = self.next_mapped(vm)? else { return Ok(None) };
        self.closing_on_throw(vm, |vm| open_flattenable(vm, mapped, "Iterator.prototype.flatMap")).map(Some)
    }
}
