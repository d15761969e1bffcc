//! Follows tasks, ticks and microtasks, from their scheduling through the host and their queue to their end.

use std::collections::{BTreeSet, VecDeque};

use rustc_hash::FxHashMap;

use super::event::{Api, Contest, Delay, Event, Item, Kind, Listen, Moment, Start};
use super::folding::Extent;
use super::recorder::Recorder;
use super::{labels, reasons};
use crate::event_loop::{Alternative, Listener, Race, Task, TaskId, Time};
use crate::heap::{Object, Value};
use crate::runtime::{Job, Vm};

pub const MOST_RIVALS: usize = 8;
/// A rough measure of a pending item, with its labels and its share of the tables.
const PENDING_BYTES: usize = 2 * size_of::<Pending>() + 128;

#[derive(Default)]
pub struct Items {
    last_id: u64,
    tasks: FxHashMap<TaskId, Pending>,
    microtasks: VecDeque<Pending>,
    /// A task that has just been made. Whether it must wait is known only from the next report.
    unannounced: Option<TaskId>,
    deadlines: BTreeSet<(Time, TaskId)>,
    task_queue: BTreeSet<TaskId>,
    /// The task that each of the pool's threads works for, and until when.
    threads: Vec<(TaskId, Time)>,
    pub running: Vec<Running>,
    /// A task of the host's own that has started. Most run none of the program's code, and are never written.
    dormant: Option<Pending>,
    pub last_finish: Time,
    pub next_phase: Option<&'static str>,
    phase: Option<&'static str>,
    last_listener: u64,
    /// It holds its keys weakly.
    pub listeners: FxHashMap<Object, u64>,
}

/// An item that has yet to start.
pub struct Pending {
    pub item: Item,
    /// For a microtask, why it was queued.
    pub cause: &'static str,
    pub is_from_microtask: bool,
    is_waiting: bool,
    /// Work for the pool falls due several times, and is ready only after the last.
    has_more_steps: bool,
    race: Option<Contest>,
}

pub struct Running {
    id: u64,
    kind: Kind,
    pub steps: u64,
}

impl Items {
    pub fn bytes(&self) -> usize {
        (self.tasks.len() + self.microtasks.len()) * PENDING_BYTES
    }

    pub fn is_in_script(&self) -> bool {
        self.running.last().is_some_and(|running| running.kind == Kind::Script)
    }
}

impl Recorder {
    pub(super) fn schedule(&mut self, vm: &Vm, task: &Task) {
        vm.heap.note_growth(PENDING_BYTES);
        let item = self.describe_task(vm, task);
        let pending = self.new_pending(item, "");
        self.items.unannounced = Some(task.id).filter(|_| pending.item.kind != Kind::Lifecycle);
        self.items.tasks.insert(task.id, pending);
    }

    pub(super) fn queue_job(&mut self, vm: &Vm, job: Job) {
        vm.heap.note_growth(PENDING_BYTES);
        let (item, cause) = self.describe_job(vm, job);
        let mut pending = self.new_pending(item, cause);
        pending.item.id = self.next_item_id();
        self.emit(Event::Schedule(&pending.item));
        self.items.microtasks.push_back(pending);
    }

    fn new_pending(&mut self, item: Item, cause: &'static str) -> Pending {
        if item.kind != Kind::Lifecycle {
            self.wake_dormant_item();
        }
        let parent = self.items.running.last().filter(|_| self.items.dormant.is_none());
        let is_from_microtask = parent.is_some_and(|parent| parent.kind == Kind::Microtask);
        let item = Item { by: parent.map(|parent| parent.id), ..item };
        Pending { is_waiting: item.api.is_some(), item, cause, is_from_microtask, has_more_steps: false, race: None }
    }

    fn next_item_id(&mut self) -> u64 {
        self.items.last_id += 1;
        self.items.last_id
    }

