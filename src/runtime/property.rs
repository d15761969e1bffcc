//! Reading, assigning and listing properties.

use super::{Completion, Descriptor, IntoKey, Property, Refusal, Verdict, Vm};
use crate::heap::{Attributes, Flags, Object, PropertyKey, Value};

impl Vm {
    #[inline]
    pub fn get(&mut self, object: Object, key: impl IntoKey) -> Completion<Value> {
        let key = self.key(key);
        self.get_with_receiver(object, key, object.into())
    }

    pub fn get_with_receiver(&mut self, object: Object, key: PropertyKey, receiver: Value) -> Completion<Value> {
        let contents = match key.as_index() {
            Some(index) => object.element(index as usize),
            None => self.locate(object, key).map(|location| location.contents(object)),
        };
        let value = match (contents, object.exotic_for(key)) {
            (Some(contents), _) => self.read_contents(contents, receiver)?,
            (None, Some(exotic)) => self.check_recursion().and_then(|()| exotic.get(self, object, key, receiver))?,
            (None, None) => self.ordinary_get(object, key, receiver)?,
        };
        Ok(self.pin(value))
    }

    /// `value[key]`, for primitives too.
    #[inline]
    pub fn get_value(&mut self, value: Value, key: impl IntoKey) -> Completion<Value> {
        let key = self.key(key);
        match value.as_object() {
            Some(object) => self.get_with_receiver(object, key, value),
            None => self.get_from_primitive(value, key),
        }
    }

    fn get_from_primitive(&mut self, value: Value, key: PropertyKey) -> Completion<Value> {
        if let Some(property) = value.as_string().and_then(|string| self.string_property(string, key)) {
            return Ok(self.pin(property.contents));
        }
        let Some(prototype) = self.primitive_prototype(value) else {
            let value = self.describe(value);
            return Err(self.type_error(format_args!("Cannot read properties of {value} (reading '{key}')")));
        };
        self.get_with_receiver(prototype, key, value)
    }

    /// `None` if the property is `undefined` or `null`. Anything else must be a function.
    pub fn get_method(&mut self, value: Value, key: impl IntoKey) -> Completion<Option<Object>> {
        let method = self.get_value(value, key)?;
        if method.is_nullish() { Ok(None) } else { self.require_callable(method).map(Some) }
    }

    /// Asks whether the property exists, and then reads it.
    #[inline]
    pub fn get_if_present(&mut self, object: Object, key: impl IntoKey) -> Completion<Option<Value>> {
        let key = self.key(key);
        if let Some(element) = key.as_index().and_then(|index| object.element(index as usize)) {
            return Ok(Some(self.pin(element)));
        }
        if self.has_property(object, key)? { self.get(object, key).map(Some) } else { Ok(None) }
    }

    /// An own or inherited data property, found without running JavaScript. Its key is no index.
    #[inline]
    pub fn peek(&mut self, object: Object, key: impl IntoKey) -> Option<Value> {
        let key = self.key(key);
        let contents = self.locate(object, key)?.contents(object);
        (!contents.is_hole() && contents.as_accessor().is_none()).then(|| self.pin(contents))
    }

    pub fn ordinary_get(&mut self, mut object: Object, key: PropertyKey, receiver: Value) -> Completion<Value> {
        loop {
            if let Some(property) = self.own_property(object, key)? {
                return self.read_contents(property.contents, receiver);
            }
            let Some(prototype) = object.next_in_chain() else { return Ok(Value::UNDEFINED) };
            object = self.pin(prototype);
            if object.exotic_for(key).is_some() {
                return self.get_with_receiver(object, key, receiver);
            }
        }
    }

    /// `key in object`
    pub fn has_property(&mut self, object: Object, key: impl IntoKey) -> Completion<bool> {
        let key = self.key(key);
        if key.as_index().is_none()
            && let Some(location) = self.locate(object, key)
        {
            return Ok(!location.contents(object).is_hole());
        }
        match object.exotic_for(key) {
            Some(exotic) => self.check_recursion().and_then(|()| exotic.has(self, object, key)),
            None => self.ordinary_has(object, key),
        }
    }

