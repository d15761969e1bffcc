//! Operations in flight, such as file calls and requests, and the wait for the next one to end.

use super::{Alternative, Event, EventLoop, Race, Task, TaskId, Time, TimerKey, TimerQueue};
use crate::runtime::{Completion, Vm};
use crate::trace_fields;

/// How long an operation takes. A plain run uses `usual`, and a chooser anything in the range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Latency {
    pub usual: Time,
    pub least: Time,
    pub most: Time,
}

impl Latency {
    /// Operations that start in turn with one exact latency end in turn.
    pub const fn exactly(time: Time) -> Latency {
        Latency { usual: time, least: time, most: time }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct OperationId(TimerKey);

trace_fields!(OperationId);

#[derive(Clone, Copy)]
pub(super) struct Operation {
    task: Task,
    earliest: Time,
    latest: Time,
}

trace_fields!(Operation: task);

/// In the order in which they usually end.
pub(super) type Operations = TimerQueue<Operation>;

impl EventLoop {
    /// `task` comes back from [`EventLoop::poll`] once the operation has ended.
    pub fn start_operation(&self, vm: &Vm, task: Task, latency: Latency) -> OperationId {
        let now = self.now(vm);
        self.notify(vm, Event::Delayed { task: &task, due: now + latency.usual });
        let operation = Operation { task, earliest: now + latency.least, latest: now + latency.most };
        OperationId(self.operations.borrow_mut().insert(now + latency.usual, operation))
    }

    pub fn cancel_operation(&self, vm: &Vm, id: OperationId) {
        let cancelled = self.operations.borrow_mut().remove(id.0);
        cancelled.inspect(|operation| self.notify(vm, Event::Cancelled(&operation.task)));
    }

    pub fn has_operations(&self) -> bool {
        !self.operations.borrow().is_empty()
    }

    /// Whether an operation has ended by now, in the usual order. Unlike `poll`, it asks the chooser nothing.
    pub fn has_ended_operation(&self, vm: &Vm) -> bool {
        self.operations.borrow().next_due().is_some_and(|due| due <= self.now(vm))
    }

    /// The id that the next task will get.
    pub fn next_task_id(&self) -> TaskId {
        TaskId(self.task_count.get())
    }

    /// Waits for an operation to end, and gives its task. If `deadline` comes first, waits for that and gives nothing.
    /// A deadline that has passed only asks what has ended by now.
    pub fn poll(&self, vm: &mut Vm, deadline: Option<Time>) -> Completion<Option<Task>> {
        self.poll_older_than(vm, deadline, self.next_task_id())
    }

    /// Like `poll`, but leaves the operations whose tasks were made from `newest` on.
    pub fn poll_older_than(&self, vm: &mut Vm, deadline: Option<Time>, newest: TaskId) -> Completion<Option<Task>> {
        let horizon = deadline.map_or(Time::MAX, |deadline| deadline.max(self.now(vm)));
        let Some((key, end)) = self.choose_operation(vm, horizon, newest) else {
            return deadline.map_or(Ok(()), |deadline| self.wait_until(vm, deadline)).map(|()| None);
        };
        self.wait_until(vm, end)?;
        Ok(self.operations.borrow_mut().remove(key).map(|operation| operation.task))
    }

    /// The operation that ends next, if one does by `horizon`, and when.
    fn choose_operation(&self, vm: &Vm, horizon: Time, newest: TaskId) -> Option<(TimerKey, Time)> {
        let operations = self.operations.borrow();
        let mut due = operations.iter().take_while(|(key, _)| key.due <= horizon);
        let usual = due.find(|(_, operation)| operation.task.id < newest);
        if !self.is_choosing() {
            return usual.map(|(key, _)| (key, key.due));
        }
        // Nothing can come later than the end of another operation's range.
        let limit = operations.iter().map(|(_, operation)| operation.latest).min()?;
        let is_exact = |operation: &Operation| operation.earliest == operation.latest;
        let first_exact = operations.iter().find(|(_, operation)| is_exact(operation)).map(|(key, _)| key);
        let others = operations.iter().filter(|(key, operation)| {
            let is_in_turn = !is_exact(operation) || first_exact == Some(*key);
            let is_usual = usual.is_some_and(|(usual, _)| usual == *key);
            !is_usual && is_in_turn && operation.task.id < newest && operation.earliest <= horizon.min(limit)
        });
        let mut choices = vec![usual.map(|(key, operation)| (key, key.due.min(limit), operation.task))];
        choices.extend(others.map(|(key, operation)| Some((key, operation.earliest, operation.task))));
        if usual.is_some() && horizon <= limit {
            choices.push(None);
        }
        let alternatives: Vec<_> = choices
            .iter()
            .map(|choice| choice.map_or(Alternative::Pass, |(.., task)| Alternative::Run(task)))
            .collect();
        choices[self.choose(vm, Race::Completion, &alternatives)].map(|(key, end, _)| (key, end))
    }
}
