//! Objects that override the standard's internal methods: proxies, typed arrays, bound functions and the like.

use super::{Call, Completion, Descriptor, Property, Verdict, Vm};
use crate::heap::{Flags, Integrity, Object, PropertyKey, Value};

/// Each method gets the object that carries `self`, and by default does what an ordinary object does.
pub trait Exotic {
    /// `OPAQUE` if it intercepts arbitrary names, and `CALLABLE` or `CONSTRUCTOR` if it is one.
    fn flags(&self) -> Flags {
        Flags::empty()
    }

    /// Whether the methods that take a key apply to this one. Other keys get ordinary, cached, behaviour.
    fn intercepts(&self, key: PropertyKey) -> bool;

    fn own_property(&self, vm: &mut Vm, object: Object, key: PropertyKey) -> Completion<Option<Property>> {
        vm.ordinary_own_property(object, key)
    }

    fn define(&self, vm: &mut Vm, object: Object, key: PropertyKey, descriptor: &Descriptor) -> Completion<Verdict> {
        vm.ordinary_define(object, key, descriptor)
    }

    fn has(&self, vm: &mut Vm, object: Object, key: PropertyKey) -> Completion<bool> {
        vm.ordinary_has(object, key)
    }

    fn get(&self, vm: &mut Vm, object: Object, key: PropertyKey, receiver: Value) -> Completion<Value> {
        vm.ordinary_get(object, key, receiver)
    }

    fn set(&self, vm: &mut Vm, object: Object, key: PropertyKey, value: Value, receiver: Value) -> Completion<Verdict> {
        vm.ordinary_set(object, key, value, receiver)
    }

    fn delete(&self, vm: &mut Vm, object: Object, key: PropertyKey) -> Completion<Verdict> {
        vm.ordinary_delete(object, key)
    }

    fn own_keys(&self, vm: &mut Vm, object: Object) -> Completion<Vec<PropertyKey>> {
        vm.ordinary_own_keys(object)
    }

    fn get_prototype_of(&self, _vm: &mut Vm, object: Object) -> Completion<Option<Object>> {
        Ok(object.shape().prototype())
    }

    fn set_prototype_of(&self, vm: &mut Vm, object: Object, prototype: Option<Object>) -> Completion<Verdict> {
        Ok(vm.ordinary_set_prototype_of(object, prototype))
    }

    fn is_extensible(&self, _vm: &mut Vm, object: Object) -> Completion<bool> {
        Ok(!object.has(Flags::NOT_EXTENSIBLE))
    }

    fn prevent_extensions(&self, vm: &mut Vm, object: Object) -> Completion<Verdict> {
        vm.restrict(object, Integrity::NotExtensible);
        Ok(Ok(()))
    }

    /// Calls or constructs: `call.new_target()` says which.
    fn call(&self, vm: &mut Vm, call: Call) -> Completion<Value> {
        Err(vm.not_a_function(call.callee().into()))
    }

    /// What `Array.isArray` says, which a proxy passes on to its target.
    fn is_array(&self, _vm: &mut Vm) -> Completion<bool> {
        Ok(false)
    }

    /// The function that `instanceof` should look at instead, if this is a bound function.
    fn bound_target(&self) -> Option<Object> {
        None
    }
}

impl Object {
    #[inline(always)]
    pub fn exotic(&self) -> Option<&dyn Exotic> {
        if self.has(Flags::EXOTIC) { self.erased_data()?.exotic() } else { None }
    }

    #[inline(always)]
    pub fn exotic_for(&self, key: PropertyKey) -> Option<&dyn Exotic> {
        self.exotic().filter(|exotic| !key.is_private() && exotic.intercepts(key))
    }
}