    pub fn ordinary_has(&mut self, mut object: Object, key: PropertyKey) -> Completion<bool> {
        while !self.has_own_property(object, key)? {
            let Some(prototype) = object.next_in_chain() else { return Ok(false) };
            object = self.pin(prototype);
            if object.exotic_for(key).is_some() {
                return self.has_property(object, key);
            }
        }
        Ok(true)
    }

    #[inline]
    pub fn has_own_property(&mut self, object: Object, key: impl IntoKey) -> Completion<bool> {
        let key = self.key(key);
        match object.exotic_for(key) {
            Some(_) => Ok(self.own_property(object, key)?.is_some()),
            None => Ok(self.stored_property(object, key).is_some()),
        }
    }

    #[inline]
    pub fn own_property(&mut self, object: Object, key: impl IntoKey) -> Completion<Option<Property>> {
        let key = self.key(key);
        match object.exotic_for(key) {
            Some(exotic) => self.check_recursion().and_then(|()| exotic.own_property(self, object, key)),
            None => self.ordinary_own_property(object, key),
        }
    }

    #[inline]
    pub fn ordinary_own_property(&mut self, object: Object, key: PropertyKey) -> Completion<Option<Property>> {
        let Some(mut property) = self.stored_property(object, key) else { return Ok(None) };
        if property.attributes.contains(Attributes::LAZY) {
            property = Property::data(self.make_lazy_value(property.contents)?, property.attributes - Attributes::LAZY);
            self.put_with(object, key, property.contents, property.attributes);
        }
        self.pin(property.contents);
        Ok(Some(property))
    }

    /// What the object itself stores under a key, which may be a lazy property's placeholder.
    #[inline]
    pub(super) fn stored_property(&mut self, object: Object, key: PropertyKey) -> Option<Property> {
        if let Some(index) = key.as_index() {
            if let Some(element) = object.element(index as usize) {
                return Some(Property::data(element, object.element_attributes()));
            }
            if !object.has(Flags::SPARSE) {
                return None;
            }
        }
        self.finish_function_for(object, key);
        object.shape().find(key).map(|(slot, attributes)| Property { contents: object.slot(slot).get(), attributes })
    }

    /// `object[key] = value` in strict code.
    #[inline]
    pub fn set(&mut self, object: Object, key: impl IntoKey, value: impl Into<Value>) -> Completion<()> {
        let key = self.key(key);
        let verdict = self.try_set(object, key, value.into(), object.into())?;
        self.insist(verdict, object, Some(key))
    }

    /// `target[key] = value`, for primitives too. Sloppy code ignores a refusal.
    pub fn assign(&mut self, target: Value, key: PropertyKey, value: Value, is_strict: bool) -> Completion<()> {
        if target.is_nullish() {
            let target = self.describe(target);
            return Err(self.type_error(format_args!("Cannot set properties of {target} (setting '{key}')")));
        }
        self.pin(target);
        self.pin(value);
        let object = self.to_object(target)?;
        let verdict = self.try_set(object, key, value, target)?;
        if is_strict { self.insist(verdict, target, Some(key)) } else { Ok(()) }
    }

    pub fn try_set(&mut self, object: Object, key: PropertyKey, value: Value, receiver: Value) -> Completion<Verdict> {
        if receiver.is(object.into()) {
            let stored = match key.as_index() {
                Some(index) => self.try_store_element(object, index as usize, value),
                None => self.plan_store(object, key).map(|store| store.apply(object, value)).is_some(),
            };
            if stored {
                return Ok(Ok(()));
            }
            // The caches may know of a setter. They seldom know about a table, which would only be searched twice.
            if key.as_index().is_none()
                && !object.grows_unnoticed()
                && let Some(location) = self.locate(object, key)
                && let Some(accessor) = location.contents(object).as_accessor()
                && !accessor.set.is_undefined()
            {
                return self.call(accessor.set, receiver, &[value]).map(|_| Ok(()));
            }
        }
        match object.exotic_for(key) {
            Some(exotic) => self.check_recursion().and_then(|()| exotic.set(self, object, key, value, receiver)),
            None => self.ordinary_set(object, key, value, receiver),
        }
    }

