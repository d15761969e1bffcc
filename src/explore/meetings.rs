//! Finds the code that runs in the task of whichever of several steps comes last, and is the same whichever that is.
//!
//! What follows `Promise.all` is such code, and so is what follows an `await` on a promise that another step fulfils. It
//! counts as a step of its own, after all of them, so that they are in no race for being last. That holds only for a step
//! that has nothing else left to do, since that would come either before the code or in the middle of it.

use rustc_hash::FxHashMap;

use super::footprints::{Footprints, Use};
use super::history::StepId;
use crate::builtins::promise::{Promise, PromiseState, Reaction};
use crate::heap::{Instance, Object};
use crate::runtime::{Job, Touch, Vm};
use crate::trace_fields;

const MOST_MEETINGS: usize = 100_000;

#[derive(Default)]
pub struct Meetings {
    /// For each `Promise.all`, the steps that have brought its inputs.
    inputs: FxHashMap<Object, Vec<StepId>>,
    promises: FxHashMap<Object, Sides>,
}

trace_fields!(Meetings: inputs, promises);

#[derive(Default)]
struct Sides {
    fulfilling: Option<StepId>,
    awaiting: Option<StepId>,
}

trace_fields!(Sides);

impl Meetings {
    /// Gives the steps that have met, if `step` is the last of them.
    pub fn see(
        &mut self,
        vm: &Vm,
        touch: Touch,
        step: StepId,
        has_ticks: bool,
        footprints: &mut Footprints,
    ) -> Option<Vec<StepId>> {
        let is_last_act = vm.activations().is_empty() && !vm.has_microtasks() && !has_ticks;
        let is_last_act = is_last_act && self.promises.len() < MOST_MEETINGS;
        let reaction = vm.running_job().filter(|_| is_last_act).and_then(|job| match job {
            Job::React(reaction, _) => Some(reaction),
            _ => None,
        });
        match touch {
            Touch::Countdown { combination, is_last } => {
                let is_alone = matches!(reaction, Some(Reaction::Element(..)));
                footprints.note_object(combination, if is_alone { Use::READ } else { Use::WRITE });
                self.inputs.entry(combination).or_default().push(step);
                is_last.then(|| self.inputs.remove(&combination))?.filter(|_| is_alone)
            }
            Touch::Settled(promise) => {
                let is_alone = promise.state() == PromiseState::Fulfilled
                    && promise.reactions().nth(1).is_none()
                    && matches!(reaction, Some(Reaction::Then { .. } | Reaction::Follow(_) | Reaction::Resume { .. }));
                footprints.note_object(promise.object(), if is_alone { Use::WRITE_PART } else { Use::WRITE });
                let sides = is_alone.then(|| self.sides_of(promise))?;
                sides.fulfilling = Some(step);
                Some(vec![sides.awaiting?, step])
            }
            Touch::Reaction(promise) => {
                let is_alone = promise.state() != PromiseState::Rejected
                    && matches!(reaction, Some(Reaction::Resume { .. }))
                    && self.sides_of(promise).awaiting.is_none();
                let usage = if promise.state() == PromiseState::Fulfilled { Use::READ } else { Use::WRITE };
                footprints.note_object(promise.object(), if is_alone { Use::READ_PART } else { usage });
                let sides = is_alone.then(|| self.sides_of(promise))?;
                sides.awaiting = Some(step);
                Some(vec![sides.fulfilling?, step])
            }
            _ => None,
        }
    }

    fn sides_of(&mut self, promise: Instance<Promise>) -> &mut Sides {
        self.promises.entry(promise.object()).or_default()
    }
}
