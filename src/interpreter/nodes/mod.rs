//! The nodes of the executable tree.
//!
//! A node is written once, generic over its operands. Where an operand is a local variable, a constant or a property of
//! a local, lowering picks the instance that has that operand inlined, so `i < n` is one call and not three.
//! `loopscope inspect tree` shows the nodes of any program.
//!
//! A node that holds a value while something else may run keeps it in a slot, or uses [`Operand::evaluate_keeping`].
//! Slow paths are cold, shared between instances, and note their position first, for the stack trace.

mod calls;
mod control;
mod elements;
mod enumeration;
mod iteration;
mod literals;
mod operators;
pub(super) mod outline;
mod primitive;
pub(super) mod probes;
mod properties;
mod suspension;
mod variables;

pub(super) use {
    calls::*, control::*, elements::*, enumeration::*, iteration::*, literals::*, operators::*, primitive::*,
    probes::*, properties::*, suspension::*, variables::*,
};

use crate::heap::Value;
use crate::runtime::{Completion, Vm};
use crate::stack::Frame;

/// A statement is a node too. Its value is ignored unless it is a signal, which `break`, `continue` and `return` yield.
pub(super) trait Evaluate: 'static {
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value>;

    /// A second entry point, for conditions, so that a comparison never makes a `Value`.
    #[inline(always)]
    fn is_truthy(&self, vm: &mut Vm, frame: Frame) -> Completion<bool> {
        Ok(self.evaluate(vm, frame)?.is_truthy())
    }
}

/// A node that others can inline.
pub(super) trait Operand: Evaluate {
    /// Whether its value stays alive without help while the operands after it are evaluated.
    const IS_ROOTED: bool = false;

    /// Evaluates it while the collector is kept from freeing `kept`.
    #[inline(always)]
    fn evaluate_keeping(&self, vm: &mut Vm, frame: Frame, kept: Value) -> Completion<Value> {
        if kept.is_number() { self.evaluate(vm, frame) } else { holding(vm, kept, |vm| self.evaluate(vm, frame)) }
    }
}

/// Runs `body` with `value` as a root.
#[inline(always)]
pub(super) fn holding<T>(vm: &mut Vm, value: Value, body: impl FnOnce(&mut Vm) -> T) -> T {
    vm.roots.held.push(value);
    let result = body(vm);
    vm.roots.held.pop();
    result
}

#[inline(always)]
fn evaluate_both<L: Operand, R: Operand>(left: &L, right: &R, vm: &mut Vm, frame: Frame) -> Completion<(Value, Value)> {
    let left = left.evaluate(vm, frame)?;
    Ok((left, if L::IS_ROOTED { right.evaluate(vm, frame)? } else { right.evaluate_keeping(vm, frame, left)? }))
}

/// Whether a statement threw or signalled. Both are small numbers in the same register, so this is one comparison.
#[inline(always)]
fn is_abrupt(result: &Completion<Value>) -> bool {
    Value::is_signal_or_zero(result.as_ref().map_or(0, |value| value.bits()))
}

/// Any node.
pub(super) struct Node(Box<dyn Evaluate>);

impl Node {
    pub fn new<T: Evaluate>(node: T) -> Node {
        outline::label_if_outlining(Node(Box::new(node)), std::any::type_name::<T>())
    }
}

impl Evaluate for Node {
    #[inline(always)]
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        self.0.evaluate(vm, frame)
    }

    #[inline(always)]
    fn is_truthy(&self, vm: &mut Vm, frame: Frame) -> Completion<bool> {
        self.0.is_truthy(vm, frame)
    }
}

impl Operand for Node {}

/// One of a list of operands, such as a call's arguments. The commonest kinds are spared a call through the vtable.
pub(super) enum Input {
    Local(Local),
    Constant(Constant),
    Node(Node),
}

impl Input {
    #[inline(always)]
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        match self {
            Input::Local(local) => local.evaluate(vm, frame),
            Input::Constant(constant) => constant.evaluate(vm, frame),
            Input::Node(node) => node.evaluate(vm, frame),
        }
    }
}

/// Evaluates `inputs` into the slots from `first` on.
#[inline(always)]
fn evaluate_into(inputs: &[Input], vm: &mut Vm, frame: Frame, first: Frame) -> Completion<()> {
    for (slot, input) in (0..).zip(inputs) {
        first.set(slot, input.evaluate(vm, frame)?);
    }
    Ok(())
}

/// Implements `Evaluate` for a node whose natural result is a `bool`. The block is its `is_truthy`.
macro_rules! condition {
    (impl[$($generics:tt)*] $node:ty, |$self:ident, $vm:ident, $frame:ident| $body:block) => {
        impl<$($generics)*> Evaluate for $node {
            fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
                Ok(self.is_truthy(vm, frame)?.into())
            }

            #[inline]
            fn is_truthy(&$self, $vm: &mut Vm, $frame: Frame) -> Completion<bool> $body
        }
    };
}

use condition;