    pub fn ordinary_set(
        &mut self,
        object: Object,
        key: PropertyKey,
        value: Value,
        receiver: Value,
    ) -> Completion<Verdict> {
        let mut holder = object;
        let found = loop {
            let own = if holder.has(Flags::EXOTIC) {
                self.own_property(holder, key)?
            } else {
                self.stored_property(holder, key)
            };
            let (None, Some(prototype)) = (own, holder.next_in_chain()) else { break own };
            holder = self.pin(prototype);
            if holder.exotic_for(key).is_some() {
                return self.try_set(holder, key, value, receiver);
            }
        };
        match found.map(|property| (property.accessor(), property.is_writable())) {
            Some((Some(accessor), _)) if accessor.set.is_undefined() => return Ok(Err(Refusal::NoSetter)),
            Some((Some(accessor), _)) => return self.call(accessor.set, receiver, &[value]).map(|_| Ok(())),
            Some((None, false)) => return Ok(Err(Refusal::ReadOnly)),
            _ => {}
        }
        let Some(receiver) = receiver.as_object() else { return Ok(Err(Refusal::OnPrimitive)) };
        // The walk above has already looked at the usual receiver.
        let is_known_absent = receiver == object && !object.has(Flags::EXOTIC) && (holder != object || found.is_none());
        let verdict = match if is_known_absent { None } else { self.own_property(receiver, key)? } {
            Some(own) if !own.is_writable() => Err(Refusal::ReadOnly),
            Some(_) => self.try_define(receiver, key, &Descriptor { value: Some(value), ..Descriptor::default() })?,
            None if is_known_absent => self.add_property(receiver, key, Property::data(value, Attributes::DEFAULT)),
            None => self.try_define(receiver, key, &Descriptor::data(value, Attributes::DEFAULT))?,
        };
        Ok(verdict.map_err(|refusal| if refusal == Refusal::CannotDefine { Refusal::CannotAdd } else { refusal }))
    }

    /// Indices in order, then strings and then symbols in order of creation.
    pub fn own_keys(&mut self, object: Object) -> Completion<Vec<PropertyKey>> {
        match object.exotic() {
            Some(exotic) => self.check_recursion().and_then(|()| exotic.own_keys(self, object)),
            None => self.ordinary_own_keys(object),
        }
    }

    pub fn ordinary_own_keys(&mut self, object: Object) -> Completion<Vec<PropertyKey>> {
        self.stored_keys(object, |_, _| true)
    }

    fn stored_keys(
        &mut self,
        object: Object,
        wanted: impl Fn(PropertyKey, Attributes) -> bool,
    ) -> Completion<Vec<PropertyKey>> {
        self.finish_function(object);
        // Holes and unwanted keys are looked at too.
        let places = object.elements().len() + object.shape().slot_count();
        self.heap.note_effort(places);
        let mut keys = Vec::with_capacity(places);
        let dense = object.elements().iter().enumerate().filter(|(_, element)| !element.get().is_hole());
        keys.extend(dense.map(|(index, _)| PropertyKey::index(index as u32)));
        let mut needs_sorting = object.has(Flags::SPARSE);
        for (_, key, _) in
            object.shape().properties().filter(|&(_, key, attributes)| !key.is_private() && wanted(key, attributes))
        {
            needs_sorting |= key.as_symbol().is_some();
            keys.push(self.pin_key(key));
        }
        if needs_sorting {
            keys.sort_by_key(|key| (key.as_symbol().is_some(), key.as_index().unwrap_or(u32::MAX)));
        }
        self.charge(keys.len())?;
        Ok(keys)
    }

    /// The keys that `Object.keys` gives.
    pub fn enumerable_own_keys(&mut self, object: Object) -> Completion<Vec<PropertyKey>> {
        if !object.has(Flags::EXOTIC) {
            return self.stored_keys(object, |key, attributes| {
                key.as_symbol().is_none() && attributes.contains(Attributes::ENUMERABLE)
            });
        }
        let mut keys = Vec::new();
        for key in self.own_keys(object)? {
            if key.as_symbol().is_none() && self.own_property(object, key)?.is_some_and(Property::is_enumerable) {
                keys.push(key);
            }
        }
        Ok(keys)
    }
}
