//! What defining a class or a method does when it runs, and the rules for private names.

use loopscope_grammar::ast::FunctionKind;

use crate::heap::{Accessor, Attributes, JsString, Object, PropertyKey, Value};
use crate::runtime::{Completion, Descriptor, Property, Throw, Vm};

impl Vm {
    /// Links a new constructor to its parent, which is the hole if there is none, and gives its new prototype.
    pub(super) fn set_up_class(&mut self, constructor: Object, parent: Value) -> Completion<Object> {
        let mut inherited = Some(self.object_prototype()).filter(|_| parent.is_hole());
        if !parent.is_hole() && !parent.is_null() {
            let Some(parent) = parent.as_constructor() else {
                let parent = self.describe(parent);
                return Err(self.type_error(format_args!("Class extends value {parent} is not a constructor or null")));
            };
            let prototype = self.get(parent, "prototype")?;
            if !prototype.is_object() && !prototype.is_null() {
                let prototype = self.describe(prototype);
                return Err(self.type_error(format_args!(
                    "Class extends value does not have valid prototype property {prototype}"
                )));
            }
            inherited = prototype.as_object();
            let verdict = self.ordinary_set_prototype_of(constructor, Some(parent));
            self.insist(verdict, constructor, None)?;
        }
        let prototype = self.new_object_with_prototype(inherited);
        self.make_dictionary(prototype);
        self.put_with(prototype, "constructor", constructor, Attributes::HIDDEN);
        self.put_with(constructor, "prototype", prototype, Attributes::empty());
        Ok(prototype)
    }

    /// What a derived class without a constructor does in place of `super(...arguments)`.
    pub(super) fn construct_parent(
        &mut self,
        class: Object,
        parent: Value,
        arguments: &[Value],
        new_target: Object,
    ) -> Completion<Value> {
        if let Some(parent) = parent.as_constructor() {
            return self.construct_as(parent, arguments, new_target).map(Value::from);
        }
        // `extends null` leaves a class with the prototype that any function has.
        let is_null = parent.as_object() == self.realm.function_shape.prototype();
        let parent = self.describe(if is_null { Value::NULL } else { parent });
        let name = class.code().map(|code| code.name().to_string()).filter(|name| !name.is_empty());
        let name = name.as_deref().unwrap_or("anonymous class");
        Err(self.type_error(format_args!("Super constructor {parent} of {name} is not a constructor")))
    }

    pub(super) fn define_method(
        &mut self,
        target: Object,
        key: PropertyKey,
        function: Object,
        is_enumerable: bool,
    ) -> Completion<()> {
        let common = Descriptor { enumerable: Some(is_enumerable), configurable: Some(true), ..Descriptor::default() };
        let descriptor = match function.code().map(|code| code.kind()) {
            Some(FunctionKind::Getter) => Descriptor { get: Some(function.into()), ..common },
            Some(FunctionKind::Setter) => Descriptor { set: Some(function.into()), ..common },
            _ => Descriptor { value: Some(function.into()), writable: Some(true), ..common },
        };
        self.define(target, key, &descriptor)
    }

    /// The `name` of a function that is stored under a key.
    pub(super) fn function_name(&mut self, key: PropertyKey, kind: FunctionKind) -> Completion<JsString> {
        let name = match key.as_symbol() {
            Some(symbol) if key.is_private() => symbol.description.unwrap_or(self.new_string("")),
            Some(symbol) => self.new_string(&symbol.description.map(|text| format!("[{text}]")).unwrap_or_default()),
            None => self.to_string(key.to_compact_value())?,
        };
        let prefix = self.new_string(match kind {
            FunctionKind::Getter => "get ",
            FunctionKind::Setter => "set ",
            _ => return Ok(name),
        });
        self.concat(prefix, name)
    }

    /// Adds a private method, or one half of a private accessor.
    pub(super) fn add_private_method(&mut self, target: Object, key: PropertyKey, function: Object) -> Completion<()> {
        let existing = self.own_property(target, key)?;
        let (get, set) =
            existing.and_then(Property::accessor).map_or_else(Default::default, |pair| (pair.get, pair.set));
        let accessor = match function.code().map(|code| code.kind()) {
            Some(FunctionKind::Getter) if get.is_undefined() => Accessor { get: function.into(), set },
            Some(FunctionKind::Setter) if set.is_undefined() => Accessor { get, set: function.into() },
            _ if existing.is_some() => {
                return Err(self.type_error("Cannot initialize private methods twice on the same object"));
            }
            _ => return self.add_private(target, key, function.into(), Attributes::empty()),
        };
        self.put_with(target, key, self.heap.alloc(accessor), Attributes::ACCESSOR);
        Ok(())
    }

    pub(super) fn add_private(
        &mut self,
        target: Object,
        key: PropertyKey,
        value: Value,
        attributes: Attributes,
    ) -> Completion<()> {
        if target.shape().find(key).is_some() {
            return Err(self.type_error(format_args!("Cannot initialize {key} twice on the same object")));
        }
        self.put_with(target, key, value, attributes);
        Ok(())
    }

    pub(super) fn get_private(&mut self, target: Value, key: PropertyKey) -> Completion<Value> {
        let contents = target.as_object().and_then(|object| Some(self.locate(object, key)?.contents(object)));
        match contents.filter(|contents| !contents.is_hole()) {
            Some(contents) if contents.as_accessor().is_some_and(|accessor| accessor.get.is_undefined()) => {
                Err(self.type_error(format_args!("'{key}' was defined without a getter")))
            }
            Some(contents) => self.read_contents(contents, target),
            None if target.is_nullish() => self.get_value(target, key),
            None => Err(self.undeclared_private("read", key, "from")),
        }
    }

    pub(super) fn set_private(&mut self, target: Value, key: PropertyKey, value: Value) -> Completion<()> {
        if target.is_nullish() {
            return self.assign(target, key, value, true);
        }
        let found = target.as_object().and_then(|object| Some((object, object.shape().find(key)?)));
        let Some((object, (slot, attributes))) = found else { return Err(self.undeclared_private("write", key, "to")) };
        match object.slot(slot).get().as_accessor() {
            Some(accessor) if accessor.set.is_undefined() => {
                return Err(self.type_error(format_args!("'{key}' was defined without a setter")));
            }
            Some(accessor) => drop(self.call(accessor.set, target, &[value])?),
            None if attributes.contains(Attributes::WRITABLE) => object.slot(slot).set(value),
            None => return Err(self.type_error(format_args!("Private method '{key}' is not writable"))),
        }
        Ok(())
    }

    fn undeclared_private(&mut self, verb: &str, key: PropertyKey, preposition: &str) -> Throw {
        if let Some(refusal) = key.as_symbol().and_then(|symbol| symbol.refusal) {
            return self.type_error(refusal);
        }
        self.type_error(format_args!(
            "Cannot {verb} private member {key} {preposition} an object whose class did not declare it"
        ))
    }
}
