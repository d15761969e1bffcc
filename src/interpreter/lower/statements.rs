//! Lowers statements, other than loops.

use loopscope_grammar::ast::{self, StatementKind as S, *};

use super::functions::Naming;
use super::lowered::{Effects, Lowered, fuse};
use super::patterns::{Binder, naming_of, origin_of};
use super::{Lowering, Target, TargetKind};
use crate::heap::Value;
use crate::interpreter::nodes::{self, CaseTable, Evaluate, LoopSignals, Node};
use crate::interpreter::scopes::{self, DEFAULT_EXPORT, DYNAMIC, ScopeKind};
use crate::interpreter::subject::Origin;

/// An `if (...) return` becomes a conditional only this near the end of its function, which keeps the tree shallow.
const MOST_NESTED_RETURNS: usize = 24;
const LARGEST_TABLE_CASE: i32 = 2048;

impl<'a> Lowering<'a> {
    /// Lowers the end of a function so that it yields the result, with no signal for a `return` that is last anyway.
    /// `if (a) return b; c(); return d` becomes `a ? b : (c(), d)`.
    pub fn returning(&mut self, statements: &'a [Statement]) -> Lowered {
        self.returning_after(Vec::new(), statements)
    }

    fn returning_after(&mut self, mut steps: Vec<Lowered>, statements: &'a [Statement]) -> Lowered {
        let mut result = Lowered::undefined();
        for (index, statement) in statements.iter().enumerate() {
            let rest = &statements[index + 1..];
            result = match &statement.kind {
                S::Return(value) => {
                    steps.extend(self.probe_statement(statement));
                    self.return_value(value.as_ref())
                }
                S::Block(block) if rest.is_empty() => {
                    self.in_scope(block.span.start, ScopeKind::Block, |this, entry| {
                        this.returning_after(entry, &block.body)
                    })
                }
                S::If { arms, otherwise }
                    if rest.is_empty()
                        || otherwise.is_none()
                            && rest.len() < MOST_NESTED_RETURNS
                            && arms.iter().all(|arm| always_leaves(&arm.body)) =>
                {
                    let arms = arms
                        .iter()
                        .map(|arm| (self.probed_test(&arm.test), self.returning(std::slice::from_ref(&arm.body))))
                        .collect();
                    let otherwise = self.returning(otherwise.as_deref().map_or(rest, std::slice::from_ref));
                    self.choice(arms, otherwise)
                }
                _ => {
                    self.append_statement(statement, &mut steps);
                    continue;
                }
            };
            break;
        }
        steps.push(result);
        self.sequence(steps)
    }

    fn return_value(&mut self, value: Option<&'a Expression>) -> Lowered {
        let Some(expression) = value else { return Lowered::undefined() };
        let value = self.expression(expression);
        if self.function.is_async && self.function.is_generator {
            self.await_value(value, expression.span.start)
        } else {
            value
        }
    }

    pub fn statement(&mut self, statement: &'a Statement) -> Lowered {
        let mut steps = Vec::new();
        self.append_statement(statement, &mut steps);
        self.steps(steps)
    }

    pub fn append_statements(&mut self, statements: &'a [Statement], steps: &mut Vec<Lowered>) {
        statements.iter().for_each(|statement| self.append_statement(statement, steps));
    }

    /// Blocks and declarations leave no node of their own: their steps join the list that they stand in.
    pub fn append_statement(&mut self, statement: &'a Statement, steps: &mut Vec<Lowered>) {
        steps.extend(self.probe_statement(statement));
        self.releasing(|this| match &statement.kind {
            S::Empty | S::Debugger | S::Import(_) => {}
            S::Expression(expression) => match this.completion_slot {
                Some(slot) => {
                    let value = this.expression(expression);
                    steps.push(this.write_local(slot, value));
                }
                None => this.append_effects(expression, steps),
            },
            S::Variables(variables) => this.append_variables(variables, steps),
            S::Function(function) => steps.extend(this.leak_block_function(function)),
            S::Class(class) => {
                let name = scopes::declared_name(&class.name);
                let value = this.class(class, Naming::Variable(scopes::function_name(name)));
                steps.push(this.initialize(name, value));
            }
            S::Block(block) => this.append_block(block, steps),
            S::Break(label) => {
                steps.push(Lowered::constant(this.find_target(label.as_ref(), TargetKind::Switch).on_break))
            }
            S::Continue(label) => {
                steps.push(Lowered::constant(this.find_target(label.as_ref(), TargetKind::Loop).on_continue))
            }
            S::Return(value) => {
                let value = this.return_value(value.as_ref());
                let node = fuse!(value in [Local, Constant] => Node::new(nodes::Return(value)));
                steps.push(Lowered::new(node, value.effects));
            }
            S::Throw(exception) => {
                let exception = this.expression(exception);
                steps.push(this.throw(statement.span.start, exception));
            }
            S::Export(export) => this.append_export(export, steps),
            _ => {
                steps.push(this.clear_completion());
                steps.push(this.compound_statement(statement, Vec::new()));
            }
        })
    }

