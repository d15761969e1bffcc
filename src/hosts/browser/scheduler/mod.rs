//! The order of Chromium's loop. Each turn runs one task, one frame or one idle callback, or else waits.

mod frames;
mod idle;
mod natives;
mod queues;
mod timers;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

pub use frames::INTERVAL as FRAME_INTERVAL;
pub(super) use natives::{GLOBALS, NATIVES, queue_message, set_timer};
use queues::{Entry, Lane, Priority, Queues};

use super::uncaught;
use crate::event_loop::{Alternative, Event, EventLoop, Moment, Race, Task, TaskId, TaskKind, Time};
use crate::heap::{Object, Value};
use crate::runtime::{Call, Completion, Throw, Vm};
use crate::trace_fields;

/// Turns take time, or a chain of messages would keep every timer waiting.
const TURN: Time = Time::from_micros(5);
/// How many delayed tasks may go ahead of a waiting undelayed one.
const MOST_OVERTAKINGS: u32 = 3;

pub struct Scheduler {
    event_loop: Rc<EventLoop>,
    queues: RefCell<Queues>,
    timers: timers::Timers,
    frames: frames::Frames,
    idle: idle::Idle,
    /// The next step towards `load`, which races with the queues, and its turn among their tasks.
    loading_step: Cell<Option<(Task, u64)>>,
    overtakings: Cell<u32>,
    /// After the user has acted, ordinary tasks wait for the frame that shows the result.
    owes_frame: Cell<bool>,
    /// The tasks that were ready when the last frame ended go before the next, or slow frames would starve them.
    first_turn_after_frame: Cell<u64>,
}

trace_fields!(Scheduler: queues, frames, idle, loading_step);

/// What a turn can run.
#[derive(Clone, Copy)]
enum Work {
    Queued(Task, Lane),
    Frame(frames::Frame),
    LoadingStep(Task),
}

impl Work {
    fn task(self) -> Task {
        match self {
            Work::Queued(task, _) | Work::Frame(frames::Frame { task, .. }) | Work::LoadingStep(task) => task,
        }
    }
}

impl Scheduler {
    pub(super) fn install(vm: &mut Vm) {
        vm.install_state(Scheduler {
            event_loop: EventLoop::of(vm),
            queues: RefCell::default(),
            timers: timers::Timers::default(),
            frames: frames::Frames::default(),
            idle: idle::Idle::default(),
            loading_step: Cell::new(None),
            overtakings: Cell::new(0),
            owes_frame: Cell::new(false),
            first_turn_after_frame: Cell::new(0),
        });
    }

    pub fn of(vm: &Vm) -> Rc<Scheduler> {
        vm.existing_state().expect("a page's natives exist only in a page")
    }

    /// Runs until nothing is left that could ever run. Only a halt is an `Err`.
    pub fn run_until_idle(&self, vm: &mut Vm) -> Completion<()> {
        while self.is_alive() {
            vm.scoped(|vm| self.turn(vm))?;
        }
        Ok(())
    }

    pub fn is_alive(&self) -> bool {
        !self.queues.borrow().is_empty()
            || self.event_loop.has_operations()
            || self.frames.next.get().is_some()
            || self.loading_step.get().is_some()
            || !self.idle.is_empty()
    }

    pub fn next_timer(&self) -> Option<Task> {
        self.queues.borrow().first_after(Time::ZERO).map(|(_, entry)| entry.task)
    }

    pub fn turn(&self, vm: &mut Vm) -> Completion<()> {
        self.event_loop.spend(TURN);
        self.admit_what_is_due(vm)?;
        let rivals = self.rivals();
        if rivals.is_empty() {
            return self.rest(vm);
        }
        let alternatives: Vec<_> = rivals.iter().map(|work| Alternative::Run(work.task())).collect();
        let work = rivals[self.event_loop.choose(Race::TaskSource, &alternatives)];
        let has_overtaken = matches!(work, Work::Queued(_, Lane::Delayed))
            && rivals.iter().any(|rival| matches!(rival, Work::Queued(_, Lane::Immediate)));
        self.overtakings.update(|count| if has_overtaken { count + 1 } else { 0 });
        self.run(vm, work)
    }

