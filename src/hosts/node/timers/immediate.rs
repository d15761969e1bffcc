//! The `Immediate` object, and the queue that the check phase empties.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use crate::event_loop::{Event, Task, TaskKind};
use crate::heap::{Instance, Object, ObjectData, Value};
use crate::hosts::node::NodeLoop;
use crate::runtime::{Builtin, Call, Completion, Vm, getter, method};
use crate::trace_fields;

static IMMEDIATE: Builtin = Builtin::class("Immediate", 2, |vm, _| Err(vm.type_error("Illegal constructor")))
    .prototype(&[
        method("ref", 0, |vm, call| set_state(vm, call, State::Referenced)),
        method("unref", 0, |vm, call| set_state(vm, call, State::Unreferenced)),
        method("hasRef", 0, |vm, call| is_in_state(vm, call, State::Referenced)),
        getter("_destroyed", |vm, call| is_in_state(vm, call, State::Done)),
    ]);

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Referenced,
    Unreferenced,
    /// It has run or been cleared.
    Done,
}

pub struct Immediate {
    task: Task,
    state: Cell<State>,
}

trace_fields!(Immediate: task);

impl ObjectData for Immediate {
    fn class_name(&self) -> &'static str {
        "Immediate"
    }
}

#[derive(Default)]
pub struct Immediates {
    /// A cleared one stays until its turn.
    queue: RefCell<VecDeque<Instance<Immediate>>>,
    /// How many at the front belong to this turn.
    batch: Cell<usize>,
    referenced: Cell<usize>,
}

trace_fields!(Immediates: queue);

impl Immediates {
    pub fn keep_loop_alive(&self) -> bool {
        self.referenced.get() > 0
    }

    /// Makes all that is queued the next batch, unless some of the last is left. Says whether there is a batch.
    pub fn start_batch(&self) -> bool {
        if !self.batch_has_more() {
            self.batch.set(self.queue.borrow().len());
        }
        self.batch_has_more()
    }

    pub fn batch_has_more(&self) -> bool {
        while self.batch.get() > 0 && self.queue.borrow()[0].state.get() == State::Done {
            self.pop();
        }
        self.batch.get() > 0
    }

    /// Takes the first off the queue, and gives its task unless it was cleared.
    pub fn pop(&self) -> Option<Task> {
        let immediate = self.queue.borrow_mut().pop_front()?;
        self.batch.set(self.batch.get() - 1);
        self.change(&immediate, State::Done).then(|| immediate.task.with_this(immediate))
    }

    /// Says whether it was still waiting, since otherwise nothing changes.
    fn change(&self, immediate: &Immediate, state: State) -> bool {
        let count = |state| usize::from(state == State::Referenced);
        let is_waiting = immediate.state.get() != State::Done;
        if is_waiting {
            self.referenced.set(self.referenced.get() + count(state) - count(immediate.state.replace(state)));
        }
        is_waiting
    }
}

pub fn start_immediate(vm: &mut Vm, node: &NodeLoop, callback: Object, arguments: &[Value]) -> Object {
    let task = node.event_loop.new_task(vm, TaskKind::Immediate, callback, arguments);
    let immediate = vm.new_instance(&IMMEDIATE, Immediate { task, state: Cell::new(State::Unreferenced) });
    node.immediates.change(&immediate, State::Referenced);
    node.immediates.queue.borrow_mut().push_back(immediate);
    immediate.object()
}

pub(super) fn clear(vm: &mut Vm, call: Call) -> Completion<Value> {
    let node = NodeLoop::of(vm);
    if let Some(immediate) = call.arg(0).downcast::<Immediate>()
        && node.immediates.change(&immediate, State::Done)
    {
        node.event_loop.notify(vm, Event::Cancelled(&immediate.task));
    }
    Ok(Value::UNDEFINED)
}

fn set_state(vm: &mut Vm, call: Call, state: State) -> Completion<Value> {
    let immediate = vm.this_instance::<Immediate>(call, &IMMEDIATE)?;
    NodeLoop::of(vm).immediates.change(&immediate, state);
    Ok(call.this())
}

fn is_in_state(vm: &mut Vm, call: Call, state: State) -> Completion<Value> {
    Ok((vm.this_instance::<Immediate>(call, &IMMEDIATE)?.state.get() == state).into())
}
