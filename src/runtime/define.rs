//! Defining and deleting properties, and deciding where each is stored.

use super::lookup::MAX_SHARED_SLOTS;
use super::{Completion, Descriptor, IntoKey, Property, Refusal, Verdict, Vm};
use crate::heap::{Attributes, Class, Flags, Integrity, Object, PropertyKey, Value};

impl Vm {
    /// Stores a property on an object that no program has had the chance to restrict. It checks nothing.
    #[inline]
    pub fn put(&mut self, object: Object, key: impl IntoKey, value: impl Into<Value>) {
        self.put_with(object, key, value, Attributes::DEFAULT);
    }

    #[inline]
    pub fn put_with(&mut self, object: Object, key: impl IntoKey, value: impl Into<Value>, attributes: Attributes) {
        let key = self.key(key);
        self.store_property(object, key, Property::data(value, attributes));
    }

    /// The standard's `CreateDataPropertyOrThrow`.
    #[inline]
    pub fn create_data_property(
        &mut self,
        object: Object,
        key: impl IntoKey,
        value: impl Into<Value>,
    ) -> Completion<()> {
        let (key, value) = (self.key(key), value.into());
        if key.as_index().is_some_and(|index| self.try_store_element(object, index as usize, value)) {
            return Ok(());
        }
        if !object.has(Flags::EXOTIC) && self.stored_property(object, key).is_none() {
            let verdict = self.add_property(object, key, Property::data(value, Attributes::DEFAULT));
            return self.insist(verdict, object, Some(key));
        }
        self.define(object, key, &Descriptor::data(value, Attributes::DEFAULT))
    }

    /// Throws if the object refuses.
    pub fn define(&mut self, object: Object, key: impl IntoKey, descriptor: &Descriptor) -> Completion<()> {
        let key = self.key(key);
        let verdict = self.try_define(object, key, descriptor)?;
        self.insist(verdict, object, Some(key))
    }

    pub fn try_define(&mut self, object: Object, key: PropertyKey, descriptor: &Descriptor) -> Completion<Verdict> {
        match object.exotic_for(key) {
            Some(exotic) => self.check_recursion().and_then(|()| exotic.define(self, object, key, descriptor)),
            None if object.class() == Class::Array && key == self.key("length") => {
                self.define_array_length(object, descriptor)
            }
            None => self.ordinary_define(object, key, descriptor),
        }
    }

    pub fn ordinary_define(
        &mut self,
        object: Object,
        key: PropertyKey,
        descriptor: &Descriptor,
    ) -> Completion<Verdict> {
        let current = self.own_property(object, key)?;
        let property = self.complete_descriptor(descriptor, current);
        Ok(match current {
            None => self.add_property(object, key, property),
            Some(current) if !descriptor.is_compatible_with(current) => Err(Refusal::CannotRedefine),
            Some(_) => {
                // What an exotic object makes up, such as a string's characters, is not stored and cannot have changed.
                if self.stored_property(object, key).is_some() {
                    self.store_property(object, key, property);
                }
                Ok(())
            }
        })
    }

    /// Adds a property that the object is known to lack.
    #[inline]
    pub(super) fn add_property(&mut self, object: Object, key: PropertyKey, property: Property) -> Verdict {
        let passes_fixed_length =
            object.has(Flags::FIXED_LENGTH) && key.as_index().is_some_and(|index| index >= object.array_length());
        if object.has(Flags::NOT_EXTENSIBLE) || passes_fixed_length {
            return Err(Refusal::CannotDefine);
        }
        match key.as_index() {
            Some(_) => self.store_property(object, key, property),
            None => self.add_slot(object, key, property),
        }
        Ok(())
    }

    fn store_property(&mut self, object: Object, key: PropertyKey, property: Property) {
        if key.as_index().is_some_and(|index| self.store_index_densely(object, index, property)) {
            return;
        }
        self.finish_function(object);
        let Some((slot, attributes)) = object.shape().find(key) else { return self.add_slot(object, key, property) };
        if attributes != property.attributes {
            self.make_dictionary(object);
            self.note_layout_change(object);
            object.shape().set_attributes(slot, property.attributes);
            object.set_shape(object.shape());
        }
        object.slot(slot).set(property.contents);
    }

    #[inline]
    pub(crate) fn add_slot(&mut self, object: Object, key: PropertyKey, property: Property) {
        self.finish_function(object);
        self.note_layout_change(object);
        if object.shape().slot_count() >= MAX_SHARED_SLOTS {
            self.make_dictionary(object);
        }
        let slot = object.shape().slot_count();
        let shape = object.shape().with(key, property.attributes);
        object.push_slot(shape, slot, property.contents);
        if shape.is_dictionary() && !object.grows_unnoticed() {
            shape.renew_id();
        }
        object.set_shape(shape);
    }

    /// Gives the object a shape of its own.
    pub(crate) fn make_dictionary(&mut self, object: Object) {
        self.finish_function(object);
        object.set_shape(object.shape().to_dictionary());
    }

