//! Lowers the loops, all to one node.

use std::cell::Cell;

use loopscope_grammar::ast::{StatementKind as S, *};

use super::Lowering;
use super::builders::has_work;
use super::lowered::{Effects, Lowered, fuse};
use super::patterns::{Binder, naming_of};
use crate::heap::{ShapeId, Value};
use crate::interpreter::nodes::*;
use crate::interpreter::scopes::{ScopeKind, Storage};
use crate::interpreter::subject::Origin;

pub struct LoopParts {
    pub test: Lowered,
    pub body: Vec<Lowered>,
    pub update: Lowered,
    pub tests_first: bool,
}

impl LoopParts {
    pub fn new(test: Lowered, body: Vec<Lowered>) -> LoopParts {
        LoopParts { test, body, update: Lowered::undefined(), tests_first: true }
    }
}

impl<'a> Lowering<'a> {
    pub fn loop_statement(&mut self, statement: &'a Statement, signals: LoopSignals) -> Lowered {
        let start = statement.span.start;
        match &statement.kind {
            S::While { test, body } => {
                let parts = LoopParts::new(self.expression(test), self.loop_body(Vec::new(), body));
                self.repeat(parts, signals, start)
            }
            S::DoWhile { body, test } => {
                let body = self.loop_body(Vec::new(), body);
                let parts = LoopParts { tests_first: false, ..LoopParts::new(self.expression(test), body) };
                self.repeat(parts, signals, start)
            }
            S::For(header) => {
                self.in_scope(start, ScopeKind::Loop, |this, entry| this.for_loop(header, entry, signals, start))
            }
            S::ForEach(each) => self.for_each(each, signals, start),
            _ => self.statement(statement),
        }
    }

    fn loop_body(&mut self, mut steps: Vec<Lowered>, body: &'a Statement) -> Vec<Lowered> {
        steps.extend(self.probe_round(body));
        self.append_statement(body, &mut steps);
        steps
    }

    pub fn repeat(&mut self, parts: LoopParts, signals: LoopSignals, position: u32) -> Lowered {
        let LoopParts { mut test, mut body, mut update, tests_first } = parts;
        if test.effects.suspends() || update.effects.suspends() {
            // A loop can only be resumed in its body, so move the whole round there.
            let check = self.conditional(test, Lowered::undefined(), Lowered::constant(signals.on_break));
            let statements = self.steps(body);
            body = vec![check, self.jump_target(signals.on_continue, statements), update];
            body.rotate_left(usize::from(!tests_first));
            (test, update) = (Lowered::constant(true), Lowered::undefined());
        }
        body.retain(has_work);
        let effects = Effects::sum(body.iter().chain([&test, &update]));
        let entries = Entries::new(body.iter().map(|step| step.effects.points.clone()));
        let body = self.list(body).into();
        let node = fuse!(test in [Constant] => fuse!(update in [Constant, Update] => {
            Node::new(Loop { test, body, update, signals, tests_first, position, entries })
        }));
        Lowered::new(node, effects)
    }

    fn for_loop(&mut self, header: &'a For, mut steps: Vec<Lowered>, signals: LoopSignals, position: u32) -> Lowered {
        match header.init.as_ref().map(|init| &init.kind) {
            Some(S::Variables(variables)) => self.append_variables(variables, &mut steps),
            Some(S::Expression(expression)) => self.append_effects(expression, &mut steps),
            _ => {}
        }
        steps.extend(self.renew_cells());
        let test = header.test.as_ref().map_or(Lowered::constant(true), |test| self.expression(test));
        let body = self.loop_body(Vec::new(), &header.body);
        let mut update = self.renew_cells();
        header.update.iter().for_each(|expression| self.append_effects(expression, &mut update));
        let update = self.steps(update);
        steps.push(self.repeat(LoopParts { test, body, update, tests_first: true }, signals, position));
        self.sequence(steps)
    }

