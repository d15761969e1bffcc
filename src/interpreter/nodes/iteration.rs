//! Nodes that step through iterators and keys. Their state is in the frame, so that it survives a suspension.

use std::cell::Cell;

use loopscope_grammar::ast::Span;
use rustc_hash::FxHashSet;

use super::*;
use crate::heap::{Flags, Object, PropertyKey, ShapeId, Variable};
use crate::runtime::{IteratorRecord, Throw};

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
}

pub struct OpenIterator {
    pub iterable: Input,
    pub slots: IteratorSlots,
    pub subject: Option<Span>,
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
            let record =
                vm.try_get_iterator(iterable)?.ok_or_else(|| not_iterable(vm, frame, iterable, self.subject))?;
            self.slots.fill(frame, record);
        }
        Ok(Value::UNDEFINED)
    }
}

#[cold]
pub fn not_iterable(vm: &mut Vm, frame: Frame, value: Value, subject: Option<Span>) -> Throw {
    let Some(span) = subject else { return vm.not_iterable(value) };
    match crate::interpreter::subject::subject(frame, span).strip_suffix("(...)") {
        Some(callee) => vm.type_error(format_args!("{callee} is not a function or its return value is not iterable")),
        None => vm.complain_about(frame, span, "is not iterable"),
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
pub struct NextElement(pub IteratorSlots, pub u32);

impl Evaluate for NextElement {
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        Ok(self.0.step(vm, frame, self.1)?.unwrap_or_default())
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
            Err(throw) if unwinding != crate::runtime::Unwinding::Return => {
                Err(vm.close_iterator_and_rethrow(record.iterator, throw))
            }
            _ => {
                holding(vm, in_flight, |vm| vm.close_iterator(record.iterator))?;
                (vm.unwinding, vm.in_flight) = (unwinding, in_flight);
                result.map(|value| if value.is_signal() { value } else { Value::UNDEFINED })
            }
        }
    }
}

/// Starts a `for...in`. Its three slots get the object, an array of its keys, and an index.
pub struct OpenKeys {
    pub subject: Input,
    pub first_slot: u32,
    /// The keys that objects of one shape had, in one epoch.
    pub cached_keys: Variable,
    pub cached_for: Cell<(ShapeId, u64)>,
    pub position: u32,
}

impl Evaluate for OpenKeys {
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        let subject = self.subject.evaluate(vm, frame)?;
        let object = if subject.is_nullish() { vm.new_object_with_prototype(None) } else { vm.to_object(subject)? };
        frame.set(self.first_slot, object.into());
        let follows_shape = object.elements().is_empty()
            && !object.has(Flags::EXOTIC)
            && !object.shape().is_dictionary()
            && !vm.realm.prototypes_have_elements;
        if !follows_shape || self.cached_for.get() != (object.shape_id(), vm.caches.epoch) {
            vm.stack.set_position(self.position);
            self.cached_keys.set(vm.scoped(|vm| enumerate(vm, object))?);
            let shape = if follows_shape && object.shape_id() != ShapeId::UNCACHEABLE {
                object.shape_id()
            } else {
                ShapeId::NONE
            };
            self.cached_for.set((shape, vm.caches.epoch));
        }
        frame.set(self.first_slot + 1, self.cached_keys.get());
        frame.set(self.first_slot + 2, Value::int(0));
        Ok(Value::UNDEFINED)
    }
}

fn enumerate(vm: &mut Vm, object: Object) -> Completion<Value> {
    let (mut keys, mut nearer, mut holder) = (Vec::new(), Vec::new(), Some(object));
    while let Some(current) = holder {
        let mut own = vm.enumerable_own_keys(current)?;
        if current != object && !own.is_empty() {
            let mut hidden = FxHashSet::default();
            for &earlier in &nearer {
                hidden.extend(vm.own_keys(earlier)?);
            }
            own.retain(|key| !hidden.contains(key));
        }
        keys.append(&mut own);
        nearer.push(current);
        holder = vm.get_prototype_of(current)?.inspect(|prototype| prototype.set_flags(Flags::WATCHED, true));
    }
    Ok(vm.new_array_from(keys.into_iter().map(PropertyKey::to_compact_value)).into())
}

/// Puts the next key that has not been deleted in a slot, and says whether there was one.
pub struct StepKeys {
    pub first_slot: u32,
    pub key_slot: u32,
}

condition!(impl[] StepKeys, |self, vm, frame| {
    let (object, keys) = (frame.get(self.first_slot).known_object(), frame.get(self.first_slot + 1).known_object());
    let first = frame.get(self.first_slot + 2).as_int().unwrap_or_default() as usize;
    for (index, key) in keys.elements().iter().enumerate().skip(first) {
        let key = vm.to_property_key(key.get())?;
        if object.has(Flags::OPAQUE) || vm.has_property(object, key)? {
            frame.set(self.first_slot + 2, (index + 1).into());
            frame.set(self.key_slot, vm.key_to_value(key));
            return Ok(true);
        }
    }
    Ok(false)
});
