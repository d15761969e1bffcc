//! Lowers array, object, template and regular expression literals.

use loopscope_grammar::ast::{
    self, Argument, Expression, ExpressionKind as E, FunctionKind, Property, PropertyName, RegExpLiteral, Span,
    Template,
};

use super::Lowering;
use super::functions::Naming;
use super::lowered::Lowered;
use crate::builtins::regexp;
use crate::heap::{Attributes, Class, Integrity, Object, PropertyKey, Value};
use crate::interpreter::nodes::*;
use crate::interpreter::scopes::{HOME, ScopeKind};
use crate::interpreter::subject::Origin;
use crate::runtime::PlainArray;

/// A literal's first parts go through the frame. Beyond this many, they are added one by one.
const MOST_PARTS: usize = 64;

/// The key of a member of an object, class or pattern.
#[derive(Clone, Copy)]
pub enum Key {
    Known(PropertyKey),
    InSlot(u32),
}

impl Key {
    pub fn value(self) -> Lowered {
        match self {
            Key::Known(key) => Lowered::constant(key.to_compact_value()),
            Key::InSlot(slot) => Lowered::local(slot),
        }
    }

    pub fn naming(self) -> Naming<'static> {
        match self {
            Key::Known(key) => Naming::Key(key),
            Key::InSlot(slot) => Naming::KeyIn(slot),
        }
    }
}

impl<'a> Lowering<'a> {
    /// `None` is a hole. `origin` words the failure of a spread.
    pub fn array(&mut self, elements: &[Option<&'a Argument>], origin: fn(Span) -> Origin) -> Lowered {
        let is_plain = |element: &&Option<&Argument>| element.is_none_or(|element| !element.spread);
        let (first, rest) = elements.split_at(elements.iter().take(MOST_PARTS).take_while(is_plain).count());
        let lower = |this: &mut Self, element: &Option<&'a Argument>| {
            element.map_or(Lowered::constant(Value::HOLE), |each| this.expression(&each.value))
        };
        let values = self.consecutive(first, lower);
        let (parts, effects) = self.parts(values);
        let array = Lowered::new(Node::new(ArrayLiteral(parts)), effects);
        if rest.is_empty() {
            return array;
        }
        let slot = self.temporary();
        let mut steps = vec![self.write_local(slot, array)];
        for element in rest {
            let spread = element.filter(|each| each.spread).map(|each| each.value.span);
            let value = lower(self, element);
            steps.push(self.apply(spread.unwrap_or_default().start, [value], move |vm, frame, [value]| {
                let array = PlainArray::unseen(frame.get(slot).known_object());
                match spread {
                    Some(span) => {
                        vm.append_iterable_or(array, value, |vm| origin(span).not_iterable(vm, frame, value))?
                    }
                    None => array.push(value),
                }
                Ok(Value::UNDEFINED)
            }));
        }
        self.sequence(steps.into_iter().chain([Lowered::local(slot)]))
    }

    pub fn object(&mut self, properties: &'a [Property], start: u32) -> Lowered {
        self.in_scope(start, ScopeKind::Object, |this, mut steps| {
            let home = this
                .scopes
                .scope_at(start, ScopeKind::Object)
                .map(|scope| this.scopes[scope].names[HOME])
                .filter(|&id| this.scopes[id].is_used);
            // A method that uses `super` captures the object, which must then exist first.
            let (object, rest) = this.leading_properties(properties, if home.is_some() { 0 } else { MOST_PARTS });
            if rest.is_empty() {
                return object;
            }
            let slot = this.temporary();
            steps.push(this.write_local(slot, object));
            steps.extend(home.map(|home| this.initialize_binding(home, Lowered::local(slot))));
            rest.iter()
                .for_each(|property| this.releasing(|this| this.append_property(slot, property, start, &mut steps)));
            this.sequence(steps.into_iter().chain([Lowered::local(slot)]))
        })
    }

    /// Makes the object with as many of its first properties as have distinct plain names. Gives the rest back.
    fn leading_properties(&mut self, properties: &'a [Property], most: usize) -> (Lowered, &'a [Property]) {
        let (mut shape, mut leading) = (self.vm.realm.object_shape, Vec::new());
        for property in properties.iter().take(most) {
            let name = match property {
                Property::Value { key: PropertyName::Text(name), .. } => name,
                Property::Method { key: PropertyName::Text(name), function }
                    if function.kind == FunctionKind::Method =>
                {
                    name
                }
                _ => break,
            };
            let key = self.key_from_units(name);
            if key.as_index().is_some() || shape.find(key).is_some() {
                break;
            }
            shape = shape.with(key, Attributes::DEFAULT);
            leading.push((key, property));
        }
        // Any object of the shape keeps the shape alive.
        self.keep(self.vm.heap.new_object(Class::Ordinary, shape, &vec![Value::UNDEFINED; leading.len()], 0));
        let values = self.consecutive(&leading, |this, (key, property)| match property {
            Property::Method { function, .. } => this.function_literal(function, Naming::Key(*key)),
            Property::Value { value, .. } | Property::Prototype(value) | Property::Spread(value) => {
                this.named_expression(value, Naming::Key(*key))
            }
        });
        let (values, effects) = self.parts(values);
        // An object that starts empty usually gets a few properties later.
        let capacity = properties.len().min(MOST_PARTS) + if leading.is_empty() { 4 } else { 0 };
        (Lowered::new(Node::new(ObjectLiteral { values, shape, capacity }), effects), &properties[leading.len()..])
    }

