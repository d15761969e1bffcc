//! Nodes that report to a [`Monitor`](crate::runtime::Monitor). None of them takes a step or changes a result.

use loopscope_grammar::ast::{Name, Span};

use super::*;
use crate::heap::{PropertyKey, Variable};
use crate::interpreter::Coroutine;
use crate::interpreter::coroutine::SuspensionKind;
use crate::interpreter::scopes::BindingId;
use crate::runtime::{Activity, Unwinding};

/// A variable that the running code can see.
pub struct Visible {
    pub name: Name,
    /// `None` for a global.
    pub binding: Option<BindingId>,
    /// Whether the running function declares it.
    pub is_own: bool,
    pub(in crate::interpreter) whereabouts: Whereabouts,
}

pub(in crate::interpreter) enum Whereabouts {
    /// The value, or the cell that holds it.
    Frame(Capture),
    Fixed(Variable),
    Global(PropertyKey),
}

impl Visible {
    /// Its value in the innermost activation, which is the hole until it has one, and its cell if it lives in one.
    pub fn read(&self, vm: &Vm) -> (Value, Option<Variable>) {
        let contents = match self.whereabouts {
            Whereabouts::Frame(place) => place.get(vm.stack.top().frame),
            Whereabouts::Fixed(variable) => variable.into(),
            Whereabouts::Global(key) => match vm.realm.lexicals.get(&key) {
                Some(lexical) => lexical.variable.into(),
                None => vm.global().stored_value(key).unwrap_or(Value::HOLE),
            },
        };
        let cell = contents.as_variable();
        (cell.map_or(contents, |cell| cell.get()), cell)
    }
}

/// Around a function's body.
pub struct FrameProbe {
    pub body: Node,
    /// A library function's work still belongs to the program's expression that called it.
    pub is_internal: bool,
}

impl Evaluate for FrameProbe {
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        vm.monitor_frame(None, |vm| match self.is_internal {
            true => self.body.evaluate(vm, frame),
            false => in_expression(vm, None, |vm| self.body.evaluate(vm, frame)),
        })
    }
}

/// Around the part of a generator or async function that can suspend.
pub struct CoroutineProbe {
    pub body: Node,
    pub coroutine_slot: u32,
    pub is_generator: bool,
}

impl Evaluate for CoroutineProbe {
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        let Some(coroutine) = frame.get(self.coroutine_slot).downcast::<Coroutine>() else {
            return self.body.evaluate(vm, frame);
        };
        let run = |vm: &mut Vm| {
            let result = in_expression(vm, None, |vm| self.body.evaluate(vm, frame));
            if is_suspending(vm, &result) {
                let (at, operand) = (vm.monitoring.suspending.take(), vm.in_flight);
                let is_await = matches!(coroutine.suspension.get(), SuspensionKind::Await);
                vm.tell_monitor(Activity::Suspended { coroutine, at, is_await, operand });
            }
            result
        };
        // An async function starts in the frame of its call.
        if self.is_generator || vm.resume_point != 0 { vm.monitor_frame(Some(coroutine), run) } else { run(vm) }
    }
}

/// Around a call, an `await` or a `yield`.
pub struct ExpressionProbe {
    pub expression: Node,
    pub span: Span,
}

impl Evaluate for ExpressionProbe {
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        let result = in_expression(vm, Some(self.span), |vm| self.expression.evaluate(vm, frame));
        if is_suspending(vm, &result) {
            vm.monitoring.suspending.update(|inner| inner.or(Some(self.span)));
        }
        result
    }
}

fn in_expression<T>(vm: &mut Vm, span: Option<Span>, body: impl FnOnce(&mut Vm) -> T) -> T {
    let outer = vm.monitoring.expression.replace(span);
    let result = body(vm);
    vm.monitoring.expression.set(outer);
    result
}

fn is_suspending(vm: &Vm, result: &Completion<Value>) -> bool {
    result.is_err() && vm.unwinding == Unwinding::Suspend
}

/// Before a statement or, with no span, before each round of a loop.
pub struct StepProbe {
    pub span: Option<Span>,
    pub variables: Box<[Visible]>,
}

impl Evaluate for StepProbe {
    fn evaluate(&self, vm: &mut Vm, _: Frame) -> Completion<Value> {
        match (vm.monitoring.is_muted.get(), self.span) {
            (true, Some(_)) => vm.monitoring.muted_statements.update(|count| count + 1),
            (true, None) => vm.monitoring.muted_rounds.update(|count| count + 1),
            (false, Some(span)) => vm.tell_monitor(Activity::Statement(span, &self.variables)),
            (false, None) => vm.tell_monitor(Activity::Round(&self.variables)),
        }
        Ok(Value::UNDEFINED)
    }
}

pub struct LoopProbe {
    pub statement: Node,
    pub head: Span,
}

impl Evaluate for LoopProbe {
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        // A fold that began outside the loop outlasts it.
        if vm.monitoring.is_muted.get() {
            return self.statement.evaluate(vm, frame);
        }
        vm.tell_monitor(Activity::LoopEntered(self.head));
        let result = self.statement.evaluate(vm, frame);
        vm.tell_monitor(Activity::LoopLeft);
        result
    }
}

pub struct ClosureProbe {
    pub closure: Node,
    pub variables: Box<[Visible]>,
}

impl Evaluate for ClosureProbe {
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        let closure = self.closure.evaluate(vm, frame)?;
        if let Some(closure) = closure.as_object().filter(|_| !vm.monitoring.is_muted.get()) {
            vm.tell_monitor(Activity::ClosureMade(closure, &self.variables));
        }
        Ok(closure)
    }
}
