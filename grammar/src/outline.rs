//! Prints a syntax tree with one node on each line, its children indented below it.

use std::fmt::{Display, Write};
use std::sync::Arc;

use crate::ast::{ExpressionKind as E, StatementKind as S, *};
use crate::visit::{Visit, walk_block, walk_expression, walk_statement, walk_statements};

pub fn outline(program: &Program) -> String {
    let mut printer = Printer { text: String::new(), depth: 0 };
    printer.node(format!("Program{}", flag(program.strict, "strict")), |this| walk_statements(this, &program.body));
    printer.text
}

struct Printer {
    text: String,
    depth: usize,
}

impl Visit<'_> for Printer {
    fn visit_statement(&mut self, statement: &Statement) {
        let label = match &statement.kind {
            S::Function(_) | S::Class(_) | S::Block(_) => return walk_statement(self, statement),
            S::Empty => "Empty".into(),
            S::Debugger => "Debugger".into(),
            S::Expression(_) => "ExpressionStatement".into(),
            S::Variables(variables) => format!("{:?}", variables.kind),
            S::If { .. } => "If".into(),
            S::While { .. } => "While".into(),
            S::DoWhile { .. } => "DoWhile".into(),
            S::For(_) => "For".into(),
            S::ForEach(each) => match each.declaration {
                Some(declaration) => format!("For{:?} {declaration:?}", each.kind),
                None => format!("For{:?}", each.kind),
            },
            S::Switch { .. } => "Switch".into(),
            S::Try(_) => "Try".into(),
            S::With { .. } => "With".into(),
            S::Labelled { label, .. } => format!("Label {}", label.name),
            S::Break(label) => format!("Break{}", name(label)),
            S::Continue(label) => format!("Continue{}", name(label)),
            S::Return(_) => "Return".into(),
            S::Throw(_) => "Throw".into(),
            S::Import(import) => format!("Import{}", source(&import.request)),
            S::Export(export) => match &**export {
                Export::Declaration(_) => "Export".into(),
                Export::DefaultDeclaration(_) | Export::DefaultExpression(_) => "Export default".into(),
                Export::Named { request, .. } => format!("Export{}", request.as_ref().map(source).unwrap_or_default()),
                Export::All { exported, request } => format!("ExportAll{}{}", name(exported), source(request)),
            },
        };
        self.node(label, |this| this.statement_children(statement));
    }

    fn visit_expression(&mut self, expression: &Expression) {
        let label = match &expression.kind {
            E::Function(_) | E::Class(_) => return walk_expression(self, expression),
            E::Null | E::This | E::Super | E::NewTarget | E::ImportMeta => format!("{:?}", expression.kind),
            E::Boolean(value) => format!("Boolean {value}"),
            E::Number(value) => format!("Number {}", format!("{value:?}").trim_end_matches(".0")),
            E::BigInt { digits, radix } => format!("BigInt {digits} radix {radix}"),
            E::String(value) => format!("String {}", quoted(value)),
            E::RegExp(regexp) => format!("RegExp /{}/{}", String::from_utf16_lossy(&regexp.pattern), regexp.flags),
            E::Template(template) => format!("Template {}", strings(template)),
            E::TaggedTemplate { template, .. } => format!("TaggedTemplate {}", strings(template)),
            E::Identifier(name) => format!("Identifier {name}"),
            E::Array(_) => "Array".into(),
            E::Object(_) => "Object".into(),
            E::Member(member) => match &member.property {
                MemberProperty::Named(key) | MemberProperty::Private(key) => {
                    format!("Member {}{}", key.name, flag(member.optional, "optional"))
                }
                MemberProperty::Computed { .. } => format!("Index{}", flag(member.optional, "optional")),
            },
            E::Call(call) => format!("Call{}", flag(call.optional, "optional")),
            E::New(_) => "New".into(),
            E::OptionalChain(_) => "OptionalChain".into(),
            E::ImportCall { .. } => "ImportCall".into(),
            E::Unary { operator, .. } => format!("{operator:?}"),
            E::Update { operator, prefix, .. } => format!("{operator:?}{}", flag(*prefix, "prefix")),
            E::Binary { .. } => "Binary".into(),
            E::Logical { operator, .. } => format!("{operator:?}"),
            E::PrivateIn { name, .. } => format!("PrivateIn {}", name.name),
            E::Conditional(_) => "Conditional".into(),
            E::Assignment(assignment) => match assignment.operator {
                AssignmentOperator::Plain => "Assign".into(),
                AssignmentOperator::Binary(operator) => format!("Assign {operator:?}"),
                AssignmentOperator::Logical(operator) => format!("Assign {operator:?}"),
            },
            E::Sequence(_) => "Sequence".into(),
            E::Yield { delegate, .. } => format!("Yield{}", flag(*delegate, "delegate")),
            E::Await(_) => "Await".into(),
        };
        self.node(label, |this| this.expression_children(expression));
    }

    fn visit_pattern(&mut self, pattern: &Pattern) {
        match &pattern.kind {
            PatternKind::Identifier(name) => self.leaf(format!("Name {name}")),
            PatternKind::Expression(target) => self.visit_expression(target),
            PatternKind::Array { elements, rest } => self.node("ArrayPattern", |this| {
                elements.iter().for_each(|element| this.or_hole(element, Self::element));
                this.rest(rest.as_deref());
            }),
            PatternKind::Object { properties, rest } => self.node("ObjectPattern", |this| {
                properties.iter().for_each(|(key, element)| this.keyed("Property", key, |this| this.element(element)));
                this.rest(rest.as_deref());
            }),
        }
    }

    fn visit_function(&mut self, function: &Arc<Function>) {
        let kind =
            if function.kind == FunctionKind::Normal { "Function".into() } else { format!("{:?}", function.kind) };
        let flags =
            [(function.is_async, "async"), (function.is_generator, "generator"), (function.has_use_strict, "strict")];
        let flags: String = flags.into_iter().map(|(is_set, word)| flag(is_set, word)).collect();
        self.node(format!("{kind}{}{flags}", name(&function.name)), |this| {
            function.parameters.iter().for_each(|parameter| this.element(parameter));
            this.rest(function.rest.as_ref());
            this.node("Body", |this| walk_statements(this, &function.body));
        });
    }

    fn visit_class(&mut self, class: &Arc<Class>) {
        self.node(format!("Class{}", name(&class.name)), |this| {
            this.labelled("Extends", &class.heritage);
            class.constructor.iter().for_each(|constructor| this.visit_function(constructor));
            for member in &class.members {
                let place = if member.is_static { "Static" } else { "" };
                match &member.kind {
                    ClassMemberKind::Method { key, function } => {
                        this.keyed(&format!("{place}Property"), key, |this| this.visit_function(function));
                    }
                    ClassMemberKind::Field { key, initializer } => this.keyed(&format!("{place}Field"), key, |this| {
                        initializer.iter().for_each(|value| this.visit_expression(value));
                    }),
                    ClassMemberKind::StaticBlock(block) => this.node("StaticBlock", |this| walk_block(this, block)),
                }
            }
        });
    }

    fn visit_block(&mut self, block: &Block) {
        self.node("Block", |this| walk_block(this, block));
    }
}

