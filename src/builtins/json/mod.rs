//! The `JSON` object.

mod parse;
mod stringify;
mod syntax_error;

pub use parse::parse;
pub use stringify::stringify;

use crate::heap::{Attributes, Object, PropertyKey, Value};
use crate::runtime::{Builtin, Call, Completion, Descriptor, Vm, method, tag};

pub static JSON: Builtin = Builtin::object(
    "JSON",
    &[method("parse", 2, parse_and_revive), method("stringify", 3, stringify_or_undefined), tag("JSON")],
);

fn stringify_or_undefined(vm: &mut Vm, call: Call) -> Completion<Value> {
    Ok(stringify(vm, call.arg(0), call.arg(1), call.arg(2))?.map_or(Value::UNDEFINED, Value::from))
}

fn parse_and_revive(vm: &mut Vm, call: Call) -> Completion<Value> {
    let text = vm.to_string(call.arg(0))?;
    let value = parse(vm, text)?;
    let Some(reviver) = call.arg(1).as_callable() else { return Ok(value) };
    let (root, key) = (vm.new_record([("", value)]), vm.key(""));
    revive(vm, reviver, root, key)
}

/// Passes a property through the reviver, after all that it contains.
fn revive(vm: &mut Vm, reviver: Object, holder: Object, key: PropertyKey) -> Completion<Value> {
    vm.check_recursion()?;
    let value = vm.get(holder, key)?;
    if let Some(object) = value.as_object() {
        if vm.is_array(value)? {
            for index in 0..vm.length_of_array_like(object)? {
                vm.scoped(|vm| {
                    let key = vm.key(index);
                    replace_with_revived(vm, reviver, object, key)
                })?;
            }
        } else {
            for key in vm.enumerable_own_keys(object)? {
                vm.scoped(|vm| replace_with_revived(vm, reviver, object, key))?;
            }
        }
    }
    let name = vm.key_to_value(key);
    vm.call(reviver, holder, &[name, value])
}

/// A refusal, from an object that the reviver froze, is ignored.
fn replace_with_revived(vm: &mut Vm, reviver: Object, holder: Object, key: PropertyKey) -> Completion<()> {
    match revive(vm, reviver, holder, key)? {
        revived if revived.is_undefined() => vm.try_delete(holder, key).map(drop),
        revived => vm.try_define(holder, key, &Descriptor::data(revived, Attributes::DEFAULT)).map(drop),
    }
}
