//! Builds patterns, and rereads as a pattern what was first read as an expression.
//!
//! `[a, b]` is an array until a `=` follows it, and `(a, b)` a sequence until a `=>` does. The standard calls the
//! rules that stand for both a cover grammar.

use std::collections::BTreeMap;

use super::{Arguments, Builder, Parameters};
use crate::ast::{ExpressionKind as E, *};
use crate::error::*;

/// What tells a valid pattern from a valid expression, and leaves no mark in the tree.
#[derive(Default)]
pub(super) struct Covers {
    /// The expressions that stood in parentheses, ordered by their ends.
    pub parenthesized: Vec<Span>,
    /// The ends of the literals that close with `...x,`, in order.
    pub commas_after_spread: Vec<u32>,
    /// The properties that only a pattern may have, by the start of their value.
    pattern_only: BTreeMap<u32, (Span, &'static str)>,
}

impl Covers {
    pub fn must_become_pattern(&mut self, value: Span, complaint: &'static str) {
        self.pattern_only.insert(value.start, (value, complaint));
    }

    pub fn check_all_became_patterns(&self) -> Fallible<()> {
        self.pattern_only.values().next().map_or(Ok(()), |&(span, complaint)| Err(invalid(span, complaint)))
    }
}

pub fn binding(name: Identifier) -> Pattern {
    Pattern { span: name.span, kind: PatternKind::Identifier(name.name) }
}

pub fn element(start: u32, target: Pattern, initializer: Option<Expression>, end: u32) -> PatternElement {
    PatternElement { span: Span { start, end }, target, initializer }
}

pub fn object_pattern(properties: Vec<(PropertyName, PatternElement)>, rest: Option<Pattern>) -> Fallible<PatternKind> {
    if let Some(Pattern { span, kind: PatternKind::Array { .. } | PatternKind::Object { .. } }) = rest {
        return Err(invalid(span, "`...` must be followed by an identifier in declaration contexts"));
    }
    Ok(PatternKind::Object { properties, rest: rest.map(Box::new) })
}

/// Old pages assign to calls in code that never runs, so sloppy code may do so.
pub(super) fn is_plain_call(expression: &Expression) -> bool {
    matches!(&expression.kind, E::Call(call) if !matches!(call.callee.kind, E::Super))
}

impl Builder<'_> {
    pub fn assignment(
        &self,
        left: Expression,
        at: u32,
        operator: AssignmentOperator,
        value: Expression,
    ) -> Fallible<E> {
        let target = match operator {
            AssignmentOperator::Plain => self.assignment_target(left, BAD_ASSIGNMENT_TARGET)?,
            AssignmentOperator::Binary(_) if is_plain_call(&left) => expression_target(left),
            _ => simple_target(left, BAD_ASSIGNMENT_TARGET)?,
        };
        Ok(E::Assignment(Box::new(Assignment { operator, operator_offset: at, target, value })))
    }

    /// The left side of `=`, or of a loop's `in` or `of`.
    pub(super) fn assignment_target(&self, left: Expression, complaint: &str) -> Fallible<Pattern> {
        if is_plain_call(&left) { Ok(expression_target(left)) } else { self.to_pattern(left, complaint) }
    }

    pub fn arrow_parameters(&self, arguments: Arguments) -> Fallible<Parameters> {
        let mut parameters = Parameters { list: Vec::with_capacity(arguments.items.len()), rest: None };
        let mut items = arguments.items.into_iter().peekable();
        while let Some(Argument { spread, value }) = items.next() {
            let parameter = self.to_element(value)?;
            self.check_only_binds(&parameter.target)?;
            match parameter {
                _ if !spread => parameters.list.push(parameter),
                PatternElement { span, initializer: Some(_), .. } => return Err(invalid(span, REST_WITH_DEFAULT)),
                _ if arguments.trailing_comma || items.peek().is_some() => {
                    return Err(invalid(parameter.span, MISPLACED_REST_PARAMETER));
                }
                _ => parameters.rest = Some(Box::new(parameter.target)),
            }
        }
        Ok(parameters)
    }

    fn to_pattern(&self, expression: Expression, complaint: &str) -> Fallible<Pattern> {
        let span = expression.span;
        let kind = match expression.kind {
            E::Array(items) if !self.is_parenthesized(span) => self.to_array_pattern(items, span)?,
            E::Object(properties) if !self.is_parenthesized(span) => self.to_object_pattern(properties, span)?,
            kind => return simple_target(Expression { span, kind }, complaint),
        };
        Ok(Pattern { span, kind })
    }