impl Printer {
    fn statement_children(&mut self, statement: &Statement) {
        match &statement.kind {
            S::Variables(variables) => variables.declarators.iter().for_each(|declarator| self.element(declarator)),
            S::For(for_loop) => {
                walk_statements(self, for_loop.init.as_slice());
                self.labelled("Test", &for_loop.test);
                self.labelled("Update", &for_loop.update);
                self.visit_statement(&for_loop.body);
            }
            S::Switch { discriminant, cases } => {
                self.visit_expression(discriminant);
                for case in cases {
                    self.node(if case.test.is_some() { "Case" } else { "Default" }, |this| {
                        case.test.iter().for_each(|test| this.visit_expression(test));
                        walk_statements(this, &case.body);
                    });
                }
            }
            S::Try(attempt) => {
                self.visit_block(&attempt.block);
                if let Some(handler) = &attempt.handler {
                    self.node("Catch", |this| {
                        handler.parameter.iter().for_each(|parameter| this.visit_pattern(parameter));
                        this.visit_block(&handler.body);
                    });
                }
                attempt.finalizer.iter().for_each(|block| self.node("Finally", |this| walk_block(this, block)));
            }
            S::Import(import) => {
                for ImportBinding { imported, local } in &import.bindings {
                    self.leaf(format!("{} as {}", imported.as_ref().map_or("*", |name| &name.name), local.name));
                }
            }
            S::Export(export) if let Export::Named { specifiers, .. } = &**export => {
                specifiers.iter().for_each(|each| self.leaf(format!("{} as {}", each.local.name, each.exported.name)));
            }
            _ => walk_statement(self, statement),
        }
    }

