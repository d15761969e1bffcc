//! Walks a syntax tree in source order.
//!
//! Override the `visit_` method of the nodes that matter, and call the matching `walk_` function to go on into
//! their children.

use std::sync::Arc;

use crate::ast::*;

pub trait Visit<'a> {
    fn visit_statement(&mut self, statement: &'a Statement) {
        walk_statement(self, statement);
    }

    fn visit_expression(&mut self, expression: &'a Expression) {
        walk_expression(self, expression);
    }

    fn visit_pattern(&mut self, pattern: &'a Pattern) {
        walk_pattern(self, pattern);
    }

    fn visit_function(&mut self, function: &'a Arc<Function>) {
        walk_function(self, function);
    }

    fn visit_class(&mut self, class: &'a Arc<Class>) {
        walk_class(self, class);
    }

    fn visit_block(&mut self, block: &'a Block) {
        walk_block(self, block);
    }
}

pub fn walk_statements<'a, V: Visit<'a> + ?Sized>(visitor: &mut V, statements: &'a [Statement]) {
    statements.iter().for_each(|statement| visitor.visit_statement(statement));
}

pub fn walk_block<'a, V: Visit<'a> + ?Sized>(visitor: &mut V, block: &'a Block) {
    walk_statements(visitor, &block.body);
}

pub fn walk_statement<'a, V: Visit<'a> + ?Sized>(visitor: &mut V, statement: &'a Statement) {
    use StatementKind as S;
    match &statement.kind {
        S::Empty | S::Debugger | S::Break(_) | S::Continue(_) | S::Import(_) => {}
        S::Expression(expression) | S::Throw(expression) => visitor.visit_expression(expression),
        S::Return(value) => walk_expressions(visitor, value),
        S::Variables(variables) => variables.declarators.iter().for_each(|each| walk_pattern_element(visitor, each)),
        S::Function(function) => visitor.visit_function(function),
        S::Class(class) => visitor.visit_class(class),
        S::Block(block) => visitor.visit_block(block),
        S::If { arms, otherwise } => {
            for arm in arms {
                visitor.visit_expression(&arm.test);
                visitor.visit_statement(&arm.body);
            }
            otherwise.iter().for_each(|otherwise| visitor.visit_statement(otherwise));
        }
        S::While { test: head, body } | S::With { object: head, body } => {
            visitor.visit_expression(head);
            visitor.visit_statement(body);
        }
        S::DoWhile { body, test } => {
            visitor.visit_statement(body);
            visitor.visit_expression(test);
        }
        S::For(for_loop) => {
            walk_statements(visitor, for_loop.init.as_slice());
            walk_expressions(visitor, for_loop.test.iter().chain(&for_loop.update));
            visitor.visit_statement(&for_loop.body);
        }
        S::ForEach(for_each) => {
            walk_pattern_element(visitor, &for_each.target);
            visitor.visit_expression(&for_each.subject);
            visitor.visit_statement(&for_each.body);
        }
        S::Switch { discriminant, cases } => {
            visitor.visit_expression(discriminant);
            for case in cases {
                walk_expressions(visitor, &case.test);
                walk_statements(visitor, &case.body);
            }
        }
        S::Try(attempt) => {
            visitor.visit_block(&attempt.block);
            if let Some(handler) = &attempt.handler {
                handler.parameter.iter().for_each(|parameter| visitor.visit_pattern(parameter));
                visitor.visit_block(&handler.body);
            }
            attempt.finalizer.iter().for_each(|finalizer| visitor.visit_block(finalizer));
        }
        S::Labelled { body, .. } => visitor.visit_statement(body),
        S::Export(export) => match &**export {
            Export::Declaration(declaration) | Export::DefaultDeclaration(declaration) => {
                visitor.visit_statement(declaration)
            }
            Export::DefaultExpression(expression) => visitor.visit_expression(expression),
            Export::Named { .. } | Export::All { .. } => {}
        },
    }
}

pub fn walk_expression<'a, V: Visit<'a> + ?Sized>(visitor: &mut V, expression: &'a Expression) {
    use ExpressionKind as E;
    match &expression.kind {
        E::Null | E::Boolean(_) | E::Number(_) | E::BigInt { .. } | E::String(_) | E::RegExp(_) => {}
        E::Identifier(_) | E::This | E::Super | E::NewTarget | E::ImportMeta => {}
        E::Template(template) => walk_expressions(visitor, &template.expressions),
        E::TaggedTemplate { tag, template } => {
            visitor.visit_expression(tag);
            walk_expressions(visitor, &template.expressions);
        }
        E::Array(elements) => walk_expressions(visitor, elements.iter().flatten().map(|element| &element.value)),
        E::Object(properties) => properties.iter().for_each(|property| walk_property(visitor, property)),
        E::Function(function) => visitor.visit_function(function),
        E::Class(class) => visitor.visit_class(class),
        E::Member(member) => {
            visitor.visit_expression(&member.object);
            if let MemberProperty::Computed { key, .. } = &member.property {
                visitor.visit_expression(key);
            }
        }
        E::Call(call) | E::New(call) => {
            visitor.visit_expression(&call.callee);
            walk_expressions(visitor, call.arguments.iter().map(|argument| &argument.value));
        }
        E::ImportCall { specifier, options } => {
            visitor.visit_expression(specifier);
            walk_expressions(visitor, options.as_deref());
        }
        E::OptionalChain(operand)
        | E::Unary { operand, .. }
        | E::Update { target: operand, .. }
        | E::PrivateIn { object: operand, .. }
        | E::Await(operand) => visitor.visit_expression(operand),
        E::Binary { first, rest } => {
            visitor.visit_expression(first);
            walk_expressions(visitor, rest.iter().map(|(_, operand)| operand));
        }
        E::Logical { operands, .. } | E::Sequence(operands) => walk_expressions(visitor, operands),
        E::Conditional(conditional) => {
            walk_expressions(visitor, [&conditional.test, &conditional.consequent, &conditional.alternate])
        }
        E::Assignment(assignment) => {
            visitor.visit_pattern(&assignment.target);
            visitor.visit_expression(&assignment.value);
        }
        E::Yield { argument, .. } => walk_expressions(visitor, argument.as_deref()),
    }
}

