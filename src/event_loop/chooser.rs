//! The one door for whatever a real host may order in several ways.

use super::{EventLoop, Task, Time};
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

/// Exploring and replaying are choosers. A run that has none always takes the first alternative.
pub trait Chooser {
    /// The index of the alternative to take. There are at least two, and the first is the usual one.
    fn choose(&self, vm: &Vm, race: Race, alternatives: &[Alternative]) -> usize;

    /// How much slower than usual code may run.
    fn jitter(&self) -> Time;
}

impl EventLoop {
    /// Whether anything but the usual order can be chosen, and so whether it is worth listing alternatives.
    pub fn is_choosing(&self) -> bool {
        self.hooks.chooser.is_some()
    }

    pub fn choose(&self, vm: &Vm, race: Race, alternatives: &[Alternative]) -> usize {
        match &self.hooks.chooser {
            Some(chooser) if alternatives.len() > 1 => {
                chooser.choose(vm, race, alternatives).min(alternatives.len() - 1)
            }
            _ => 0,
        }
    }

    /// Moves the clock on to `time`, which lets `winner` go first, if slow code could have brought it there and the
    /// chooser says that it did. `usual_lag` is how slow the real host usually is at this point.
    pub fn race_clock(&self, vm: &mut Vm, race: Race, winner: Task, time: Time, usual_lag: Time) -> Completion<()> {
        let lag = time.saturating_sub(self.now(vm));
        let jitter = self.hooks.chooser.as_ref().map_or(Time::ZERO, |chooser| chooser.jitter());
        if lag.is_zero() || lag > usual_lag.max(jitter) {
            return Ok(());
        }
        let mut alternatives = [Alternative::Pass, Alternative::Run(winner)];
        if lag <= usual_lag {
            alternatives.reverse();
        }
        match alternatives[self.choose(vm, race, &alternatives)] {
            Alternative::Run(_) => self.wait_until(vm, time),
            Alternative::Pass => Ok(()),
        }
    }
}