    /// Says whether the task is still unannounced, and so has taken the time.
    pub(super) fn set_first_due(&mut self, task: &Task, due: Time) -> bool {
        let pending = self.items.tasks.get_mut(&task.id).filter(|_| self.items.unannounced == Some(task.id));
        let Some(pending) = pending.filter(|pending| pending.item.kind != Kind::Idle) else { return false };
        labels::describe_wait(&mut pending.item, task, self.now, due);
        pending.is_waiting = true;
        self.items.deadlines.insert((due, task.id));
        true
    }

    pub(super) fn announce_task(&mut self) {
        let Some((id, mut pending)) = self.items.unannounced.take().and_then(|id| self.items.tasks.remove_entry(&id))
        else {
            return;
        };
        pending.item.id = self.next_item_id();
        self.emit(Event::Schedule(&pending.item));
        if !pending.is_waiting && pending.item.kind != Kind::Tick {
            self.items.task_queue.insert(id);
        }
        self.items.tasks.insert(id, pending);
    }

    pub(super) fn note_pool_step(&mut self, task: &Task, is_last_step: bool) {
        if let Some(pending) = self.items.tasks.get_mut(&task.id) {
            pending.has_more_steps = !is_last_step;
        }
    }

    pub(super) fn delay(&mut self, task: &Task, due: Time) {
        let Items { tasks, deadlines, task_queue, threads, .. } = &mut self.items;
        let Some(pending) = tasks.get_mut(&task.id).filter(|pending| pending.item.api.is_some()) else { return };
        if let Some(Moment(old)) = pending.item.due.replace(Moment(due)) {
            deadlines.remove(&(old, task.id));
        }
        if !pending.has_more_steps {
            deadlines.insert((due, task.id));
        }
        task_queue.remove(&task.id);
        pending.is_waiting = true;
        let thread = (pending.item.api == Some(Api::Pool)).then(|| {
            let is_done = |&(_, end): &(TaskId, Time)| end <= self.now;
            let own = threads.iter().position(|&(served, _)| served == task.id);
            let free = own.or_else(|| threads.iter().position(is_done)).unwrap_or(threads.len());
            threads.resize(threads.len().max(free + 1), (task.id, due));
            threads[free] = (task.id, due);
            free + 1
        });
        let id = pending.item.id;
        self.emit(Event::Delay(Delay { id, due: Moment(due), thread }));
    }

    pub(super) fn admit_what_is_due(&mut self, now: Time) {
        while let Some(&(due, task)) = self.items.deadlines.first().filter(|(due, _)| *due <= now) {
            self.items.deadlines.pop_first();
            self.now = self.now.max(due);
            self.admit(task);
        }
    }

    fn admit(&mut self, task: TaskId) {
        let Some(pending) = self.items.tasks.get_mut(&task).filter(|pending| pending.is_waiting) else { return };
        pending.is_waiting = false;
        let id = pending.item.id;
        self.items.task_queue.insert(task);
        self.emit(Event::Ready { id });
    }

    fn take_task(&mut self, task: TaskId) -> Option<Pending> {
        let pending = self.items.tasks.remove(&task)?;
        if let Some(Moment(due)) = pending.item.due {
            self.items.deadlines.remove(&(due, task));
        }
        self.items.task_queue.remove(&task);
        self.items.threads.iter_mut().filter(|(served, _)| *served == task).for_each(|(_, end)| *end = Time::ZERO);
        Some(pending)
    }

    pub(super) fn cancel(&mut self, task: &Task) {
        if let Some(pending) = self.take_task(task.id).filter(|pending| pending.item.kind != Kind::Lifecycle) {
            self.emit(Event::Cancel { id: pending.item.id });
        }
    }

    pub(super) fn start_task(&mut self, vm: &Vm, task: &Task) {
        self.wake_dormant_item();
        if !self.items.tasks.contains_key(&task.id) {
            self.schedule(vm, task);
            self.announce_task();
        }
        self.admit(task.id);
        let Some(pending) = self.take_task(task.id) else { return };
        self.report_dropped_frames();
        self.items.running.push(Running { id: pending.item.id, kind: pending.item.kind, steps: 0 });
        if pending.item.kind == Kind::Lifecycle { self.items.dormant = Some(pending) } else { self.start(&pending) }
    }