    fn expression_children(&mut self, expression: &Expression) {
        match &expression.kind {
            E::Array(elements) => elements.iter().for_each(|element| self.or_hole(element, Self::argument)),
            E::Object(properties) => properties.iter().for_each(|property| self.property(property)),
            E::Call(call) | E::New(call) => {
                self.visit_expression(&call.callee);
                call.arguments.iter().for_each(|argument| self.argument(argument));
            }
            E::Binary { first, rest } => {
                self.visit_expression(first);
                rest.iter().for_each(|(operator, operand)| self.labelled(&format!("{operator:?}"), [operand]));
            }
            _ => walk_expression(self, expression),
        }
    }

    fn property(&mut self, property: &Property) {
        match property {
            Property::Value { key, value } => self.keyed("Property", key, |this| this.visit_expression(value)),
            Property::Method { key, function } => self.keyed("Property", key, |this| this.visit_function(function)),
            Property::Prototype(value) => self.labelled("Prototype", [value]),
            Property::Spread(value) => self.labelled("Spread", [value]),
        }
    }

    fn argument(&mut self, argument: &Argument) {
        if argument.spread {
            self.labelled("Spread", [&argument.value])
        } else {
            self.visit_expression(&argument.value)
        }
    }

    fn element(&mut self, element: &PatternElement) {
        self.visit_pattern(&element.target);
        self.depth += 1;
        self.labelled("Initializer", &element.initializer);
        self.depth -= 1;
    }

    fn rest(&mut self, rest: Option<&Pattern>) {
        rest.into_iter().for_each(|rest| self.node("Rest", |this| this.visit_pattern(rest)));
    }

    fn or_hole<T>(&mut self, item: &Option<T>, print: fn(&mut Self, &T)) {
        match item {
            Some(item) => print(self, item),
            None => self.leaf("Hole"),
        }
    }

    fn keyed(&mut self, label: &str, key: &PropertyName, value: impl FnOnce(&mut Self)) {
        match key {
            PropertyName::Text(text) => self.node(format!("{label} {}", quoted(text)), value),
            PropertyName::Private(private) => self.node(format!("{label} {}", private.name), value),
            PropertyName::Computed(key) => self.node(label, |this| {
                this.labelled("Key", [&**key]);
                value(this);
            }),
        }
    }

    fn labelled<'a>(&mut self, label: &str, expression: impl IntoIterator<Item = &'a Expression>) {
        expression.into_iter().for_each(|expression| self.node(label, |this| this.visit_expression(expression)));
    }

    fn node(&mut self, label: impl Display, children: impl FnOnce(&mut Self)) {
        self.leaf(label);
        self.depth += 1;
        children(self);
        self.depth -= 1;
    }

    fn leaf(&mut self, label: impl Display) {
        writeln!(self.text, "{}{label}", "  ".repeat(self.depth)).expect("a string takes any text");
    }
}

fn flag(is_set: bool, word: &str) -> String {
    if is_set { format!(" ({word})") } else { String::new() }
}

fn name(identifier: &Option<Identifier>) -> String {
    identifier.as_ref().map(|identifier| format!(" {}", identifier.name)).unwrap_or_default()
}

fn source(request: &ModuleRequest) -> String {
    let attributes = request.attributes.iter().map(|(key, value)| format!(" ({key}: {value:?})"));
    format!(" from {:?}{}", request.specifier, attributes.collect::<String>())
}

fn strings(template: &Template) -> String {
    let show = |string: &TemplateString| match &string.cooked {
        Some(cooked) => quoted(cooked),
        None => format!("raw {}", quoted(&string.raw)),
    };
    template.strings.iter().map(show).collect::<Vec<_>>().join(" ")
}

fn quoted(units: &[u16]) -> String {
    let characters = char::decode_utf16(units.iter().copied()).map(|decoded| match decoded {
        Ok('\'') => "'".into(),
        Ok(character) => character.escape_debug().to_string(),
        Err(lone) => format!("\\u{{{:x}}}", lone.unpaired_surrogate()),
    });
    format!("\"{}\"", characters.collect::<String>())
}
