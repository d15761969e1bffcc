//! The `Timeout` object, from its start to its callback.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;

use super::lists::Links;
use crate::event_loop::{Event, Moment, Task, TaskKind, Time};
use crate::heap::{Instance, Object, ObjectData, Value};
use crate::hosts::node::NodeLoop;
use crate::runtime::{Builtin, Call, Completion, Vm, getter, method};
use crate::trace_fields;

static TIMEOUT: Builtin = Builtin::class("Timeout", 5, |vm, _| Err(vm.type_error("Illegal constructor"))).prototype(&[
    method("refresh", 0, |vm, call| change(vm, call, NodeLoop::refresh)),
    method("unref", 0, |vm, call| change(vm, call, |node, _, timer| node.set_referenced(timer, false))),
    method("ref", 0, |vm, call| change(vm, call, |node, _, timer| node.set_referenced(timer, true))),
    method("hasRef", 0, |vm, call| read(vm, call, |timer| timer.is_referenced.get().into())),
    method("close", 0, |vm, call| change(vm, call, NodeLoop::clear)),
    method("@@toPrimitive", 0, to_primitive),
    getter("_idleTimeout", |vm, call| {
        read(vm, call, |timer| if timer.life.get() == Life::Cleared { Value::int(-1) } else { timer.duration.into() })
    }),
    getter("_idleStart", |vm, call| read(vm, call, |timer| (timer.start.get() as f64).into())),
    getter("_repeat", |vm, call| {
        read(vm, call, |timer| if timer.repeats() { timer.duration.into() } else { Value::NULL })
    }),
    getter("_destroyed", |vm, call| read(vm, call, |timer| (timer.life.get() != Life::Active).into())),
]);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Life {
    /// Waiting or running.
    Active,
    /// `refresh` can revive it.
    Fired,
    Cleared,
}

pub struct Timeout {
    pub(super) task: Cell<Task>,
    pub(super) links: Links,
    /// Both are in whole milliseconds.
    start: Cell<u64>,
    pub(super) duration: u32,
    /// What it converts to, or zero if it has not been asked.
    number: Cell<u32>,
    life: Cell<Life>,
    is_referenced: Cell<bool>,
}

trace_fields!(Timeout: task, links);

impl ObjectData for Timeout {
    fn class_name(&self) -> &'static str {
        "Timeout"
    }
}

impl Timeout {
    pub(super) fn due(&self) -> Time {
        Time::from_millis(self.start.get() + u64::from(self.duration))
    }

    fn repeats(&self) -> bool {
        self.task.get().kind == TaskKind::Interval
    }

    fn keeps_loop_alive(&self) -> bool {
        self.is_referenced.get() && self.life.get() == Life::Active
    }
}

/// The active timers that a program has turned into numbers, by which it may clear them.
#[derive(Default)]
struct Numbered {
    timers: RefCell<FxHashMap<u32, Instance<Timeout>>>,
    last: Cell<u32>,
}

trace_fields!(Numbered: timers);

pub(super) fn start(
    vm: &mut Vm,
    kind: TaskKind,
    callback: Object,
    arguments: &[Value],
    duration: u32,
) -> Completion<Instance<Timeout>> {
    let node = NodeLoop::of(vm);
    let task = node.event_loop.new_task(vm, kind, callback, arguments);
    node.dawdle(vm, task, duration)?;
    let timer = Timeout {
        task: Cell::new(task),
        links: Links::default(),
        start: Cell::new(0),
        duration,
        number: Cell::new(0),
        life: Cell::new(Life::Fired),
        is_referenced: Cell::new(true),
    };
    let timer = vm.new_instance(&TIMEOUT, timer);
    node.enlist(vm, timer, node.event_loop.now(vm));
    Ok(timer)
}

/// A timeout that does not keep the loop alive, as that of `AbortSignal.timeout`.
pub fn start_unreferenced_timer(vm: &mut Vm, callback: Object, milliseconds: u32) -> Completion<()> {
    let timer = start(vm, TaskKind::Timeout, callback, &[], milliseconds.max(1))?;
    NodeLoop::of(vm).set_referenced(timer, false);
    Ok(())
}

/// `clearTimeout` and `clearInterval`, which ignore whatever is not a timer or the number of one.
pub(super) fn clear(vm: &mut Vm, call: Call) -> Completion<Value> {
    let mut timer = call.arg(0).downcast::<Timeout>();
    if call.arg(0).is_number() || call.arg(0).as_string().is_some() {
        let number = vm.to_property_key(call.arg(0))?.as_index();
        timer = number.and_then(|number| vm.state::<Numbered>().timers.borrow().get(&number).copied());
    }
    timer.inspect(|&timer| NodeLoop::of(vm).clear(vm, timer));
    Ok(Value::UNDEFINED)
}

