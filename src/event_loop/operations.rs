//! Operations in flight, such as file calls and requests, and the wait for the next one to end.

use super::{Alternative, Event, EventLoop, Moment, Race, Task, TaskKind, Time, TimerKey, TimerQueue};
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
        self.hooks.chooser.as_ref().inspect(|chooser| chooser.note_operation(&task, latency));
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

    /// Waits for an operation to end, and gives its task. If `deadline` comes first, waits for that and gives nothing.
    /// A deadline that has passed only asks what has ended by now.
    pub fn poll(&self, vm: &mut Vm, deadline: Option<Time>) -> Completion<Option<Task>> {
        self.poll_among(vm, deadline, |_| true)
    }

    /// Like `poll`, but leaves the operations whose tasks `may_end` turns down.
    pub fn poll_among(
        &self,
        vm: &mut Vm,
        deadline: Option<Time>,
        may_end: impl Fn(&Task) -> bool,
    ) -> Completion<Option<Task>> {
        let horizon = deadline.map_or(Time::MAX, |deadline| deadline.max(self.now(vm)));
        let Some((key, end)) = self.choose_operation(self.now(vm), horizon, &may_end) else {
            return deadline.map_or(Ok(()), |deadline| self.wait_until(vm, deadline)).map(|()| None);
        };
        self.wait_until(vm, end)?;
        Ok(self.operations.borrow_mut().remove(key).map(|operation| operation.task))
    }

    /// The operation that ends next, if one does by `horizon`, and when.
    ///
    /// A chooser is offered the usual answer, then each other operation whose range lets it end first, and then, if
    /// all can wait that long, none. Of those with an exact latency, only the first is offered.
    fn choose_operation(&self, now: Time, horizon: Time, may_end: &dyn Fn(&Task) -> bool) -> Option<(TimerKey, Time)> {
        let operations = self.operations.borrow();
        let mut due = operations.iter().take_while(|(key, _)| key.due <= horizon);
        let usual = due.find(|(_, operation)| may_end(&operation.task));
        let Some(chooser) = &self.hooks.chooser else { return usual.map(|(key, _)| (key, key.due)) };
        let open = || operations.iter().filter(|(_, operation)| may_end(&operation.task)).take(chooser.breadth());
        // Nothing can come later than the end of another operation's range.
        let limit = open().map(|(_, operation)| operation.latest).min()?;
        let last = horizon.min(limit).max(now);
        let is_exact = |operation: &Operation| operation.earliest == operation.latest;
        let first_exact = open().find(|(_, operation)| is_exact(operation)).map(|(key, _)| key);
        let others = open().filter(|(key, operation)| {
            // A turn may be slow enough for a step of a file call, however little it has to do.
            let is_quick = usual.is_none() && operation.task.kind == TaskKind::File && is_exact(operation);
            usual.is_none_or(|(usual, _)| usual != *key)
                && (!is_exact(operation) || first_exact == Some(*key))
                && (operation.earliest <= horizon.min(limit) || is_quick)
        });
        let mut choices = vec![usual.map(|(key, operation)| (key, key.due, operation))];
        choices.extend(others.map(|(key, operation)| Some((key, operation.earliest, operation))));
        if usual.is_some() && horizon <= limit {
            choices.push(None);
        }
        let alternatives: Vec<_> = choices
            .iter()
            .map(|choice| choice.map_or(Alternative::Pass, |(.., operation)| Alternative::Run(operation.task)))
            .collect();
        let (key, end, operation) = choices[self.choose(Race::Completion, &alternatives)]?;
        let (earliest, end) = (operation.earliest.clamp(now, last), end.clamp(now, last));
        if earliest == last {
            return Some((key, end));
        }
        Some((key, self.choose_time(Moment::Arrival { task: operation.task, latest: last }, earliest, end).min(last)))
    }
}
