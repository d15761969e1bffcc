//! Walks a program, opening scopes and noting every declaration and every use of a name.

use std::sync::Arc;

use loopscope_grammar::ast::{self, ExpressionKind as E, StatementKind as S, *};
use loopscope_grammar::visit::{self, Visit};
use loopscope_grammar::{SyntaxError, SyntaxErrorKind};

use super::*;

/// How a name is used. For `arguments`, the milder uses cannot reveal whether it is tied to the parameters.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Access {
    /// `name.length`
    Length,
    /// `name[key]`, merely read.
    Element,
    Read,
    Write,
}

pub(super) struct Use<'a> {
    pub scope: ScopeId,
    pub name: &'a str,
    pub position: u32,
    pub access: Access,
}

/// Uses wait in a list until the walk is over, since a name may be declared after it is used.
pub(super) struct Collector<'a> {
    pub scopes: Scopes,
    pub uses: Vec<Use<'a>>,
    pub direct_evals: Vec<ScopeId>,
    /// Plain functions declared in blocks of sloppy code.
    pub block_functions: Vec<(ScopeId, &'a Name, FunctionId)>,
    pub exports: Vec<&'a str>,
    pub scope: ScopeId,
    pub function: FunctionId,
    pub is_strict: bool,
    /// Whether the walk is inside a loop of the present function.
    pub in_loop: bool,
    /// The first invalid regular expression. The grammar cannot check those, and this walk sees them all.
    error: Option<SyntaxError>,
}

impl Scopes {
    /// `scopes` is empty, or holds those around a direct `eval`.
    pub(in crate::interpreter) fn analyse(
        program: &Program,
        setting: Setting,
        mut scopes: Scopes,
    ) -> Result<Scopes, SyntaxError> {
        scopes.setting = setting;
        scopes.lacks_global_this |= setting == Setting::Module;
        let scope = ScopeId(scopes.scopes.len().saturating_sub(1) as u32);
        let mut collector = Collector {
            scopes,
            uses: Vec::new(),
            direct_evals: Vec::new(),
            block_functions: Vec::new(),
            exports: Vec::new(),
            scope,
            function: FunctionId::TOP,
            is_strict: program.strict,
            in_loop: false,
            error: None,
        };
        collector.program(program);
        collector.error.take().map_or_else(|| Ok(collector.resolve()), Err)
    }
}

impl<'a> Collector<'a> {
    pub fn in_scope(&mut self, kind: ScopeKind, start: u32, body: impl FnOnce(&mut Self)) {
        let outer = self.scope;
        let id = ScopeId(self.scopes.scopes.len() as u32);
        self.scopes.by_start.insert((start, kind), id);
        self.scopes.scopes.push(Scope {
            kind,
            parent: (id.0 > 0).then_some(outer),
            function: Some(self.function),
            start,
            names: Default::default(),
            functions: Vec::new(),
            holds_vars: matches!(kind, ScopeKind::Function | ScopeKind::Body | ScopeKind::StaticBlock),
            precedes_body: false,
            is_dynamic: false,
            receiver: None,
            repeats: self.in_loop,
        });
        self.scope = id;
        body(self);
        self.scope = outer;
    }

    fn repeatedly(&mut self, body: impl FnOnce(&mut Self)) {
        let was_in_loop = std::mem::replace(&mut self.in_loop, true);
        body(self);
        self.in_loop = was_in_loop;
    }

    /// Declares a name in the present scope. The parser has already refused real conflicts.
    pub fn declare(&mut self, name: &str, kind: BindingKind, ready_at: u32) {
        let scope = &self.scopes[self.scope];
        // A classic script keeps nothing that it declares at its top. A sloppy `eval` keeps its `let`s and `const`s.
        let is_open = scope.kind == ScopeKind::Top && !scope.holds_vars;
        if is_open && (!kind.is_lexical() || self.scopes.setting == Setting::Classic) {
            self.scopes.escaping.push((name.into(), kind));
        } else {
            self.scopes.add_binding(self.scope, name, kind, ready_at);
        }
    }

    /// Declares a `var` in the function around `from`. If that is outside this script, the name escapes as `kind`.
    pub fn declare_var(&mut self, from: ScopeId, name: &str, kind: BindingKind) {
        match self.scopes.var_scope(from).filter(|&scope| self.scopes[scope].function.is_some()) {
            Some(scope) => self.scopes.add_binding(scope, name, BindingKind::Var, 0),
            None => self.scopes.escaping.push((name.into(), kind)),
        }
    }

