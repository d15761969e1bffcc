//! The early errors of statements.

use super::scopes::{Declared, declared_function, without_labels};
use super::{Checker, Context};
use crate::ast::{StatementKind as S, *};
use crate::error::*;
use crate::visit::{Visit, walk_statement, walk_statements};

pub struct Label<'a> {
    name: &'a str,
    names_loop: bool,
}

impl<'a> Checker<'a> {
    pub(super) fn check_statement(&mut self, statement: &'a Statement) {
        let span = statement.span;
        match &statement.kind {
            S::Variables(variables) => self.check_variables(variables),
            S::Function(function) if function.name.is_none() => {
                self.refuse(self.keyword_span(span), "Function statements require a function name");
            }
            S::Function(function) => self.check_function_name(function, self.context),
            S::Class(class) if class.name.is_none() => {
                let next = self.span_after(self.keyword_span(span));
                self.report(unexpected_token(next, &self.source[next.start as usize..next.end as usize]));
            }
            S::If { arms, otherwise } => {
                arms.iter().map(|arm| &arm.body).chain(otherwise.as_deref()).for_each(|body| self.check_if_body(body));
            }
            S::While { body, .. } | S::DoWhile { body, .. } => return self.check_loop(statement, body, |_| {}),
            S::For(for_loop) => {
                let declare = |this: &mut Self| for_loop.init.iter().for_each(|init| this.declare_lexical_names(init));
                return self.check_loop(statement, &for_loop.body, declare);
            }
            S::ForEach(each) => return self.check_loop(statement, &each.body, |this| this.check_loop_head(each, span)),
            S::Switch { discriminant, cases } => return self.check_switch(discriminant, cases, span),
            S::Try(attempt) => return self.check_try(attempt),
            S::With { .. } if self.context.strict => {
                self.refuse(self.keyword_span(span), "Strict mode code may not include a with statement");
            }
            S::With { body, .. } => self.check_declares_no_function(body),
            S::Labelled { label, body } => return self.check_labelled(label, body),
            S::Break(None) if !self.context.allows_break => self.refuse(span, "Illegal break statement"),
            S::Continue(None) if !self.context.allows_continue => {
                self.refuse(span, "Illegal continue statement: no surrounding iteration statement");
            }
            S::Break(Some(label)) => self.check_jump(label, false),
            S::Continue(Some(label)) => self.check_jump(label, true),
            S::Return(_) if !self.context.allows_return => {
                self.refuse(self.keyword_span(span), "Illegal return statement");
            }
            // Here alone a declaration needs no name.
            S::Export(export) => {
                if let Export::DefaultDeclaration(declaration) = &**export {
                    declared_function(declaration).inspect(|function| self.check_function_name(function, self.context));
                    return walk_statement(self, declaration);
                }
            }
            _ => {}
        }
        walk_statement(self, statement);
    }

    fn check_variables(&mut self, variables: &'a Variables) {
        for PatternElement { target, initializer, .. } in &variables.declarators {
            if variables.kind == VariableKind::Var {
                self.declare_variables(target);
            }
            if initializer.is_none() && !matches!(target.kind, PatternKind::Identifier(_)) {
                self.refuse(target.span, UNINITIALIZED_PATTERN);
            } else if initializer.is_none() && variables.kind == VariableKind::Const {
                self.refuse(target.span, UNINITIALIZED_CONSTANT);
            }
        }
    }

    fn check_if_body(&mut self, body: &Statement) {
        match &body.kind {
            // The block that the builder puts around a lone function has no braces.
            S::Block(Block { span, body }) if body.first().is_some_and(|only| only.span == *span) => {
                self.check_legacy_function(&body[0]);
            }
            _ => self.check_declares_no_function(body),
        }
    }

    /// After `if` or a label, sloppy code may declare a plain function.
    fn check_legacy_function(&mut self, statement: &Statement) {
        let S::Function(function) = &statement.kind else { return };
        if function.is_generator && !function.is_async && !self.context.strict {
            let span = self.keyword_span(function.span);
            self.refuse(span, "Generators can only be declared at the top level or inside a block.");
        } else if function.is_async || self.context.strict {
            self.check_declares_no_function(statement);
        }
    }

