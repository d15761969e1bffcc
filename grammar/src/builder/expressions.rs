//! Builds the expressions that have no infix operator.

use super::{Builder, Method, TemplateParts, binding, is_plain_call, spells};
use crate::Goal;
use crate::ast::{ExpressionKind as E, *};
use crate::error::*;

/// A list in parentheses: a call's arguments, an arrow's parameters or a parenthesized expression.
pub struct Arguments {
    pub(super) span: Span,
    pub(super) items: Vec<Argument>,
    items_span: Span,
    pub(super) trailing_comma: bool,
}

impl Arguments {
    pub fn new(start: u32, items: Vec<Argument>, items_span: Span, trailing_comma: bool, end: u32) -> Self {
        Arguments { span: Span { start, end }, items, items_span, trailing_comma }
    }
}

/// A property's name and where it stands.
pub struct Key {
    pub span: Span,
    pub name: PropertyName,
}

impl Key {
    pub fn word(word: Identifier) -> Key {
        let mut units = Vec::with_capacity(word.name.len());
        units.extend(word.name.encode_utf16());
        Key { span: word.span, name: PropertyName::Text(units.into()) }
    }
}

pub(super) fn is_named(key: &PropertyName, name: &str) -> bool {
    matches!(key, PropertyName::Text(text) if spells(text, name))
}

pub fn reference(identifier: Identifier) -> Expression {
    Expression { span: identifier.span, kind: E::Identifier(identifier.name) }
}

pub fn shorthand(name: Identifier) -> Property {
    Property::Value { key: Key::word(name.clone()).name, value: reference(name) }
}

pub fn property(key: Key, value: Expression) -> Property {
    if is_named(&key.name, "__proto__") { Property::Prototype(value) } else { Property::Value { key: key.name, value } }
}

pub fn member(object: Expression, property: MemberProperty, optional: bool) -> E {
    E::Member(Box::new(Member { object, property, optional }))
}

pub fn call(callee: Expression, arguments: Arguments, optional: bool) -> Box<Call> {
    Box::new(Call { callee, arguments: arguments.items, parenthesis: arguments.span.start, optional })
}

pub fn tagged_template(tag: Expression, parts: TemplateParts) -> E {
    E::TaggedTemplate { tag: Box::new(tag), template: parts.template }
}

pub fn tagged_optional_chain(template: Span) -> Failure {
    invalid(template, "Invalid tagged template on optional chain")
}

pub fn update(operator: UpdateOperator, prefix: bool, target: Expression) -> Fallible<E> {
    if !matches!(target.kind, E::Identifier(_) | E::Member(_)) && !is_plain_call(&target) {
        return Err(invalid(target.span, bad_update_target(prefix)));
    }
    Ok(E::Update { operator, prefix, target: Box::new(target) })
}

impl Builder<'_> {
    pub fn parenthesized(&self, list: Arguments) -> Fallible<Expression> {
        let Arguments { span, mut items, items_span, trailing_comma } = list;
        if let Some(spread) = items.iter().find(|item| item.spread) {
            let start = self.source[..spread.value.span.start as usize].rfind("...").unwrap_or_default() as u32;
            return Err(unexpected_token(Span { start, end: start + 3 }, "..."));
        }
        if items.is_empty() || trailing_comma {
            return Err(unexpected_token(Span { start: span.end - 1, end: span.end }, ")"));
        }
        let inner = match items.len() {
            1 => items.swap_remove(0).value,
            _ => Expression { span: items_span, kind: E::Sequence(items.into_iter().map(|item| item.value).collect()) },
        };
        self.add_level(span.start);
        self.covers.borrow_mut().parenthesized.push(inner.span);
        Ok(inner)
    }

    /// `elements` are those that a comma follows.
    pub fn array(&self, mut elements: Vec<Option<Argument>>, last: Option<Argument>, end: u32) -> E {
        match (last, elements.last()) {
            (Some(last), _) => elements.push(Some(last)),
            (None, Some(Some(Argument { spread: true, .. }))) => self.covers.borrow_mut().commas_after_spread.push(end),
            (None, _) => {}
        }
        E::Array(elements)
    }

    pub fn object(&self, properties: Vec<Property>, trailing_comma: bool, end: u32) -> E {
        let mut covers = self.covers.borrow_mut();
        if trailing_comma && matches!(properties.last(), Some(Property::Spread(_))) {
            covers.commas_after_spread.push(end);
        }
        let prototypes = properties.iter().filter_map(|property| match property {
            Property::Prototype(value) => Some(value.span),
            _ => None,
        });
        for repeated in prototypes.skip(1) {
            covers.must_become_pattern(repeated, "Duplicate __proto__ fields are not allowed in object literals");
        }
        E::Object(properties)
    }

    /// `{ name = value }`, which is read as `{ name: name = value }`.
    pub fn cover_initialized_name(&self, name: Identifier, equals: u32, value: Expression, end: u32) -> Property {
        let (start, key) = (name.span.start, Key::word(name.clone()).name);
        let assignment =
            Assignment { operator: AssignmentOperator::Plain, operator_offset: equals, target: binding(name), value };
        let value = self.expression(start, E::Assignment(Box::new(assignment)), end);
        self.covers.borrow_mut().must_become_pattern(value.span, "Invalid shorthand property initializer");
        Property::Value { key, value }
    }

    pub fn object_method(&self, Method { key, function }: Method) -> Fallible<Property> {
        match key.name {
            PropertyName::Private(name) => Err(unexpected_identifier(name.span, &name.name)),
            key => Ok(Property::Method { key, function }),
        }
    }

    pub fn new_target(&self, name: Span) -> Fallible<E> {
        self.expect_meta_property("new", "target", name).map(|()| E::NewTarget)
    }

    pub fn import_meta(&self, start: u32, name: Span) -> Fallible<E> {
        self.expect_meta_property("import", "meta", name)?;
        if self.options.goal != Goal::Module {
            let span = Span { start, end: name.end };
            return Err(failure(SyntaxErrorKind::ModuleSyntax, span, "Cannot use 'import.meta' outside a module"));
        }
        Ok(E::ImportMeta)
    }

    fn expect_meta_property(&self, keyword: &str, expected: &str, name: Span) -> Fallible<()> {
        if self.text(name) == expected {
            Ok(())
        } else if self.identifier(name).name == expected {
            Err(invalid(name, format!("'{keyword}.{expected}' must not contain escaped characters")))
        } else {
            Err(unexpected_identifier(name, self.text(name)))
        }
    }
}