    pub fn note(&mut self, name: &'a str, position: u32, access: Access) {
        self.uses.push(Use { scope: self.scope, name, position, access });
    }

    /// Declares a pattern's names, and visits the expressions inside it.
    pub fn declare_pattern(&mut self, pattern: &'a Pattern, kind: BindingKind, ready_at: u32) {
        let first_use = self.uses.len();
        self.visit_pattern(pattern);
        let mut positions = Vec::new();
        pattern.for_each_name(&mut |name, span| {
            self.declare(name, kind, ready_at);
            positions.push(span.start);
        });
        // Initialising is neither an assignment nor an early use.
        let inner_uses = self.uses.split_off(first_use);
        self.uses.extend(inner_uses.into_iter().filter(|used| positions.binary_search(&used.position).is_err()));
    }

    fn declarator(&mut self, kind: VariableKind, declarator: &'a PatternElement, is_assigned: bool, ready_at: u32) {
        if kind == VariableKind::Var {
            declarator.target.for_each_name(&mut |name, _| self.declare_var(self.scope, name, BindingKind::Var));
            if is_assigned {
                self.visit_pattern(&declarator.target);
            }
        } else {
            let kind = if kind == VariableKind::Const { BindingKind::Const } else { BindingKind::Let };
            self.declare_pattern(&declarator.target, kind, ready_at);
        }
        declarator.initializer.iter().for_each(|initializer| self.visit_expression(initializer));
    }

    fn function_declaration(&mut self, function: &'a Arc<Function>) {
        let scope = self.scope;
        let start = self.scopes[scope].start;
        let name = declared_name(&function.name);
        // Hoisted functions are made in turn, so one cannot copy another.
        self.declare(name, BindingKind::Function, start + 1);
        let id = self.function_literal(function, Receiver::default(), start, false);
        self.scopes[scope].functions.push((name.into(), id));
        let is_in_block = matches!(self.scopes[scope].kind, ScopeKind::Block | ScopeKind::Switch);
        let may_escape = is_in_block && !self.is_strict && !function.is_async && !function.is_generator;
        if may_escape && let Some(name) = &function.name {
            self.block_functions.push((scope, &name.name, id));
        }
    }

    fn for_each(&mut self, start: u32, each: &'a ForEach) {
        self.scopes[self.function].is_async |= each.kind == ForEachKind::AwaitOf;
        self.repeatedly(|this| {
            this.in_scope(ScopeKind::Loop, start, |this| {
                match each.declaration {
                    Some(kind) => this.declarator(kind, &each.target, true, each.subject.span.end),
                    None => this.visit_pattern(&each.target.target),
                }
                this.visit_expression(&each.subject);
                this.visit_statement(&each.body);
            })
        });
    }

    fn try_statement(&mut self, attempt: &'a Try) {
        self.visit_block(&attempt.block);
        if let Some(handler) = &attempt.handler {
            self.in_scope(ScopeKind::Catch, handler.span.start, |this| {
                if let Some(parameter) = &handler.parameter {
                    let is_name = matches!(parameter.kind, PatternKind::Identifier(_));
                    let kind = if is_name { BindingKind::CatchName } else { BindingKind::Let };
                    this.declare_pattern(parameter, kind, parameter.span.end);
                }
                this.visit_block(&handler.body);
            });
        }
        attempt.finalizer.iter().for_each(|finalizer| self.visit_block(finalizer));
    }

    fn export(&mut self, export: &'a Export, end: u32) {
        match export {
            Export::Declaration(declaration) | Export::DefaultDeclaration(declaration) => match &declaration.kind {
                S::Variables(variables) => variables
                    .declarators
                    .iter()
                    .for_each(|each| each.target.for_each_name(&mut |name, _| self.exports.push(name))),
                S::Function(function) => self.exports.push(declared_name(&function.name)),
                S::Class(class) => self.exports.push(declared_name(&class.name)),
                _ => {}
            },
            Export::DefaultExpression(_) => {
                self.declare(DEFAULT_EXPORT, BindingKind::Const, end);
                self.exports.push(DEFAULT_EXPORT);
            }
            Export::Named { specifiers, request: None } => {
                self.exports.extend(specifiers.iter().map(|each| each.local.name.as_str()))
            }
            Export::Named { .. } | Export::All { .. } => {}
        }
    }

