//! Nodes that step through iterators. Their state is in the frame, so that it survives a suspension.

use super::*;
use crate::interpreter::subject::Origin;
use crate::runtime::{IteratorRecord, Unwinding};

/// Two slots: the iterator, or `undefined` once it is done, and then its `next` method. For an array that needs no
/// iterator object, they hold the array and an index.
#[derive(Clone, Copy)]
pub struct IteratorSlots(pub u32);

impl IteratorSlots {
    pub fn fill(self, frame: Frame, record: IteratorRecord) {
        frame.set(self.0, record.iterator.into());
        // A `next` that is a number fails in the same way as `undefined`, and must not pass for an index.
        frame.set(self.0 + 1, if record.next.is_number() { Value::UNDEFINED } else { record.next });
    }

    /// The iterator, unless it is done or there is no such object.
    #[inline(always)]
    pub fn record(self, frame: Frame) -> Option<IteratorRecord> {
        let next = frame.get(self.0 + 1);
        frame.get(self.0).as_object().filter(|_| !next.is_number()).map(|iterator| IteratorRecord { iterator, next })
    }

    /// For `yield*` and `for await`, which always have an iterator object.
    #[inline(always)]
    pub fn call_next(self, vm: &mut Vm, frame: Frame, arguments: &[Value]) -> Completion<Value> {
        vm.call(frame.get(self.0 + 1), frame.get(self.0), arguments)
    }

    /// The next value, or `None` at the end.
    #[inline(always)]
    pub fn step(self, vm: &mut Vm, frame: Frame, position: u32) -> Completion<Option<Value>> {
        if let (Some(array), Some(index)) = (frame.get(self.0).as_object(), frame.get(self.0 + 1).as_int())
            && let Some(element) = array.element(index as usize)
        {
            frame.set(self.0 + 1, Value::int(index + 1));
            return Ok(Some(element));
        }
        self.step_slowly(vm, frame, position)
    }

    #[inline(never)]
    fn step_slowly(self, vm: &mut Vm, frame: Frame, position: u32) -> Completion<Option<Value>> {
        let Some(iterator) = frame.get(self.0).as_object() else { return Ok(None) };
        let next = frame.get(self.0 + 1);
        vm.stack.set_position(position);
        let result = vm.scoped(|vm| match next.as_number() {
            Some(index) if index >= f64::from(iterator.array_length()) => Ok(None),
            Some(index) => {
                frame.set(self.0 + 1, (index + 1.0).into());
                vm.get(iterator, index as u64).map(Some)
            }
            None => vm.step_iterator(IteratorRecord { iterator, next }),
        });
        // An iterator that has ended or thrown is not closed.
        if !matches!(result, Ok(Some(_))) {
            frame.set(self.0, Value::UNDEFINED);
        }
        result
    }

    /// The values that are left, for the `...rest` of an array pattern.
    pub fn rest(self, vm: &mut Vm, frame: Frame, position: u32) -> Completion<Value> {
        let array = vm.new_array(&[]);
        while let Some(value) = self.step(vm, frame, position)? {
            array.push(value);
            vm.charge(1)?;
        }
        Ok(array.into())
    }
}

/// Starts a `for...of` or an array pattern.
pub struct OpenIterator {
    pub iterable: Input,
    pub slots: IteratorSlots,
    pub origin: Origin,
    pub position: u32,
}

impl Evaluate for OpenIterator {
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        let iterable = self.iterable.evaluate(vm, frame)?;
        if vm.as_plainly_iterable(iterable).is_some() {
            frame.set(self.slots.0, iterable);
            frame.set(self.slots.0 + 1, Value::int(0));
        } else {
            vm.stack.set_position(self.position);
            let record = vm.try_get_iterator(iterable)?.ok_or_else(|| self.origin.not_iterable(vm, frame, iterable))?;
            self.slots.fill(frame, record);
        }
        Ok(Value::UNDEFINED)
    }
}

/// Puts the next value in a slot, or `undefined` if there is none. As a condition, it says whether there was one.
pub struct StepIterator {
    pub slots: IteratorSlots,
    pub value_slot: u32,
    pub position: u32,
}

impl Evaluate for StepIterator {
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        Ok(self.is_truthy(vm, frame)?.into())
    }

    #[inline(always)]
    fn is_truthy(&self, vm: &mut Vm, frame: Frame) -> Completion<bool> {
        let value = self.slots.step(vm, frame, self.position)?;
        frame.set(self.value_slot, value.unwrap_or_default());
        Ok(value.is_some())
    }
}

/// The next value for an array pattern.
pub struct NextElement {
    pub slots: IteratorSlots,
    pub position: u32,
}

impl Evaluate for NextElement {
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        Ok(self.slots.step(vm, frame, self.position)?.unwrap_or_default())
    }
}

/// Runs a body, and closes the iterator if the body leaves it unfinished.
pub struct ClosingIterator {
    pub body: Node,
    pub slots: IteratorSlots,
    pub position: u32,
}

impl Evaluate for ClosingIterator {
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        let result = self.body.evaluate(vm, frame);
        let Some(record) = self.slots.record(frame) else { return result };
        let (unwinding, in_flight) = (vm.unwinding, vm.in_flight);
        vm.stack.set_position(self.position);
        match result {
            // A suspension or a limit passes through, since only an exception can be caught and thrown again.
            Err(throw) if unwinding != Unwinding::Return => Err(vm.close_iterator_and_rethrow(record.iterator, throw)),
            _ => {
                holding(vm, in_flight, |vm| vm.close_iterator(record.iterator))?;
                (vm.unwinding, vm.in_flight) = (unwinding, in_flight);
                result.map(|value| if value.is_signal() { value } else { Value::UNDEFINED })
            }
        }
    }
}