    fn append_property(&mut self, object: u32, property: &'a Property, position: u32, steps: &mut Vec<Lowered>) {
        let step = match property {
            Property::Value { key, value } => {
                let key = self.property_key(key, steps);
                let value = self.named_expression(value, key.naming());
                self.define(Lowered::local(object), key, value, position)
            }
            Property::Method { key, function } => {
                let key = self.property_key(key, steps);
                self.define_method(object, key, function, true)
            }
            Property::Prototype(value) => {
                let operands = [Lowered::local(object), self.expression(value)];
                self.apply(position, operands, |vm, _, [object, prototype]| {
                    if prototype.is_object() || prototype.is_null() {
                        let verdict = vm.ordinary_set_prototype_of(object.known_object(), prototype.as_object());
                        vm.insist(verdict, object, None)?;
                    }
                    Ok(object)
                })
            }
            Property::Spread(source) => {
                let operands = [Lowered::local(object), self.expression(source)];
                self.apply(position, operands, |vm, _, [object, source]| {
                    vm.copy_data_properties(object.known_object(), source, &[]).map(|()| object)
                })
            }
        };
        steps.push(step);
    }

    /// A computed key is evaluated and converted by a step of its own, into a new slot.
    pub fn property_key(&mut self, name: &'a PropertyName, steps: &mut Vec<Lowered>) -> Key {
        let (value, position) = match name {
            PropertyName::Text(units) => return Key::Known(self.key_from_units(units)),
            PropertyName::Private(name) => (self.hidden(self.scope, &name.name), name.span.start),
            PropertyName::Computed(expression) => (self.expression(expression), expression.span.start),
        };
        if let Some(key) = value.as_constant().and_then(PropertyKey::from_ready) {
            return Key::Known(key);
        }
        let slot = self.temporary();
        let converted = value.unary(position, |vm, value| Ok(vm.to_property_key(value)?.to_compact_value()));
        steps.push(self.write_local(slot, converted));
        Key::InSlot(slot)
    }

    /// Adds a data property or a private field, without asking any setter.
    pub fn define(&mut self, object: Lowered, key: Key, value: Lowered, position: u32) -> Lowered {
        match key {
            Key::Known(key) if key.as_index().is_none() => {
                self.set_property(object, key, value, WriteKind::Define, position)
            }
            _ => self.apply(position, [object, key.value(), value], move |vm, _, [object, key, value]| {
                vm.to_property_key(key)
                    .and_then(|key| write_slowly(vm, object, key, value, WriteKind::Define, position))
            }),
        }
    }

    pub fn define_method(
        &mut self,
        object: u32,
        key: Key,
        function: &'a ast::Function,
        is_enumerable: bool,
    ) -> Lowered {
        let operands = [Lowered::local(object), key.value(), self.function_literal(function, key.naming())];
        self.apply(function.span.start, operands, move |vm, _, [object, key, function]| {
            let key = vm.to_property_key(key)?;
            vm.define_method(object.known_object(), key, function.known_object(), is_enumerable).map(|()| object)
        })
    }

    pub fn template(&mut self, template: &'a Template) -> Lowered {
        enum Piece<'a> {
            Text(&'a [u16]),
            Substitution(&'a Expression),
        }
        let mut texts = template.strings.iter().map(|string| string.cooked.as_deref().unwrap_or_default());
        if template.expressions.is_empty() {
            return Lowered::constant(self.string(texts.next().unwrap_or_default()));
        }
        let mut pieces = Vec::new();
        for (index, text) in texts.enumerate() {
            pieces.extend((!text.is_empty()).then_some(Piece::Text(text)));
            pieces.extend(template.expressions.get(index).map(Piece::Substitution));
        }
        let values = self.consecutive(pieces, |this, piece| match piece {
            Piece::Text(text) => Lowered::constant(this.string(text)),
            Piece::Substitution(expression) => this.stringified(expression),
        });
        let (parts, effects) = self.parts(values);
        Lowered::new(Node::new(Concatenation(parts)), effects)
    }

    fn stringified(&mut self, expression: &'a Expression) -> Lowered {
        let value = self.expression(expression);
        if matches!(expression.kind, E::String(_) | E::Template(_)) {
            return value;
        }
        value.unary(expression.span.start, |vm, value| Ok(vm.to_string(value)?.into()))
    }

    /// The frozen array of strings that a tag gets, which is the same one each time.
    pub fn template_object(&mut self, template: &Template) -> Object {
        let cooked: Vec<_> = template
            .strings
            .iter()
            .map(|each| each.cooked.as_ref().map_or(Value::UNDEFINED, |text| self.string(text).into()))
            .collect();
        let raw: Vec<_> = template.strings.iter().map(|each| self.string(&each.raw).into()).collect();
        let (cooked, raw) = (self.vm.new_array(&cooked).object(), self.vm.new_array(&raw).object());
        self.vm.put_with(cooked, "raw", raw, Attributes::empty());
        [raw, cooked].into_iter().for_each(|array| self.vm.restrict(array, Integrity::Frozen));
        self.keep(cooked)
    }

    pub fn regexp(&mut self, literal: &RegExpLiteral, position: u32) -> Lowered {
        let pattern = self.string(&literal.pattern);
        let flags = self.keep(self.vm.heap.new_str(&literal.flags));
        let cache = regexp::LiteralCache::default();
        self.apply(position, [], move |vm, _, []| regexp::evaluate_literal(vm, pattern, flags, &cache))
    }
}
