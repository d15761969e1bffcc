//! Opens the scopes of functions, including those that a program or a class implies.

use std::sync::Arc;

use loopscope_grammar::ast::{self, *};
use loopscope_grammar::visit::{self, Visit};

use super::collect::{Access, Collector};
use super::*;

/// Whether the parameters are plain names, with no defaults, patterns or rest.
pub(in crate::interpreter) fn has_simple_parameters(function: &Function) -> bool {
    let is_plain =
        |each: &PatternElement| each.initializer.is_none() && matches!(each.target.kind, PatternKind::Identifier(_));
    function.rest.is_none() && function.parameters.iter().all(is_plain)
}

/// Whether a member does its work in the `Fields` or `Statics` function rather than when the class is defined.
pub(in crate::interpreter) fn is_initialized_later(member: &ClassMember) -> bool {
    !matches!(&member.kind, ClassMemberKind::Method { key, .. } if !matches!(key, PropertyName::Private(_)))
}

impl<'a> Collector<'a> {
    pub fn program(&mut self, program: &'a Program) {
        let setting = self.scopes.setting;
        self.in_function(Body::Program, program.span, FunctionKind::Arrow, ScopeKind::Top, 0, |this| {
            this.scopes[FunctionId::TOP].runs_once = true;
            this.scopes[this.scope].holds_vars = match setting {
                Setting::Classic | Setting::DynamicFunction => false,
                Setting::Eval => program.strict,
                Setting::Module | Setting::FunctionBody(_) => true,
            };
            if let Setting::FunctionBody(parameters) = setting {
                this.declare_receiver(Receiver::default());
                this.declare(ARGUMENTS, BindingKind::Arguments, 0);
                parameters.iter().for_each(|name| this.declare(name, BindingKind::Parameter, 0));
            }
            visit::walk_statements(this, &program.body);
        });
    }

    fn in_function(
        &mut self,
        body: Body,
        span: Span,
        kind: FunctionKind,
        scope: ScopeKind,
        created_at: u32,
        walk: impl FnOnce(&mut Self),
    ) -> FunctionId {
        let id = FunctionId(self.scopes.functions.len() as u32);
        let outer = (self.function, self.is_strict, self.in_loop);
        let literal = if let Body::Function(function) = &body { Some(function.clone()) } else { None };
        self.is_strict |= literal.as_ref().is_some_and(|function| function.has_use_strict);
        self.scopes.functions.push(FunctionScope {
            body,
            span,
            kind,
            scope: ScopeId(self.scopes.scopes.len() as u32),
            captures: Default::default(),
            is_strict: self.is_strict,
            is_async: literal.as_ref().is_some_and(|function| function.is_async),
            is_generator: literal.as_ref().is_some_and(|function| function.is_generator),
            maps_arguments: false,
            escapes_block: false,
            parent: (id != FunctionId::TOP).then_some(self.function),
            created_at,
            runs_once: false,
        });
        (self.function, self.in_loop) = (id, false);
        self.in_scope(scope, span.start, walk);
        (self.function, self.is_strict, self.in_loop) = outer;
        id
    }

    fn declare_receiver(&mut self, receiver: Receiver) {
        self.scopes[self.scope].receiver = Some(receiver);
        // No offset is sure to come after `super()`.
        self.declare(THIS, BindingKind::Hidden, if receiver.is_derived_constructor { u32::MAX } else { 0 });
        self.declare(NEW_TARGET, BindingKind::Hidden, 0);
        if receiver.is_derived_constructor || receiver.has_fields {
            self.note_super(0, |receiver| receiver.has_fields.then_some(FIELDS));
        }
    }

    /// `created_at` is earlier than the function itself if it is hoisted. `binds_name` is for a named expression.
    pub fn function_literal(
        &mut self,
        function: &'a Arc<Function>,
        receiver: Receiver,
        created_at: u32,
        binds_name: bool,
    ) -> FunctionId {
        let body = Body::Function(function.clone());
        self.in_function(body, function.span, function.kind, ScopeKind::Function, created_at, |this| {
            if binds_name && let Some(name) = &function.name {
                this.declare(&name.name, BindingKind::OwnName, 0);
            }
            if function.kind != FunctionKind::Arrow {
                this.declare_receiver(receiver);
                this.declare(ARGUMENTS, BindingKind::Arguments, 0);
            }
            this.parameters_and_body(function);
        })
    }

