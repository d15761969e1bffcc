//! What every host's event loop is made of: the clock, tasks, timers, pending I/O and the races between them.
//!
//! A host gives the loop its phases. It makes each [`Task`] with [`EventLoop::new_task`], runs it with
//! [`EventLoop::run_task`], idles in [`EventLoop::poll`] and settles each race with [`EventLoop::choose`]. Those four
//! doors are all that a tracer or an explorer has to watch.

mod chooser;
mod clock;
mod limits;
mod operations;
mod schedule;
mod surroundings;
mod task;
mod timer_queue;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

pub use chooser::{Alternative, Chooser, Moment, Race};
pub use clock::{ClockKind, Time, milliseconds};
pub use limits::{Limits, Stop, Supervisor};
pub use operations::{Latency, OperationId};
pub use schedule::{Departure, Replay, Schedule};
pub use surroundings::Surroundings;
pub use task::{Event, Listener, Observer, Place, Task, TaskId, TaskKind, Work};
pub use timer_queue::{TimerKey, TimerQueue};

use crate::runtime::{Completion, Monitor, Vm};
use crate::system::Output;
use crate::trace_fields;

/// Who decides a run's races, and who is told what happens. With neither, it takes the usual order at no cost.
#[derive(Clone, Default)]
pub struct Hooks {
    pub chooser: Option<Rc<dyn Chooser>>,
    pub observer: Option<Rc<dyn Observer>>,
    pub monitor: Option<Rc<dyn Monitor>>,
}

pub struct EventLoop {
    clock: clock::Clock,
    limits: Limits,
    hooks: Hooks,
    /// Flushed before real time passes.
    output: Rc<dyn Output>,
    operations: RefCell<operations::Operations>,
    /// The task that started last. The microtasks that follow it count as part of it.
    current: Cell<Option<Task>>,
    work_before_current: Cell<Work>,
    task_count: Cell<u64>,
    stop: Cell<Option<Stop>>,
    /// The real time from which the timeout counts.
    timeout_start: Cell<Time>,
    /// The user's code that was running when the limits were last checked.
    last_seen: Cell<Option<Place>>,
}

trace_fields!(EventLoop: operations, current, stop, last_seen);

impl EventLoop {
    pub fn install(vm: &mut Vm, clock: ClockKind, limits: Limits, hooks: Hooks, output: Rc<dyn Output>) {
        vm.set_monitor(hooks.monitor.clone());
        vm.install_state(EventLoop {
            clock: clock::Clock::new(clock, limits.timeout.is_some()),
            limits,
            hooks,
            output,
            operations: RefCell::default(),
            current: Cell::new(None),
            work_before_current: Cell::default(),
            task_count: Cell::new(0),
            stop: Cell::new(None),
            timeout_start: Cell::default(),
            last_seen: Cell::default(),
        });
    }

    pub fn of(vm: &Vm) -> Rc<EventLoop> {
        vm.existing_state().expect("a host installs the event loop before its globals")
    }

    /// The time since the start, for the host's own use. Looking does not move it.
    pub fn now(&self, vm: &Vm) -> Time {
        self.clock.now(vm.steps())
    }

    /// The time as the program reads it. Reading takes time, so that a busy-wait ends.
    pub fn read_clock(&self, vm: &Vm) -> Time {
        self.clock.read(vm.steps())
    }

    /// Counts work of the host's that no step accounts for, such as a turn of its loop.
    pub fn spend(&self, duration: Time) {
        self.clock.skip(duration);
    }

    /// Lets time pass with nothing running: the virtual clock jumps, and the real one waits.
    pub fn wait_until(&self, vm: &mut Vm, time: Time) -> Completion<()> {
        let end = self.limits.end().map_or(time, |end| time.min(end));
        if end > self.now(vm) {
            self.notify(vm, Event::Waiting { until: end });
        }
        while let Some(remaining) = end.checked_sub(self.now(vm)).filter(|remaining| !remaining.is_zero()) {
            if self.clock.kind() == ClockKind::Real {
                self.check_limits(vm)?;
            }
            self.clock.wait(remaining);
        }
        self.check_end(vm)
    }
}
