//! The ways in which the loop stops a program that has not ended by itself.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{fmt, io};

use super::task::TIMER_WEIGHT;
use super::{ClockKind, EventLoop, Place, Task, Time};
use crate::heap::{Trace, Tracer};
use crate::interpreter::Source;
use crate::runtime::{Completion, Halt, Throw, Vm};

#[derive(Clone, Debug)]
pub struct Limits {
    /// The time at which the run ends normally.
    pub until: Option<Time>,
    /// The longest chain of timers. It applies only on the virtual clock, and only without `until`.
    pub max_repeats: u32,
    /// In real time.
    pub timeout: Option<Time>,
    /// Another thread sets it to stop the run.
    pub interrupt: Option<Arc<AtomicBool>>,
    pub supervisor: Option<Arc<dyn Supervisor>>,
}

/// Hears from each run, on the run's own thread, so that another thread can act if one no longer answers to its limits.
pub trait Supervisor: Send + Sync {
    fn note_start(&self, program: &Arc<Source>);
    /// Called whenever the limits are checked, which they are before any long operation.
    fn note_place(&self, place: Place);
    fn note_end(&self);
}

impl fmt::Debug for dyn Supervisor {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Supervisor")
    }
}

impl Default for Limits {
    fn default() -> Limits {
        Limits { until: None, max_repeats: 1_000_000, timeout: None, interrupt: None, supervisor: None }
    }
}

impl Limits {
    pub fn is_interrupted(&self) -> bool {
        self.interrupt.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed))
    }

    pub fn supervise<T>(&self, program: &Arc<Source>, run: impl FnOnce() -> T) -> T {
        let Some(supervisor) = &self.supervisor else { return run() };
        supervisor.note_start(program);
        let result = run();
        supervisor.note_end();
        result
    }

    /// What falls due in the last millisecond still runs.
    pub(super) fn end(&self) -> Option<Time> {
        self.until.map(|until| until + Time::from_millis(1))
    }
}

/// The reason behind a [`Halt::Host`].
#[derive(Clone, Copy)]
pub enum Stop {
    /// The program, or its host, ended it with this code.
    Exit(i32),
    Until,
    /// This task would have been one repeat too many.
    Repeats(Task),
    Timeout,
    Interrupt,
    OutputFailed(io::ErrorKind),
}

impl Trace for Stop {
    fn trace(&self, tracer: &mut Tracer) {
        if let Stop::Repeats(task) = self {
            task.trace(tracer);
        }
    }
}

impl EventLoop {
    /// Unwinds the whole stack, past every `catch` and `finally`.
    pub fn stop(&self, vm: &mut Vm, reason: Stop) -> Throw {
        self.stop.set(Some(reason));
        vm.halt(Halt::Host)
    }

    pub fn stop_reason(&self) -> Option<Stop> {
        self.stop.get()
    }

    pub fn last_seen(&self) -> Option<Place> {
        self.last_seen.get()
    }

    /// For a session's next input, which follows from no earlier task and has the whole timeout to itself.
    pub fn start_afresh(&self) {
        self.current.set(None);
        self.stop.set(None);
        self.timeout_start.set(self.clock.real_time());
    }

    pub(super) fn check_limits(&self, vm: &mut Vm) -> Completion<()> {
        self.check_real_time(vm).and_then(|()| self.check_end(vm))
    }

    /// Also flushes, so that what a long computation prints is seen while it runs.
    pub fn check_real_time(&self, vm: &mut Vm) -> Completion<()> {
        if let Some(place) = Place::current(vm) {
            self.last_seen.set(Some(place));
            self.limits.supervisor.as_ref().inspect(|supervisor| supervisor.note_place(place));
        }
        let reason = if let Err(error) = self.output.flush() {
            Stop::OutputFailed(error.kind())
        } else if self.limits.is_interrupted() {
            Stop::Interrupt
        } else if self.limits.timeout.is_some_and(|timeout| self.clock.real_time() > self.timeout_start.get() + timeout)
        {
            Stop::Timeout
        } else {
            return Ok(());
        };
        Err(self.stop(vm, reason))
    }

    /// The end comes only once, so that the host can still tell the program of it.
    pub(super) fn check_end(&self, vm: &mut Vm) -> Completion<()> {
        match self.limits.end() {
            Some(end) if self.now(vm) >= end && !matches!(self.stop.get(), Some(Stop::Until)) => {
                Err(self.stop(vm, Stop::Until))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn check_task(&self, vm: &mut Vm, task: Task) -> Completion<()> {
        if self.hooks.chooser.as_ref().is_some_and(|chooser| chooser.is_lost()) {
            return Err(self.stop(vm, Stop::Exit(0)));
        }
        let is_limited = self.limits.until.is_none() && self.clock.kind() == ClockKind::Virtual;
        if task.chain / TIMER_WEIGHT > self.limits.max_repeats && is_limited {
            return Err(self.stop(vm, Stop::Repeats(task)));
        }
        self.check_end(vm)
    }
}
