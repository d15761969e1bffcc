//! The tasks that wait for their time or for their turn.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::timers::Timer;
use crate::event_loop::{Task, TaskId, Time, TimerKey, TimerQueue};
use crate::trace_fields;

/// The most urgent first. A continuation is what `scheduler.yield()` resumes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    Input,
    BlockingContinuation,
    Blocking,
    VisibleContinuation,
    Visible,
    BackgroundContinuation,
    Background,
}

/// Chromium keeps the tasks that waited for a time apart from the rest, so that a burst of them starves nothing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lane {
    Immediate,
    Delayed,
}

#[derive(Clone, Copy)]
pub struct Entry {
    pub task: Task,
    pub priority: Priority,
    pub timer: Option<Timer>,
}

/// Where a ready task stands. Turns are numbered as tasks become ready, across all queues.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub priority: Priority,
    pub lane: Lane,
    pub turn: u64,
}

#[derive(Clone, Copy)]
enum Whereabouts {
    Waiting(TimerKey),
    Ready(Position),
}

#[derive(Default)]
pub struct Queues {
    waiting: TimerQueue<Entry>,
    ready: BTreeMap<Position, Entry>,
    whereabouts: FxHashMap<TaskId, Whereabouts>,
    next_turn: u64,
}

trace_fields!(Entry: task);
trace_fields!(Position);
trace_fields!(Queues: waiting, ready);

impl Entry {
    pub fn new(task: Task, priority: Priority) -> Entry {
        Entry { task, priority, timer: None }
    }
}

impl Queues {
    pub fn push(&mut self, entry: Entry, lane: Lane) {
        self.place(entry, Position { priority: entry.priority, lane, turn: self.next_turn });
        self.next_turn += 1;
    }

    pub fn push_at(&mut self, entry: Entry, due: Time) {
        self.whereabouts.insert(entry.task.id, Whereabouts::Waiting(self.waiting.insert(due, entry)));
    }

    fn place(&mut self, entry: Entry, position: Position) {
        self.ready.insert(position, entry);
        self.whereabouts.insert(entry.task.id, Whereabouts::Ready(position));
    }

    /// Makes ready whatever is due.
    pub fn admit(&mut self, now: Time) {
        while let Some((_, entry)) = self.waiting.pop_due(now) {
            self.push(entry, Lane::Delayed);
        }
    }

    pub fn remove(&mut self, id: TaskId) -> Option<Entry> {
        match self.whereabouts.remove(&id)? {
            Whereabouts::Waiting(key) => self.waiting.remove(key),
            Whereabouts::Ready(position) => self.ready.remove(&position),
        }
    }

    /// A task keeps its turn, and so may go ahead of some that are in its new queue already.
    pub fn set_priority(&mut self, id: TaskId, priority: Priority) {
        let Some((whereabouts, entry)) = self.whereabouts.get(&id).copied().zip(self.remove(id)) else { return };
        match whereabouts {
            Whereabouts::Waiting(key) => self.push_at(Entry { priority, ..entry }, key.due),
            Whereabouts::Ready(position) => self.place(Entry { priority, ..entry }, Position { priority, ..position }),
        }
    }

    /// The first task in each lane of the most urgent queue that has any.
    pub fn heads(&self) -> Vec<(Position, Task)> {
        let Some(priority) = self.ready.keys().next().map(|first| first.priority) else { return Vec::new() };
        let head = |lane| {
            let start = Position { priority, lane, turn: 0 };
            self.ready.range(start..Position { turn: u64::MAX, ..start }).next()
        };
        let heads = [Lane::Immediate, Lane::Delayed].into_iter().filter_map(head);
        heads.map(|(position, entry)| (*position, entry.task)).collect()
    }

    pub fn next_turn(&self) -> u64 {
        self.next_turn
    }

    pub fn next_due(&self) -> Option<Time> {
        self.waiting.next_due()
    }

    /// The first task that is due later than `time`, and when.
    pub fn first_after(&self, time: Time) -> Option<(Time, Entry)> {
        self.waiting.first_after(time).map(|(key, entry)| (key.due, *entry))
    }

    pub fn has_ready(&self) -> bool {
        !self.ready.is_empty()
    }

    pub fn is_empty(&self) -> bool {
        self.whereabouts.is_empty()
    }
}
