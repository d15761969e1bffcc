//! `Reflect`: the internal methods of objects, as functions.

use super::function::{require_applicable, with_argument_list};
use super::object::{keys_to_array, own_descriptor_object, require_object, to_prototype};
use crate::heap::{Integrity, Object, PropertyKey, Value};
use crate::runtime::{Builtin, Call, Completion, Native, Vm, method, shared, tag};

pub static REFLECT: Builtin = Builtin::object(
    "Reflect",
    &[
        method("defineProperty", 3, define_property),
        method("deleteProperty", 2, delete_property),
        shared("apply", &APPLY),
        shared("construct", &CONSTRUCT),
        method("get", 2, get),
        method("getOwnPropertyDescriptor", 2, get_own_property_descriptor),
        method("getPrototypeOf", 1, get_prototype_of),
        method("has", 2, has),
        method("isExtensible", 1, is_extensible),
        method("ownKeys", 1, own_keys),
        method("preventExtensions", 1, prevent_extensions),
        method("set", 3, set),
        method("setPrototypeOf", 2, set_prototype_of),
        tag("Reflect"),
    ],
);

pub static APPLY: Native = Native::new("apply", 3, apply);
pub static CONSTRUCT: Native = Native::new("construct", 2, construct);

fn target(vm: &mut Vm, call: Call) -> Completion<Object> {
    require_object(vm, call, &REFLECT)
}

fn target_and_key(vm: &mut Vm, call: Call) -> Completion<(Object, PropertyKey)> {
    Ok((target(vm, call)?, vm.to_property_key(call.arg(1))?))
}

/// An argument that stands for the target when it is left out, but not when it is `undefined`.
fn argument_or_target(call: Call, index: usize) -> Value {
    call.args().get(index).copied().unwrap_or(call.arg(0))
}

fn apply(vm: &mut Vm, call: Call) -> Completion<Value> {
    let function = require_applicable(vm, call.arg(0))?;
    with_argument_list(vm, call.arg(2), |vm, arguments| vm.call(function, call.arg(1), arguments))
}

fn construct(vm: &mut Vm, call: Call) -> Completion<Value> {
    let mut require = |value: Value| value.as_constructor().ok_or_else(|| vm.complain(value, "is not a constructor"));
    let (constructor, new_target) = (require(call.arg(0))?, require(argument_or_target(call, 2))?);
    with_argument_list(vm, call.arg(1), |vm, arguments| vm.construct_as(constructor, arguments, new_target))
        .map(Value::from)
}

fn define_property(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (target, key) = target_and_key(vm, call)?;
    let descriptor = vm.to_property_descriptor(call.arg(2))?;
    Ok(vm.try_define(target, key, &descriptor)?.is_ok().into())
}

fn delete_property(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (target, key) = target_and_key(vm, call)?;
    Ok(vm.try_delete(target, key)?.is_ok().into())
}

fn get(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (target, key) = target_and_key(vm, call)?;
    vm.get_with_receiver(target, key, argument_or_target(call, 2))
}

fn get_own_property_descriptor(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (target, key) = target_and_key(vm, call)?;
    own_descriptor_object(vm, target, key)
}

fn get_prototype_of(vm: &mut Vm, call: Call) -> Completion<Value> {
    let target = target(vm, call)?;
    Ok(vm.get_prototype_of(target)?.map_or(Value::NULL, Value::from))
}

fn has(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (target, key) = target_and_key(vm, call)?;
    vm.has_property(target, key).map(Value::from)
}

fn is_extensible(vm: &mut Vm, call: Call) -> Completion<Value> {
    let target = target(vm, call)?;
    vm.is_extensible(target).map(Value::from)
}

fn own_keys(vm: &mut Vm, call: Call) -> Completion<Value> {
    let target = target(vm, call)?;
    let keys = vm.own_keys(target)?;
    keys_to_array(vm, keys)
}

fn prevent_extensions(vm: &mut Vm, call: Call) -> Completion<Value> {
    let target = target(vm, call)?;
    Ok(vm.set_integrity(target, Integrity::NotExtensible)?.is_ok().into())
}

fn set(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (target, key) = target_and_key(vm, call)?;
    Ok(vm.try_set(target, key, call.arg(2), argument_or_target(call, 3))?.is_ok().into())
}

fn set_prototype_of(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (target, prototype) = (target(vm, call)?, to_prototype(vm, call.arg(1))?);
    Ok(vm.set_prototype_of(target, prototype)?.is_ok().into())
}
