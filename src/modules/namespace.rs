//! Module namespace objects: what `import * as name` gives, a live and read-only view of a module's exports.

use std::cell::{Cell, OnceCell};

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Module;
use super::linking::{exported_names, resolve_export};
use crate::heap::{Attributes, Flags, Instance, Integrity, Object, ObjectData, PropertyKey, Value, Variable};
use crate::runtime::{Completion, Descriptor, Exotic, Property, Refusal, Verdict, Vm};
use crate::trace_fields;

type Exports = IndexMap<PropertyKey, Variable, FxBuildHasher>;

pub struct Namespace {
    module: Instance<Module>,
    /// Listed on first use, since they may include other namespaces, or this one.
    exports: OnceCell<Exports>,
}

trace_fields!(Namespace: module, exports);

/// The namespace object of a linked module.
pub fn namespace(vm: &mut Vm, module: Instance<Module>) -> Object {
    namespace_variable(vm, module).get().known_object()
}

pub(super) fn namespace_variable(vm: &mut Vm, module: Instance<Module>) -> Variable {
    *module.namespace.get_or_init(|| {
        let object = vm.new_instance_with_prototype(None, Namespace { module, exports: OnceCell::new() }).object();
        let tag = vm.static_value("Module");
        vm.put_with(object, "@@toStringTag", tag, Attributes::empty());
        vm.restrict(object, Integrity::NotExtensible);
        vm.heap.alloc(Cell::new(object.into()))
    })
}

impl Namespace {
    /// Sorted by name. A variable holds the hole until its declaration has run.
    pub fn exports(&self, vm: &mut Vm) -> Completion<&Exports> {
        if let Some(exports) = self.exports.get() {
            return Ok(exports);
        }
        let mut names = Vec::from_iter(exported_names(self.module));
        names.sort_by(|left, right| left.encode_utf16().cmp(right.encode_utf16()));
        let mut exports = Exports::default();
        for name in names {
            if let Ok(variable) = resolve_export(vm, self.module, &name)? {
                exports.insert(vm.heap.intern_str(&name), variable);
            }
        }
        Ok(self.exports.get_or_init(|| exports))
    }
}

impl ObjectData for Namespace {
    fn class_name(&self) -> &'static str {
        "Module"
    }

    fn exotic(&self) -> Option<&dyn Exotic> {
        Some(self)
    }
}

impl Exotic for Namespace {
    fn flags(&self) -> Flags {
        Flags::OPAQUE
    }

    fn intercepts(&self, _: PropertyKey) -> bool {
        true
    }

    fn own_property(&self, vm: &mut Vm, object: Object, key: PropertyKey) -> Completion<Option<Property>> {
        match self.exports(vm)?.get(&key).map(|variable| variable.get()) {
            Some(value) if value.is_hole() => {
                Err(vm.reference_error(format_args!("Cannot access '{key}' before initialization")))
            }
            Some(value) => Ok(Some(Property::data(vm.pin(value), Attributes::WRITABLE | Attributes::ENUMERABLE))),
            None => vm.ordinary_own_property(object, key),
        }
    }

    fn define(&self, vm: &mut Vm, object: Object, key: PropertyKey, change: &Descriptor) -> Completion<Verdict> {
        // An export says that it is writable, but only its own module can write it.
        let changes_nothing = self.own_property(vm, object, key)?.is_some_and(|current| {
            change.is_compatible_with(current)
                && change.writable.is_none_or(|writable| writable == current.is_writable())
                && change.value.is_none_or(|value| value.same_value(current.contents))
        });
        Ok(if changes_nothing { Ok(()) } else { Err(Refusal::CannotRedefine) })
    }

    fn has(&self, vm: &mut Vm, object: Object, key: PropertyKey) -> Completion<bool> {
        Ok(self.exports(vm)?.contains_key(&key) || vm.ordinary_own_property(object, key)?.is_some())
    }

    fn set(&self, vm: &mut Vm, object: Object, key: PropertyKey, _: Value, _: Value) -> Completion<Verdict> {
        Ok(Err(if self.has(vm, object, key)? { Refusal::ReadOnly } else { Refusal::CannotAdd }))
    }

    fn delete(&self, vm: &mut Vm, object: Object, key: PropertyKey) -> Completion<Verdict> {
        Ok(if self.has(vm, object, key)? { Err(Refusal::CannotDelete) } else { Ok(()) })
    }

    fn own_keys(&self, vm: &mut Vm, object: Object) -> Completion<Vec<PropertyKey>> {
        Ok(self.exports(vm)?.keys().copied().chain(vm.ordinary_own_keys(object)?).collect())
    }
}
