//! One run of the program under one schedule.

use std::rc::Rc;
use std::sync::Arc;

use super::branches::{self, Branches};
use super::conflicts::Conflicts;
use super::footprints::Footprints;
use super::history::History;
use super::recorder::{Recorder, Steering};
use super::{Explorer, causes};
use crate::event_loop::{Departure, EventLoop, Hooks, Schedule};
use crate::hosts::{Settings, Surface};
use crate::system::{Captured, Files, MemoryFiles, Stream, abridge};
use crate::{Ending, Execution, Outcome};

/// How much is kept of standard error, and of the output of a run that a limit stopped.
const MOST_RUNAWAY_BYTES: usize = 64 << 10;

/// Both start with the seed of `Math.random`.
pub enum Plan {
    Along(u64, Vec<Departure>),
    /// The second number decides the answers.
    Random(u64, u64),
}

/// Two runs have the same outcome if this is the same.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Observed {
    pub stdout: String,
    pub outcome: Outcome,
}

pub struct Trial {
    pub observed: Observed,
    pub schedule: Schedule,
    pub branches: Branches,
    pub uses_random: bool,
    /// Kept only for a run with no departure.
    pub(super) stderr: String,
}

impl Explorer {
    /// Whatever the program writes goes to a layer over `files`, and is gone after the run.
    pub(super) fn try_plan(&self, plan: Plan, files: Rc<dyn Files>) -> Trial {
        let (seed, steering) = match plan {
            Plan::Along(seed, departures) => (seed, Steering::Along(departures)),
            Plan::Random(seed, number) => (seed, Steering::Random(fastrand::Rng::with_seed(number), 1 << (number % 5))),
        };
        let is_random = matches!(steering, Steering::Random(..));
        let (observed, history, footprints, output) =
            self.record(seed, Recorder::new(steering, self.settings.host, false), files);
        let mut branches = Branches { departures: Vec::new(), is_complete: false };
        // The orders around a run that never ends have no end either.
        if !is_random && observed.outcome.ending != Ending::Limit {
            let conflicts = self.conflicts(&history, &footprints).filter(|_| self.options.skips);
            branches = branches::find(&history, &footprints, conflicts.as_ref(), self.options.jitter);
        }
        let schedule = Schedule { seed, departures: history.departures, fingerprint: history.fingerprint };
        let stderr = if schedule.departures.is_empty() { output.text(Stream::Stderr) } else { String::new() };
        let stderr = abridge(stderr, MOST_RUNAWAY_BYTES);
        Trial { observed, schedule, branches, uses_random: footprints.uses_random, stderr }
    }

    /// Why a schedule's run is not the usual one, in words.
    pub(super) fn causes(&self, schedule: &Schedule, files: Rc<dyn Files>) -> Vec<String> {
        let mut causes = Vec::new();
        if schedule.seed != self.settings.seed {
            causes.push(format!("the random numbers came from seed {}", schedule.seed));
        }
        if !schedule.departures.is_empty() {
            let [(_, usual, ..), (_, history, footprints, _)] =
                [Vec::new(), schedule.departures.clone()].map(|departures| {
                    let recorder = Recorder::new(Steering::Along(departures), self.settings.host, true);
                    self.record(schedule.seed, recorder, files.clone())
                });
            let mut described = causes::describe(&usual, &history, self.conflicts(&history, &footprints).as_ref());
            if described.is_empty() {
                described = causes::describe(&usual, &history, None);
            }
            causes.append(&mut described);
        }
        causes
    }

    fn conflicts(&self, history: &History, footprints: &Footprints) -> Option<Conflicts> {
        Conflicts::of(history, footprints, self.options.jitter)
    }

    fn record(
        &self,
        seed: u64,
        recorder: Recorder,
        files: Rc<dyn Files>,
    ) -> (Observed, History, Footprints, Rc<Captured>) {
        let (recorder, output) = (Rc::new(recorder), Rc::new(Captured::default()));
        let surface = Surface { files: Rc::new(MemoryFiles::over(files)), ..Surface::new(output.clone()) };
        let hooks = Hooks { chooser: Some(recorder.clone()), observer: Some(recorder.clone()), monitor: None };
        let settings = Arc::new(Settings { seed, ..self.settings.clone() });
        let mut execution = Execution::new(self.program.clone(), settings, surface, hooks);
        execution.vm.install_state(recorder.clone());
        execution.vm.set_witness(recorder.clone());
        let outcome = execution.run();
        let is_abrupt = EventLoop::of(&execution.vm).stop_reason().is_some() || outcome.ending == Ending::Limit;
        let (history, footprints) = recorder.finish(is_abrupt);
        let most_bytes = if outcome.ending == Ending::Limit { MOST_RUNAWAY_BYTES } else { usize::MAX };
        (Observed { stdout: abridge(output.text(Stream::Stdout), most_bytes), outcome }, history, footprints, output)
    }
}