    fn check_declares_no_function(&mut self, body: &Statement) {
        let Some(function) = declared_function(body) else { return };
        let message = if function.is_async {
            "Async functions can only be declared at the top level or inside a block."
        } else if self.context.strict {
            "In strict mode code, functions can only be declared at top level or inside a block."
        } else {
            "In non-strict mode code, functions can only be declared at top level, inside a block, \
             or as the body of an if statement."
        };
        self.refuse(self.keyword_span(function.span), message);
    }

    fn check_loop(&mut self, statement: &'a Statement, body: &Statement, check_head: impl FnOnce(&mut Self)) {
        self.check_declares_no_function(body);
        self.in_context(Context { allows_break: true, allows_continue: true, ..self.context }, |this| {
            this.in_scope(|this| {
                check_head(this);
                walk_statement(this, statement);
            });
        });
    }

    fn check_loop_head(&mut self, each: &'a ForEach, span: Span) {
        let PatternElement { target, initializer, .. } = &each.target;
        if each.kind == ForEachKind::AwaitOf && !self.context.is_async {
            let kind = if self.context.at_top_level { SyntaxErrorKind::ModuleSyntax } else { SyntaxErrorKind::Invalid };
            self.report(failure(kind, self.span_after(self.keyword_span(span)), RESERVED_WORD));
        }
        match each.declaration {
            Some(VariableKind::Var) => self.declare_variables(target),
            Some(_) => self.declare_let_or_const(target),
            None => self.check_pattern_is_no_call(target, BAD_LOOP_TARGET),
        }
        let is_legacy_form = !self.context.strict
            && (each.kind, each.declaration) == (ForEachKind::In, Some(VariableKind::Var))
            && matches!(target.kind, PatternKind::Identifier(_));
        if initializer.is_some() && !is_legacy_form {
            let message = format!("{} loop variable declaration may not have an initializer.", each.kind.name());
            self.refuse(target.span, message);
        }
    }

    fn check_switch(&mut self, discriminant: &'a Expression, cases: &'a [SwitchCase], span: Span) {
        if cases.iter().filter(|case| case.test.is_none()).count() > 1 {
            self.refuse(self.keyword_span(span), "More than one default clause in switch statement");
        }
        self.visit_expression(discriminant);
        self.in_context(Context { allows_break: true, ..self.context }, |this| {
            this.in_scope(|this| {
                cases.iter().flat_map(|case| &case.body).for_each(|item| this.declare_lexical_names(item));
                for case in cases {
                    case.test.iter().for_each(|test| this.visit_expression(test));
                    walk_statements(this, &case.body);
                }
            });
        });
    }

    fn check_try(&mut self, attempt: &'a Try) {
        self.visit_block(&attempt.block);
        if let Some(Catch { parameter, body, .. }) = &attempt.handler {
            // The parameter and the block's own declarations may not share a name, so they share a scope.
            self.in_scope(|this| {
                if let Some(parameter) = parameter {
                    match &parameter.kind {
                        PatternKind::Identifier(name) => this.declare(name, parameter.span, Declared::Parameter),
                        _ => this.declare_let_or_const(parameter),
                    }
                    this.visit_pattern(parameter);
                }
                this.check_block_items(&body.body);
            });
        }
        attempt.finalizer.iter().for_each(|finalizer| self.visit_block(finalizer));
    }

    fn check_labelled(&mut self, label: &'a Identifier, body: &'a Statement) {
        self.check_identifier(&label.name, label.span);
        self.check_legacy_function(body);
        if self.labels.iter().any(|outer| outer.name == label.name) {
            self.refuse(label.span, format!("Label '{}' has already been declared", label.name));
        }
        let names_loop =
            matches!(without_labels(body).kind, S::While { .. } | S::DoWhile { .. } | S::For(_) | S::ForEach(_));
        self.labels.push(Label { name: &label.name, names_loop });
        self.visit_statement(body);
        self.labels.pop();
    }

    fn check_jump(&mut self, Identifier { name, span }: &Identifier, needs_loop: bool) {
        match self.labels.iter().rfind(|label| label.name == name) {
            None => self.refuse(*span, format!("Undefined label '{name}'")),
            Some(label) if needs_loop && !label.names_loop => {
                self.refuse(
                    *span,
                    format!("Illegal continue statement: '{name}' does not denote an iteration statement"),
                );
            }
            Some(_) => {}
        }
    }

    fn span_after(&self, token: Span) -> Span {
        crate::lexer::Lexer::new(self.source, false).at(token.end).peek().span
    }
}
