//! The `Boolean` constructor and its prototype.

use crate::heap::Value;
use crate::runtime::{Builtin, Call, Completion, Vm, method};

pub static BOOLEAN: Builtin = Builtin::class("Boolean", 1, construct)
    .prototype_made_by(|vm, parent| vm.new_wrapper(Value::FALSE, parent))
    .prototype(&[method("toString", 0, to_string), method("valueOf", 0, value_of)]);

fn construct(vm: &mut Vm, call: Call) -> Completion<Value> {
    let boolean = call.arg(0).is_truthy().into();
    if call.new_target().is_none() {
        return Ok(boolean);
    }
    let prototype = vm.prototype_from_constructor(call, &BOOLEAN)?;
    Ok(vm.new_wrapper(boolean, prototype).into())
}

fn value_of(vm: &mut Vm, call: Call) -> Completion<Value> {
    vm.this_primitive(call, &BOOLEAN, Value::as_bool).map(Value::from)
}

fn to_string(vm: &mut Vm, call: Call) -> Completion<Value> {
    let boolean = vm.this_primitive(call, &BOOLEAN, Value::as_bool)?;
    Ok(vm.static_value(if boolean { "true" } else { "false" }))
}
