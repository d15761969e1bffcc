//! Prototype chains, and the shapes that hang from them.

use super::{Completion, NativeKind, Refusal, Verdict, Vm};
use crate::heap::{Flags, Object, PropertyKey, Shape, Value};

impl Object {
    /// The stored chain above the object. It ends at a proxy, whose own prototype only a trap can tell.
    #[inline]
    pub fn prototypes(self) -> impl Iterator<Item = Object> {
        std::iter::successors(self.shape().prototype(), |prototype| prototype.next_in_chain())
    }

    fn is_in_chain_of(self, heir: Object) -> bool {
        self.has(Flags::PROTOTYPE) && heir.prototypes().any(|prototype| prototype == self)
    }

    /// The stored prototype, for a loop that walks the chain, which a program can make millions long.
    #[inline]
    pub(super) fn next_in_chain(self) -> Option<Object> {
        self.heap().note_effort(1);
        self.shape().prototype()
    }
}

impl Vm {
    /// The shape of an object that has this prototype and no properties.
    #[inline(always)]
    pub fn empty_shape(&mut self, prototype: Option<Object>) -> Shape {
        let Some(prototype) = prototype else { return self.realm.null_shape };
        prototype.shape().heirs.get().unwrap_or_else(|| self.make_prototype(prototype))
    }

    #[cold]
    fn make_prototype(&mut self, prototype: Object) -> Shape {
        self.make_dictionary(prototype);
        prototype.set_flags(Flags::PROTOTYPE, true);
        let makes_up_elements = prototype.exotic().is_some_and(|exotic| exotic.intercepts(PropertyKey::index(0)));
        self.realm.prototypes_have_elements |=
            makes_up_elements || prototype.has(Flags::SPARSE) || !prototype.elements().is_empty();
        let shape = self.heap.empty_shape(Some(prototype));
        prototype.shape().heirs.set(Some(shape));
        shape
    }

    /// A shape of its own for functions whose first properties do not exist yet, so that no cache confuses the two.
    pub(crate) fn unfinished_function_shape(&mut self, prototype: Object) -> Shape {
        // Asking for its heirs' usual shape is what marks an object as a prototype.
        self.empty_shape(Some(prototype));
        self.heap.empty_shape(Some(prototype))
    }

    #[inline]
    pub fn get_prototype_of(&mut self, object: Object) -> Completion<Option<Object>> {
        let prototype = match object.exotic() {
            Some(exotic) => self.check_recursion().and_then(|()| exotic.get_prototype_of(self, object))?,
            None => object.shape().prototype(),
        };
        Ok(prototype.map(|prototype| self.pin(prototype)))
    }

    pub fn set_prototype_of(&mut self, object: Object, prototype: Option<Object>) -> Completion<Verdict> {
        match object.exotic() {
            Some(exotic) => self.check_recursion().and_then(|()| exotic.set_prototype_of(self, object, prototype)),
            None => Ok(self.ordinary_set_prototype_of(object, prototype)),
        }
    }

    pub fn ordinary_set_prototype_of(&mut self, object: Object, prototype: Option<Object>) -> Verdict {
        if prototype == object.shape().prototype() {
            return Ok(());
        } else if object == self.object_prototype() {
            return Err(Refusal::ImmutablePrototype);
        } else if object.has(Flags::NOT_EXTENSIBLE) {
            return Err(Refusal::NotExtensible);
        } else if prototype.is_some_and(|new| new == object || object.is_in_chain_of(new)) {
            return Err(Refusal::CyclicPrototype);
        }
        self.finish_function(object);
        self.note_layout_change(object);
        let (empty, shape) = (self.empty_shape(prototype), object.shape());
        if shape.is_dictionary() {
            shape.set_prototype(prototype);
            object.set_shape(shape);
        } else {
            object.set_shape(
                shape.properties().fold(empty, |rebuilt, (_, key, attributes)| rebuilt.with(key, attributes)),
            );
        }
        Ok(())
    }

    /// Whether `prototype` is in the chain above `object`.
    #[inline]
    pub fn inherits_from(&mut self, mut object: Object, prototype: Object) -> Completion<bool> {
        loop {
            let next = if object.has(Flags::OPAQUE) {
                self.charge(1)?;
                self.get_prototype_of(object)?
            } else {
                object.next_in_chain()
            };
            match next {
                Some(next) if next != prototype => object = next,
                _ => return Ok(next.is_some()),
            }
        }
    }

    /// `value instanceof target`
    pub fn instance_of(&mut self, value: Value, target: Value) -> Completion<bool> {
        let Some(constructor) = target.as_object() else {
            return Err(self.type_error("Right-hand side of 'instanceof' is not an object"));
        };
        let test = self.get(constructor, "@@hasInstance")?;
        if test.is_nullish() && !target.is_callable() {
            Err(self.type_error("Right-hand side of 'instanceof' is not callable"))
        } else if test.is_nullish() || test.is_native(&crate::builtins::function::HAS_INSTANCE) {
            self.ordinary_has_instance(target, value)
        } else {
            Ok(self.call(test, target, &[value])?.is_truthy())
        }
    }

    pub fn ordinary_has_instance(&mut self, constructor: Value, value: Value) -> Completion<bool> {
        let Some(constructor) = constructor.as_callable() else { return Ok(false) };
        if let Some(target) = constructor.exotic().and_then(|exotic| exotic.bound_target()) {
            self.check_recursion()?;
            return self.instance_of(value, target.into());
        }
        let Some(object) = value.as_object() else { return Ok(false) };
        let prototype = self.get(constructor, "prototype")?;
        let Some(prototype) = prototype.as_object() else {
            let prototype = self.describe(prototype);
            return Err(
                self.type_error(format_args!("Function has non-object prototype '{prototype}' in instanceof check"))
            );
        };
        self.inherits_from(object, prototype)
    }

    /// The constructor that a method should use for its result: `object.constructor[Symbol.species]`.
    pub fn species_constructor(&mut self, object: Object, default: Object) -> Completion<Object> {
        let constructor = self.get(object, "constructor")?;
        if constructor.is_undefined() {
            return Ok(default);
        }
        let Some(constructor) = constructor.as_object() else {
            return Err(self.type_error("The .constructor property is not an object"));
        };
        let species = self.species_of(constructor)?;
        if species.is_nullish() {
            return Ok(default);
        }
        species
            .as_constructor()
            .ok_or_else(|| self.type_error("object.constructor[Symbol.species] is not a constructor"))
    }

    /// `constructor[Symbol.species]`
    #[inline]
    pub fn species_of(&mut self, constructor: Object) -> Completion<Value> {
        if self.is_own_species(constructor) { Ok(constructor.into()) } else { self.get(constructor, "@@species") }
    }

    /// Whether its `Symbol.species` is a built-in getter. They all return their `this`, so it need not be called.
    #[inline]
    pub fn is_own_species(&mut self, constructor: Object) -> bool {
        let key = self.key("@@species");
        let getter = self.native_getter(constructor, key);
        getter.is_some_and(|getter| getter.kind == NativeKind::Getter && getter.name == "@@species")
    }
}
