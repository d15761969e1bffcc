//! Finds the errors that the grammar lets through, because they depend on the code around them.

mod expressions;
mod functions;
mod modules;
mod scopes;
mod statements;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use scopes::Scopes;
use statements::Label;

use crate::ast::*;
use crate::builder::SloppyLiteral;
use crate::error::{Failure, Fallible, invalid};
use crate::visit::{self, Visit};
use crate::{Goal, Options};

pub fn check(program: &Program, source: &str, options: &Options, sloppy_literals: &[SloppyLiteral]) -> Fallible<()> {
    let in_function = options.goal == Goal::FunctionBody;
    let mut checker = Checker {
        source,
        options,
        sloppy_literals,
        context: Context {
            is_async: options.goal == Goal::Module || options.allow_await,
            at_top_level: true,
            allows_return: in_function,
            allows_new_target: in_function || options.allow_new_target,
            allows_super_property: options.allow_super_property,
            allows_super_call: options.allow_super_call,
            forbids_arguments: options.in_field_initializer,
            ..Context::default()
        },
        scopes: Scopes::default(),
        labels: Vec::new(),
        private_names: options.private_names.iter().map(|name| (name.as_str(), 1)).collect(),
        first_error: None,
    };
    if program.strict {
        checker.become_strict(program.span);
    }
    match options.goal {
        Goal::Module => checker.check_module(&program.body),
        Goal::Script | Goal::FunctionBody => checker.check_body(&program.body),
    }
    checker.first_error.map_or(Ok(()), Err)
}

struct Checker<'a> {
    source: &'a str,
    options: &'a Options,
    sloppy_literals: &'a [SloppyLiteral],
    context: Context,
    scopes: Scopes<'a>,
    /// The labels around the current statement, within its function.
    labels: Vec<Label<'a>>,
    /// How many of the enclosing classes declare each private name.
    private_names: FxHashMap<&'a str, usize>,
    first_error: Option<Failure>,
}

/// What the code being checked may do.
#[derive(Clone, Copy, Default)]
struct Context {
    strict: bool,
    is_async: bool,
    is_generator: bool,
    at_top_level: bool,
    in_parameters: bool,
    in_static_block: bool,
    allows_return: bool,
    allows_break: bool,
    allows_continue: bool,
    allows_new_target: bool,
    allows_super_property: bool,
    allows_super_call: bool,
    forbids_arguments: bool,
}

impl<'a> Visit<'a> for Checker<'a> {
    fn visit_statement(&mut self, statement: &'a Statement) {
        self.check_statement(statement);
    }

    fn visit_expression(&mut self, expression: &'a Expression) {
        self.check_expression(expression);
    }

    fn visit_pattern(&mut self, pattern: &'a Pattern) {
        if let PatternKind::Identifier(name) = &pattern.kind {
            self.check_target_name(name, pattern.span);
        }
        visit::walk_pattern(self, pattern);
    }

    fn visit_function(&mut self, function: &'a Arc<Function>) {
        self.check_function(function);
    }

    fn visit_class(&mut self, class: &'a Arc<Class>) {
        self.check_class(class);
    }

    fn visit_block(&mut self, block: &'a Block) {
        self.in_scope(|checker| checker.check_block_items(&block.body));
    }
}

impl Checker<'_> {
    #[cold]
    fn refuse(&mut self, span: Span, message: impl Into<String>) {
        self.report(invalid(span, message));
    }

    /// Declarations are checked ahead of the statements around them, so errors do not arrive in source order.
    fn report(&mut self, error: Failure) {
        if self.first_error.as_ref().is_none_or(|first| error.span.start < first.span.start) {
            self.first_error = Some(error);
        }
    }

    fn in_context(&mut self, context: Context, check: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.context, context);
        check(self);
        self.context = outer;
    }

    /// Strictness covers all of `code`, even what stands before the directive.
    fn become_strict(&mut self, code: Span) {
        self.context.strict = true;
        let first = self.sloppy_literals.partition_point(|literal| literal.span.start < code.start);
        if let Some(literal) = self.sloppy_literals.get(first).filter(|literal| literal.span.start < code.end) {
            self.refuse(literal.span, literal.complaint);
        }
    }

    /// The keyword that starts a node.
    fn keyword_span(&self, node: Span) -> Span {
        let length = self.source[node.start as usize..].bytes().take_while(u8::is_ascii_lowercase).count();
        Span { start: node.start, end: node.start + length as u32 }
    }
}