pub fn walk_pattern<'a, V: Visit<'a> + ?Sized>(visitor: &mut V, pattern: &'a Pattern) {
    match &pattern.kind {
        PatternKind::Identifier(_) => {}
        PatternKind::Expression(expression) => visitor.visit_expression(expression),
        PatternKind::Array { elements, rest } => {
            elements.iter().flatten().for_each(|element| walk_pattern_element(visitor, element));
            rest.iter().for_each(|rest| visitor.visit_pattern(rest));
        }
        PatternKind::Object { properties, rest } => {
            for (key, element) in properties {
                walk_property_name(visitor, key);
                walk_pattern_element(visitor, element);
            }
            rest.iter().for_each(|rest| visitor.visit_pattern(rest));
        }
    }
}

pub fn walk_function<'a, V: Visit<'a> + ?Sized>(visitor: &mut V, function: &'a Function) {
    function.parameters.iter().for_each(|parameter| walk_pattern_element(visitor, parameter));
    function.rest.iter().for_each(|rest| visitor.visit_pattern(rest));
    walk_statements(visitor, &function.body);
}

pub fn walk_class<'a, V: Visit<'a> + ?Sized>(visitor: &mut V, class: &'a Class) {
    walk_expressions(visitor, &class.heritage);
    let start = class.constructor.as_ref().map_or(0, |constructor| constructor.span.start);
    let (before, after) = class.members.split_at(class.members.partition_point(|member| member.span.start < start));
    before.iter().for_each(|member| walk_class_member(visitor, member));
    class.constructor.iter().for_each(|constructor| visitor.visit_function(constructor));
    after.iter().for_each(|member| walk_class_member(visitor, member));
}

pub fn walk_class_member<'a, V: Visit<'a> + ?Sized>(visitor: &mut V, member: &'a ClassMember) {
    match &member.kind {
        ClassMemberKind::Method { key, function } => {
            walk_property_name(visitor, key);
            visitor.visit_function(function);
        }
        ClassMemberKind::Field { key, initializer } => {
            walk_property_name(visitor, key);
            walk_expressions(visitor, initializer);
        }
        ClassMemberKind::StaticBlock(block) => visitor.visit_block(block),
    }
}

pub fn walk_pattern_element<'a, V: Visit<'a> + ?Sized>(visitor: &mut V, element: &'a PatternElement) {
    visitor.visit_pattern(&element.target);
    walk_expressions(visitor, &element.initializer);
}

pub fn walk_property_name<'a, V: Visit<'a> + ?Sized>(visitor: &mut V, key: &'a PropertyName) {
    if let PropertyName::Computed(key) = key {
        visitor.visit_expression(key);
    }
}

pub fn walk_property<'a, V: Visit<'a> + ?Sized>(visitor: &mut V, property: &'a Property) {
    match property {
        Property::Value { key, value } => {
            walk_property_name(visitor, key);
            visitor.visit_expression(value);
        }
        Property::Method { key, function } => {
            walk_property_name(visitor, key);
            visitor.visit_function(function);
        }
        Property::Prototype(value) | Property::Spread(value) => visitor.visit_expression(value),
    }
}

fn walk_expressions<'a, V: Visit<'a> + ?Sized>(visitor: &mut V, list: impl IntoIterator<Item = &'a Expression>) {
    list.into_iter().for_each(|expression| visitor.visit_expression(expression));
}

impl Statement {
    /// Reports each name that a variable, function or class declaration binds. Other statements have none.
    pub fn for_each_declared_name<'a>(&'a self, report: &mut impl FnMut(&'a Name, Span)) {
        let name = match &self.kind {
            StatementKind::Function(function) => &function.name,
            StatementKind::Class(class) => &class.name,
            StatementKind::Variables(variables) => {
                return variables.declarators.iter().for_each(|declarator| declarator.target.for_each_name(report));
            }
            _ => return,
        };
        name.iter().for_each(|name| report(&name.name, name.span));
    }
}

impl Pattern {
    /// Reports each name that the pattern binds or assigns, in source order.
    pub fn for_each_name<'a>(&'a self, report: &mut impl FnMut(&'a Name, Span)) {
        match &self.kind {
            PatternKind::Identifier(name) => report(name, self.span),
            PatternKind::Expression(_) => {}
            PatternKind::Array { elements, rest } => {
                elements.iter().flatten().for_each(|element| element.target.for_each_name(report));
                rest.iter().for_each(|rest| rest.for_each_name(report));
            }
            PatternKind::Object { properties, rest } => {
                properties.iter().for_each(|(_, element)| element.target.for_each_name(report));
                rest.iter().for_each(|rest| rest.for_each_name(report));
            }
        }
    }
}