    /// Timers join the queues only between tasks, and so behind the replies that came while a task ran.
    fn admit_what_is_due(&self, vm: &mut Vm) -> Completion<()> {
        let next = self.queues.borrow().first_after(self.event_loop.now(vm));
        if let Some((due, entry)) = next {
            let rival = self.queues.borrow().has_ready().then_some((due, entry.task));
            self.event_loop.dawdle(vm, Moment::TimerCheck { rival }, Time::ZERO)?;
        }
        // With nothing ready, `rest` asks the same question.
        while self.has_ready_work(vm) && self.await_operation(vm, Some(Time::ZERO))? {}
        self.admit_timers(vm);
        Ok(())
    }

    fn admit_timers(&self, vm: &Vm) {
        self.queues.borrow_mut().admit(self.event_loop.now(vm));
    }

    fn has_ready_work(&self, vm: &Vm) -> bool {
        let queues = self.queues.borrow();
        let has_due_timer = queues.next_due().is_some_and(|due| due <= self.event_loop.now(vm));
        has_due_timer || queues.has_ready() || self.loading_step.get().is_some() || !self.idle.is_empty()
    }

    /// Says whether a reply or a frame arrived before the deadline.
    fn await_operation(&self, vm: &mut Vm, deadline: Option<Time>) -> Completion<bool> {
        let Some(task) = self.event_loop.poll(vm, deadline)? else { return Ok(false) };
        match self.frames.next.get().filter(|frame| frame.task.id == task.id) {
            Some(frame) => {
                let due = frame.due.min(self.event_loop.now(vm));
                self.frames.next.set(Some(frames::Frame { has_arrived: true, due, ..frame }));
            }
            None => self.queues.borrow_mut().push(Entry::new(task, Priority::Visible), Lane::Immediate),
        }
        Ok(true)
    }

    /// All that Chromium may run next, with its usual choice first.
    fn rivals(&self) -> Vec<Work> {
        let heads = self.queues.borrow().heads();
        let mut rivals: Vec<_> = heads.iter().map(|&(position, task)| Work::Queued(task, position.lane)).collect();
        if let [(immediate, _), (delayed, _)] = heads[..] {
            if immediate.turn < delayed.turn || self.overtakings.get() >= MOST_OVERTAKINGS {
                rivals.truncate(1);
            } else {
                rivals.reverse();
            }
        }
        let is_urgent = heads.first().is_some_and(|(position, _)| position.priority <= Priority::Blocking);
        if is_urgent {
            return rivals;
        }
        // Work that has this turn goes first, unless a task is older.
        let add = |rivals: &mut Vec<Work>, work, turn| {
            let is_younger = heads.iter().any(|(position, _)| position.turn < turn);
            rivals.insert(if is_younger { rivals.len() } else { 0 }, work);
        };
        if let Some((task, turn)) = self.loading_step.get() {
            add(&mut rivals, Work::LoadingStep(task), turn);
        }
        match self.frames.next.get() {
            Some(frame) if self.owes_frame.get() => Vec::from_iter(frame.has_arrived.then_some(Work::Frame(frame))),
            Some(frame) if frame.has_arrived => {
                add(&mut rivals, Work::Frame(frame), self.first_turn_after_frame.get());
                rivals
            }
            _ => rivals,
        }
    }

    fn run(&self, vm: &mut Vm, work: Work) -> Completion<()> {
        self.timers.depth.set(0);
        self.enter(vm, if matches!(work, Work::Frame(_)) { "render" } else { "task" });
        match work {
            Work::Frame(frame) => {
                self.owes_frame.set(false);
                self.render(vm, frame)?;
                self.admit_timers(vm);
                self.first_turn_after_frame.set(self.queues.borrow().next_turn());
                Ok(())
            }
            Work::LoadingStep(task) => {
                self.loading_step.set(None);
                self.run_task(vm, task, |vm| task.call(vm))
            }
            Work::Queued(task, _) => {
                let timer = self.queues.borrow_mut().remove(task.id).and_then(|entry| entry.timer);
                match timer {
                    Some(timer) => self.fire(vm, task, timer)?,
                    None if task.kind == TaskKind::Idle => self.run_overdue_idle_callback(vm, task)?,
                    None => self.run_task(vm, task, |vm| task.call(vm))?,
                }
                if task.kind == TaskKind::Input {
                    self.owes_frame.set(self.frames.next.get().is_some());
                }
                Ok(())
            }
        }
    }

    /// Runs an idle callback, or else waits for whatever comes first.
    fn rest(&self, vm: &mut Vm) -> Completion<()> {
        self.timers.depth.set(0);
        if self.owes_frame.get() || !self.run_idle_callback(vm)? {
            let next_period = self.idle.next_period(self.event_loop.now(vm));
            let deadline = [self.queues.borrow().next_due(), next_period].into_iter().flatten().min();
            self.await_operation(vm, deadline)?;
            self.admit_timers(vm);
        }
        Ok(())
    }