    fn for_each(&mut self, each: &'a ForEach, signals: LoopSignals, start: u32) -> Lowered {
        let position = each.subject.span.start;
        // For an iterator, or for the keys of a `for...in`.
        let state = self.temporaries(3);
        let slots = IteratorSlots(state);
        // The subject sees the loop's own variables, uninitialised.
        let subject = self.in_scope(start, ScopeKind::Loop, |this, mut steps| {
            // Old code may say `for (var key = 0 in object)`.
            if let Some(initializer) = &each.target.initializer {
                let naming = naming_of(&each.target.target, each.target.span);
                steps.push(this.bind(&each.target.target, Binder::Assign, Origin::Unnamed, &mut |this| {
                    this.named_expression(initializer, naming)
                }));
            }
            steps.push(this.expression(&each.subject));
            this.sequence(steps)
        });
        let open = match each.kind {
            ForEachKind::In => self.open_keys(subject, state, position),
            ForEachKind::Of => self.open_iterator(subject, slots, Origin::Expression(each.subject.span), position),
            ForEachKind::AwaitOf => self.open_async_iterator(subject, slots, each.subject.span, position),
        };
        let rounds = self.releasing(|this| this.each_round(each, state, signals, start));
        let rounds = match each.kind {
            ForEachKind::In => rounds,
            ForEachKind::Of => self.closing_iterator(rounds, slots, position),
            ForEachKind::AwaitOf => self.closing_async_iterator(rounds, slots, position),
        };
        self.sequence([open, rounds])
    }

    fn each_round(&mut self, each: &'a ForEach, state: u32, signals: LoopSignals, start: u32) -> Lowered {
        let (slots, position) = (IteratorSlots(state), each.subject.span.start);
        let spare_slot = self.temporary();
        let binder = if matches!(each.declaration, None | Some(VariableKind::Var)) {
            Binder::Assign
        } else {
            Binder::Initialize
        };
        self.in_scope(start, ScopeKind::Loop, |this, mut steps| {
            // The step can write straight into the loop's variable, unless entering the scope would overwrite that.
            let own_slot =
                this.own_slot(&each.target.target).filter(|_| binder == Binder::Initialize && steps.is_empty());
            let value_slot = own_slot.unwrap_or(spare_slot);
            let test = match each.kind {
                ForEachKind::In => Lowered::leaf(StepKeys { first_slot: state, key_slot: value_slot, position }),
                ForEachKind::Of => Lowered::leaf(StepIterator { slots, value_slot, position }),
                ForEachKind::AwaitOf => this.step_async_iterator(slots, value_slot, each.target.span.start),
            };
            let test = this.touching_slot(state, test);
            if own_slot.is_none() {
                let origin = if each.declaration.is_some() { Origin::Round } else { Origin::Part };
                steps.push(this.bind(&each.target.target, binder, origin, &mut |_| Lowered::local(value_slot)));
            }
            let body = this.loop_body(steps, &each.body);
            this.repeat(LoopParts::new(test, body), signals, start)
        })
    }

    /// The slot of a plain variable of the present scope.
    fn own_slot(&self, pattern: &Pattern) -> Option<u32> {
        let PatternKind::Identifier(name) = &pattern.kind else { return None };
        let id = self.scopes[self.scope].names.get(name).filter(|&&id| self.scopes[id].storage == Storage::Slot)?;
        self.slots.get(id).copied()
    }

    fn open_keys(&mut self, subject: Lowered, first_slot: u32, position: u32) -> Lowered {
        let effects = subject.effects.clone();
        let cached_keys = self.keep(self.vm.heap.alloc(Cell::new(Value::UNDEFINED)));
        let cached_for = Cell::new((ShapeId::NONE, 0));
        let node = OpenKeys { subject: subject.into_input(), first_slot, cached_keys, cached_for, position };
        Lowered::new(Node::new(node), effects)
    }

    pub fn open_iterator(&mut self, iterable: Lowered, slots: IteratorSlots, origin: Origin, position: u32) -> Lowered {
        let effects = iterable.effects.clone();
        Lowered::new(Node::new(OpenIterator { iterable: iterable.into_input(), slots, origin, position }), effects)
    }

    pub fn closing_iterator(&mut self, body: Lowered, slots: IteratorSlots, position: u32) -> Lowered {
        body.wrap(|body| ClosingIterator { body, slots, position })
    }
}
