//! The objects that stand in for primitives: `new Number(1)`, `Object("text")`.

use super::{Builtin, Call, Completion, Exotic, Property, Vm};
use crate::builtins::{bigint::BIGINT, boolean::BOOLEAN, number::NUMBER, symbol::SYMBOL};
use crate::heap::{Attributes, JsString, Object, ObjectData, PropertyKey, Unpacked, Value};
use crate::trace_fields;

pub struct Wrapper(pub Value);

trace_fields!(Wrapper: 0);

impl ObjectData for Wrapper {
    fn class_name(&self) -> &'static str {
        match self.0.unpack() {
            Unpacked::Boolean(_) => "Boolean",
            Unpacked::Number(_) => "Number",
            Unpacked::String(_) => "String",
            Unpacked::Symbol(_) => "Symbol",
            _ => "BigInt",
        }
    }

    fn exotic(&self) -> Option<&dyn Exotic> {
        self.0.is_string().then_some(self)
    }
}

/// A String object shows its characters as elements.
impl Exotic for Wrapper {
    fn intercepts(&self, key: PropertyKey) -> bool {
        key.as_index().zip(self.0.as_string()).is_some_and(|(index, string)| (index as usize) < string.len())
    }

    fn own_property(&self, vm: &mut Vm, _: Object, key: PropertyKey) -> Completion<Option<Property>> {
        Ok(self.0.as_string().and_then(|string| vm.string_property(string, key)))
    }

    fn own_keys(&self, vm: &mut Vm, object: Object) -> Completion<Vec<PropertyKey>> {
        let length = self.0.as_string().map_or(0, JsString::len);
        vm.reserve(length.saturating_mul(size_of::<PropertyKey>()))?;
        vm.charge(length)?;
        Ok((0..length as u32).map(PropertyKey::index).chain(vm.ordinary_own_keys(object)?).collect())
    }
}

impl Vm {
    pub fn new_wrapper(&mut self, primitive: Value, prototype: Object) -> Object {
        let wrapper = self.new_instance_with_prototype(Some(prototype), Wrapper(primitive)).object();
        if let Some(string) = primitive.as_string() {
            self.put_with(wrapper, "length", string.len(), Attributes::empty());
        }
        wrapper
    }

    #[inline]
    pub fn to_object(&mut self, value: Value) -> Completion<Object> {
        if let Some(object) = value.as_object() {
            return Ok(object);
        }
        match self.primitive_prototype(value) {
            Some(prototype) => Ok(self.new_wrapper(value, prototype)),
            None => Err(self.type_error("Cannot convert undefined or null to object")),
        }
    }

    /// The running method's `this`, or the primitive inside it, which `read` must accept.
    #[inline]
    pub fn this_primitive<T>(
        &mut self,
        call: Call,
        builtin: &'static Builtin,
        read: fn(Value) -> Option<T>,
    ) -> Completion<T> {
        read(call.this().unwrapped()).ok_or_else(|| {
            let (class, name) = (builtin.name, call.name());
            self.type_error(format_args!("{class}.prototype.{name} requires that 'this' be a {class}"))
        })
    }

    /// Where a primitive finds its methods. `undefined` and `null` have nowhere.
    #[inline]
    pub fn primitive_prototype(&mut self, value: Value) -> Option<Object> {
        Some(match value.unpack() {
            Unpacked::String(_) => self.string_prototype(),
            Unpacked::Number(_) => self.prototype(&NUMBER),
            Unpacked::Boolean(_) => self.prototype(&BOOLEAN),
            Unpacked::Symbol(_) => self.prototype(&SYMBOL),
            Unpacked::BigInt(_) => self.prototype(&BIGINT),
            Unpacked::Undefined | Unpacked::Null | Unpacked::Object(_) => return None,
        })
    }

    /// A string's `length`, or one of its characters.
    #[inline]
    pub(super) fn string_property(&mut self, string: JsString, key: PropertyKey) -> Option<Property> {
        let Some(index) = key.as_index() else {
            return (key == self.key("length")).then(|| Property::data(string.len(), Attributes::empty()));
        };
        let character = self.heap.character(string.units().get(index as usize)?);
        Some(Property::data(self.pin(character), Attributes::ENUMERABLE))
    }
}

impl Value {
    /// The primitive inside a wrapper, or else the value itself.
    #[inline]
    pub fn unwrapped(self) -> Value {
        self.downcast::<Wrapper>().map_or(self, |wrapper| wrapper.0)
    }
}
