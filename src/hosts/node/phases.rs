//! The order of Node's loop: the main script, then turns of poll, check, close and timers, then the exit.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::mem::take;
use std::rc::Rc;

use super::ports::Ports;
use super::timers::{Immediates, TimerLists};
use super::uncaught::{self, Origin};
use super::{loader, process, thread_pool};
use crate::event_loop::{Event, EventLoop, Moment, Stop, Task, TaskId, TaskKind, Time};
use crate::heap::Value;
use crate::runtime::{Completion, Halt, Vm};
use crate::trace_fields;

/// Turns take time, or a chain of immediates would keep every timer waiting.
const TURN: Time = Time::from_micros(2);
/// What Node does between the main script and its loop is enough for a single file call to end,
const START: Time = Time::from_micros(200);
/// and is usually enough for a zero timeout to fall due.
const SLOW_START: Time = Time::from_millis(1);

/// Node's first poll runs at least this many callbacks of its own. Their drains show if exceptions left ticks behind.
const START_UP_CALLBACKS: u32 = 3;

pub struct NodeLoop {
    pub(super) event_loop: Rc<EventLoop>,
    pub(super) timers: TimerLists,
    pub(super) immediates: Immediates,
    pub(super) ticks: RefCell<VecDeque<Task>>,
    pub(super) ports: Ports,
    closing: RefCell<VecDeque<Task>>,
    /// The first task that was made after the start of each of the last two poll phases.
    poll_starts: Cell<[TaskId; 2]>,
}

trace_fields!(NodeLoop: timers, immediates, ticks, ports, closing);

impl NodeLoop {
    pub(super) fn install(vm: &mut Vm) {
        vm.install_state(NodeLoop {
            event_loop: EventLoop::of(vm),
            timers: TimerLists::default(),
            immediates: Immediates::default(),
            ticks: RefCell::default(),
            ports: Ports::default(),
            closing: RefCell::default(),
            poll_starts: Cell::new([TaskId(0); 2]),
        });
    }

    pub fn of(vm: &Vm) -> Rc<NodeLoop> {
        vm.existing_state().expect("Node's natives exist only under Node")
    }

    /// Runs the program to its end. Only a halt is an `Err`.
    pub fn run(&self, vm: &mut Vm) -> Completion<()> {
        let result = self.run_until_exit(vm);
        let is_at_until =
            vm.halt_reason() == Some(Halt::Host) && matches!(self.event_loop.stop_reason(), Some(Stop::Until));
        if result.is_err() && !is_at_until {
            return result;
        }
        let exit = self.event_loop.new_task(vm, TaskKind::Lifecycle, Value::UNDEFINED, &[]);
        self.guard(vm, |vm| self.event_loop.run_task_as(vm, exit, process::emit_exit))?;
        if is_at_until { Err(self.event_loop.stop(vm, Stop::Until)) } else { self.run_microtasks(vm) }
    }

    /// Runs the main script, with its ticks and microtasks.
    pub fn start(&self, vm: &mut Vm) -> Completion<()> {
        self.run_host_task(vm, TaskKind::Script, loader::run_entry)
    }

    fn run_until_exit(&self, vm: &mut Vm) -> Completion<()> {
        self.start(vm)?;
        self.event_loop.spend(START);
        loop {
            self.run_until_idle(vm)?;
            self.run_host_task(vm, TaskKind::Lifecycle, process::emit_before_exit)?;
            if !self.is_alive() {
                loader::note_unsettled_entry(vm);
                return Ok(());
            }
        }
    }

    pub fn run_until_idle(&self, vm: &mut Vm) -> Completion<()> {
        if self.is_alive() {
            self.timers_phase(vm, SLOW_START)?;
        }
        while self.is_alive() {
            vm.scoped(|vm| self.turn(vm))?;
        }
        Ok(())
    }

    pub fn turn(&self, vm: &mut Vm) -> Completion<()> {
        self.event_loop.spend(TURN);
        self.poll_phase(vm)?;
        self.check_phase(vm)?;
        self.close_phase(vm)?;
        self.timers_phase(vm, Time::ZERO)
    }

