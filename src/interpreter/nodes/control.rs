//! Nodes for sequences, branches, loops and exceptions.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::*;
use crate::heap::JsString;
use crate::runtime::Unwinding;

/// The signal of `return`. The value waits in the VM. Every other signal names a jump target.
pub const RETURN: Value = Value::signal(1);

/// A statement in a list. Most statements are `local = something`, so the list itself stores each result in a slot,
/// which saves a node. The other statements' results go to a slot that nothing reads.
pub struct Step {
    pub node: Node,
    pub slot: u32,
}

/// Runs statements until one is abrupt, and gives that one's outcome.
#[inline(always)]
pub(super) fn run_steps(steps: &[Step], vm: &mut Vm, frame: Frame) -> Option<Completion<Value>> {
    for step in steps {
        let result = step.node.evaluate(vm, frame);
        match result {
            Ok(value) if !is_abrupt(&result) => frame.set(step.slot, value),
            _ => return Some(result),
        }
    }
    None
}

/// Runs statements, and then yields the value of `last`.
pub struct Sequence<S, L> {
    pub steps: S,
    pub last: L,
}

impl<S: AsRef<[Step]> + 'static, L: Evaluate> Evaluate for Sequence<S, L> {
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        run_steps(self.steps.as_ref(), vm, frame).unwrap_or_else(|| self.last.evaluate(vm, frame))
    }
}

/// `if`, and `test ? consequent : alternate`.
pub struct Conditional<T, C, A> {
    pub test: T,
    pub consequent: C,
    pub alternate: A,
}

impl<T: Evaluate, C: Evaluate, A: Evaluate> Evaluate for Conditional<T, C, A> {
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        if self.test.is_truthy(vm, frame)? {
            self.consequent.evaluate(vm, frame)
        } else {
            self.alternate.evaluate(vm, frame)
        }
    }
}

/// A chain of `else if`s. It is flat, since generated code has thousands.
pub struct Choice {
    pub arms: Box<[(Node, Node)]>,
    pub otherwise: Node,
}

impl Evaluate for Choice {
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        for (test, body) in &self.arms {
            if test.is_truthy(vm, frame)? {
                return body.evaluate(vm, frame);
            }
        }
        self.otherwise.evaluate(vm, frame)
    }
}

/// A `return` that is not in tail position. See `Lowering::returning` for those that are.
pub struct Return<V>(pub V);

impl<V: Evaluate> Evaluate for Return<V> {
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        vm.in_flight = self.0.evaluate(vm, frame)?;
        Ok(RETURN)
    }
}

/// Where a `break` or `continue` lands.
pub struct JumpTarget {
    pub signal: Value,
    pub body: Node,
}

impl Evaluate for JumpTarget {
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        self.body.evaluate(vm, frame).map(|result| absorb(result, self.signal))
    }
}

#[inline(always)]
fn absorb(result: Value, signal: Value) -> Value {
    if result.is(signal) { Value::UNDEFINED } else { result }
}

/// A `break` or `continue` is just a `Constant` that holds one of these. Each level of nesting has its own pair.
#[derive(Clone, Copy)]
pub struct LoopSignals {
    pub on_break: Value,
    pub on_continue: Value,
}

/// Every kind of loop. A `while` has a constant for its `update`, and a `for...of` steps its iterator in its `test`.
pub struct Loop<T, U> {
    pub test: T,
    pub body: Box<[Step]>,
    pub update: U,
    pub signals: LoopSignals,
    pub tests_first: bool,
    pub position: u32,
    /// Where in the body a coroutine resumes.
    pub entries: Entries,
}

impl<T: Evaluate, U: Evaluate> Evaluate for Loop<T, U> {
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        let entered = vm.steps();
        self.repeat(vm, frame).inspect_err(|_| vm.note_unwound_loop(frame, self.position, entered))
    }
}

impl<T: Evaluate, U: Evaluate> Loop<T, U> {
    #[inline(always)]
    fn repeat(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        let mut steps = &self.body[..];
        match self.entries.resumed_step(vm) {
            Some(first) => steps = &steps[first..],
            None if self.tests_first && !self.test.is_truthy(vm, frame)? => return Ok(Value::UNDEFINED),
            None => {}
        }
        loop {
            if let Some(signal) = run_steps(steps, vm, frame).transpose()?
                && !signal.is(self.signals.on_continue)
            {
                return Ok(absorb(signal, self.signals.on_break));
            }
            self.update.evaluate(vm, frame)?;
            // The back edge, where the limits are checked and the collector may run.
            vm.tick_at(self.position)?;
            if !self.test.is_truthy(vm, frame)? {
                return Ok(Value::UNDEFINED);
            }
            steps = &self.body;
        }
    }
}