    fn to_array_pattern(&self, items: Vec<Option<Argument>>, span: Span) -> Fallible<PatternKind> {
        let (mut elements, mut rest) = (Vec::with_capacity(items.len()), None);
        let mut items = items.into_iter();
        while let Some(item) = items.next() {
            match item {
                Some(Argument { spread: true, value }) => {
                    self.check_rest_is_last(value.span, items.len(), span)?;
                    rest = Some(Box::new(self.to_pattern(value, BAD_DESTRUCTURING_TARGET)?));
                }
                _ => elements.push(item.map(|item| self.to_element(item.value)).transpose()?),
            }
        }
        Ok(PatternKind::Array { elements, rest })
    }

    fn to_object_pattern(&self, items: Vec<Property>, span: Span) -> Fallible<PatternKind> {
        let (mut properties, mut rest) = (Vec::with_capacity(items.len()), None);
        let mut items = items.into_iter();
        while let Some(item) = items.next() {
            let (key, value) = match item {
                Property::Value { key, value } => (key, value),
                Property::Prototype(value) => (PropertyName::Text("__proto__".encode_utf16().collect()), value),
                Property::Method { function, .. } => return Err(invalid(function.span, BAD_DESTRUCTURING_TARGET)),
                Property::Spread(value) => {
                    self.check_rest_is_last(value.span, items.len(), span)?;
                    let complaint = "`...` must be followed by an assignable reference in assignment contexts";
                    rest = Some(Box::new(simple_target(value, complaint)?));
                    break;
                }
            };
            self.covers.borrow_mut().pattern_only.remove(&value.span.start);
            properties.push((key, self.to_element(value)?));
        }
        Ok(PatternKind::Object { properties, rest })
    }

    fn to_element(&self, Expression { span, kind }: Expression) -> Fallible<PatternElement> {
        let (target, initializer) = match kind {
            E::Assignment(assignment)
                if assignment.operator == AssignmentOperator::Plain
                    && !self.is_parenthesized(span)
                    && !matches!(&assignment.target.kind, PatternKind::Expression(target) if is_plain_call(target)) =>
            {
                (assignment.target, Some(assignment.value))
            }
            kind => (self.to_pattern(Expression { span, kind }, BAD_DESTRUCTURING_TARGET)?, None),
        };
        Ok(PatternElement { span, target, initializer })
    }

    fn check_rest_is_last(&self, rest: Span, items_after: usize, literal: Span) -> Fallible<()> {
        let comma_follows = self.covers.borrow().commas_after_spread.binary_search(&literal.end).is_ok();
        if items_after > 0 || comma_follows { Err(invalid(rest, MISPLACED_REST_ELEMENT)) } else { Ok(()) }
    }

    /// An assignment may write to `a.b` or `(a)`, but a parameter is a bare name.
    fn check_only_binds(&self, pattern: &Pattern) -> Fallible<()> {
        let rest = match &pattern.kind {
            PatternKind::Identifier(_) if !self.is_parenthesized(pattern.span) => return Ok(()),
            PatternKind::Identifier(_) | PatternKind::Expression(_) => {
                return Err(invalid(pattern.span, BAD_DESTRUCTURING_TARGET));
            }
            PatternKind::Array { elements, rest } => {
                elements.iter().flatten().try_for_each(|element| self.check_only_binds(&element.target))?;
                rest
            }
            PatternKind::Object { properties, rest } => {
                properties.iter().try_for_each(|(_, element)| self.check_only_binds(&element.target))?;
                rest
            }
        };
        rest.iter().try_for_each(|rest| self.check_only_binds(rest))
    }

    fn is_parenthesized(&self, span: Span) -> bool {
        let parenthesized = &self.covers.borrow().parenthesized;
        parenthesized.binary_search_by_key(&span.end, |each| each.end).is_ok_and(|index| parenthesized[index] == span)
    }
}

fn simple_target(expression: Expression, complaint: &str) -> Fallible<Pattern> {
    match expression.kind {
        E::Identifier(name) => Ok(binding(Identifier { span: expression.span, name })),
        E::Member(_) => Ok(expression_target(expression)),
        _ => Err(invalid(expression.span, complaint)),
    }
}

fn expression_target(expression: Expression) -> Pattern {
    Pattern { span: expression.span, kind: PatternKind::Expression(Box::new(expression)) }
}