    /// The value of `eval("1; if (x) {}")` is `undefined`, and not 1.
    fn clear_completion(&mut self) -> Lowered {
        self.completion_slot.map_or_else(Lowered::undefined, |slot| self.write_local(slot, Lowered::undefined()))
    }

    pub fn append_variables(&mut self, variables: &'a Variables, steps: &mut Vec<Lowered>) {
        let binder = if variables.kind == VariableKind::Var { Binder::Assign } else { Binder::Initialize };
        for declarator in &variables.declarators {
            let (target, initializer) = (&declarator.target, declarator.initializer.as_ref());
            if initializer.is_none() && variables.kind == VariableKind::Var {
                continue;
            }
            let naming = naming_of(target, declarator.span);
            let origin = initializer.map_or(Origin::Unnamed, |value| origin_of(target, value, true));
            steps.push(self.bind(target, binder, origin, &mut |this| {
                initializer.map_or_else(Lowered::undefined, |value| this.named_expression(value, naming))
            }));
        }
    }

    fn append_block(&mut self, block: &'a Block, steps: &mut Vec<Lowered>) {
        self.in_scope(block.span.start, ScopeKind::Block, |this, mut entry| {
            steps.append(&mut entry);
            this.append_statements(&block.body, steps);
        });
    }

    fn block(&mut self, block: &'a Block) -> Lowered {
        let mut steps = Vec::new();
        self.append_block(block, &mut steps);
        self.steps(steps)
    }

    fn append_export(&mut self, export: &'a Export, steps: &mut Vec<Lowered>) {
        match export {
            Export::Declaration(declaration) | Export::DefaultDeclaration(declaration) => {
                self.append_statement(declaration, steps)
            }
            Export::DefaultExpression(expression) => {
                let value = self.named_expression(expression, Naming::Variable("default"));
                steps.push(self.initialize(DEFAULT_EXPORT, value));
            }
            Export::Named { .. } | Export::All { .. } => {}
        }
    }

    /// In sloppy code, reaching a function declaration in a block copies it to the `var` of the same name.
    fn leak_block_function(&mut self, function: &ast::Function) -> Option<Lowered> {
        let id = self.function_at(function.span.start, ScopeKind::Function);
        let name = &function.name.as_ref().filter(|_| self.scopes[id].escapes_block)?.name;
        let value = self.hidden(self.scope, name);
        Some(self.assign_var(name, value))
    }

    /// The signals of the statement that a jump names. With no label that is the nearest loop, or `also`.
    fn find_target(&self, label: Option<&Identifier>, also: TargetKind) -> LoopSignals {
        let is_named = |target: &&Target| {
            label.map_or(target.kind == TargetKind::Loop || target.kind == also, |label| {
                target.labels.contains(&&label.name)
            })
        };
        self.jump_targets.iter().rev().find(is_named).expect("the parser has checked every jump").signals
    }

    /// Lowers `body` as a statement that jumps can name. Its signals come from its depth, and start after `RETURN`.
    pub fn with_target<T>(
        &mut self,
        kind: TargetKind,
        labels: Vec<&'a Name>,
        body: impl FnOnce(&mut Self, LoopSignals) -> T,
    ) -> T {
        let first = 2 * self.jump_targets.len() as u16 + 2;
        let signals = LoopSignals { on_break: Value::signal(first), on_continue: Value::signal(first + 1) };
        self.jump_targets.push(Target { labels, kind, signals });
        let result = body(self, signals);
        self.jump_targets.pop();
        result
    }

    fn compound_statement(&mut self, statement: &'a Statement, mut labels: Vec<&'a Name>) -> Lowered {
        let start = statement.span.start;
        match &statement.kind {
            S::Labelled { label, body } => {
                labels.push(&label.name);
                self.compound_statement(body, labels)
            }
            S::While { .. } | S::DoWhile { .. } | S::For(_) | S::ForEach(_) => {
                let lowered =
                    self.with_target(TargetKind::Loop, labels, |this, signals| this.loop_statement(statement, signals));
                self.probe_loop(statement, lowered)
            }
            _ if !labels.is_empty() => self.with_target(TargetKind::Labelled, labels, |this, signals| {
                let body = this.statement(statement);
                this.jump_target(signals.on_break, body)
            }),
            S::If { arms, otherwise } => {
                let arms = arms.iter().map(|arm| (self.probed_test(&arm.test), self.statement(&arm.body))).collect();
                let otherwise =
                    otherwise.as_ref().map_or_else(Lowered::undefined, |otherwise| self.statement(otherwise));
                self.choice(arms, otherwise)
            }
            S::Switch { discriminant, cases } => {
                let (slot, value) = (self.temporary(), self.expression(discriminant));
                let evaluate = self.write_local(slot, value);
                self.in_scope(start, ScopeKind::Switch, |this, entry| {
                    let switch = this.with_target(TargetKind::Switch, labels, |this, signals| {
                        this.cases(slot, cases, signals.on_break)
                    });
                    this.sequence([evaluate].into_iter().chain(entry).chain([switch]))
                })
            }
            S::Try(attempt) => self.try_statement(attempt),
            S::With { object, body } => {
                let (slot, object) = (self.temporary(), self.expression(object));
                let object = self.apply(start, [object], |vm, _, [object]| Ok(vm.to_object(object)?.into()));
                let evaluate = self.write_local(slot, object);
                self.in_scope(start, ScopeKind::With, |this, mut steps| {
                    steps.insert(0, evaluate);
                    steps.push(this.initialize(DYNAMIC, Lowered::local(slot)));
                    this.append_statement(body, &mut steps);
                    this.steps(steps)
                })
            }
            _ => self.statement(statement),
        }
    }

