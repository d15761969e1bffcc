//! The early errors of expressions and the names in them.

use super::Checker;
use super::functions::context_inside;
use crate::Goal;
use crate::ast::{ExpressionKind as E, *};
use crate::error::*;
use crate::visit::walk_expression;

impl<'a> Checker<'a> {
    pub(super) fn check_expression(&mut self, expression: &'a Expression) {
        let span = expression.span;
        match &expression.kind {
            E::Identifier(name) => return self.check_reference(name, span),
            E::Member(member) => {
                if matches!(member.object.kind, E::Super) && !self.context.allows_super_property {
                    self.refuse(member.object.span, MISPLACED_SUPER);
                }
                if let MemberProperty::Private(name) = &member.property {
                    self.check_private_name(name);
                }
            }
            E::Call(call) if matches!(call.callee.kind, E::Super) && !self.context.allows_super_call => {
                self.refuse(call.callee.span, MISPLACED_SUPER);
            }
            E::NewTarget if !self.context.allows_new_target => {
                self.refuse(span, "new.target expression is not allowed here");
            }
            E::Function(function) => self.check_function_name(function, context_inside(function, self.context)),
            E::PrivateIn { name, .. } => self.check_private_name(name),
            E::Unary { operator: UnaryOperator::Delete, operand } => self.check_deletion(operand),
            E::Update { target, prefix, .. } => match &target.kind {
                E::Identifier(name) => self.check_target_name(name, target.span),
                _ => self.check_is_no_call(target, bad_update_target(*prefix)),
            },
            E::Assignment(assignment) => self.check_pattern_is_no_call(&assignment.target, BAD_ASSIGNMENT_TARGET),
            E::Yield { .. } if self.context.in_parameters => {
                self.refuse(self.keyword_span(span), "Yield expression not allowed in formal parameter");
            }
            E::Await(_) if self.context.in_parameters => {
                self.refuse(self.keyword_span(span), "Illegal await-expression in formal parameters of async function");
            }
            _ => {}
        }
        walk_expression(self, expression);
    }

    /// Refuses the words that are reserved only in some code.
    pub(super) fn check_identifier(&mut self, name: &str, span: Span) {
        let context = self.context;
        match name {
            "implements" | "interface" | "let" | "package" | "private" | "protected" | "public" | "static"
            | "yield"
                if context.strict =>
            {
                self.refuse(span, "Unexpected strict mode reserved word");
            }
            "yield" if context.is_generator => self.refuse(span, "Unexpected identifier 'yield'"),
            "await" if context.is_async && context.in_parameters => {
                self.refuse(span, "'await' is not a valid identifier name in an async function");
            }
            "await" if context.is_async || context.in_static_block || self.options.goal == Goal::Module => {
                self.refuse(span, RESERVED_WORD);
            }
            _ => {}
        }
    }

    pub(super) fn check_reference(&mut self, name: &str, span: Span) {
        if self.context.forbids_arguments && name == "arguments" {
            self.refuse(span, "'arguments' is not allowed in class field initializer or static initialization block");
        }
        self.check_identifier(name, span);
    }

    /// A name that is being bound or assigned.
    pub(super) fn check_target_name(&mut self, name: &str, span: Span) {
        if self.context.strict && matches!(name, "eval" | "arguments") {
            self.refuse(span, "Unexpected eval or arguments in strict mode");
        }
        self.check_reference(name, span);
    }

    pub(super) fn check_pattern_is_no_call(&mut self, target: &Pattern, complaint: &str) {
        if let PatternKind::Expression(target) = &target.kind {
            self.check_is_no_call(target, complaint);
        }
    }

    fn check_is_no_call(&mut self, target: &Expression, complaint: &str) {
        if self.context.strict && matches!(target.kind, E::Call(_)) {
            self.refuse(target.span, complaint);
        }
    }

    fn check_deletion(&mut self, operand: &Expression) {
        match &operand.kind {
            E::Identifier(_) if self.context.strict => {
                self.refuse(operand.span, "Delete of an unqualified identifier in strict mode.");
            }
            E::OptionalChain(chain) => self.check_deletion(chain),
            E::Member(member) => {
                if let MemberProperty::Private(name) = &member.property {
                    self.refuse(name.span, "Private fields can not be deleted");
                }
            }
            _ => {}
        }
    }

    fn check_private_name(&mut self, Identifier { name, span }: &Identifier) {
        if self.private_names.get(name.as_str()).is_none_or(|&classes| classes == 0) {
            self.refuse(*span, format!("Private field '{name}' must be declared in an enclosing class"));
        }
    }
}
