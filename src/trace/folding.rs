//! Hides the bulk of a long loop, a deep recursion or a long task, so that any run gives a trace of usable size.

use super::event::{Event, Fold, Span};
use super::recorder::Recorder;
use crate::counts::grouped;
use crate::runtime::Vm;

/// How much is written before a fold begins.
#[derive(Clone, Copy, Debug)]
pub struct Folding {
    /// Of one loop.
    pub rounds: u64,
    pub frames: u64,
    /// Statements and calls in one task or microtask.
    pub steps: u64,
    /// In the whole trace.
    pub events: u64,
    /// Bytes of the program's output, beyond which the rest is left out.
    pub output: usize,
}

impl Folding {
    pub const NEVER: Folding =
        Folding { rounds: u64::MAX, frames: u64::MAX, steps: u64::MAX, events: u64::MAX, output: usize::MAX };
    pub const STORY: Folding = Folding { rounds: 10, frames: 16, steps: 500, events: 200_000, ..Folding::NEVER };
    /// A page holds its whole trace in memory, so even its output has an end.
    pub const PAGE: Folding = Folding { rounds: 100, frames: 32, steps: 100_000, events: 500_000, output: 16 << 20 };
    pub const FILE: Folding = Folding { rounds: 1_000_000, events: 3_000_000, ..Folding::NEVER };
}

/// What a fold lasts for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// The innermost loop. Loops inside a fold do not report, so the next to end is this one.
    Loop,
    /// The call at this depth of the VM's stack.
    Call(usize),
    /// The item that has so many running, itself included.
    Item(usize),
    Run,
}

pub struct ActiveFold {
    extent: Extent,
    pub calls: u64,
}

impl Recorder {
    pub(super) fn fold(&mut self, vm: &Vm, extent: Extent, at: Option<Span>) {
        let Folding { rounds, frames, steps, events, .. } = self.folding;
        let (reason, text) = match extent {
            Extent::Loop => ("loop", format!("The loop goes on after {} rounds.", grouped(rounds))),
            Extent::Call(_) => ("depth", format!("The stack goes deeper than {} frames.", grouped(frames))),
            Extent::Item(_) => ("task", format!("The task goes on after {} statements and calls.", grouped(steps))),
            Extent::Run => {
                ("length", format!("The run goes on after {} events, with only its output.", grouped(events)))
            }
        };
        self.emit(Event::Fold(Fold { reason, text: &text, at }));
        self.fold = Some(ActiveFold { extent, calls: 0 });
        vm.monitoring.is_muted.set(true);
    }

    /// Ends the fold, if this is what it was lasting for.
    pub(super) fn unfold_after(&mut self, vm: &Vm, extent: Extent) {
        if self.fold.as_ref().is_some_and(|fold| fold.extent == extent) {
            self.unfold(vm);
        }
    }

    pub(super) fn unfold(&mut self, vm: &Vm) {
        let Some(ActiveFold { calls, .. }) = self.fold.take() else { return };
        let (steps, rounds) = (vm.monitoring.muted_statements.take(), vm.monitoring.muted_rounds.take());
        vm.monitoring.is_muted.set(false);
        self.emit(Event::Unfold { steps, calls, rounds });
    }

    /// Counts a statement or a call, and says whether to write it.
    pub(super) fn count_step(&mut self, vm: &Vm) -> bool {
        if self.fold.is_none()
            && let Some(running) = self.items.running.last_mut()
        {
            running.steps += 1;
            if running.steps > self.folding.steps {
                self.fold(vm, Extent::Item(self.items.running.len()), None);
            }
        }
        self.fold.is_none()
    }

    pub(super) fn cut_if_too_long(&mut self, vm: &Vm) {
        if self.event_count > self.folding.events {
            self.unfold(vm);
            self.fold(vm, Extent::Run, None);
        }
    }

    /// Whether only output is still written, and the ends of the frames and items that have begun.
    pub(super) fn is_cut(&self) -> bool {
        self.fold.as_ref().is_some_and(|fold| fold.extent == Extent::Run)
    }
}
