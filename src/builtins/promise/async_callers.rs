//! Finds who waits for the running job, which a stack trace shows as its `at async` lines.

use super::combinators::Combinator;
use super::{Capability, Promise, Reaction};
use crate::heap::Instance;
use crate::interpreter::Coroutine;
use crate::runtime::{Job, Vm};

/// Promises can wait for each other in a ring, and a long chain should not make every error slow.
const MAX_LINKS: usize = 1000;

#[derive(Clone, Copy)]
pub enum AsyncCaller {
    /// A function that is suspended at an `await`.
    Function(Instance<Coroutine>),
    /// `Promise.all (index 2)`, where the name is `all`.
    Combinator { name: &'static str, index: u32 },
}

impl Vm {
    /// Innermost first. The trail ends at a promise for which nothing waits, or several things do.
    pub fn async_callers(&self) -> impl Iterator<Item = AsyncCaller> + use<> {
        let running = match self.running_job() {
            Some(Job::React(reaction, _)) => Some(reaction),
            _ => None,
        };
        let trail = std::iter::successors(running, |reaction| sole_reaction(reaction.settles()?));
        trail.skip(1).take(MAX_LINKS).filter_map(Reaction::caller)
    }
}

fn sole_reaction(promise: Instance<Promise>) -> Option<Reaction> {
    let mut reactions = promise.reactions();
    reactions.next().filter(|_| reactions.next().is_none())
}

impl Reaction {
    /// The promise whose outcome depends on this reaction.
    pub fn settles(self) -> Option<Instance<Promise>> {
        match self {
            Reaction::Then { result: Capability::Own(promise), .. } | Reaction::Follow(promise) => Some(promise),
            Reaction::Then { result, .. } => result.promise().downcast(),
            Reaction::Resume { result, .. } => Some(result),
            Reaction::ResumeGenerator(generator) => generator.next_result(),
            Reaction::Element(combination, _) => combination.result.promise.downcast(),
            Reaction::Native(..) => None,
        }
    }

    fn caller(self) -> Option<AsyncCaller> {
        match self {
            Reaction::Resume { body, .. } => Some(AsyncCaller::Function(body)),
            Reaction::ResumeGenerator(generator) => generator.body().map(AsyncCaller::Function),
            Reaction::Element(combination, index) if combination.combinator != Combinator::Race => {
                Some(AsyncCaller::Combinator { name: combination.combinator.name(), index })
            }
            _ => None,
        }
    }
}
