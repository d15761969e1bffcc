//! What can wait for a promise, and the jobs that promises queue.

use super::combinators::{self, Combination};
use super::{Capability, Outcome, Promise, Resolvers, prototype};
use crate::builtins::async_function;
use crate::builtins::async_generator::{self, AsyncGenerator};
use crate::heap::{Instance, Object, ObjectData, Trace, Tracer, Value};
use crate::interpreter::Coroutine;
use crate::runtime::{Completion, Vm};

#[derive(Clone, Copy)]
pub enum Reaction {
    /// `then`. Where a handler is missing, the outcome passes through to `result`.
    Then {
        on_fulfilled: Option<Object>,
        on_rejected: Option<Object>,
        result: Capability,
    },
    /// Another promise was resolved with this one, and takes on its outcome.
    Follow(Instance<Promise>),
    /// An async function waits at an `await`.
    Resume {
        body: Instance<Coroutine>,
        result: Instance<Promise>,
    },
    ResumeGenerator(Instance<AsyncGenerator>),
    /// One of the inputs of `Promise.all` or its kin, by index.
    Element(Instance<Combination>, u32),
    /// A Rust function, with the value that it gets. What it throws is uncaught.
    Native(fn(&mut Vm, Value, Outcome) -> Completion<()>, Value),
}

/// The state of an algorithm in Rust that has to wait for promises.
pub trait Continuation: ObjectData + Sized {
    fn resume(vm: &mut Vm, this: Instance<Self>, outcome: Outcome) -> Completion<()>;
}

impl Reaction {
    #[inline]
    pub fn then(on_fulfilled: Value, on_rejected: Value, result: Capability) -> Reaction {
        Reaction::Then { on_fulfilled: on_fulfilled.as_callable(), on_rejected: on_rejected.as_callable(), result }
    }

    pub fn continuing<T: Continuation>(state: Instance<T>) -> Reaction {
        Reaction::Native(
            |vm, state, outcome| T::resume(vm, state.downcast().expect("it was paired with this function"), outcome),
            state.into(),
        )
    }

    #[inline]
    pub(crate) fn run(self, vm: &mut Vm, outcome: Outcome) -> Completion<()> {
        match self {
            Reaction::Then { on_fulfilled, on_rejected, result } => {
                let (Ok(argument) | Err(argument)) = outcome;
                let outcome = match if outcome.is_ok() { on_fulfilled } else { on_rejected } {
                    Some(handler) => vm.attempt(|vm| vm.call(handler, Value::UNDEFINED, &[argument]))?,
                    None => outcome,
                };
                result.settle(vm, outcome)
            }
            Reaction::Follow(promise) => vm.apply_outcome(promise, outcome),
            Reaction::Resume { body, result } => async_function::resume(vm, body, result, outcome),
            Reaction::ResumeGenerator(generator) => async_generator::resume(vm, generator, outcome),
            Reaction::Element(combination, index) => combinators::accept(vm, combination, index, outcome).map(drop),
            Reaction::Native(function, value) => function(vm, value, outcome),
        }
    }
}

impl Trace for Reaction {
    fn trace(&self, tracer: &mut Tracer) {
        match *self {
            Reaction::Then { on_fulfilled, on_rejected, result } => ((on_fulfilled, on_rejected), result).trace(tracer),
            Reaction::Follow(promise) => promise.trace(tracer),
            Reaction::Resume { body, result } => (body, result).trace(tracer),
            Reaction::ResumeGenerator(generator) => generator.trace(tracer),
            Reaction::Element(combination, _) => combination.trace(tracer),
            Reaction::Native(_, value) => value.trace(tracer),
        }
    }
}

/// This job and the reaction that it adds are why resolving with a promise takes two more ticks than with a value.
pub(crate) fn follow_thenable(
    vm: &mut Vm,
    promise: Instance<Promise>,
    thenable: Object,
    then: Object,
) -> Completion<()> {
    if let Some(leader) = prototype::as_plain_promise(vm, thenable.into(), then.into()) {
        vm.add_reaction(leader, Reaction::Follow(promise));
        return Ok(());
    }
    Resolvers::new(vm, promise).hand_to(vm, then, thenable.into())
}
