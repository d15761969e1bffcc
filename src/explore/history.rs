//! What one run did: its steps, what led to each, and the questions that the loop asked on the way.

use crate::event_loop::{Departure, Race, TaskKind, Time};

pub const MILLISECOND: Time = Time::from_millis(1);

/// An index into [`History::steps`]. A step's parents come before it.
pub type StepId = usize;

/// A task with the ticks and microtasks that follow it, or what follows a meeting of several, such as `Promise.all`.
#[derive(Clone)]
pub struct Step {
    pub kind: TaskKind,
    pub wait: Wait,
    /// The steps without which there would not be this one.
    pub parents: Vec<StepId>,
    /// Node's `beforeExit` and `exit` each begin an era, since they wait for everything else.
    pub era: u32,
    /// How many questions had been asked when it was scheduled, and when it ran or was cancelled.
    pub scheduled: usize,
    pub settled: Option<usize>,
    /// Its place among the steps that ran.
    pub turn: Option<usize>,
    /// The bounds of its wait.
    pub least: Time,
    pub most: Time,
    /// The soonest that it could run, as of when its wait began.
    pub due: Time,
    /// How much slow code had held up the run by then.
    pub lag: Time,
    /// Such as "the reply to search.js:3 (q=te)". It is filled in only for a report.
    pub label: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wait {
    /// It only waits its turn in a queue.
    Queue,
    Timer,
    Operation,
    /// It is no task, and runs with the last of its parents.
    Join,
}

pub struct Question {
    pub subject: Subject,
    /// The step that was running, or ran last.
    pub during: Option<StepId>,
    pub lag: Time,
}

pub enum Subject {
    /// `None` is a pass.
    Order {
        race: Race,
        alternatives: Vec<Option<Offer>>,
        taken: usize,
    },
    Arrival {
        step: StepId,
        earliest: Time,
        usual: Time,
        latest: Time,
    },
    TimerStart {
        step: StepId,
        now: Time,
        delay: Time,
    },
    TimerCheck {
        now: Time,
        usual: Time,
    },
}

#[derive(Clone, Copy)]
pub struct Offer {
    pub step: StepId,
    /// When the operation, or its present stage, must have ended.
    pub latest: Time,
    /// Whether only a stage of the operation ends, so that no callback runs.
    pub is_silent: bool,
}

#[derive(Default)]
pub struct History {
    pub steps: Vec<Step>,
    pub questions: Vec<Question>,
    /// Whether the run went on beyond what is recorded.
    pub is_cut_short: bool,
    pub departures: Vec<Departure>,
    pub fingerprint: u16,
    /// Each step that cancelled another, with that one.
    pub cancellations: Vec<(StepId, StepId)>,
    /// All the time in which the loop was not idle.
    pub busy: Time,
}

impl Step {
    pub fn is_pending_at(&self, question: usize) -> bool {
        self.scheduled <= question && self.settled.is_none_or(|settled| question < settled)
    }
}