    fn enter(&self, vm: &Vm, phase: &'static str) {
        self.event_loop.notify(vm, Event::Phase(phase));
    }

    /// Runs Rust code as a task, with its microtasks.
    pub fn run_host_task(
        &self,
        vm: &mut Vm,
        kind: TaskKind,
        work: impl FnOnce(&mut Vm) -> Completion<()>,
    ) -> Completion<()> {
        let task = self.new_task(vm, kind, Value::UNDEFINED, &[]);
        self.enter(vm, "task");
        self.run_task(vm, task, work)
    }

    fn run_task(&self, vm: &mut Vm, task: Task, work: impl FnOnce(&mut Vm) -> Completion<()>) -> Completion<()> {
        self.event_loop.run_task_as(vm, task, |vm| uncaught::guard(vm, work))?;
        perform_microtask_checkpoint(vm)
    }

    /// For a callback whose argument is not known until it runs.
    fn run_callback(&self, vm: &mut Vm, task: Task, argument: impl FnOnce(&mut Vm) -> Value) -> Completion<()> {
        self.run_task(vm, task, |vm| {
            let argument = argument(vm);
            vm.call(task.callback, Value::UNDEFINED, &[argument]).map(drop)
        })
    }

    /// In a page the async context is the priority that `scheduler.yield()` inherits, and no task inherits that.
    fn new_task(&self, vm: &mut Vm, kind: TaskKind, callback: impl Into<Value>, arguments: &[Value]) -> Task {
        vm.in_async_context(Value::UNDEFINED, |vm| self.event_loop.new_task(vm, kind, callback, arguments))
    }

    /// Queues a call behind the tasks of the usual priority that are ready.
    pub(super) fn queue(&self, vm: &mut Vm, kind: TaskKind, callback: Object, arguments: &[Value]) -> Completion<()> {
        let task = self.new_task(vm, kind, callback, arguments);
        self.post(vm, Entry::new(task, Priority::Visible))
    }

    /// Whatever Chromium would have queued while this task has been running goes first.
    fn post(&self, vm: &mut Vm, entry: Entry) -> Completion<()> {
        while self.event_loop.has_ended_operation(vm) && self.await_operation(vm, Some(Time::ZERO))? {}
        uncaught::queue_late_catches(vm, self)?;
        vm.heap.note_growth(2 * size_of::<Entry>());
        self.queues.borrow_mut().push(entry, Lane::Immediate);
        Ok(())
    }

    fn post_after(&self, vm: &mut Vm, entry: Entry, delay: Time) -> Completion<()> {
        if delay.is_zero() {
            return self.post(vm, entry);
        }
        self.post_at(vm, entry, self.event_loop.now(vm) + delay);
        Ok(())
    }

    fn post_at(&self, vm: &mut Vm, entry: Entry, due: Time) {
        self.event_loop.notify(vm, Event::Delayed { task: &entry.task, due });
        vm.heap.note_growth(2 * size_of::<Entry>());
        self.queues.borrow_mut().push_at(entry, due);
    }

    fn cancel(&self, vm: &Vm, id: TaskId) {
        let entry = self.queues.borrow_mut().remove(id);
        entry.inspect(|entry| self.event_loop.notify(vm, Event::Cancelled(&entry.task)));
    }
}

/// Runs microtasks until none is left, unless this is one of them.
pub(super) fn perform_microtask_checkpoint(vm: &mut Vm) -> Completion<()> {
    if vm.running_job().is_some() {
        return Ok(());
    }
    while vm.has_microtasks() {
        uncaught::guard(vm, Vm::run_microtasks)?;
    }
    vm.scoped(uncaught::queue_rejections)
}

fn refuse_call(vm: &mut Vm, call: Call, complaint: &str) -> Throw {
    let name = call.name();
    vm.type_error(format_args!("Failed to execute '{name}' on 'Window': {complaint}."))
}

fn require_argument(vm: &mut Vm, call: Call) -> Completion<Value> {
    call.args().first().copied().ok_or_else(|| refuse_call(vm, call, "1 argument required, but only 0 present"))
}

fn require_callback(vm: &mut Vm, call: Call) -> Completion<Object> {
    require_argument(vm, call)?
        .as_callable()
        .ok_or_else(|| refuse_call(vm, call, "parameter 1 is not of type 'Function'"))
}
