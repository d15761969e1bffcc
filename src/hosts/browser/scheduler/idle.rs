//! `requestIdleCallback`: callbacks for the periods in which the loop has nothing else to do.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use super::queues::{Entry, Priority};
use super::{Scheduler, require_callback};
use crate::event_loop::{Alternative, Event, EventLoop, Race, Task, TaskId, TaskKind, Time};
use crate::heap::{ObjectData, Value};
use crate::runtime::{Builtin, Call, Completion, Vm, getter, method, tag};
use crate::trace_fields;

const LONGEST_PERIOD: Time = Time::from_millis(50);

#[derive(Default)]
pub struct Idle {
    callbacks: RefCell<BTreeMap<i32, Task>>,
    /// The callbacks that also wait among the timers.
    with_timeout: RefCell<BTreeMap<TaskId, i32>>,
    last_id: Cell<i32>,
    period_end: Cell<Time>,
    /// Later requests wait for the next period.
    last_id_in_period: Cell<i32>,
}

trace_fields!(Idle: callbacks);

struct Deadline {
    end: Time,
    did_timeout: bool,
}

trace_fields!(Deadline);

impl ObjectData for Deadline {
    fn class_name(&self) -> &'static str {
        "IdleDeadline"
    }
}

pub static IDLE_DEADLINE: Builtin =
    Builtin::class("IdleDeadline", 0, |vm, _| Err(vm.type_error("Illegal constructor"))).prototype(&[
        getter("didTimeout", did_timeout),
        method("timeRemaining", 0, time_remaining),
        tag("IdleDeadline"),
    ]);

fn did_timeout(vm: &mut Vm, call: Call) -> Completion<Value> {
    Ok(vm.this_instance::<Deadline>(call, &IDLE_DEADLINE)?.did_timeout.into())
}

fn time_remaining(vm: &mut Vm, call: Call) -> Completion<Value> {
    let end = vm.this_instance::<Deadline>(call, &IDLE_DEADLINE)?.end;
    let remaining = end.saturating_sub(EventLoop::of(vm).read_clock(vm));
    Ok(Value::from((remaining.as_micros() / 100) as f64 / 10.0))
}

impl Idle {
    pub fn is_empty(&self) -> bool {
        self.callbacks.borrow().is_empty()
    }

    /// When to wake for the callbacks that missed this period.
    pub fn next_period(&self, now: Time) -> Option<Time> {
        Some(self.period_end.get()).filter(|&end| end > now && !self.is_empty())
    }

    fn remove(&self, id: i32) -> Option<Task> {
        let task = self.callbacks.borrow_mut().remove(&id)?;
        self.with_timeout.borrow_mut().remove(&task.id);
        Some(task)
    }
}

impl Scheduler {
    /// Runs the oldest idle callback, if it may run now. Nothing else is ready.
    pub(super) fn run_idle_callback(&self, vm: &mut Vm) -> Completion<bool> {
        let (idle, now) = (&self.idle, self.event_loop.now(vm));
        let Some((id, task)) = idle.callbacks.borrow().first_key_value().map(|(id, task)| (*id, *task)) else {
            return Ok(false);
        };
        if now >= idle.period_end.get() {
            let frame = self.frames.next.get();
            let alternatives = [Alternative::Pass, Alternative::Run(task)];
            let awaits_first_frame = frame.is_some_and(|frame| !frame.continues_animation);
            if awaits_first_frame && self.event_loop.choose(Race::TaskSource, &alternatives) == 0 {
                return Ok(false);
            }
            let interruptions = [frame.map(|frame| frame.due), self.queues.borrow().next_due()];
            idle.period_end.set(interruptions.into_iter().flatten().fold(now + LONGEST_PERIOD, Time::min));
            idle.last_id_in_period.set(idle.last_id.get());
        } else if id > idle.last_id_in_period.get() {
            return Ok(false);
        }
        idle.remove(id);
        self.queues.borrow_mut().remove(task.id);
        self.enter(vm, "idle");
        self.run_with_deadline(vm, task, Deadline { end: idle.period_end.get(), did_timeout: false })?;
        if idle.is_empty() {
            idle.period_end.set(Time::ZERO);
        }
        Ok(true)
    }

    pub(super) fn run_overdue_idle_callback(&self, vm: &mut Vm, task: Task) -> Completion<()> {
        let id = self.idle.with_timeout.borrow().get(&task.id).copied();
        id.and_then(|id| self.idle.remove(id));
        self.run_with_deadline(vm, task, Deadline { end: Time::ZERO, did_timeout: true })
    }

    fn run_with_deadline(&self, vm: &mut Vm, task: Task, deadline: Deadline) -> Completion<()> {
        self.run_callback(vm, task, |vm| {
            // What `scheduler.yield()` inherits from an idle callback.
            let priority = vm.static_value("background");
            let context = vm.new_record([("priority", priority)]);
            vm.set_async_context(context.into());
            vm.new_instance(&IDLE_DEADLINE, deadline).into()
        })
    }
}

pub fn request(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (scheduler, callback) = (Scheduler::of(vm), require_callback(vm, call)?);
    let timeout = if call.arg(1).is_nullish() { Value::UNDEFINED } else { vm.get_value(call.arg(1), "timeout")? };
    let timeout = vm.to_uint32(timeout)?;
    let (idle, task) = (&scheduler.idle, scheduler.new_task(vm, TaskKind::Idle, callback, &[]));
    idle.last_id.update(|id| id.wrapping_add(1));
    vm.heap.note_growth(2 * size_of::<Task>());
    idle.callbacks.borrow_mut().insert(idle.last_id.get(), task);
    if timeout > 0 {
        idle.with_timeout.borrow_mut().insert(task.id, idle.last_id.get());
        scheduler.post_after(vm, Entry::new(task, Priority::Visible), Time::from_millis(timeout.into()))?;
    }
    Ok(Value::int(idle.last_id.get()))
}

pub fn cancel(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (scheduler, id) = (Scheduler::of(vm), vm.to_int32(call.arg(0))?);
    if let Some(task) = scheduler.idle.remove(id) {
        scheduler.queues.borrow_mut().remove(task.id);
        scheduler.event_loop.notify(vm, Event::Cancelled(&task));
    }
    Ok(Value::UNDEFINED)
}