    /// Throws if the object refuses.
    pub fn delete(&mut self, object: Object, key: impl IntoKey) -> Completion<()> {
        let key = self.key(key);
        let verdict = self.try_delete(object, key)?;
        self.insist(verdict, object, Some(key))
    }

    pub fn try_delete(&mut self, object: Object, key: PropertyKey) -> Completion<Verdict> {
        match object.exotic_for(key) {
            Some(exotic) => self.check_recursion().and_then(|()| exotic.delete(self, object, key)),
            None => self.ordinary_delete(object, key),
        }
    }

    pub fn ordinary_delete(&mut self, object: Object, key: PropertyKey) -> Completion<Verdict> {
        let current =
            if object.has(Flags::EXOTIC) { self.own_property(object, key)? } else { self.stored_property(object, key) };
        match current {
            Some(property) if !property.is_configurable() => return Ok(Err(Refusal::CannotDelete)),
            Some(_) => self.remove_property(object, key),
            None => {}
        }
        Ok(Ok(()))
    }

    pub(super) fn remove_property(&mut self, object: Object, key: PropertyKey) {
        if let Some(element) = key.as_index().and_then(|index| object.elements().get(index as usize)) {
            element.set(Value::HOLE);
        }
        let Some((slot, _)) = object.shape().find(key) else { return };
        self.note_layout_change(object);
        if let Some(earlier) = object.shape().without_last().filter(|earlier| earlier.slot_count() == slot)
            && !object.has(Flags::NOT_EXTENSIBLE)
        {
            return object.set_shape(earlier);
        }
        self.make_dictionary(object);
        object.slot(slot).set(Value::UNDEFINED);
        object.shape().remove(slot, |from, to| object.slot(to).set(object.slot(from).get()));
        object.set_shape(object.shape());
    }

    pub fn is_extensible(&mut self, object: Object) -> Completion<bool> {
        match object.exotic() {
            Some(exotic) => self.check_recursion().and_then(|()| exotic.is_extensible(self, object)),
            None => Ok(!object.has(Flags::NOT_EXTENSIBLE)),
        }
    }

    /// `Object.preventExtensions`, `seal` and `freeze`.
    pub fn set_integrity(&mut self, object: Object, integrity: Integrity) -> Completion<Verdict> {
        let Some(exotic) = object.exotic() else {
            self.restrict(object, integrity);
            return Ok(Ok(()));
        };
        self.check_recursion()?;
        let verdict = exotic.prevent_extensions(self, object)?;
        if verdict.is_ok() && integrity != Integrity::NotExtensible {
            for key in self.own_keys(object)? {
                let mut change = Descriptor { configurable: Some(false), ..Descriptor::default() };
                if integrity == Integrity::Frozen {
                    let Some(current) = self.own_property(object, key)? else { continue };
                    change.writable = current.value().map(|_| false);
                }
                self.define(object, key, &change)?;
            }
        }
        Ok(verdict)
    }

    /// Restricts all that the object stores, in one step.
    pub fn restrict(&mut self, object: Object, integrity: Integrity) {
        let flags = match integrity {
            Integrity::NotExtensible => Flags::empty(),
            Integrity::Sealed => Flags::SEALED_ELEMENTS,
            Integrity::Frozen if object.class() == Class::Array => {
                Flags::SEALED_ELEMENTS | Flags::FROZEN_ELEMENTS | Flags::FIXED_LENGTH
            }
            Integrity::Frozen => Flags::SEALED_ELEMENTS | Flags::FROZEN_ELEMENTS,
        } | Flags::NOT_EXTENSIBLE;
        if flags.iter().all(|flag| object.has(flag)) {
            return;
        }
        self.finish_function(object);
        self.note_layout_change(object);
        object.set_shape(object.shape().restricted(integrity));
        object.set_flags(flags, true);
    }
    /// `{ ...source }`, onto an ordinary object that no program has seen yet.
    pub fn copy_data_properties(&mut self, target: Object, source: Value, excluded: &[PropertyKey]) -> Completion<()> {
        if source.is_nullish() {
            return Ok(());
        }
        let source = self.to_object(source)?;
        let shape = source.shape();
        let is_plain = source.class() == Class::Ordinary && shape.is_plain() && source.elements().is_empty();
        if is_plain
            && excluded.is_empty()
            && target.shape() == self.realm.object_shape
            && shape.prototype() == target.shape().prototype()
        {
            target.copy_slots_from(source);
            return self.charge(shape.slot_count());
        } else if is_plain {
            for (slot, key, _) in shape.properties().filter(|(_, key, _)| !excluded.contains(key)) {
                match self.plan_definition(target, key) {
                    Some(store) => store.apply(target, source.slot(slot).get()),
                    None => self.put(target, key, source.slot(slot).get()),
                }
            }
            return self.charge(shape.slot_count());
        }
        for key in self.own_keys(source)? {
            if !excluded.contains(&key) && self.own_property(source, key)?.is_some_and(Property::is_enumerable) {
                let value = self.get(source, key)?;
                self.put(target, key, value);
            }
        }
        Ok(())
    }
}
