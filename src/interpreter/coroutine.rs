//! Suspends and resumes the body of a generator or async function.
//!
//! Suspending copies the frame's slots into the coroutine and unwinds like a throw that nothing catches. Resuming
//! copies them back and walks down from the root of the body again. On the way down, `Vm::resume_point` makes sequences
//! skip what they have done and makes operands give their saved results, until the walk reaches the suspension.
//!
//! ```text
//! first(); total = second() + await third();
//!
//! ResumableSequence     skips `first()`, since point 1 is in its second step
//!   Arithmetic<Add>     knows nothing of all this
//!     Saved             gives what `second()` gave before
//!     Suspend, point 1  sets `resume_point` to zero, and yields the awaited value
//! ```

use std::cell::Cell;

use super::code::Resumable;
use super::nodes::Evaluate;
use crate::heap::{Instance, Object, ObjectData, Value};
use crate::runtime::{Completion, Throw, Unwinding, Vm};
use crate::stack::{Activation, Frame};
use crate::trace_fields;

/// How many slots after its own a coroutine has room to save before it must grow.
const USUAL_LOCALS: u32 = 6;

/// Its object's elements hold the saved operands, and after them the frame's slots.
pub struct Coroutine {
    function: Object,
    saved_count: u32,
    /// Zero until it has suspended somewhere.
    point: Cell<u32>,
    position: Cell<u32>,
    pub(super) suspension: Cell<SuspensionKind>,
    pub(super) resumption: Cell<ResumptionKind>,
}

trace_fields!(Coroutine: function);

impl ObjectData for Coroutine {
    fn class_name(&self) -> &'static str {
        "Coroutine"
    }
}

#[derive(Clone, Copy)]
pub enum Resumption {
    Next(Value),
    Throw(Value),
    Return(Value),
}

/// The body does all of its own awaiting: of what an async generator yields or returns, and of a `Return` resumption.
#[derive(Clone, Copy)]
pub enum Suspension {
    Yield(Value),
    /// A sync `yield*` passes on the inner iterator's result object as it is.
    YieldResult(Value),
    Await(Value),
    Return(Value),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ResumptionKind {
    Next,
    Throw,
    Return,
}

impl ResumptionKind {
    /// As a slot holds it, for the code of `yield*` and async generators, which branches on it.
    pub const fn to_value(self) -> Value {
        Value::int(self as i32)
    }

    pub fn from_value(value: Value) -> ResumptionKind {
        let abrupt = [ResumptionKind::Throw, ResumptionKind::Return];
        abrupt.into_iter().find(|kind| value.is(kind.to_value())).unwrap_or(ResumptionKind::Next)
    }
}

#[derive(Clone, Copy)]
pub(super) enum SuspensionKind {
    Yield,
    YieldResult,
    Await,
}

impl Coroutine {
    pub fn function(&self) -> Object {
        self.function
    }

    /// The offset in the function's source of the `yield` or `await` at which it waits.
    pub fn position(&self) -> u32 {
        self.position.get()
    }
}

impl Instance<Coroutine> {
    /// The `this` of the suspended call, for stack traces.
    pub fn this(self) -> Value {
        self.object().element((self.saved_count + Frame::THIS) as usize).unwrap_or_default()
    }

    /// Copies the first `live` slots out of the frame.
    #[inline]
    pub(super) fn save(self, frame: Frame, live: u32, point: u32, position: u32) {
        self.object().replace_elements_from(self.saved_count as usize, frame.slots(0, live as usize));
        self.point.set(point);
        self.position.set(position);
    }
}

impl Vm {
    /// The coroutine of the running function, which is also put in its frame's `slot`.
    pub(super) fn new_coroutine(&mut self, frame: Frame, slot: u32) -> Instance<Coroutine> {
        let function = frame.callee();
        let saved_count = with_resumable(function, |resumable, _| resumable.saved_count);
        let data = Coroutine {
            function,
            saved_count,
            point: Cell::new(0),
            position: Cell::new(0),
            suspension: Cell::new(SuspensionKind::Yield),
            resumption: Cell::new(ResumptionKind::Next),
        };
        let coroutine = self.heap.new_instance(self.realm.null_shape, &[], data);
        coroutine.object().reserve_elements((saved_count + slot + USUAL_LOCALS) as usize);
        coroutine.object().resize_elements(saved_count as usize);
        frame.set(slot, coroutine.into());
        coroutine
    }

