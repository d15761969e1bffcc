//! Promises: their state, and how they settle.
//!
//! The standard describes promises in terms of functions and of further promises, most of which no program can see.
//! Here they are made only when one could. What stands in for them, a [`Reaction`] or a [`Capability`], queues the
//! same jobs in the same order, so every tick falls where it would have.

mod async_callers;
mod capability;
mod combinators;
mod constructor;
mod prototype;
mod reaction;
mod rejections;

use std::cell::Cell;

pub use async_callers::AsyncCaller;
pub use capability::{Capability, Resolvers};
pub use constructor::PROMISE;
pub(crate) use reaction::follow_thenable;
pub use reaction::{Continuation, Reaction};
pub use rejections::Rejection;
pub(crate) use rejections::Rejections;

use crate::heap::{Gc, Instance, ObjectData, Value};
use crate::runtime::{Completion, Job, Mode, Touch, Vm};
use crate::trace_fields;

/// A value or a reason, in the form in which [`Vm::attempt`] gives them.
pub type Outcome = Result<Value, Value>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PromiseState {
    #[default]
    Pending,
    Fulfilled,
    Rejected,
}

#[derive(Default)]
pub struct Promise {
    state: Cell<PromiseState>,
    handling: Cell<rejections::Handling>,
    /// How many times it has been resolved: once, and once more for each thenable that it followed. A pair of
    /// resolving functions works only in the round in which it was made, so the two need share no flag.
    round: Cell<i32>,
    result: Cell<Value>,
    newest_waiter: Cell<Option<Gc<Waiter>>>,
}

trace_fields!(Promise: result, newest_waiter);

impl ObjectData for Promise {
    fn class_name(&self) -> &'static str {
        "Promise"
    }
}

/// A reaction to a promise that is still pending. They form a ring, in which the newest points to the oldest.
struct Waiter {
    reaction: Reaction,
    context: Value,
    next: Cell<Option<Gc<Waiter>>>,
}

trace_fields!(Waiter: reaction, context, next);

impl Promise {
    pub fn state(&self) -> PromiseState {
        self.state.get()
    }

    /// The value or the reason. It is `undefined` while the promise is pending.
    pub fn result(&self) -> Value {
        self.result.get()
    }

    #[inline]
    pub fn outcome(&self) -> Option<Outcome> {
        match self.state() {
            PromiseState::Pending => None,
            PromiseState::Fulfilled => Some(Ok(self.result())),
            PromiseState::Rejected => Some(Err(self.result())),
        }
    }

    /// What waits for it, oldest first.
    pub fn reactions(&self) -> impl Iterator<Item = Reaction> + use<> {
        oldest_first(self.newest_waiter.get()).map(|waiter| waiter.reaction)
    }

    /// Ends `round`, and says whether that was still the present one.
    #[inline]
    fn end_round(&self, round: i32) -> bool {
        let is_present = self.round.get() == round;
        if is_present {
            self.round.set(round.wrapping_add(1));
        }
        is_present
    }
}

#[inline]
fn oldest_first(newest: Option<Gc<Waiter>>) -> impl Iterator<Item = Gc<Waiter>> {
    let oldest = newest.and_then(|newest| newest.next.get());
    std::iter::successors(oldest, move |&waiter| waiter.next.get().filter(|_| Some(waiter) != newest))
}

impl Vm {
    #[inline]
    pub fn new_promise(&mut self) -> Instance<Promise> {
        self.new_instance(&PROMISE, Promise::default())
    }

    /// Like its `resolve` function: a thenable is followed, and only the first resolution or rejection counts.
    #[inline]
    pub fn resolve_promise(&mut self, promise: Instance<Promise>, value: impl Into<Value>) -> Completion<()> {
        self.settle_promise(promise, Ok(value.into()))
    }

    pub fn reject_promise(&mut self, promise: Instance<Promise>, reason: impl Into<Value>) {
        if promise.end_round(0) {
            self.finish_promise(promise, Err(reason.into()));
        }
    }

    /// Resolves or rejects. It fails only on a halt.
    #[inline]
    pub fn settle_promise(&mut self, promise: Instance<Promise>, outcome: Outcome) -> Completion<()> {
        if promise.end_round(0) { self.apply_outcome(promise, outcome) } else { Ok(()) }
    }

