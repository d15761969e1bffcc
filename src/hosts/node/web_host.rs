//! `internal/host`: how the web platform's shared parts reach Node's loop.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use super::modules::BuiltinModule;
use super::{NodeLoop, timers};
use crate::event_loop::{EventLoop, Task, TaskKind};
use crate::heap::Value;
use crate::runtime::{Builtin, Call, Completion, Native, Vm, lazy, method};
use crate::trace_fields;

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
        method("numberPort", 0, number_port),
        method("isServingPort", 1, is_serving_port),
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

fn number_port(vm: &mut Vm, _: Call) -> Completion<Value> {
    let count = &NodeLoop::of(vm).ports.count;
    Ok(count.replace(count.get() + 1).into())
}

fn is_serving_port(vm: &mut Vm, call: Call) -> Completion<Value> {
    let port = vm.to_uint32(call.arg(0))?;
    Ok((NodeLoop::of(vm).ports.serving.get() == Some(port)).into())
}

fn queue_message(vm: &mut Vm, call: Call) -> Completion<Value> {
    let port = vm.to_uint32(call.arg(1))?;
    let task = EventLoop::of(vm).new_task(vm, TaskKind::Message, call.arg(0), &[]);
    vm.heap.note_growth(size_of::<Task>());
    NodeLoop::of(vm).ports.messages.borrow_mut().entry(port).or_default().push_back(task);
    Ok(Value::UNDEFINED)
}

fn queue_close(vm: &mut Vm, call: Call) -> Completion<Value> {
    let task = EventLoop::of(vm).new_task(vm, TaskKind::Close, call.arg(0), &[]);
    NodeLoop::of(vm).queue_close(task);
    Ok(Value::UNDEFINED)
}

/// The messages that wait for the poll phase.
#[derive(Default)]
pub(super) struct Ports {
    /// By the number of their port.
    messages: RefCell<BTreeMap<u32, VecDeque<Task>>>,
    count: Cell<u32>,
    serving: Cell<Option<u32>>,
}

trace_fields!(Ports: messages);

impl Ports {
    pub fn has_messages(&self) -> bool {
        !self.messages.borrow().is_empty()
    }

    pub fn count(&self) -> u32 {
        self.count.get()
    }

    /// The lowest port among `numbers` that has messages, and how many.
    fn first_waiting(&self, numbers: Range<u32>) -> Option<(u32, usize)> {
        self.messages.borrow().range(numbers).next().map(|(&port, queue)| (port, queue.len()))
    }

    fn pop(&self, port: u32) -> Option<Task> {
        let mut messages = self.messages.borrow_mut();
        let task = messages.get_mut(&port)?.pop_front();
        if messages[&port].is_empty() {
            messages.remove(&port);
        }
        task
    }
}

impl NodeLoop {
    /// Serves the first `count` ports in the order in which they were made. Each also gets what arrives meanwhile.
    pub(super) fn deliver_messages(&self, vm: &mut Vm, count: u32) -> Completion<()> {
        let mut from = 0;
        while let Some((port, waiting)) = self.ports.first_waiting(from..count) {
            self.ports.serving.set(Some(port));
            for task in std::iter::from_fn(|| self.ports.pop(port)).take(waiting.max(MESSAGES_IN_A_TURN)) {
                self.run_callback(vm, task)?;
                self.drain(vm)?;
            }
            self.ports.serving.set(None);
            from = port + 1;
        }
        Ok(())
    }
}
