//! Builds functions, and tracks which one the parser is in.

use std::sync::Arc;

use super::{Arguments, Builder, Key, binding};
use crate::Goal;
use crate::ast::*;
use crate::error::{Fallible, MALFORMED_ARROW, invalid};

/// Whether `await` and `yield` are operators.
#[derive(Clone, Copy)]
pub struct Surroundings {
    pub is_async: bool,
    pub is_generator: bool,
}

/// What precedes a function's parameters.
pub struct Head {
    name: Option<Box<Identifier>>,
    kind: FunctionKind,
    inside: Surroundings,
}

impl Head {
    pub fn named(self, name: Option<Identifier>) -> Head {
        Head { name: name.map(Box::new), ..self }
    }
}

pub struct Parameters {
    pub list: Vec<PatternElement>,
    pub rest: Option<Box<Pattern>>,
}

impl Parameters {
    pub fn single(name: Identifier) -> Parameters {
        let parameter = PatternElement { span: name.span, target: binding(name), initializer: None };
        Parameters { list: vec![parameter], rest: None }
    }
}

pub struct Method {
    pub key: Key,
    pub function: Arc<Function>,
}

impl Builder<'_> {
    pub fn enter(&self, kind: FunctionKind, is_async: bool, is_generator: bool) -> Head {
        let inside = Surroundings { is_async, is_generator };
        self.open_functions.borrow_mut().push(inside);
        Head { name: None, kind, inside }
    }

    pub fn leave(&self) {
        self.open_functions.borrow_mut().pop();
    }

    pub fn surroundings(&self) -> Surroundings {
        let is_async = self.options.goal == Goal::Module || self.options.allow_await;
        let top_level = Surroundings { is_async, is_generator: false };
        self.open_functions.borrow().last().copied().unwrap_or(top_level)
    }

    pub fn at_top_level(&self) -> bool {
        self.open_functions.borrow().is_empty()
    }

    /// `callee` and `arguments` were read as a call. They head an arrow only if they spell `async (...)` on one line.
    pub fn async_arrow_parameters(&self, callee: Span, arguments: Arguments) -> Fallible<Parameters> {
        if self.text(callee) != "async" || self.lexer.at(callee.end).peek().after_line_break {
            return Err(invalid(Span { start: callee.start, end: arguments.span.end }, MALFORMED_ARROW));
        }
        self.arrow_parameters(arguments)
    }

    pub fn function(&self, start: u32, head: Head, list: Parameters, body: Vec<Statement>, end: u32) -> Arc<Function> {
        Arc::new(Function {
            span: Span { start, end },
            name: head.name.map(|name| *name),
            kind: head.kind,
            is_async: head.inside.is_async,
            is_generator: head.inside.is_generator,
            has_use_strict: self.has_use_strict(&body),
            parameters: list.list,
            rest: list.rest.map(|rest| *rest),
            body,
        })
    }

    /// A directive is a string that is a whole statement. It counts only without parentheses or escapes.
    pub(super) fn has_use_strict(&self, body: &[Statement]) -> bool {
        let mut directives = body.iter().map_while(|statement| match statement.kind {
            StatementKind::Expression(Expression { span, kind: ExpressionKind::String(_) }) => {
                (span.start == statement.span.start).then(|| self.text(span))
            }
            _ => None,
        });
        directives.any(|text| matches!(text, "'use strict'" | "\"use strict\""))
    }
}
