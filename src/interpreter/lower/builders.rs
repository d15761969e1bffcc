//! The few shapes of node out of which everything else is put together.

use super::Lowering;
use super::lowered::{Effects, Form, Lowered, fuse, unroll};
use crate::heap::Value;
use crate::interpreter::nodes::*;
use crate::runtime::{Throw, Vm};

impl Lowering<'_> {
    /// Evaluates `operands` and gives them to `operation`.
    pub fn apply<const N: usize>(
        &mut self,
        position: u32,
        operands: [Lowered; N],
        operation: impl Operation<N>,
    ) -> Lowered {
        if N > 0 && self.vm.is_witnessed() {
            return self.witnessed_operation(position, operands, Box::new(operation));
        }
        self.primitive(position, operands, operation)
    }

    /// The same, for an operation that tells any witness itself.
    pub fn primitive<const N: usize>(
        &mut self,
        position: u32,
        mut operands: [Lowered; N],
        operation: impl Operation<N>,
    ) -> Lowered {
        let effects = self.siblings(&mut operands);
        Lowered::new(Node::new(Primitive { operands: operands.map(Lowered::into_input), position, operation }), effects)
    }

    /// Always throws.
    pub fn fail(&mut self, position: u32, throw: impl Fn(&mut Vm) -> Throw + 'static) -> Lowered {
        self.apply(position, [], move |vm, _, []| Err(throw(vm)))
    }

    /// Evaluates the steps in order, and yields the value of the last.
    pub fn sequence(&mut self, steps: impl IntoIterator<Item = Lowered>) -> Lowered {
        let mut steps: Vec<_> = steps.into_iter().collect();
        let Some(last) = steps.pop() else { return Lowered::undefined() };
        steps.retain(has_work);
        let effects = Effects::sum(steps.iter().chain([&last]));
        if steps.is_empty() {
            return last;
        }
        let entries = Entries::new(steps.iter().chain([&last]).map(|step| step.effects.points.clone()));
        let steps = self.list(steps);
        if effects.suspends() {
            let sequence = ResumableSequence { steps: steps.into(), last: last.into_node(), entries };
            return Lowered::new(Node::new(sequence), effects);
        }
        Lowered::new(
            unroll!(steps in [1, 2, 3, 4] => fuse!(last in [Local, Constant] => Node::new(Sequence { steps, last }))),
            effects,
        )
    }

    /// An assignment to a local gives up its node here, since a step stores its own result.
    pub fn list(&self, steps: Vec<Lowered>) -> Vec<Step> {
        let step = |step: Lowered| match step.form {
            Form::Assignment(WriteLocal { slot, value }) => Step { node: value, slot },
            form => Step { node: form.into_node(), slot: self.discard_slot },
        };
        steps.into_iter().map(step).collect()
    }

    /// A sequence whose value nobody needs.
    pub fn steps(&mut self, mut steps: Vec<Lowered>) -> Lowered {
        steps.retain(has_work);
        self.sequence(steps)
    }

    pub fn conditional(&mut self, mut test: Lowered, mut consequent: Lowered, mut alternate: Lowered) -> Lowered {
        let effects = self.siblings([&mut test, &mut consequent, &mut alternate]);
        let node = fuse!(test in [Local, Field] => fuse!(consequent in [Local, Constant] => {
            fuse!(alternate in [Constant] => Node::new(Conditional { test, consequent, alternate }))
        }));
        Lowered::new(node, effects)
    }

    pub fn when(&mut self, test: Lowered, body: Lowered) -> Lowered {
        self.conditional(test, body, Lowered::undefined())
    }

    /// The body of the first arm whose test holds.
    pub fn choice(&mut self, mut arms: Vec<(Lowered, Lowered)>, mut otherwise: Lowered) -> Lowered {
        if arms.len() <= 2 {
            return arms.into_iter().rev().fold(otherwise, |rest, (test, body)| self.conditional(test, body, rest));
        }
        let effects = self.siblings(arms.iter_mut().flat_map(|(test, body)| [test, body]).chain([&mut otherwise]));
        let arms = arms.into_iter().map(|(test, body)| (test.into_node(), body.into_node())).collect();
        Lowered::new(Node::new(Choice { arms, otherwise: otherwise.into_node() }), effects)
    }

    pub fn write_local(&mut self, slot: u32, value: Lowered) -> Lowered {
        let effects = value.effects.clone().writing(slot);
        let form = match value.form {
            Form::Local(value) => Form::Node(Node::new(WriteLocal { slot, value })),
            Form::Field(value) => Form::Node(Node::new(WriteLocal { slot, value })),
            form => Form::Assignment(WriteLocal { slot, value: form.into_node() }),
        };
        Lowered { form, effects }
    }

    /// Whether `predicate` gives `expected` for the operand.
    pub fn test(&mut self, operand: Lowered, expected: bool, predicate: impl Fn(Value) -> bool + 'static) -> Lowered {
        let node = fuse!(operand in [Local, Field] => Node::new(Test { operand, predicate, expected }));
        Lowered::new(node, operand.effects)
    }

    /// Whether a slot holds exactly this value.
    pub fn slot_is(&mut self, slot: u32, value: Value) -> Lowered {
        self.test(Lowered::local(slot), true, move |own| own.is(value))
    }

    pub fn jump_target(&mut self, signal: Value, body: Lowered) -> Lowered {
        body.wrap(|body| JumpTarget { signal, body })
    }

    pub fn try_catch(&mut self, body: Lowered, exception_slot: u32, handler: Lowered) -> Lowered {
        let handler_points = handler.effects.points.clone();
        let effects = Effects::sum([&body, &handler]);
        let node = TryCatch { body: body.into_node(), exception_slot, handler: handler.into_node(), handler_points };
        Lowered::new(Node::new(node), effects)
    }

    pub fn try_finally(&mut self, body: Lowered, pending_slot: u32, finalizer: Lowered) -> Lowered {
        let finalizer_points = finalizer.effects.points.clone();
        let effects = Effects::sum([&body, &finalizer]);
        let node =
            TryFinally { body: body.into_node(), pending_slot, finalizer: finalizer.into_node(), finalizer_points };
        Lowered::new(Node::new(node), effects)
    }

    pub fn throw(&mut self, position: u32, exception: Lowered) -> Lowered {
        self.apply(position, [exception], |vm, _, [exception]| Err(vm.throw_from_here(exception)))
    }

    /// Lowers each item so that its value can go in the next free slot, and gives the first of those slots.
    pub fn consecutive<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut lower: impl FnMut(&mut Self, T) -> Lowered,
    ) -> (u32, Vec<Lowered>) {
        let first = self.next_slot;
        let mut values = Vec::new();
        for item in items {
            values.push(self.releasing(|this| lower(this, item)));
            self.temporary();
        }
        self.next_slot = first;
        (first, values)
    }

    pub fn parts(&mut self, (first_slot, mut values): (u32, Vec<Lowered>)) -> (Parts, Effects) {
        let effects = self.siblings(&mut values);
        (Parts { inputs: values.into_iter().map(Lowered::into_input).collect(), first_slot }, effects)
    }
}

/// Whether a statement does anything. A constant that is a signal is a `break` or `continue`.
pub fn has_work(step: &Lowered) -> bool {
    step.copy().is_none() || matches!(step.form, Form::Constant(constant) if constant.0.is_signal())
}