    pub fn is_alive(&self) -> bool {
        self.has_ready_work() || self.timers.keep_loop_alive() || self.event_loop.has_operations()
    }

    pub fn next_timer(&self) -> Option<Task> {
        self.timers.first_after(Time::ZERO).map(|(_, task)| task)
    }

    fn has_ready_work(&self) -> bool {
        self.immediates.keep_loop_alive() || self.ports.has_messages() || !self.closing.borrow().is_empty()
    }

    /// What starts during the phase ends in a later turn at the soonest.
    fn poll_phase(&self, vm: &mut Vm) -> Completion<()> {
        self.enter(vm, "poll");
        if self.poll_starts.get() == [TaskId(0); 2] {
            (0..START_UP_CALLBACKS).try_for_each(|_| self.drain(vm).map(drop))?;
        }
        let mut deadline = if self.has_ready_work() { Some(Time::ZERO) } else { self.timers.next_expiry() };
        let (newest, port_count) = (self.event_loop.next_task_id(), self.ports.count());
        let [two_turns_ago, last_turn] = self.poll_starts.get();
        self.poll_starts.set([last_turn, newest]);
        // A request takes turns to connect and to send, so work that is ready comes before its reply.
        let is_busy = deadline.is_some_and(|deadline| deadline <= self.event_loop.now(vm));
        let has_just_begun = thread_pool::begin_poll(vm);
        let may_end = |task: &Task| {
            !has_just_begun(task)
                && task.id < if is_busy && task.kind == TaskKind::Network { two_turns_ago } else { newest }
        };
        while let Some(task) = self.event_loop.poll_among(vm, deadline, may_end)? {
            if task.kind != TaskKind::File || thread_pool::finish_step(vm, task) {
                self.run_and_drain(vm, task)?;
            }
            deadline = Some(Time::ZERO);
        }
        self.deliver_messages(vm, port_count)
    }

    fn check_phase(&self, vm: &mut Vm) -> Completion<()> {
        self.enter(vm, "check");
        // For the ticks that an exception cut off.
        self.drain(vm)?;
        if self.immediates.start_batch() {
            while !self.run_immediates(vm)? && self.immediates.start_batch() {}
            self.drain(vm)?;
        }
        Ok(())
    }

