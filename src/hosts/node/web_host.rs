//! `internal/host`: how the web platform's shared parts reach Node's loop.

use super::modules::BuiltinModule;
use super::{NodeLoop, timers};
use crate::event_loop::{EventLoop, Task, TaskKind};
use crate::heap::Value;
use crate::runtime::{Builtin, Call, Completion, Native, Vm, lazy, method};

/// A port that keeps posting to itself lets the loop go on after this many.
const MESSAGES_IN_A_TURN: usize = 1000;

pub(super) static MODULES: &[BuiltinModule] = &[BuiltinModule::table("internal/host", &HOST)];

static HOST: Builtin = Builtin::object(
    "host",
    &[
        lazy("isBrowser", |_| Ok(false.into())),
        method("reportError", 1, report_error),
        // Node drains only after a whole callback, however many listeners it calls.
        method("microtaskCheckpoint", 0, |_, _| Ok(Value::UNDEFINED)),
        method("setTimer", 2, set_timer),
        method("queueMessage", 2, queue_message),
        method("queueClose", 1, queue_close),
        method("baseURL", 0, |_, _| Ok(Value::UNDEFINED)),
    ],
);

/// The error is thrown again in a tick, so the other listeners still run.
fn report_error(vm: &mut Vm, call: Call) -> Completion<Value> {
    static RETHROW: Native = Native::new("", 1, |vm, call| Err(vm.throw(call.arg(0))));
    let rethrow = vm.shared_native(&RETHROW);
    NodeLoop::of(vm).queue_tick(vm, rethrow, &[call.arg(0)]);
    Ok(Value::UNDEFINED)
}

fn set_timer(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (callback, delay) = (vm.require_callable(call.arg(0))?, vm.to_uint32(call.arg(1))?);
    timers::start_unreferenced_timer(vm, callback, delay).map(|()| Value::UNDEFINED)
}

fn queue_message(vm: &mut Vm, call: Call) -> Completion<Value> {
    let port = vm.to_uint32(call.arg(1))?;
    let task = EventLoop::of(vm).new_task(vm, TaskKind::Message, call.arg(0), &[]);
    vm.heap.note_growth(size_of::<Task>());
    NodeLoop::of(vm).messages.borrow_mut().entry(port).or_default().push_back(task);
    Ok(Value::UNDEFINED)
}

fn queue_close(vm: &mut Vm, call: Call) -> Completion<Value> {
    let task = EventLoop::of(vm).new_task(vm, TaskKind::Close, call.arg(0), &[]);
    NodeLoop::of(vm).queue_close(task);
    Ok(Value::UNDEFINED)
}

impl NodeLoop {
    /// Visits the ports in the order in which they were made. Each also gets what arrives while it is being served.
    pub(super) fn deliver_messages(&self, vm: &mut Vm) -> Completion<()> {
        let next_port = |from| self.messages.borrow().range(from..).next().map(|(&port, queue)| (port, queue.len()));
        let mut from = 0;
        while let Some((port, waiting)) = next_port(from) {
            let next_task = || self.messages.borrow_mut().get_mut(&port)?.pop_front();
            for task in std::iter::from_fn(next_task).take(waiting.max(MESSAGES_IN_A_TURN)) {
                self.run_callback(vm, task)?;
                self.drain(vm)?;
            }
            if self.messages.borrow()[&port].is_empty() {
                self.messages.borrow_mut().remove(&port);
            }
            from = port + 1;
        }
        Ok(())
    }
}
