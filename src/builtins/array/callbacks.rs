//! The methods that call a function for each element that is present.

use super::sequence::{ArrayLike, Direction, Sequence};
use crate::heap::{Class, Object, Value};
use crate::runtime::{Call, Completion, Vm};

/// A function that a program passed in, with the `this` to call it on.
#[derive(Clone, Copy)]
pub struct Callback {
    pub function: Object,
    this: Value,
}

impl Callback {
    #[inline]
    pub fn new(vm: &mut Vm, function: Value, this: Value) -> Completion<Callback> {
        Ok(Callback { function: vm.require_callable(function)?, this })
    }

    pub fn optional(vm: &mut Vm, function: Value, this: Value) -> Completion<Option<Callback>> {
        if function.is_undefined() { Ok(None) } else { Callback::new(vm, function, this).map(Some) }
    }

    /// The `(callback, thisArg)` that most methods take.
    #[inline]
    pub fn from_arguments(vm: &mut Vm, call: Call) -> Completion<Callback> {
        Callback::new(vm, call.arg(0), call.arg(1))
    }

    #[inline(always)]
    pub fn call(self, vm: &mut Vm, arguments: &[Value]) -> Completion<Value> {
        let result = vm.call(self.function, self.this, arguments)?;
        // Calling a built-in never collects, so a loop of such calls would pile up their garbage.
        if self.function.class() != Class::Closure {
            vm.safepoint()?;
        }
        Ok(result)
    }

    #[inline(always)]
    pub fn call_on_element(
        self,
        vm: &mut Vm,
        sequence: impl Sequence,
        element: Value,
        index: u64,
    ) -> Completion<Value> {
        self.call(vm, &[element, index.into(), sequence.object().into()])
    }
}

/// Gives `stop` each element with its index and what the callback made of it. Says whether that ever returned `true`.
#[inline(always)]
fn visit_until<S: Sequence>(
    vm: &mut Vm,
    sequence: S,
    callback: Callback,
    mut stop: impl FnMut(&mut Vm, Value, u64, Value) -> Completion<bool>,
) -> Completion<bool> {
    for index in 0..sequence.length() {
        let stopped = vm.scoped(|vm| {
            let Some(element) = sequence.visited(vm, index)? else { return Ok(false) };
            let result = callback.call_on_element(vm, sequence, element, index)?;
            stop(vm, element, index, result)
        })?;
        if stopped {
            return Ok(true);
        }
    }
    Ok(false)
}

pub fn for_each<S: Sequence>(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (sequence, callback) = (S::open(vm, call)?, Callback::from_arguments(vm, call)?);
    visit_until(vm, sequence, callback, |_, _, _, _| Ok(false))?;
    Ok(Value::UNDEFINED)
}

pub fn every<S: Sequence>(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (sequence, callback) = (S::open(vm, call)?, Callback::from_arguments(vm, call)?);
    let found_exception = visit_until(vm, sequence, callback, |_, _, _, result| Ok(!result.is_truthy()))?;
    Ok((!found_exception).into())
}

pub fn some<S: Sequence>(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (sequence, callback) = (S::open(vm, call)?, Callback::from_arguments(vm, call)?);
    visit_until(vm, sequence, callback, |_, _, _, result| Ok(result.is_truthy())).map(Value::from)
}

pub fn map<S: Sequence>(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (sequence, callback) = (S::open(vm, call)?, Callback::from_arguments(vm, call)?);
    let mapped = sequence.species_create(vm, sequence.length())?;
    visit_until(vm, sequence, callback, |vm, _, index, result| mapped.initialize(vm, index, result).map(|()| false))?;
    Ok(mapped.object().into())
}

pub fn filter(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (array, callback) = (ArrayLike::open(vm, call)?, Callback::from_arguments(vm, call)?);
    let kept = array.species_create(vm, 0)?;
    Ok(filter_into(vm, array, callback, kept)?.object.into())
}

/// Appends the elements that the callback accepts.
pub fn filter_into<S: Sequence>(vm: &mut Vm, source: S, test: Callback, mut kept: ArrayLike) -> Completion<ArrayLike> {
    visit_until(vm, source, test, |vm, element, _, result| {
        if result.is_truthy() {
            kept.initialize(vm, kept.length, element)?;
            kept.length += 1;
        }
        Ok(false)
    })?;
    Ok(kept)
}

pub fn reduce<S: Sequence>(vm: &mut Vm, call: Call) -> Completion<Value> {
    fold::<S>(vm, call, Direction::Forward)
}

pub fn reduce_right<S: Sequence>(vm: &mut Vm, call: Call) -> Completion<Value> {
    fold::<S>(vm, call, Direction::Backward)
}

fn fold<S: Sequence>(vm: &mut Vm, call: Call, direction: Direction) -> Completion<Value> {
    let (sequence, callback) = (S::open(vm, call)?, Callback::new(vm, call.arg(0), Value::UNDEFINED)?);
    let mut accumulator = call.args().get(1).copied();
    for index in direction.through(0..sequence.length()) {
        accumulator =
            vm.scoped(|vm| match (accumulator.map(|so_far| vm.pin(so_far)), sequence.visited(vm, index)?) {
                (Some(so_far), Some(element)) => {
                    callback.call(vm, &[so_far, element, index.into(), sequence.object().into()]).map(Some)
                }
                (so_far, element) => Ok(so_far.or(element)),
            })?;
    }
    accumulator.ok_or_else(|| vm.type_error("Reduce of empty array with no initial value"))
}
