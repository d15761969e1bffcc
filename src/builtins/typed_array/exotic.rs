//! A typed array's properties. Every key that spells a number is either an element or nothing, whatever the prototypes hold.

use super::TypedArray;
use crate::heap::{Attributes, Object, PropertyKey, Value};

use crate::runtime::{Completion, Descriptor, Exotic, Property, Refusal, Verdict, Vm, is_numeric_name};

/// The index that an intercepted key names. `"1.5"`, `"-0"` and their like get one that is always out of range.
fn index_of(key: PropertyKey) -> usize {
    key.as_index().map_or(usize::MAX, |index| index as usize)
}

impl TypedArray {
    fn has_element(&self, key: PropertyKey) -> bool {
        index_of(key) < self.element_count()
    }
}

impl Exotic for TypedArray {
    fn intercepts(&self, key: PropertyKey) -> bool {
        key.as_index().is_some() || is_numeric_name(key)
    }

    fn own_property(&self, vm: &mut Vm, _: Object, key: PropertyKey) -> Completion<Option<Property>> {
        Ok(self.element(vm, index_of(key))?.map(|element| Property::data(element, Attributes::DEFAULT)))
    }

    fn define(&self, vm: &mut Vm, _: Object, key: PropertyKey, change: &Descriptor) -> Completion<Verdict> {
        if !self.has_element(key) {
            return Ok(Err(Refusal::Other("Invalid typed array index")));
        }
        if change.is_accessor() || [change.writable, change.enumerable, change.configurable].contains(&Some(false)) {
            return Ok(Err(Refusal::CannotRedefine));
        }
        change.value.map_or(Ok(()), |value| self.store(vm, index_of(key), value)).map(Ok)
    }

    fn has(&self, _: &mut Vm, _: Object, key: PropertyKey) -> Completion<bool> {
        Ok(self.has_element(key))
    }

    fn get(&self, vm: &mut Vm, _: Object, key: PropertyKey, _: Value) -> Completion<Value> {
        self.element(vm, index_of(key)).map(Option::unwrap_or_default)
    }

    fn set(&self, vm: &mut Vm, object: Object, key: PropertyKey, value: Value, receiver: Value) -> Completion<Verdict> {
        if receiver.is(object.into()) {
            vm.pin(object);
            self.store(vm, index_of(key), value).map(Ok)
        } else if self.has_element(key) {
            vm.ordinary_set(object, key, value, receiver)
        } else {
            Ok(Ok(()))
        }
    }

    fn delete(&self, _: &mut Vm, _: Object, key: PropertyKey) -> Completion<Verdict> {
        Ok(if self.has_element(key) { Err(Refusal::CannotDelete) } else { Ok(()) })
    }

    fn own_keys(&self, vm: &mut Vm, object: Object) -> Completion<Vec<PropertyKey>> {
        let count = self.element_count();
        vm.reserve(count.saturating_mul(size_of::<PropertyKey>()))?;
        vm.charge(count)?;
        Ok((0..count as u32).map(PropertyKey::index).chain(vm.ordinary_own_keys(object)?).collect())
    }
}
