//! `process.env`: only the variables that were given with `--env`. Whatever is stored in it becomes a string.

use crate::heap::{Flags, Object, ObjectData, PropertyKey, Value};
use crate::hosts::Environment;
use crate::runtime::{Completion, Exotic, Verdict, Vm};
use crate::trace_fields;

struct Variables;

trace_fields!(Variables);

impl ObjectData for Variables {
    fn class_name(&self) -> &'static str {
        "Object"
    }

    fn exotic(&self) -> Option<&dyn Exotic> {
        Some(self)
    }
}

impl Exotic for Variables {
    fn flags(&self) -> Flags {
        Flags::OPAQUE
    }

    fn intercepts(&self, key: PropertyKey) -> bool {
        key.as_symbol().is_none()
    }

    fn set(&self, vm: &mut Vm, object: Object, key: PropertyKey, value: Value, receiver: Value) -> Completion<Verdict> {
        let text = vm.to_string(value)?;
        vm.ordinary_set(object, key, text.into(), receiver)
    }
}

pub(super) fn make(vm: &mut Vm) -> Completion<Value> {
    let object = vm.new_instance_with_prototype(Some(vm.object_prototype()), Variables).object();
    for (name, text) in &Environment::of(vm).settings.variables {
        let (key, text) = (vm.intern(name), vm.new_string(text));
        vm.set(object, key, text)?;
    }
    Ok(object.into())
}