    /// A promise of what `body` returns or throws, as if it were an async function.
    pub fn promise_of(&mut self, body: impl FnOnce(&mut Vm) -> Completion<Value>) -> Completion<Instance<Promise>> {
        let outcome = self.attempt(body)?;
        let promise = self.new_promise();
        self.settle_promise(promise, outcome).map(|()| promise)
    }

    #[inline]
    fn apply_outcome(&mut self, promise: Instance<Promise>, outcome: Outcome) -> Completion<()> {
        match outcome {
            Ok(value) if self.may_be_thenable(value) => self.resolve_with_object(promise, value),
            _ => {
                self.finish_promise(promise, outcome);
                Ok(())
            }
        }
    }

    /// When this says no, looking for `then` would find nothing and have no effect.
    #[inline]
    fn may_be_thenable(&mut self, value: Value) -> bool {
        value.as_object().is_some_and(|object| {
            let then = self.key("then");
            self.touch(Touch::Property(object, then, Mode::Read));
            self.locate(object, then).is_none_or(|location| !location.contents(object).is_hole())
        })
    }

    fn resolve_with_object(&mut self, promise: Instance<Promise>, value: Value) -> Completion<()> {
        let (promise, value) = (self.pin(promise), self.pin(value));
        let then = self.attempt(|vm| {
            if value.is(promise.into()) {
                return Err(vm.type_error("Chaining cycle detected for promise #<Promise>"));
            }
            vm.get_value(value, "then")
        })?;
        match (value.as_object(), then.map(Value::as_callable)) {
            (Some(thenable), Ok(Some(then))) => self.enqueue_job(Job::FollowThenable { promise, thenable, then }),
            _ => self.finish_promise(promise, then.map(|_| value)),
        }
        Ok(())
    }

    #[inline]
    fn finish_promise(&mut self, promise: Instance<Promise>, outcome: Outcome) {
        let (Ok(result) | Err(result)) = outcome;
        promise.result.set(result);
        promise.state.set(if outcome.is_ok() { PromiseState::Fulfilled } else { PromiseState::Rejected });
        self.touch(Touch::Settled(promise));
        if outcome.is_err() {
            self.note_rejection(promise);
        }
        for waiter in oldest_first(promise.newest_waiter.take()) {
            self.enqueue_job_in(waiter.context, Job::React(waiter.reaction, outcome));
        }
    }

    /// The standard's `PerformPromiseThen`: the reaction runs as a job of its own once the promise has settled.
    #[inline]
    pub fn add_reaction(&mut self, promise: Instance<Promise>, reaction: Reaction) {
        self.touch(Touch::Reaction(promise));
        self.mark_promise_handled(promise);
        if let Some(outcome) = promise.outcome() {
            return self.enqueue_job(Job::React(reaction, outcome));
        }
        let waiter = self.heap.alloc(Waiter { reaction, context: self.async_context(), next: Cell::new(None) });
        let oldest = match promise.newest_waiter.replace(Some(waiter)) {
            Some(previous) => previous.next.replace(Some(waiter)),
            None => Some(waiter),
        };
        waiter.next.set(oldest);
    }

    /// `Promise.resolve(value)`. It throws what a getter for a promise's `constructor` throws.
    #[inline]
    fn promise_resolve(&mut self, value: Value) -> Completion<Instance<Promise>> {
        let constructor = self.intrinsic(&PROMISE);
        match capability::as_promise_made_by(self, constructor, value)? {
            Some(promise) => Ok(promise),
            None => self.promise_of(|_| Ok(value)),
        }
    }

    /// What `await value` does, with the reaction as the code after it.
    #[inline]
    pub fn await_value(&mut self, value: Value, reaction: Reaction) -> Completion<()> {
        if value.downcast::<Promise>().is_some() || self.may_be_thenable(value) {
            let promise = self.promise_resolve(value)?;
            self.add_reaction(promise, reaction);
        } else {
            self.enqueue_job(Job::React(reaction, Ok(value)));
        }
        Ok(())
    }
}