    /// Visits an expression that is assigned to, deleted or called, and not merely read.
    fn reference(&mut self, target: &'a Expression, access: Access) {
        match &target.kind {
            E::Identifier(name) => self.note(name, target.span.start, access),
            E::Member(member) => self.member(member, Access::Read),
            E::OptionalChain(chain) => self.reference(chain, access),
            _ => self.visit_expression(target),
        }
    }

    fn member(&mut self, member: &'a Member, access: Access) {
        match &member.object.kind {
            E::Identifier(name) => self.note(name, member.object.span.start, access),
            E::Super => self.note_super(member.object.span.start, |receiver| receiver.home),
            _ => self.visit_expression(&member.object),
        }
        match &member.property {
            MemberProperty::Named(_) => {}
            MemberProperty::Private(name) => self.note(&name.name, name.span.start, Access::Read),
            MemberProperty::Computed { key, .. } => self.visit_expression(key),
        }
    }

    /// `super` needs `this`, and a variable of the class or object around the method.
    pub fn note_super(&mut self, position: u32, variable: impl Fn(Receiver) -> Option<&'static str>) {
        self.note(THIS, position, Access::Read);
        if let Some((scope, receiver)) = self.scopes.receiver(self.scope)
            && let Some(name) = variable(receiver)
            // A class in between could hide the name, so find it from the method and capture it from here.
            && let Some(binding) = self.scopes.lookup(scope, name).binding
        {
            self.scopes.use_binding(binding, self.scope, position);
        }
    }

    pub fn note_super_call(&mut self, position: u32) {
        self.note(THIS, position, Access::Write);
        self.note(NEW_TARGET, position, Access::Read);
        self.note_super(position, |_| Some(CONSTRUCTOR));
        self.note_super(position, |receiver| receiver.has_fields.then_some(FIELDS));
    }

    fn call(&mut self, call: &'a Call) {
        match &call.callee.kind {
            E::Super => self.note_super_call(call.callee.span.start),
            // Called where it is written, and with no name by which to call it again.
            E::Function(function) if function.name.is_none() && !self.in_loop => {
                let id = self.function_literal(function, Receiver::default(), function.span.start, false);
                self.scopes[id].runs_once = true;
            }
            _ => self.reference(&call.callee, Access::Read),
        }
        if is_direct_eval(call) {
            self.direct_evals.push(self.scope);
            // A sloppy `eval` can add variables to the function around it.
            if !self.is_strict
                && let Some(scope) = self.scopes.var_scope(self.scope)
                && self.scopes[scope].function.is_some()
            {
                self.scopes.make_dynamic(scope);
            }
        }
        call.arguments.iter().for_each(|argument| self.visit_expression(&argument.value));
    }

    fn object(&mut self, start: u32, properties: &'a [Property]) {
        let walk = |this: &mut Self| properties.iter().for_each(|property| visit::walk_property(this, property));
        if !properties.iter().any(|property| matches!(property, Property::Method { .. })) {
            return walk(self);
        }
        self.in_scope(ScopeKind::Object, start, |this| {
            this.declare(HOME, BindingKind::Hidden, 0);
            walk(this);
        });
    }
}

/// Whether a call is a direct `eval`, provided that `eval` turns out to be the real one.
pub(in crate::interpreter) fn is_direct_eval(call: &Call) -> bool {
    !call.optional && matches!(&call.callee.kind, E::Identifier(name) if name == "eval")
}

fn declares_lexically(statement: &Statement) -> bool {
    match &statement.kind {
        S::Variables(variables) => variables.kind != VariableKind::Var,
        S::Labelled { body, .. } => declares_lexically(body),
        kind => matches!(kind, S::Function(_) | S::Class(_)),
    }
}

