//! `setTimeout` and `setInterval`.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;

use super::Scheduler;
use super::queues::{Entry, Priority};
use crate::event_loop::{Moment, Task, TaskId, TaskKind, Time};
use crate::heap::Value;
use crate::hosts::browser::scripts;
use crate::runtime::{Call, Completion, Native, Vm};

/// A timer deeper than this in a chain of timers waits for `CLAMPED_DELAY` at least.
const DEEPEST_UNCLAMPED: u32 = 6;
const CLAMPED_DELAY: Time = Time::from_millis(4);

#[derive(Clone, Copy)]
pub struct Timer {
    id: i32,
    depth: u32,
    delay: Time,
    due: Time,
}

#[derive(Default)]
pub struct Timers {
    tasks: RefCell<FxHashMap<i32, TaskId>>,
    last_id: Cell<i32>,
    /// Of the timer that is running, or zero.
    pub depth: Cell<u32>,
}

fn clamp(delay: Time, depth: u32) -> Time {
    if depth > DEEPEST_UNCLAMPED { delay.max(CLAMPED_DELAY) } else { delay }
}

impl Scheduler {
    fn arm(&self, vm: &mut Vm, task: Task, timer: Timer) -> Completion<()> {
        self.timers.tasks.borrow_mut().insert(timer.id, task.id);
        let entry = Entry { task, priority: Priority::Visible, timer: Some(timer) };
        if timer.delay.is_zero() {
            return self.post(vm, entry);
        }
        self.post_at(vm, entry, timer.due);
        Ok(())
    }

    /// An interval is armed again before its callback runs, for the next point on the grid of its start.
    pub(super) fn fire(&self, vm: &mut Vm, task: Task, timer: Timer) -> Completion<()> {
        self.timers.tasks.borrow_mut().remove(&timer.id);
        self.timers.depth.set(timer.depth);
        self.run_task(vm, task, |vm| {
            if task.kind == TaskKind::Interval {
                let (now, depth) = (self.event_loop.now(vm), timer.depth.saturating_add(1));
                let delay = clamp(timer.delay, depth);
                let lateness = now.saturating_sub(timer.due).as_nanos().checked_rem(delay.as_nanos()).unwrap_or(0);
                let due = now + delay - Time::from_nanos(lateness as u64);
                let next = self.event_loop.renew_task(vm, task);
                self.arm(vm, next, Timer { depth, delay, due, ..timer })?;
            }
            task.call(vm)
        })
    }
}

pub fn set_timeout(vm: &mut Vm, call: Call) -> Completion<Value> {
    start(vm, call, TaskKind::Timeout)
}

pub fn set_interval(vm: &mut Vm, call: Call) -> Completion<Value> {
    start(vm, call, TaskKind::Interval)
}

fn start(vm: &mut Vm, call: Call, kind: TaskKind) -> Completion<Value> {
    static RUN_TEXT: Native = Native::new("", 0, |vm, call| scripts::run_text(vm, call.captured(0)));
    super::require_argument(vm, call)?;
    let callback = match call.arg(0).as_callable() {
        Some(callback) => callback,
        None => vm.to_string(call.arg(0)).map(|text| vm.new_native(&RUN_TEXT, &[text.into()]))?,
    };
    let delay = Time::from_millis(vm.to_int32(call.arg(1))?.max(0) as u64);
    let scheduler = Scheduler::of(vm);
    let (timers, event_loop) = (&scheduler.timers, &scheduler.event_loop);
    let depth = timers.depth.get().saturating_add(1);
    let delay = clamp(delay, depth);
    timers.last_id.update(|id| id.checked_add(1).unwrap_or(1));
    let task = scheduler.new_task(vm, kind, callback, call.rest(2)).with_this(vm.global());
    if !delay.is_zero() && event_loop.is_choosing() {
        let rival = scheduler.queues.borrow().first_after(event_loop.now(vm) + delay);
        let rival = rival.filter(|(_, entry)| entry.timer.is_some()).map(|(due, entry)| (due, entry.task));
        event_loop.dawdle(vm, Moment::TimerStart { task, delay, rival }, Time::ZERO)?;
    }
    scheduler.arm(vm, task, Timer { id: timers.last_id.get(), depth, delay, due: event_loop.now(vm) + delay })?;
    Ok(Value::int(timers.last_id.get()))
}

/// Either kind of timer, even one that is due already.
pub fn clear(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (scheduler, id) = (Scheduler::of(vm), vm.to_int32(call.arg(0))?);
    let task = scheduler.timers.tasks.borrow_mut().remove(&id);
    task.inspect(|&task| scheduler.cancel(vm, task));
    Ok(Value::UNDEFINED)
}
