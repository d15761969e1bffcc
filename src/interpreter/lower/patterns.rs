//! Lowers destructuring to a sequence of plain reads and writes.

use loopscope_grammar::ast::{Pattern, PatternElement, PatternKind, PropertyName, Span};

use super::Lowering;
use super::functions::Naming;
use super::literals::Key;
use super::lowered::{Lowered, fuse};
use super::places::Usage;
use crate::heap::Value;
use crate::interpreter::nodes::*;
use crate::interpreter::subject::subject;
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

impl<'a> Lowering<'a> {
    /// `origin` is the expression that the value comes from, for error messages.
    pub fn bind(
        &mut self,
        pattern: &'a Pattern,
        binder: Binder,
        origin: Option<Span>,
        source: Source<'_, 'a>,
    ) -> Lowered {
        self.releasing(|this| {
            if let (PatternKind::Identifier(name), Binder::Initialize) = (&pattern.kind, binder) {
                let value = source(this);
                return this.initialize(name, value);
            }
            if let Some(mut place) = this.pattern_place(pattern, Usage::Once) {
                return this.store(&mut place, |this, _| source(this));
            }
            let (value, position) = (source(this), origin.unwrap_or(pattern.span).start);
            match &pattern.kind {
                PatternKind::Array { elements, rest } => {
                    this.bind_array(elements, rest.as_deref(), binder, value, origin, position)
                }
                PatternKind::Object { properties, rest } => {
                    this.bind_object(properties, rest.as_deref(), binder, value, origin, pattern.span.start)
                }
                PatternKind::Identifier(_) | PatternKind::Expression(_) => value,
            }
        })
    }

    pub fn bind_element(
        &mut self,
        element: &'a PatternElement,
        binder: Binder,
        origin: Option<Span>,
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
        origin: Option<Span>,
        position: u32,
    ) -> Lowered {
        let slots = IteratorSlots(self.temporaries(2));
        let next = &mut |this: &mut Self| this.touching_slot(slots.0, Lowered::leaf(NextElement(slots, position)));
        let mut steps = Vec::new();
        for element in elements {
            steps.push(match element {
                Some(element) => self.bind_element(element, binder, None, next),
                None => next(self),
            });
        }
        steps.extend(rest.map(|rest| {
            self.bind(rest, binder, None, &mut |this| {
                this.apply(position, [], move |vm, frame, []| {
                    let array = vm.new_array(&[]);
                    frame.get(slots.0).as_object().inspect(|&source| vm.touch(Touch::Whole(source, Mode::Read)));
                    while let Some(value) = slots.step(vm, frame, position)? {
                        array.push(value);
                    }
                    Ok(array.into())
                })
            })
        }));
        let (open, steps) = (self.open_iterator(value, slots, origin, position), self.steps(steps));
        let steps = self.closing_iterator(steps, slots, position);
        self.sequence([open, steps])
    }

    fn bind_object(
        &mut self,
        properties: &'a [(PropertyName, PatternElement)],
        rest: Option<&'a Pattern>,
        binder: Binder,
        value: Lowered,
        origin: Option<Span>,
        position: u32,
    ) -> Lowered {
        let slot = self.temporary();
        let first_name = properties.first().and_then(|(key, _)| {
            if let PropertyName::Text(name) = key { Some(String::from_utf16_lossy(name)) } else { None }
        });
        let fail = self.apply(position, [Lowered::local(slot)], move |vm, frame, [value]| {
            let value = vm.describe(value);
            let source = origin.map_or_else(
                || if value == "null" { "object null".to_owned() } else { value.clone() },
                |span| subject(frame, span),
            );
            let property = first_name.as_ref().map(|name| format!("property '{name}' of ")).unwrap_or_default();
            Err(vm.type_error(format_args!("Cannot destructure {property}'{source}' as it is {value}.")))
        });
        let stored = self.write_local(slot, value);
        let is_missing = self.test(stored, true, Value::is_nullish);
        let (mut steps, mut keys) = (vec![self.when(is_missing, fail)], Vec::new());
        for (name, element) in properties {
            let key = self.property_key(name, &mut steps);
            keys.push(key);
            steps.push(self.bind_element(element, binder, None, &mut |this| match key {
                Key::Known(key) if key.as_index().is_none() => {
                    this.get_property(Lowered::local(slot), key, element.span.start)
                }
                _ => this.get_element(Lowered::local(slot), key.value(), element.span.start),
            }));
        }
        steps.extend(rest.map(|rest| {
            self.bind(rest, binder, None, &mut |this| {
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
