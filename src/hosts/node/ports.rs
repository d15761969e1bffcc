//! The messages of `MessageChannel`s, which the poll phase delivers port by port.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use super::NodeLoop;
use crate::event_loop::{EventLoop, Task, TaskKind};
use crate::heap::Value;
use crate::runtime::{Call, Completion, Vm};
use crate::trace_fields;

/// A port that keeps posting to itself lets the loop go on after this many.
const MESSAGES_IN_A_TURN: usize = 1000;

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

pub(super) fn number_port(vm: &mut Vm, _: Call) -> Completion<Value> {
    let count = &NodeLoop::of(vm).ports.count;
    Ok(count.replace(count.get() + 1).into())
}

pub(super) fn is_serving_port(vm: &mut Vm, call: Call) -> Completion<Value> {
    let port = vm.to_uint32(call.arg(0))?;
    Ok((NodeLoop::of(vm).ports.serving.get() == Some(port)).into())
}

pub(super) fn queue_message(vm: &mut Vm, call: Call) -> Completion<Value> {
    let port = vm.to_uint32(call.arg(1))?;
    let task = EventLoop::of(vm).new_task(vm, TaskKind::Message, call.arg(0), &[]);
    vm.heap.note_growth(size_of::<Task>());
    NodeLoop::of(vm).ports.messages.borrow_mut().entry(port).or_default().push_back(task);
    Ok(Value::UNDEFINED)
}