    fn parameters_and_body(&mut self, function: &'a Function) {
        let is_simple = has_simple_parameters(function);
        let mut end = function.span.start;
        for parameter in &function.parameters {
            end = parameter.span.end;
            self.declare_pattern(&parameter.target, BindingKind::Parameter, if is_simple { 0 } else { end });
            parameter.initializer.iter().for_each(|initializer| self.visit_expression(initializer));
        }
        if let Some(rest) = &function.rest {
            end = rest.span.end;
            self.declare_pattern(rest, BindingKind::Parameter, end);
        }
        if is_simple {
            return visit::walk_statements(self, &function.body);
        }
        // A default must not see the body's variables, so those get a scope of their own.
        self.scopes[self.scope].precedes_body = true;
        self.in_scope(ScopeKind::Body, function.span.start, |this| {
            this.scopes[this.scope].start = end;
            visit::walk_statements(this, &function.body);
        });
    }

    pub fn class(&mut self, class: &'a Arc<ast::Class>) {
        let Span { start, end } = class.span;
        class.name.iter().for_each(|name| self.declare(&name.name, BindingKind::Const, end));
        [CONSTRUCTOR, HOME, FIELDS].into_iter().for_each(|name| self.declare(name, BindingKind::Hidden, end));
        class.heritage.iter().for_each(|heritage| self.visit_expression(heritage));
        let method_of =
            |is_static| Receiver { home: Some(if is_static { CONSTRUCTOR } else { HOME }), ..Receiver::default() };
        for member in &class.members {
            let (ClassMemberKind::Method { key, .. } | ClassMemberKind::Field { key, .. }) = &member.kind else {
                continue;
            };
            visit::walk_property_name(self, key);
            if let PropertyName::Private(name) = key {
                self.declare(&name.name, BindingKind::Hidden, 0);
            }
            if let ClassMemberKind::Method { function, .. } = &member.kind {
                self.function_literal(function, method_of(member.is_static), start, false);
            }
        }

        let deferred = |is_static| {
            class.members.iter().filter(move |member| member.is_static == is_static && is_initialized_later(member))
        };
        let has_fields = deferred(false).next().is_some();
        let receiver = Receiver { is_derived_constructor: class.heritage.is_some(), has_fields, ..method_of(false) };
        match &class.constructor {
            Some(constructor) => _ = self.function_literal(constructor, receiver, start, false),
            None => self.default_constructor(class, receiver),
        }

        let class_scope = self.scope;
        for (is_static, body, kind) in [
            (false, Body::Fields(class.clone()), ScopeKind::Fields),
            (true, Body::Statics(class.clone()), ScopeKind::Statics),
        ] {
            if deferred(is_static).next().is_some() {
                self.in_function(body, class.span, FunctionKind::Method, kind, start, |this| {
                    this.declare_receiver(method_of(is_static));
                    this.note(THIS, start, Access::Read);
                    deferred(is_static).for_each(|member| this.deferred_member(class_scope, member));
                });
            }
        }
    }

    fn default_constructor(&mut self, class: &Arc<ast::Class>, receiver: Receiver) {
        let is_derived = receiver.is_derived_constructor;
        let kind = if is_derived { FunctionKind::DerivedConstructor } else { FunctionKind::BaseConstructor };
        let body = Body::DefaultConstructor(class.clone());
        self.in_function(body, class.span, kind, ScopeKind::Function, class.span.start, |this| {
            this.declare_receiver(receiver);
            if is_derived {
                this.note_super_call(class.span.start);
            }
        });
    }

    /// A private method or a computed key is made once, with the class, and waits in a variable of the class's scope.
    fn deferred_member(&mut self, class_scope: ScopeId, member: &'a ClassMember) {
        let (key, is_saved) = match &member.kind {
            ClassMemberKind::StaticBlock(block) => {
                return self.in_scope(ScopeKind::StaticBlock, block.span.start, |this| visit::walk_block(this, block));
            }
            ClassMemberKind::Method { key, .. } => (key, true),
            ClassMemberKind::Field { key, initializer } => {
                initializer.iter().for_each(|initializer| self.visit_expression(initializer));
                (key, matches!(key, PropertyName::Computed(_)))
            }
        };
        if let PropertyName::Private(name) = key {
            self.note(&name.name, name.span.start, Access::Read);
        }
        if is_saved {
            let name = member_variable(member.span);
            self.scopes.add_binding(class_scope, &name, BindingKind::Hidden, 0);
            self.scopes.use_binding(self.scopes[class_scope].names[&name], self.scope, member.span.start);
        }
    }
}
