//! How programs, and the library's JavaScript, give the loop work.

use super::queues::{Entry, Priority};
use super::{Scheduler, frames, idle, require_callback, timers};
use crate::event_loop::{TaskId, TaskKind, Time, milliseconds};
use crate::heap::Value;
use crate::runtime::{Builtin, Call, Completion, Member, Vm, builtin, method};

pub static GLOBALS: &[Member] = &[
    method("setTimeout", 1, timers::set_timeout).enumerable(),
    method("setInterval", 1, timers::set_interval).enumerable(),
    method("clearTimeout", 0, timers::clear).enumerable(),
    method("clearInterval", 0, timers::clear).enumerable(),
    method("requestAnimationFrame", 1, frames::request).enumerable(),
    method("cancelAnimationFrame", 1, frames::cancel).enumerable(),
    method("requestIdleCallback", 1, idle::request).enumerable(),
    method("cancelIdleCallback", 1, idle::cancel).enumerable(),
    method("queueMicrotask", 1, queue_microtask).enumerable(),
    builtin("IdleDeadline", &idle::IDLE_DEADLINE),
];

/// `internal/browser/loop`. Those that queue a task give its id.
pub static NATIVES: Builtin = Builtin::object(
    "loop",
    &[
        method("queueTask", 3, queue_task),
        method("queueInput", 2, queue_input),
        method("queueEvent", 1, |vm, call| queue(vm, call, TaskKind::Lifecycle, Priority::Visible, Time::ZERO)),
        method("queueLoadingStep", 1, queue_loading_step),
        method("queueMicrotask", 1, queue_microtask),
        method("setPriority", 2, set_priority),
        method("cancel", 1, cancel),
        method("context", 0, |vm, _| Ok(vm.async_context())),
        method("callInContext", 2, |vm, call| {
            vm.in_async_context(call.arg(1), |vm| vm.call(call.arg(0), Value::UNDEFINED, &[]))
        }),
    ],
);

fn queue_microtask(vm: &mut Vm, call: Call) -> Completion<Value> {
    let callback = require_callback(vm, call)?;
    vm.enqueue_microtask(callback);
    Ok(Value::UNDEFINED)
}

fn queue(vm: &mut Vm, call: Call, kind: TaskKind, priority: Priority, delay: Time) -> Completion<Value> {
    let scheduler = Scheduler::of(vm);
    let task = scheduler.new_task(vm, kind, call.arg(0), &[]);
    scheduler.post_after(vm, Entry::new(task, priority), delay)?;
    Ok(Value::from(task.id.0 as f64))
}

/// `(callback)`
pub fn queue_message(vm: &mut Vm, call: Call) -> Completion<Value> {
    queue(vm, call, TaskKind::Message, Priority::Visible, Time::ZERO)
}

/// `(callback, delay)`
pub fn set_timer(vm: &mut Vm, call: Call) -> Completion<Value> {
    let delay = milliseconds(vm.to_number(call.arg(1))?);
    queue(vm, call, TaskKind::Timeout, Priority::Visible, delay)
}

/// `(callback, priority, delay)`
fn queue_task(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (priority, delay) = (priority(vm, call.arg(1))?, milliseconds(vm.to_number(call.arg(2))?));
    queue(vm, call, if delay.is_zero() { TaskKind::Message } else { TaskKind::Timeout }, priority, delay)
}

/// `(callback, time)`
fn queue_input(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (scheduler, time) = (Scheduler::of(vm), milliseconds(vm.to_number(call.arg(1))?));
    let task = scheduler.new_task(vm, TaskKind::Input, call.arg(0), &[]);
    scheduler.post_at(vm, Entry::new(task, Priority::Input), time);
    Ok(Value::from(task.id.0 as f64))
}

/// `(callback)`. There is one at a time.
fn queue_loading_step(vm: &mut Vm, call: Call) -> Completion<Value> {
    let scheduler = Scheduler::of(vm);
    let task = scheduler.new_task(vm, TaskKind::Lifecycle, call.arg(0), &[]);
    scheduler.loading_step.set(Some((task, scheduler.queues.borrow().next_turn())));
    Ok(Value::from(task.id.0 as f64))
}

/// `(id, priority)`
fn set_priority(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (id, priority) = (task_id(vm, call)?, priority(vm, call.arg(1))?);
    Scheduler::of(vm).queues.borrow_mut().set_priority(id, priority);
    Ok(Value::UNDEFINED)
}

fn cancel(vm: &mut Vm, call: Call) -> Completion<Value> {
    let id = task_id(vm, call)?;
    Scheduler::of(vm).cancel(vm, id);
    Ok(Value::UNDEFINED)
}

fn task_id(vm: &mut Vm, call: Call) -> Completion<TaskId> {
    vm.to_length(call.arg(0)).map(TaskId)
}

fn priority(vm: &mut Vm, name: Value) -> Completion<Priority> {
    Ok(match vm.to_text(name)?.as_str() {
        "user-blocking continuation" => Priority::BlockingContinuation,
        "user-blocking" => Priority::Blocking,
        "user-visible continuation" => Priority::VisibleContinuation,
        "background continuation" => Priority::BackgroundContinuation,
        "background" => Priority::Background,
        _ => Priority::Visible,
    })
}