impl NodeLoop {
    /// Runs a timer that is due, unless it has just been cleared. It gives `false` if the callback threw.
    pub(in crate::hosts::node) fn fire(&self, vm: &mut Vm, timer: Instance<Timeout>) -> Completion<bool> {
        if !timer.links.is_listed() {
            return Ok(true);
        }
        if timer.repeats() {
            self.dawdle(vm, timer.task.get(), timer.duration)?;
        }
        self.timers.unlink(timer);
        let start = self.event_loop.now(vm);
        let task = timer.task.get();
        // A prompt outlives a halt, so even then the timer must stop keeping the loop alive.
        let has_returned = self.run_callback(vm, task.with_this(timer));
        if timer.life.get() == Life::Active && timer.repeats() && has_returned.is_ok() {
            self.renew(vm, timer);
            self.enlist(vm, timer, start);
        } else if timer.life.get() == Life::Active && !timer.links.is_listed() {
            self.retire(vm, timer, Life::Fired);
        }
        has_returned
    }

    /// Slow code may start a timer late, and so put it behind a longer one.
    fn dawdle(&self, vm: &mut Vm, task: Task, duration: u32) -> Completion<()> {
        if !self.event_loop.is_choosing() {
            return Ok(());
        }
        let delay = Time::from_millis(duration.into());
        let rival = self.timers.first_after(self.event_loop.now(vm) + delay);
        self.event_loop.dawdle(vm, Moment::TimerStart { task, delay, rival }, Time::ZERO)
    }

    fn enlist(&self, vm: &mut Vm, timer: Instance<Timeout>, start: Time) {
        self.recount(timer, || timer.life.set(Life::Active));
        timer.start.set(start.as_millis() as u64);
        self.timers.append(timer);
        self.event_loop.notify(vm, Event::Delayed { task: &timer.task.get(), due: timer.due() });
    }

    /// A timer that is not waiting has used up its task.
    fn renew(&self, vm: &mut Vm, timer: Instance<Timeout>) {
        if !timer.links.is_listed() {
            timer.task.set(self.event_loop.renew_task(vm, timer.task.get()));
        }
    }

    fn refresh(&self, vm: &mut Vm, timer: Instance<Timeout>) {
        if timer.life.get() != Life::Cleared {
            self.renew(vm, timer);
            self.enlist(vm, timer, self.event_loop.now(vm));
        }
    }

    fn clear(&self, vm: &mut Vm, timer: Instance<Timeout>) {
        // Node only takes a fired timer's callback away, so `refresh` still gives it a place in its list.
        if timer.life.get() == Life::Fired {
            let mut task = timer.task.get();
            task.callback = vm.shared_native(&crate::hosts::node::uncaught::NOTHING).into();
            return timer.task.set(task);
        }
        if timer.links.is_listed() {
            self.event_loop.notify(vm, Event::Cancelled(&timer.task.get()));
        }
        self.timers.unlink(timer);
        if timer.keeps_loop_alive() {
            self.timers.drop_list_if_empty(timer.duration);
        }
        self.retire(vm, timer, Life::Cleared);
    }

    fn retire(&self, vm: &mut Vm, timer: Instance<Timeout>, life: Life) {
        self.recount(timer, || timer.life.set(life));
        if timer.number.get() != 0 {
            vm.state::<Numbered>().timers.borrow_mut().remove(&timer.number.get());
        }
    }

    fn set_referenced(&self, timer: Instance<Timeout>, is_referenced: bool) {
        self.recount(timer, || timer.is_referenced.set(is_referenced));
    }

    fn recount(&self, timer: Instance<Timeout>, change: impl FnOnce()) {
        let others = self.timers.referenced.get() - usize::from(timer.keeps_loop_alive());
        change();
        self.timers.referenced.set(others + usize::from(timer.keeps_loop_alive()));
    }
}

fn change(vm: &mut Vm, call: Call, action: fn(&NodeLoop, &mut Vm, Instance<Timeout>)) -> Completion<Value> {
    let timer = vm.this_instance(call, &TIMEOUT)?;
    action(&NodeLoop::of(vm), vm, timer);
    Ok(call.this())
}

fn read(vm: &mut Vm, call: Call, field: fn(&Timeout) -> Value) -> Completion<Value> {
    Ok(field(&*vm.this_instance::<Timeout>(call, &TIMEOUT)?))
}

fn to_primitive(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (timer, numbered) = (vm.this_instance::<Timeout>(call, &TIMEOUT)?, vm.state::<Numbered>());
    if timer.number.get() == 0 {
        numbered.last.set(numbered.last.get() + 1);
        timer.number.set(numbered.last.get());
    }
    if timer.life.get() == Life::Active {
        numbered.timers.borrow_mut().insert(timer.number.get(), timer);
    }
    Ok(timer.number.get().into())
}
