//! Keeps the list of tasks that have yet to run, from the events that either host's loop sends.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use crate::diagnostics::Location;
use crate::event_loop::{Event, Observer, Task, TaskId, TaskKind, Time};
use crate::interpreter::Source;
use crate::runtime::Vm;

const LONGEST_LABEL: usize = 60;

/// A callback that has yet to run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pending {
    pub kind: TaskKind,
    /// On the session's clock. A task without one waits only for its turn.
    pub due: Option<Time>,
    /// The start of the callback's code, on one line. It is empty if the callback is the host's own.
    pub code: String,
    /// The `file:line` that scheduled it.
    pub origin: Option<String>,
}

/// It holds nothing from the heap, so the collector need not know of it.
struct Entry {
    kind: TaskKind,
    due: Option<Time>,
    code: Option<(Arc<Source>, Range<usize>)>,
    origin: Option<Location>,
}

#[derive(Default)]
pub(super) struct Ledger {
    entries: RefCell<BTreeMap<TaskId, Entry>>,
    /// The session's own task, which is not listed.
    alarm: Cell<Option<TaskId>>,
    started: Cell<u64>,
}

impl Observer for Ledger {
    fn observe(&self, _: &Vm, _: Time, event: Event) {
        match event {
            // A tick never outlasts the input that queued it, and a task with no callback is the host's own.
            Event::Scheduled { task, .. } if task.kind != TaskKind::Tick && !task.callback.is_undefined() => {
                self.entries.borrow_mut().insert(task.id, Entry::new(task));
            }
            Event::Delayed { task, due } => {
                self.entries.borrow_mut().entry(task.id).and_modify(|entry| entry.due = Some(due));
            }
            Event::Started(task) => {
                self.started.update(|count| count + 1);
                self.remove(task.id);
            }
            Event::Cancelled(task) => self.remove(task.id),
            _ => {}
        }
    }
}

impl Ledger {
    pub fn remove(&self, id: TaskId) {
        self.entries.borrow_mut().remove(&id);
        self.alarm.update(|alarm| alarm.filter(|&alarm| alarm != id));
    }

    pub fn set_alarm(&self, id: TaskId) {
        self.remove(id);
        self.alarm.set(Some(id));
    }

    pub fn is_alarm_set(&self) -> bool {
        self.alarm.get().is_some()
    }

    /// How many tasks have started.
    pub fn started(&self) -> u64 {
        self.started.get()
    }

    pub fn has_timed_work_by(&self, time: Time) -> bool {
        self.entries.borrow().values().any(|entry| entry.due.is_some_and(|due| due <= time))
    }

    pub fn has_work_by(&self, time: Time) -> bool {
        let waits_for_frame = |entry: &Entry| matches!(entry.kind, TaskKind::AnimationFrame | TaskKind::Idle);
        self.entries.borrow().values().any(|entry| entry.due.map_or(!waits_for_frame(entry), |due| due <= time))
    }

    pub fn list(&self, vm: &Vm) -> Vec<Pending> {
        let mut list: Vec<_> = self.entries.borrow().values().map(|entry| entry.describe(vm)).collect();
        list.sort_by_key(|pending| pending.due);
        list
    }
}

impl Entry {
    fn new(task: &Task) -> Entry {
        let code = task.callback.as_object().and_then(|callback| callback.user_code());
        let code = code.map(|code| (code.source().clone(), code.span().start as usize..code.span().end as usize));
        Entry { kind: task.kind, due: None, code, origin: task.origin.map(Location::from) }
    }

    fn describe(&self, vm: &Vm) -> Pending {
        let text = self.code.as_ref().map_or("", |(source, range)| &source.text[range.clone()]);
        let mut code = text.split_whitespace().take(LONGEST_LABEL).collect::<Vec<_>>().join(" ");
        if code.len() > LONGEST_LABEL {
            code.replace_range(code.floor_char_boundary(LONGEST_LABEL).., "...");
        }
        let origin = self.origin.as_ref().map(|origin| origin.file_and_line(vm));
        Pending { kind: self.kind, due: self.due, code, origin }
    }
}