    pub(super) fn start_job(&mut self, vm: &Vm) {
        self.wake_dormant_item();
        self.show_page_between_steps(vm);
        let Some(pending) = self.items.microtasks.pop_front() else { return };
        self.items.running.push(Running { id: pending.item.id, kind: Kind::Microtask, steps: 0 });
        self.start(&pending);
    }

    pub(super) fn wake_dormant_item(&mut self) {
        let Some(mut pending) = self.items.dormant.take() else { return };
        let id = self.next_item_id();
        pending.item.id = id;
        if let Some(running) = self.items.running.last_mut() {
            running.id = id;
        }
        self.emit(Event::Schedule(&pending.item));
        self.start(&pending);
    }

    fn start(&mut self, pending: &Pending) {
        self.announce_phase();
        let why = reasons::why(self, pending);
        self.emit(Event::Start(Start { id: pending.item.id, why: &why, race: pending.race.as_ref() }));
    }

    pub(super) fn finish_item(&mut self, vm: &Vm) {
        // Once the trace is cut, the ends of items that it has not seen start are reported too.
        if self.is_cut()
            && self.items.running.last().is_none_or(|item| vm.running_job().is_some() != (item.kind == Kind::Microtask))
        {
            return;
        }
        self.unfold_after(vm, Extent::Item(self.items.running.len()));
        self.show_page_if_affordable(vm);
        let Some(running) = self.items.running.pop() else { return };
        self.items.last_finish = self.now;
        if self.items.dormant.take().is_none() {
            self.emit(Event::Finish { id: running.id });
        }
    }

    pub(super) fn wait(&mut self, until: Time) {
        // With a task ready, the wait stands for code that ran slowly.
        if self.items.running.is_empty() && self.items.task_queue.is_empty() {
            self.report_dropped_frames();
            self.announce_phase();
            self.emit(Event::Idle { until: Moment(until) });
        }
    }

    fn announce_phase(&mut self) {
        if let Some(name) = self.items.next_phase.take().filter(|&name| self.items.phase != Some(name)) {
            self.items.phase = Some(name);
            self.emit(Event::Phase { name });
        }
    }

    /// Marks the tasks that the chooser was offered. `Pass` stands for those that are ready.
    pub fn note_race(&mut self, race: Race, alternatives: &[Alternative]) {
        let Items { tasks, task_queue, unannounced, .. } = &mut self.items;
        let mut rivals = Vec::new();
        for alternative in alternatives.iter().take(MOST_RIVALS) {
            match alternative {
                Alternative::Run(task) => rivals.push(task.id),
                Alternative::Pass if race == Race::CloseDeadlines => rivals.extend(*unannounced),
                Alternative::Pass => rivals.extend(task_queue.first()),
            }
        }
        let mut ids: Vec<_> =
            rivals.iter().filter_map(|task| Some(tasks.get(task)?.item.id)).filter(|&id| id != 0).collect();
        ids.sort_unstable();
        ids.dedup();
        // The order of a task against the host's own bookkeeping makes no difference to the program.
        if race == Race::TaskSource && ids.len() < 2 {
            return;
        }
        for task in rivals {
            if let Some(pending) = tasks.get_mut(&task) {
                let with = ids.iter().copied().filter(|&id| id != pending.item.id).collect();
                if pending.race.as_ref().is_none_or(|known| known.with.is_empty()) {
                    pending.race = Some(Contest { with, text: reasons::race(race) });
                }
            }
        }
    }

    pub(super) fn note_listener(&mut self, vm: &Vm, key: Value, added: Option<Listener>) {
        let Some(key) = key.as_object() else { return };
        if let Some(id) = self.items.listeners.remove(&key) {
            self.emit(Event::Unlisten { id });
        }
        if let Some(listen) = added.and_then(|listener| self.describe_listener(vm, listener)) {
            self.items.last_listener += 1;
            self.items.listeners.insert(key, self.items.last_listener);
            self.emit(Event::Listen(&Listen { id: self.items.last_listener, ..listen }));
        }
    }
}