    /// Runs a coroutine until it suspends or ends. After an `Err` or a `Return` it must not be resumed again.
    pub fn resume(&mut self, coroutine: Instance<Coroutine>, resumption: Resumption) -> Completion<Suspension> {
        let (kind, value) = match resumption {
            Resumption::Next(value) => (ResumptionKind::Next, value),
            Resumption::Throw(value) => (ResumptionKind::Throw, value),
            Resumption::Return(value) => (ResumptionKind::Return, value),
        };
        coroutine.resumption.set(kind);
        self.in_flight = value;
        let result = self.protecting_pins(|vm| {
            with_resumable(coroutine.function, |resumable, size| vm.run_coroutine(coroutine, resumable, size))
        });
        let is_suspended = result.is_err() && self.unwinding == Unwinding::Suspend;
        let value = match result {
            Ok(result) => self.returned_value(result),
            Err(throw) if matches!(self.unwinding, Unwinding::Exception | Unwinding::Halt(_)) => return Err(throw),
            Err(_) => self.in_flight,
        };
        self.pin(value);
        Ok(match is_suspended.then(|| coroutine.suspension.get()) {
            Some(SuspensionKind::Yield) => Suspension::Yield(value),
            Some(SuspensionKind::YieldResult) => Suspension::YieldResult(value),
            Some(SuspensionKind::Await) => Suspension::Await(value),
            None => Suspension::Return(value),
        })
    }

    #[inline(always)]
    fn run_coroutine(
        &mut self,
        coroutine: Instance<Coroutine>,
        resumable: &Resumable,
        frame_size: u32,
    ) -> Completion<Value> {
        let object = coroutine.object();
        let slots = &object.element_values()[coroutine.saved_count as usize..];
        if slots.is_empty() {
            // An async function starts in the frame of its call.
            return resumable.body.evaluate(self, self.stack.top().frame);
        }
        let frame = self.stack.free_space();
        self.ensure_room(frame, frame_size)?;
        frame.fill(0, slots);
        self.stack.push(Activation::new(frame, 0, false));
        let result = self.tick().and_then(|()| {
            self.resume_point = coroutine.point.get();
            // A generator that has not started has no `yield` to receive a `throw()` or `return()`.
            if self.resume_point == 0 {
                self.take_resumption(coroutine.resumption.get())?;
            }
            resumable.body.evaluate(self, frame)
        });
        self.stack.pop();
        result
    }

    /// Makes the value that a coroutine was resumed with the result of its `yield` or `await`, or unwinds with it.
    #[inline(always)]
    pub(super) fn take_resumption(&mut self, kind: ResumptionKind) -> Result<Value, Throw> {
        match kind {
            ResumptionKind::Next => Ok(self.in_flight),
            ResumptionKind::Throw => Err(self.throw(self.in_flight)),
            ResumptionKind::Return => Err(self.unwind(Unwinding::Return, self.in_flight)),
        }
    }
}

#[inline(always)]
fn with_resumable<T>(function: Object, action: impl FnOnce(&Resumable, u32) -> T) -> T {
    let code = function.code();
    let executable = code.as_ref().and_then(|code| code.executable.get());
    let found = executable.and_then(|executable| Some((executable.resumable.as_ref()?, executable.frame_size)));
    let (resumable, frame_size) = found.expect("only a running generator or async function makes a coroutine");
    action(resumable, frame_size)
}
