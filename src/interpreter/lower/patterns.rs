//! Lowers destructuring to a sequence of plain reads and writes.

use loopscope_grammar::ast::{
    Expression, ExpressionKind as E, Pattern, PatternElement, PatternKind, PropertyName, Span,
};

use super::Lowering;
use super::functions::Naming;
use super::literals::Key;
use super::lowered::{Lowered, fuse};
use super::places::Usage;
use crate::heap::Value;
use crate::interpreter::nodes::*;
use crate::interpreter::subject::Origin;
use crate::runtime::{Mode, Touch};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Binder {
    /// The names are being declared.
    Initialize,
    Assign,
}

/// Lowers the value for a pattern. It is called once, after whatever the target itself must evaluate first.
type Source<'s, 'a> = &'s mut dyn FnMut(&mut Lowering<'a>) -> Lowered;

/// What a function that is assigned to `target` is called. `whole` starts earlier if the target is in brackets.
pub fn naming_of(target: &Pattern, whole: Span) -> Naming<'_> {
    match &target.kind {
        PatternKind::Identifier(name) if whole.start == target.span.start => Naming::Variable(name),
        PatternKind::Expression(_) => Naming::AssignedTo(target.span),
        _ => Naming::Anonymous,
    }
}

/// V8 names the value of an array pattern only in a declaration, and only if it is not a property.
pub fn origin_of(target: &Pattern, value: &Expression, is_declaration: bool) -> Origin {
    let is_array = matches!(target.kind, PatternKind::Array { .. });
    let is_named = !is_array || is_declaration && !matches!(value.kind, E::Member(_));
    if is_named { Origin::Expression(value.span) } else { Origin::Unnamed }
}

impl<'a> Lowering<'a> {
    /// Gives a value to a name, a property, or the parts of a pattern.
    pub fn bind(&mut self, pattern: &'a Pattern, binder: Binder, origin: Origin, source: Source<'_, 'a>) -> Lowered {
        self.releasing(|this| {
            if let (PatternKind::Identifier(name), Binder::Initialize) = (&pattern.kind, binder) {
                let value = source(this);
                return this.initialize(name, value);
            }
            if let Some(mut place) = this.pattern_place(pattern, Usage::Once) {
                return this.store(&mut place, |this, _| source(this));
            }
            let value = source(this);
            match &pattern.kind {
                PatternKind::Array { elements, rest } => {
                    let position = if let Origin::Expression(span) = origin { span.start } else { pattern.span.start };
                    this.bind_array(elements, rest.as_deref(), binder, value, origin, position)
                }
                PatternKind::Object { properties, rest } => {
                    this.bind_object(properties, rest.as_deref(), binder, value, origin, pattern.span.start)
                }
                PatternKind::Identifier(_) | PatternKind::Expression(_) => value,
            }
        })
    }

    /// The same, with a default for `undefined`.
    pub fn bind_element(
        &mut self,
        element: &'a PatternElement,
        binder: Binder,
        origin: Origin,
        source: Source<'_, 'a>,
    ) -> Lowered {
        self.bind(&element.target, binder, origin, &mut |this| {
            let mut value = source(this);
            let Some(initializer) = &element.initializer else { return value };
            let mut default = this.named_expression(initializer, naming_of(&element.target, element.span));
            let effects = this.siblings([&mut value, &mut default]);
            Lowered::new(
                fuse!(value in [Local, Field] => Node::new(Fallback::<_, false>(value, default.into_node()))),
                effects,
            )
        })
    }

    fn bind_array(
        &mut self,
        elements: &'a [Option<PatternElement>],
        rest: Option<&'a Pattern>,
        binder: Binder,
        value: Lowered,
        origin: Origin,
        position: u32,
    ) -> Lowered {
        let slots = IteratorSlots(self.temporaries(2));
        let next = &mut |this: &mut Self| this.touching_slot(slots.0, Lowered::leaf(NextElement { slots, position }));
        let mut steps = Vec::new();
        for element in elements {
            steps.push(match element {
                Some(element) => self.bind_element(element, binder, Origin::Part, next),
                None => next(self),
            });
        }
        steps.extend(rest.map(|rest| {
            self.bind(rest, binder, Origin::Part, &mut |this| {
                this.apply(position, [], move |vm, frame, []| {
                    frame.get(slots.0).as_object().inspect(|&source| vm.touch(Touch::Whole(source, Mode::Read)));
                    slots.rest(vm, frame, position)
                })
            })
        }));
        let open = self.open_iterator(value, slots, origin, position);
        let steps = self.steps(steps);
        let steps = self.closing_iterator(steps, slots, position);
        self.sequence([open, steps])
    }

    fn bind_object(
        &mut self,
        properties: &'a [(PropertyName, PatternElement)],
        rest: Option<&'a Pattern>,
        binder: Binder,
        value: Lowered,
        origin: Origin,
        position: u32,
    ) -> Lowered {
        let slot = self.temporary();
        let (first_name, origin) = match properties.first() {
            Some((PropertyName::Text(name), element)) => {
                // V8 words it as a failed read if anything more than a binding comes of the first property.
                let is_plain =
                    element.initializer.is_none() && !matches!(element.target.kind, PatternKind::Expression(_));
                (Some(String::from_utf16_lossy(name)), if is_plain { origin } else { Origin::Part })
            }
            _ => (None, origin),
        };
        let fail = self.apply(position, [Lowered::local(slot)], move |vm, frame, [value]| {
            Err(origin.not_destructurable(vm, frame, value, first_name.as_deref()))
        });
        let stored = self.write_local(slot, value);
        let is_missing = self.test(stored, true, Value::is_nullish);
        let (mut steps, mut keys) = (vec![self.when(is_missing, fail)], Vec::new());
        for (name, element) in properties {
            let key = self.property_key(name, &mut steps);
            keys.push(key);
            steps.push(self.bind_element(element, binder, Origin::Part, &mut |this| match key {
                Key::Known(key) if key.as_index().is_none() => {
                    this.get_property(Lowered::local(slot), key, element.span.start)
                }
                _ => this.get_element(Lowered::local(slot), key.value(), element.span.start),
            }));
        }
        steps.extend(rest.map(|rest| {
            self.bind(rest, binder, Origin::Part, &mut |this| {
                let keys = keys.clone();
                this.apply(position, [Lowered::local(slot)], move |vm, frame, [source]| {
                    let taken = keys.iter().map(|key| match *key {
                        Key::Known(key) => Ok(key),
                        Key::InSlot(slot) => vm.to_property_key(frame.get(slot)),
                    });
                    let (taken, object) = (taken.collect::<Result<Vec<_>, _>>()?, vm.new_object());
                    vm.copy_data_properties(object, source, &taken).map(|()| object.into())
                })
            })
        }));
        self.steps(steps)
    }
}
