//! Nodes for `object[key]`.

use super::*;
use crate::builtins::typed_array;
use crate::heap::{Flags, PropertyKey};

pub struct GetElement<O, K> {
    pub object: O,
    pub key: K,
    pub position: u32,
}

impl<O: Operand, K: Operand> Evaluate for GetElement<O, K> {
    #[inline(always)]
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        let (target, key) = evaluate_both(&self.object, &self.key, vm, frame)?;
        if let (Some(object), Some(index)) = (target.as_object(), key.as_int())
            && let Some(element) = object.element(index as u32 as usize)
        {
            return Ok(element);
        }
        get_other_element(vm, target, key, self.position)
    }
}

#[inline(never)]
fn get_other_element(vm: &mut Vm, target: Value, key: Value, position: u32) -> Completion<Value> {
    if let Some(index) = key.as_int().and_then(|index| usize::try_from(index).ok()) {
        if let Some(element) = target.as_object().and_then(|object| typed_array::get_element(object, index)) {
            return Ok(element);
        }
        if let Some(unit) = target.as_string().and_then(|string| string.units().get(index)) {
            return Ok(vm.heap.character(unit).into());
        }
    }
    get_keyed(vm, target, key, position)
}

#[inline(never)]
fn get_keyed(vm: &mut Vm, target: Value, key: Value, position: u32) -> Completion<Value> {
    vm.scoped(|vm| to_key_of(vm, target, key, position).and_then(|key| read_slowly(vm, target, key, position)))
}

/// An access that must fail does so without converting its key.
#[inline(always)]
pub fn to_key_of(vm: &mut Vm, target: Value, key: Value, position: u32) -> Completion<PropertyKey> {
    if let Some(key) = PropertyKey::from_ready(key) {
        return Ok(vm.pin_key(key));
    }
    vm.stack.set_position(position);
    if vm.pin(target).is_nullish() && key.is_object() {
        let description = vm.describe(key);
        return Ok(vm.intern(&description));
    }
    vm.to_property_key(key)
}

pub struct SetElement<O, K, V> {
    pub object: O,
    pub key: K,
    pub value: V,
    pub kind: WriteKind,
    pub position: u32,
}

impl<O: Operand, K: Operand, V: Operand> Evaluate for SetElement<O, K, V> {
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        let (target, key) = evaluate_both(&self.object, &self.key, vm, frame)?;
        let value = match (O::IS_ROOTED || V::IS_ROOTED, K::IS_ROOTED) {
            (true, true) => self.value.evaluate(vm, frame)?,
            (true, false) => self.value.evaluate_keeping(vm, frame, key)?,
            (false, _) => holding(vm, target, |vm| self.value.evaluate_keeping(vm, frame, key))?,
        };
        if let (Some(object), Some(index)) = (target.as_object(), key.as_int())
            && let Some(element) = object.elements().get(index as u32 as usize)
            && !element.get().is_hole()
            && !object.has(Flags::FROZEN_ELEMENTS)
        {
            element.set(value);
            return Ok(value);
        }
        set_other_element(vm, target, key, value, self.kind, self.position)
    }
}

#[inline(never)]
fn set_other_element(
    vm: &mut Vm,
    target: Value,
    key: Value,
    value: Value,
    kind: WriteKind,
    position: u32,
) -> Completion<Value> {
    if let (Some(object), Some(index)) =
        (target.as_object(), key.as_int().and_then(|index| usize::try_from(index).ok()))
        && (typed_array::set_element(object, index, value) || vm.try_store_element(object, index, value))
    {
        return Ok(value);
    }
    vm.scoped(|vm| {
        vm.pin(value);
        to_key_of(vm, target, key, position).and_then(|key| write_slowly(vm, target, key, value, kind, position))
    })
}

/// The key of `object[key] += value`, which is used twice but may be converted only once.
pub struct SharedKey<K> {
    pub key: K,
    pub object: Input,
    pub slot: u32,
    pub position: u32,
}

impl<K: Evaluate> Evaluate for SharedKey<K> {
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        let mut key = self.key.evaluate(vm, frame)?;
        if key.is_object() {
            let target = self.object.evaluate(vm, frame)?;
            key = to_key_of(vm, target, key, self.position)?.to_compact_value();
        }
        frame.set(self.slot, key);
        Ok(key)
    }
}