/// Runs the cases from the one whose number `selector` yields.
pub struct Switch<S> {
    pub selector: S,
    pub cases: Box<[Node]>,
    pub on_break: Value,
}

impl<S: Evaluate> Evaluate for Switch<S> {
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        let first = self.selector.evaluate(vm, frame)?.as_int().unwrap_or_default();
        for case in self.cases.get(first as usize..).unwrap_or_default() {
            let result = case.evaluate(vm, frame);
            if is_abrupt(&result) {
                return result.map(|signal| absorb(signal, self.on_break));
            }
        }
        Ok(Value::UNDEFINED)
    }
}

/// Picks a case in constant time, when every label is a string or a small whole number.
pub struct CaseTable {
    pub slot: u32,
    pub by_number: Vec<i32>,
    pub by_string: FxHashMap<JsString, i32>,
    pub default: i32,
}

impl Evaluate for CaseTable {
    #[inline(always)]
    fn evaluate(&self, _: &mut Vm, frame: Frame) -> Completion<Value> {
        let value = frame.get(self.slot);
        let case = match (value.as_int(), value.as_string()) {
            (Some(number), _) => self.by_number.get(number as usize),
            (_, Some(string)) => self.by_string.get(&string),
            _ => value
                .as_number()
                .filter(|&number| number as usize as f64 == number)
                .and_then(|number| self.by_number.get(number as usize)),
        };
        Ok(Value::int(case.copied().unwrap_or(self.default)))
    }
}

pub struct TryCatch {
    pub body: Node,
    pub exception_slot: u32,
    pub handler: Node,
    /// The suspension points in the handler. Resuming at one of them skips the body.
    pub handler_points: Range<u32>,
}

impl Evaluate for TryCatch {
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        if !self.handler_points.contains(&vm.resume_point) {
            match self.body.evaluate(vm, frame) {
                Err(throw) => frame.set(self.exception_slot, vm.catch(throw)?),
                finished => return finished,
            }
        }
        self.handler.evaluate(vm, frame)
    }
}

/// How the body ended waits in two slots, so that it survives a suspension in the finalizer.
pub struct TryFinally {
    pub body: Node,
    /// It holds one of the constants below or a signal's number, and the next slot holds the value that goes with it.
    pub pending_slot: u32,
    pub finalizer: Node,
    pub finalizer_points: Range<u32>,
}

pub const PENDING_EXCEPTION: i32 = -1;
const PENDING_GENERATOR_RETURN: i32 = -2;
const PENDING_NOTHING: i32 = 0;

impl Evaluate for TryFinally {
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        if !self.finalizer_points.contains(&vm.resume_point) {
            let pending = match (self.body.evaluate(vm, frame), vm.unwinding) {
                (Ok(signal), _) if signal.is_signal() => signal.bits() as i32,
                (Ok(_), _) => PENDING_NOTHING,
                (Err(_), Unwinding::Exception) => PENDING_EXCEPTION,
                (Err(_), Unwinding::Return) => PENDING_GENERATOR_RETURN,
                (Err(throw), Unwinding::Suspend | Unwinding::Halt(_)) => return Err(throw),
            };
            frame.set(self.pending_slot, Value::int(pending));
            frame.set(self.pending_slot + 1, vm.in_flight);
        }
        let result = self.finalizer.evaluate(vm, frame);
        if is_abrupt(&result) {
            return result;
        }
        vm.in_flight = frame.get(self.pending_slot + 1);
        match frame.get(self.pending_slot).as_int().unwrap_or_default() {
            PENDING_NOTHING => Ok(Value::UNDEFINED),
            PENDING_EXCEPTION => Err(vm.throw(vm.in_flight)),
            PENDING_GENERATOR_RETURN => Err(vm.unwind(Unwinding::Return, vm.in_flight)),
            signal => Ok(Value::signal(signal as u16)),
        }
    }
}