    fn cases(&mut self, slot: u32, cases: &'a [SwitchCase], on_break: Value) -> Lowered {
        let default = cases.iter().position(|case| case.test.is_none()).unwrap_or(cases.len()) as i32;
        let labels: Vec<_> =
            (0..).zip(cases).filter_map(|(index, case)| Some((index, self.expression(case.test.as_ref()?)))).collect();
        let table = case_table(slot, &labels, default);
        let mut bodies = Vec::new();
        for case in cases {
            let mut steps = Vec::new();
            self.append_statements(&case.body, &mut steps);
            bodies.push(self.steps(steps));
        }
        let effects = Effects::sum(labels.iter().map(|(_, label)| label).chain(&bodies));
        let selector = match table {
            Some(table) if !effects.suspends() => return Lowered::new(switch(table, bodies, on_break), effects),
            Some(table) => Lowered::leaf(table),
            None => {
                let test = |(index, label)| {
                    (self.binary(BinaryOperator::StrictEqual, Lowered::local(slot), label, 0), Lowered::constant(index))
                };
                let arms = labels.into_iter().map(test).collect();
                self.choice(arms, Lowered::constant(default))
            }
        };
        if !effects.suspends() {
            return Lowered::new(switch(selector.into_node(), bodies, on_break), effects);
        }
        // A `Switch` cannot be resumed, so each case becomes `if (first <= index) body`.
        let mut steps = vec![self.write_local(slot, selector)];
        for (index, body) in (0..).zip(bodies) {
            let is_reached = self.test(Lowered::local(slot), true, move |first| first.as_int() <= Some(index));
            steps.push(self.when(is_reached, body));
        }
        let body = self.sequence(steps);
        self.jump_target(on_break, body)
    }

    fn try_statement(&mut self, attempt: &'a Try) -> Lowered {
        let mut body = self.block(&attempt.block);
        if let Some(handler) = &attempt.handler {
            let slot = self.temporary();
            let handler = self.in_scope(handler.span.start, ScopeKind::Catch, |this, mut steps| {
                steps.push(this.clear_completion());
                steps.extend(handler.parameter.iter().map(|parameter| {
                    this.bind(parameter, Binder::Initialize, Origin::Unnamed, &mut |_| Lowered::local(slot))
                }));
                this.append_block(&handler.body, &mut steps);
                this.steps(steps)
            });
            body = self.try_catch(body, slot, handler);
        }
        let Some(finalizer) = &attempt.finalizer else { return body };
        let (pending_slot, aside) = (self.temporaries(2), self.temporary());
        let mut finalizer = self.block(finalizer);
        // A finalizer's value counts only if it jumps out.
        if let Some(slot) = self.completion_slot {
            let save = self.write_local(aside, Lowered::local(slot));
            let restore = self.write_local(slot, Lowered::local(aside));
            let clear = self.clear_completion();
            finalizer = self.sequence([save, clear, finalizer, restore]);
        }
        self.try_finally(body, pending_slot, finalizer)
    }
}

fn switch(selector: impl Evaluate, cases: Vec<Lowered>, on_break: Value) -> Node {
    Node::new(nodes::Switch { selector, cases: cases.into_iter().map(Lowered::into_node).collect(), on_break })
}

fn always_leaves(statement: &Statement) -> bool {
    match &statement.kind {
        S::Block(block) => block.body.last().is_some_and(always_leaves),
        kind => matches!(kind, S::Return(_) | S::Throw(_)),
    }
}

fn case_table(slot: u32, labels: &[(i32, Lowered)], default: i32) -> Option<CaseTable> {
    let mut table = CaseTable { slot, by_number: Vec::new(), by_string: Default::default(), default };
    // Backwards, so that the first of two equal labels wins.
    for (index, label) in labels.iter().rev() {
        let label = label.as_constant()?;
        if let Some(string) = label.as_string() {
            table.by_string.insert(string, *index);
        } else {
            let number = label.as_int().filter(|number| (0..LARGEST_TABLE_CASE).contains(number))? as usize;
            table.by_number.resize(table.by_number.len().max(number + 1), default);
            table.by_number[number] = *index;
        }
    }
    Some(table)
}
