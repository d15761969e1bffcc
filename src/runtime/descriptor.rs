//! Properties and property descriptors, in Rust and as objects.

use super::{Completion, Vm};
use crate::heap::{Accessor, Attributes, Gc, Object, Value};

/// A property that exists.
#[derive(Clone, Copy)]
pub struct Property {
    /// What its slot holds: the value, or the accessor pair.
    pub(crate) contents: Value,
    pub attributes: Attributes,
}

impl Property {
    pub fn data(value: impl Into<Value>, attributes: Attributes) -> Property {
        Property { contents: value.into(), attributes }
    }

    pub fn value(self) -> Option<Value> {
        self.accessor().is_none().then_some(self.contents)
    }

    #[inline]
    pub fn accessor(self) -> Option<Gc<Accessor>> {
        self.contents.as_accessor()
    }

    pub fn is_writable(self) -> bool {
        self.attributes.contains(Attributes::WRITABLE)
    }

    pub fn is_enumerable(self) -> bool {
        self.attributes.contains(Attributes::ENUMERABLE)
    }

    pub fn is_configurable(self) -> bool {
        self.attributes.contains(Attributes::CONFIGURABLE)
    }
}

/// A change to a property. A field that is `None` stays as it is.
#[derive(Clone, Copy, Default)]
pub struct Descriptor {
    pub value: Option<Value>,
    pub get: Option<Value>,
    pub set: Option<Value>,
    pub writable: Option<bool>,
    pub enumerable: Option<bool>,
    pub configurable: Option<bool>,
}

impl From<Property> for Descriptor {
    fn from(property: Property) -> Descriptor {
        Descriptor {
            value: property.value(),
            get: property.accessor().map(|accessor| accessor.get),
            set: property.accessor().map(|accessor| accessor.set),
            writable: property.value().map(|_| property.is_writable()),
            enumerable: Some(property.is_enumerable()),
            configurable: Some(property.is_configurable()),
        }
    }
}

impl Descriptor {
    pub fn data(value: impl Into<Value>, attributes: Attributes) -> Descriptor {
        Property::data(value, attributes).into()
    }

    pub fn is_accessor(&self) -> bool {
        self.get.is_some() || self.set.is_some()
    }

    fn is_data(&self) -> bool {
        self.value.is_some() || self.writable.is_some()
    }

    /// Whether `current` may be changed in this way.
    pub fn is_compatible_with(&self, current: Property) -> bool {
        if current.is_configurable() {
            return true;
        }
        let keeps = |new: Option<Value>, old: Value| new.is_none_or(|new| new.same_value(old));
        let keeps_contents = match current.accessor() {
            Some(accessor) => !self.is_data() && keeps(self.get, accessor.get) && keeps(self.set, accessor.set),
            None if current.is_writable() => !self.is_accessor(),
            None => !self.is_accessor() && self.writable != Some(true) && keeps(self.value, current.contents),
        };
        keeps_contents && self.configurable != Some(true) && self.enumerable != Some(!current.is_enumerable())
    }
}

impl Vm {
    /// The property that results from applying a descriptor to `current`, or to nothing.
    pub fn complete_descriptor(&mut self, change: &Descriptor, current: Option<Property>) -> Property {
        let old = current.map(Descriptor::from).unwrap_or_default();
        let mut attributes = Attributes::empty();
        attributes.set(Attributes::ENUMERABLE, change.enumerable.or(old.enumerable) == Some(true));
        attributes.set(Attributes::CONFIGURABLE, change.configurable.or(old.configurable) == Some(true));
        if change.is_accessor() || old.is_accessor() && !change.is_data() {
            let (get, set) = (change.get.or(old.get).unwrap_or_default(), change.set.or(old.set).unwrap_or_default());
            let contents = self.pin(self.heap.alloc(Accessor { get, set })).into();
            return Property { contents, attributes: attributes | Attributes::ACCESSOR };
        }
        attributes.set(Attributes::WRITABLE, change.writable.or(old.writable) == Some(true));
        Property::data(change.value.or(old.value).unwrap_or_default(), attributes)
    }

    pub fn to_property_descriptor(&mut self, value: Value) -> Completion<Descriptor> {
        let Some(object) = value.as_object() else {
            let value = self.describe(value);
            return Err(self.type_error(format_args!("Property description must be an object: {value}")));
        };
        let descriptor = Descriptor {
            enumerable: self.get_if_present(object, "enumerable")?.map(Value::is_truthy),
            configurable: self.get_if_present(object, "configurable")?.map(Value::is_truthy),
            value: self.get_if_present(object, "value")?,
            writable: self.get_if_present(object, "writable")?.map(Value::is_truthy),
            get: self.accessor_field(object, "get", "Getter")?,
            set: self.accessor_field(object, "set", "Setter")?,
        };
        if descriptor.is_accessor() && descriptor.is_data() {
            return Err(self.type_error(
                "Invalid property descriptor. Cannot both specify accessors and a value or writable attribute",
            ));
        }
        Ok(descriptor)
    }

    fn accessor_field(&mut self, object: Object, name: &'static str, role: &str) -> Completion<Option<Value>> {
        match self.get_if_present(object, name)? {
            Some(function) if !function.is_undefined() && !function.is_callable() => {
                let function = self.describe(function);
                Err(self.type_error(format_args!("{role} must be a function: {function}")))
            }
            function => Ok(function),
        }
    }

    pub fn descriptor_to_object(&mut self, descriptor: &Descriptor) -> Object {
        let object = self.new_object();
        let fields = [
            ("value", descriptor.value),
            ("writable", descriptor.writable.map(Value::from)),
            ("get", descriptor.get),
            ("set", descriptor.set),
            ("enumerable", descriptor.enumerable.map(Value::from)),
            ("configurable", descriptor.configurable.map(Value::from)),
        ];
        for (name, value) in fields {
            if let Some(value) = value {
                self.put(object, name, value);
            }
        }
        object
    }
}