    /// Says whether it got to the end. After an exception Node starts again, and so skips a drain.
    fn run_immediates(&self, vm: &mut Vm) -> Completion<bool> {
        let mut is_first = true;
        while self.immediates.batch_has_more() {
            if !take(&mut is_first) && !self.drain(vm)? {
                return Ok(false);
            }
            if let Some(task) = self.immediates.pop()
                && !self.run_callback(vm, task)?
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn close_phase(&self, vm: &mut Vm) -> Completion<()> {
        self.enter(vm, "close");
        // libuv keeps them on a stack. Those that are closed meanwhile wait for the next turn.
        let count = self.closing.borrow().len();
        for task in (0..count).rev().filter_map(|index| self.closing.borrow_mut().remove(index)) {
            self.run_and_drain(vm, task)?;
        }
        Ok(())
    }

    fn timers_phase(&self, vm: &mut Vm, usual_lag: Time) -> Completion<()> {
        let now = self.event_loop.now(vm);
        if let Some(next) = self.timers.first_after(now) {
            let has_rival = self.has_ready_work() || (!usual_lag.is_zero() && self.event_loop.has_operations());
            let usual = if has_rival && next.0 <= now + usual_lag { next.0 } else { Time::ZERO };
            self.event_loop.dawdle(vm, Moment::TimerCheck { rival: has_rival.then_some(next) }, usual)?;
        }
        self.enter(vm, "timers");
        let now = self.event_loop.now(vm);
        if self.timers.first_due_list(now).is_some() {
            while !self.run_timers(vm, now)? {}
            self.drain(vm)?;
        }
        Ok(())
    }

    /// Like `run_immediates`. A list goes on for as long as its head is due, however late the other lists are.
    fn run_timers(&self, vm: &mut Vm, now: Time) -> Completion<bool> {
        let mut is_first_list = true;
        while let Some(duration) = self.timers.first_due_list(now) {
            if !take(&mut is_first_list) && !self.drain(vm)? {
                return Ok(false);
            }
            let mut is_first = true;
            while let Some(timer) = self.timers.due_head(duration, now) {
                let has_returned = vm.scoped(|vm| {
                    let timer = vm.pin(timer);
                    Ok((take(&mut is_first) || self.drain(vm)?) && self.fire(vm, timer)?)
                });
                if !has_returned? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    fn enter(&self, vm: &Vm, phase: &'static str) {
        self.event_loop.notify(vm, Event::Phase(phase));
    }

    /// Runs ticks, then microtasks, until neither is left, and then reports rejections. An exception in a tick or
    /// in a listener for rejections cuts it short, and then it gives `false`.
    pub fn drain(&self, vm: &mut Vm) -> Completion<bool> {
        loop {
            for tick in std::iter::from_fn(|| self.ticks.borrow_mut().pop_front()) {
                if !self.run_callback(vm, tick)? {
                    return Ok(false);
                }
            }
            self.run_microtasks(vm)?;
            if self.ticks.borrow().is_empty() {
                let mut has_told = false;
                let has_returned = self.guard(vm, |vm| uncaught::process_rejections(vm).map(|told| has_told = told))?;
                if !has_told {
                    return Ok(has_returned);
                }
            }
        }
    }

    fn run_microtasks(&self, vm: &mut Vm) -> Completion<()> {
        while vm.has_microtasks() {
            self.guard(vm, Vm::run_microtasks)?;
        }
        Ok(())
    }

    /// Says whether the callback returned. If it threw, a listener has dealt with that.
    pub(super) fn run_callback(&self, vm: &mut Vm, task: Task) -> Completion<bool> {
        self.guard(vm, |vm| self.event_loop.run_task(vm, task))
    }

    fn run_and_drain(&self, vm: &mut Vm, task: Task) -> Completion<bool> {
        Ok(self.run_callback(vm, task)? && self.drain(vm)?)
    }

    /// Runs Rust code as a task, and drains after it.
    pub fn run_host_task(
        &self,
        vm: &mut Vm,
        kind: TaskKind,
        work: impl FnOnce(&mut Vm) -> Completion<()>,
    ) -> Completion<()> {
        let task = self.event_loop.new_task(vm, kind, Value::UNDEFINED, &[]);
        let has_returned = self.guard(vm, |vm| self.event_loop.run_task_as(vm, task, work))?;
        // Node skips the drain after a `beforeExit` listener's exception, but not after the main script's.
        if has_returned || kind != TaskKind::Lifecycle { self.drain(vm).map(drop) } else { Ok(()) }
    }

    fn guard(&self, vm: &mut Vm, work: impl FnOnce(&mut Vm) -> Completion<()>) -> Completion<bool> {
        vm.scoped(|vm| match vm.attempt(work)? {
            Ok(()) => Ok(true),
            Err(exception) => uncaught::handle(vm, exception, Origin::Exception).map(|()| false),
        })
    }

    /// `process.nextTick`
    pub fn queue_tick(&self, vm: &mut Vm, callback: impl Into<Value>, arguments: &[Value]) {
        let task = self.event_loop.new_task(vm, TaskKind::Tick, callback, arguments);
        let mut ticks = self.ticks.borrow_mut();
        if ticks.len() == ticks.capacity() {
            vm.heap.note_growth(ticks.len() * size_of::<Task>());
        }
        ticks.push_back(task);
    }

    pub fn discard_ticks(&self) {
        self.ticks.take();
    }

    /// For the close phase, in which a port's `close` event fires.
    pub fn queue_close(&self, task: Task) {
        self.closing.borrow_mut().push_back(task);
    }
}
