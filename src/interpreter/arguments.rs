//! The `arguments` object.

use std::cell::Cell;

use crate::builtins::{array::ARRAY_VALUES, function::THROW_TYPE_ERROR};
use crate::heap::{Accessor, Attributes, Class, Flags, Object, ObjectData, PropertyKey, Shape, Value, Variable};
use crate::runtime::{Completion, Descriptor, Exotic, Property, Verdict, Vm};
use crate::trace_fields;

/// What every `arguments` object of one kind starts from.
pub(super) struct ArgumentsTemplate {
    shape: Shape,
    /// A strict function's `callee`, which throws.
    poison: Option<Value>,
    iterator: Value,
}

impl ArgumentsTemplate {
    /// The object keeps the template's cells alive.
    pub fn new(vm: &mut Vm, has_callee: bool) -> (ArgumentsTemplate, Object) {
        let thrower = vm.shared_native(&THROW_TYPE_ERROR).into();
        let poison = (!has_callee).then(|| vm.heap.alloc(Accessor { get: thrower, set: thrower }).into());
        let callee = if has_callee { Attributes::HIDDEN } else { Attributes::ACCESSOR };
        let properties = [("length", Attributes::HIDDEN), ("callee", callee), ("@@iterator", Attributes::HIDDEN)];
        let shape = properties
            .into_iter()
            .fold(vm.realm.object_shape, |shape, (name, attributes)| shape.with(vm.key(name), attributes));
        let template = ArgumentsTemplate { shape, poison, iterator: vm.shared_native(&ARRAY_VALUES).into() };
        let sample = template.instantiate(vm, Value::UNDEFINED, &[]);
        (template, sample)
    }

    #[inline]
    pub fn instantiate(&self, vm: &Vm, callee: Value, values: &[Value]) -> Object {
        let slots = [values.len().into(), self.poison.unwrap_or(callee), self.iterator];
        let arguments = vm.heap.new_object(Class::Arguments, self.shape, &slots, 0);
        arguments.replace_elements_from(0, values);
        arguments
    }
}

/// In sloppy code, `arguments[0]` and the first parameter are one variable, until that element is deleted or redefined.
struct MappedArguments(Box<[Cell<Option<Variable>>]>);

trace_fields!(MappedArguments: 0);

/// A copy of a fresh `arguments` object that is tied to the parameters.
pub(super) fn map_arguments(vm: &mut Vm, plain: Object, parameters: impl Iterator<Item = Option<Variable>>) -> Object {
    let data = MappedArguments(parameters.take(plain.elements().len()).map(Cell::new).collect());
    let mapped = vm.heap.new_instance(plain.shape(), &[0, 1, 2].map(|slot| plain.slot(slot).get()), data).object();
    // An exotic object has no dense elements, so these go in its shape.
    mapped.set_flags(Flags::SPARSE, true);
    for (index, &value) in (0..).zip(plain.element_values()) {
        vm.add_slot(mapped, PropertyKey::index(index), Property::data(value, Attributes::DEFAULT));
    }
    mapped
}

impl MappedArguments {
    fn link(&self, key: PropertyKey) -> Option<&Cell<Option<Variable>>> {
        self.0.get(key.as_index()? as usize)
    }

    fn variable(&self, key: PropertyKey) -> Option<Variable> {
        self.link(key)?.get()
    }

    fn unlink(&self, key: PropertyKey) {
        self.link(key).inspect(|link| link.set(None));
    }
}

impl ObjectData for MappedArguments {
    fn class_name(&self) -> &'static str {
        "Arguments"
    }

    fn exotic(&self) -> Option<&dyn Exotic> {
        Some(self)
    }
}

impl Exotic for MappedArguments {
    fn intercepts(&self, key: PropertyKey) -> bool {
        self.variable(key).is_some()
    }

    fn own_property(&self, vm: &mut Vm, object: Object, key: PropertyKey) -> Completion<Option<Property>> {
        let stored = vm.ordinary_own_property(object, key)?;
        Ok(stored
            .zip(self.variable(key))
            .map(|(stored, variable)| Property::data(vm.pin(variable.get()), stored.attributes)))
    }

    fn define(&self, vm: &mut Vm, object: Object, key: PropertyKey, descriptor: &Descriptor) -> Completion<Verdict> {
        let verdict = vm.ordinary_define(object, key, descriptor)?;
        if verdict.is_ok() {
            self.variable(key).zip(descriptor.value).inspect(|(variable, value)| variable.set(*value));
            if descriptor.is_accessor() || descriptor.writable == Some(false) {
                self.unlink(key);
            }
        }
        Ok(verdict)
    }

    fn delete(&self, vm: &mut Vm, object: Object, key: PropertyKey) -> Completion<Verdict> {
        Ok(vm.ordinary_delete(object, key)?.inspect(|()| self.unlink(key)))
    }
}