impl<'a> Visit<'a> for Collector<'a> {
    fn visit_statement(&mut self, statement: &'a Statement) {
        let start = statement.span.start;
        match &statement.kind {
            S::Variables(variables) => variables
                .declarators
                .iter()
                .for_each(|each| self.declarator(variables.kind, each, each.initializer.is_some(), each.span.end)),
            S::Function(function) => self.function_declaration(function),
            S::Class(class) => {
                self.declare(declared_name(&class.name), BindingKind::Let, class.span.end);
                self.visit_class(class);
            }
            S::While { .. } | S::DoWhile { .. } => self.repeatedly(|this| visit::walk_statement(this, statement)),
            S::For(_) => self.repeatedly(|this| {
                this.in_scope(ScopeKind::Loop, start, |this| visit::walk_statement(this, statement))
            }),
            S::ForEach(each) => self.for_each(start, each),
            S::Switch { discriminant, cases } => {
                self.visit_expression(discriminant);
                self.in_scope(ScopeKind::Switch, start, |this| {
                    for case in cases {
                        case.test.iter().for_each(|test| this.visit_expression(test));
                        visit::walk_statements(this, &case.body);
                    }
                });
            }
            S::Try(attempt) => self.try_statement(attempt),
            S::With { object, body } => {
                self.visit_expression(object);
                self.in_scope(ScopeKind::With, start, |this| {
                    this.scopes.make_dynamic(this.scope);
                    this.visit_statement(body);
                });
            }
            S::Import(import) => {
                import.bindings.iter().for_each(|each| self.declare(&each.local.name, BindingKind::Import, 0))
            }
            S::Export(export) => {
                self.export(export, statement.span.end);
                visit::walk_statement(self, statement);
            }
            _ => visit::walk_statement(self, statement),
        }
    }

    fn visit_block(&mut self, block: &'a Block) {
        if block.body.iter().any(declares_lexically) {
            self.in_scope(ScopeKind::Block, block.span.start, |this| visit::walk_block(this, block));
        } else {
            visit::walk_block(self, block);
        }
    }

    fn visit_expression(&mut self, expression: &'a Expression) {
        let span = expression.span;
        match &expression.kind {
            E::Identifier(name) => self.note(name, span.start, Access::Read),
            E::This => self.note(THIS, span.start, Access::Read),
            E::NewTarget => self.note(NEW_TARGET, span.start, Access::Read),
            E::Member(member) => {
                let access = match &member.property {
                    MemberProperty::Named(name) if name.name == "length" => Access::Length,
                    MemberProperty::Computed { .. } => Access::Element,
                    _ => Access::Read,
                };
                self.member(member, access);
            }
            E::Call(call) => self.call(call),
            E::TaggedTemplate { tag, template } => {
                self.reference(tag, Access::Read);
                template.expressions.iter().for_each(|expression| self.visit_expression(expression));
            }
            E::Object(properties) => self.object(span.start, properties),
            E::Update { target, .. } => self.reference(target, Access::Write),
            E::Unary { operator: UnaryOperator::Delete, operand } => self.reference(operand, Access::Read),
            E::PrivateIn { name, object } => {
                self.note(&name.name, name.span.start, Access::Read);
                self.visit_expression(object);
            }
            E::RegExp(literal) => {
                if let Err(message) = crate::builtins::regexp::check_literal(&literal.pattern, &literal.flags) {
                    self.error.get_or_insert(SyntaxError { message, span, kind: SyntaxErrorKind::Invalid, hint: None });
                }
            }
            kind => {
                // This is how a top level turns out to be async.
                self.scopes[self.function].is_async |= matches!(kind, E::Await(_));
                visit::walk_expression(self, expression);
            }
        }
    }

    fn visit_pattern(&mut self, pattern: &'a Pattern) {
        match &pattern.kind {
            PatternKind::Identifier(name) => self.note(name, pattern.span.start, Access::Write),
            PatternKind::Expression(target) => self.reference(target, Access::Write),
            _ => visit::walk_pattern(self, pattern),
        }
    }

    fn visit_function(&mut self, function: &'a Arc<Function>) {
        let is_method = !matches!(function.kind, FunctionKind::Normal | FunctionKind::Arrow);
        let receiver = Receiver { home: is_method.then_some(HOME), ..Receiver::default() };
        // What `new Function` makes is called `anonymous`, but cannot use that name.
        let binds_name = self.scopes.setting != Setting::DynamicFunction || self.function != FunctionId::TOP;
        self.function_literal(function, receiver, function.span.start, binds_name);
    }

    fn visit_class(&mut self, class: &'a Arc<ast::Class>) {
        let was_strict = std::mem::replace(&mut self.is_strict, true);
        self.in_scope(ScopeKind::Class, class.span.start, |this| this.class(class));
        self.is_strict = was_strict;
    }
}
