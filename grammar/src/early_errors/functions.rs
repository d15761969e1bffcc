//! The early errors of functions and classes, each of which gives its code a new context.

use rustc_hash::FxHashMap;

use super::scopes::Declared;
use super::{Checker, Context};
use crate::ast::*;
use crate::visit::{Visit, walk_pattern_element, walk_property_name};

impl<'a> Checker<'a> {
    pub(super) fn check_function(&mut self, function: &'a Function) {
        let outer = self.context;
        self.in_context(context_inside(function, outer), |this| {
            if function.has_use_strict {
                this.become_strict(function.span);
            }
            this.in_function_scope(|this| {
                this.check_parameters(function, outer);
                this.check_body(&function.body);
            });
        });
    }

    /// A declaration's name belongs to the code around it, and an expression's to the function itself.
    /// Either is strict if the function is.
    pub(super) fn check_function_name(&mut self, function: &Function, owner: Context) {
        let Some(name) = &function.name else { return };
        let context = Context { strict: owner.strict || function.has_use_strict, ..owner };
        self.in_context(context, |this| this.check_target_name(&name.name, name.span));
    }

    fn check_parameters(&mut self, function: &'a Function, outer: Context) {
        let is_bare_name = |parameter: &PatternElement| {
            parameter.initializer.is_none() && matches!(parameter.target.kind, PatternKind::Identifier(_))
        };
        let is_simple = function.rest.is_none() && function.parameters.iter().all(is_bare_name);
        if function.has_use_strict && !is_simple {
            let message = "Illegal 'use strict' directive in function with non-simple parameter list";
            self.refuse(function.body[0].span, message);
        }
        self.check_accessor_arity(function);

        let allows_duplicates = is_simple && function.kind == FunctionKind::Normal && !self.context.strict;
        for target in function.parameters.iter().map(|parameter| &parameter.target).chain(&function.rest) {
            target.for_each_name(&mut |name, span| {
                if self.enter_name(name, span, Declared::Parameter).is_some() && !allows_duplicates {
                    self.refuse(span, "Duplicate parameter name not allowed in this context");
                }
            });
        }

        let mut context = Context { in_parameters: true, ..self.context };
        if function.kind == FunctionKind::Arrow {
            // What is reserved around an arrow is still reserved among its parameters.
            context.is_async |= outer.is_async;
            context.is_generator = outer.is_generator;
            context.in_static_block = outer.in_static_block;
        }
        self.in_context(context, |this| {
            function.parameters.iter().for_each(|parameter| walk_pattern_element(this, parameter));
            function.rest.iter().for_each(|rest| this.visit_pattern(rest));
        });
    }

    fn check_accessor_arity(&mut self, function: &Function) {
        let message = match (function.kind, function.parameters.len(), &function.rest) {
            (FunctionKind::Getter, 0, None) | (FunctionKind::Setter, 1, None) => return,
            (FunctionKind::Getter, ..) => "Getter must not have any formal parameters.",
            (FunctionKind::Setter, 0, Some(_)) => "Setter function argument must not be a rest parameter",
            (FunctionKind::Setter, ..) => "Setter must have exactly one formal parameter.",
            _ => return,
        };
        self.refuse(function.span, message);
    }

    pub(super) fn check_class(&mut self, class: &'a Class) {
        self.in_context(self.context, |this| {
            this.become_strict(class.span);
            class.name.iter().for_each(|name| this.check_target_name(&name.name, name.span));
            // The heritage cannot see the class's private names.
            class.heritage.iter().for_each(|heritage| this.visit_expression(heritage));

            let private_names = this.declared_private_names(class);
            private_names.keys().for_each(|name| *this.private_names.entry(name).or_default() += 1);
            class.constructor.iter().for_each(|constructor| this.check_function(constructor));
            class.members.iter().for_each(|member| this.check_class_member(member));
            private_names.keys().for_each(|name| *this.private_names.entry(name).or_default() -= 1);
        });
    }

    fn check_class_member(&mut self, member: &'a ClassMember) {
        let initializing = Context {
            strict: true,
            allows_new_target: true,
            allows_super_property: true,
            forbids_arguments: true,
            ..Context::default()
        };
        match &member.kind {
            ClassMemberKind::Method { key, function } => {
                walk_property_name(self, key);
                self.check_function(function);
            }
            ClassMemberKind::Field { key, initializer } => {
                walk_property_name(self, key);
                self.in_context(initializing, |this| initializer.iter().for_each(|value| this.visit_expression(value)));
            }
            ClassMemberKind::StaticBlock(block) => {
                self.in_context(Context { in_static_block: true, ..initializing }, |this| {
                    this.in_function_scope(|this| this.check_body(&block.body));
                });
            }
        }
    }

    /// Maps each name to the one member that may still share it: the other half of a getter and setter pair.
    fn declared_private_names(&mut self, class: &'a Class) -> FxHashMap<&'a str, Option<(FunctionKind, bool)>> {
        let mut names = FxHashMap::default();
        for member in &class.members {
            let (private, kind) = match &member.kind {
                ClassMemberKind::Method { key: PropertyName::Private(name), function } => (name, function.kind),
                ClassMemberKind::Field { key: PropertyName::Private(name), .. } => (name, FunctionKind::Method),
                _ => continue,
            };
            let name = private.name.as_str();
            let other_half = match (names.get(name), kind) {
                (None, FunctionKind::Getter) => Some((FunctionKind::Setter, member.is_static)),
                (None, FunctionKind::Setter) => Some((FunctionKind::Getter, member.is_static)),
                (Some(&awaited), _) if awaited != Some((kind, member.is_static)) => {
                    self.refuse_redeclaration(name, private.span);
                    None
                }
                _ => None,
            };
            names.insert(name, other_half);
        }
        names
    }
}

pub fn context_inside(function: &Function, outer: Context) -> Context {
    let own = Context {
        strict: outer.strict,
        is_async: function.is_async,
        is_generator: function.is_generator,
        allows_return: true,
        ..Context::default()
    };
    match function.kind {
        FunctionKind::Arrow => Context {
            allows_new_target: outer.allows_new_target,
            allows_super_property: outer.allows_super_property,
            allows_super_call: outer.allows_super_call,
            forbids_arguments: outer.forbids_arguments,
            ..own
        },
        kind => Context {
            allows_new_target: true,
            allows_super_property: kind != FunctionKind::Normal,
            allows_super_call: kind == FunctionKind::DerivedConstructor,
            ..own
        },
    }
}
