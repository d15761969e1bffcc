//! The one door for whatever a real host may order in several ways.
//!
//! The loop asks two kinds of question: which of these goes first, and when does this happen. It offers only answers
//! that its host allows, so every run is one that could really take place, whoever chooses.

use super::{EventLoop, Latency, Task, Time};
use crate::runtime::{Completion, Vm};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Race {
    /// Which pending operation ends next, if any does before the loop's other work.
    Completion,
    /// Whether the code ran slowly enough for a timer to be due ahead of work that is ready.
    TimerAgainstReadyWork,
    /// Whether the code ran slowly enough for a short timer to fall behind a longer one that was set before it.
    CloseDeadlines,
    /// Which of a page's task sources goes next.
    TaskSource,
}

#[derive(Clone, Copy)]
pub enum Alternative {
    /// This task goes first.
    Run(Task),
    /// The loop goes on with whatever else it has.
    Pass,
}

/// Something whose time is open.
#[derive(Clone, Copy)]
pub enum Moment {
    /// The end of the operation that was chosen to end next. It comes by `latest`.
    Arrival { task: Task, latest: Time },
    /// A timer starts to count. Slow code makes that later. `rival` is the first timer that is due after it, and when.
    TimerStart { task: Task, delay: Time, rival: Option<(Time, Task)> },
    /// The loop looks for timers that are due. Slow code makes that later too. `rival` is the next timer, if other work
    /// is waiting.
    TimerCheck { rival: Option<(Time, Task)> },
}

impl Moment {
    /// The race that code would decide by running up to `lag` slower from `now` on, and the timer that would win it.
    pub fn race_within(self, now: Time, lag: Time) -> Option<(Race, Task)> {
        let (race, (due, rival), reach) = match self {
            Moment::Arrival { .. } => return None,
            Moment::TimerStart { delay, rival, .. } => (Race::CloseDeadlines, rival?, now + delay + lag),
            Moment::TimerCheck { rival } => (Race::TimerAgainstReadyWork, rival?, now + lag),
        };
        (due <= reach).then_some((race, rival))
    }
}

/// Exploring and replaying are choosers. A run that has none always takes the usual answer.
pub trait Chooser {
    /// The index of the alternative to take. There are at least two, and the first is the usual one.
    fn choose(&self, race: Race, alternatives: &[Alternative]) -> usize;

    /// A time from `earliest` on.
    fn choose_time(&self, moment: Moment, earliest: Time, usual: Time) -> Time;

    /// An operation, or one step of it, has started.
    fn note_operation(&self, _task: &Task, _latency: Latency) {}

    /// How many pending operations, in their usual order, it wants to hear of. Listing them all takes time.
    fn breadth(&self) -> usize {
        usize::MAX
    }

    /// Whether it has no answers for this program, so that the run should stop.
    fn is_lost(&self) -> bool {
        false
    }
}

impl EventLoop {
    /// Whether anything but the usual order can be chosen, and so whether it is worth listing alternatives.
    pub fn is_choosing(&self) -> bool {
        self.hooks.chooser.is_some()
    }

    pub fn choose(&self, race: Race, alternatives: &[Alternative]) -> usize {
        match &self.hooks.chooser {
            Some(chooser) if alternatives.len() > 1 => chooser.choose(race, alternatives).min(alternatives.len() - 1),
            _ => 0,
        }
    }

    pub(super) fn choose_time(&self, moment: Moment, earliest: Time, usual: Time) -> Time {
        self.hooks.chooser.as_ref().map_or(usual, |chooser| chooser.choose_time(moment, earliest, usual))
    }

    /// Lets the chooser say that the code before this moment ran slowly. It usually ends at `usual`, or has ended.
    #[inline]
    pub fn dawdle(&self, vm: &mut Vm, moment: Moment, usual: Time) -> Completion<()> {
        if usual.is_zero() && !self.is_choosing() {
            return Ok(());
        }
        let now = self.now(vm);
        let time = self.choose_time(moment, now, usual.max(now));
        if time > now { self.wait_until(vm, time) } else { Ok(()) }
    }
}
