//! `requestAnimationFrame`, and a display that asks for a frame sixty times a second.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use super::{Scheduler, require_callback};
use crate::event_loop::{Event, Latency, Task, TaskKind, Time};
use crate::heap::Value;
use crate::runtime::{Call, Completion, Vm};
use crate::trace_fields;

pub const INTERVAL: Time = Time::from_nanos(16_666_667);
/// A page that has not been drawing takes at least this long to get its first frame.
const USUAL_START: Time = Time::from_millis(1);

/// The frame that has been asked for. Until it arrives it is an operation in flight, as a reply from the network is.
#[derive(Clone, Copy)]
pub struct Frame {
    pub task: Task,
    pub due: Time,
    pub has_arrived: bool,
    /// Whether the last frame was so recent that this one's time is known.
    pub continues_animation: bool,
}

#[derive(Default)]
pub struct Frames {
    callbacks: RefCell<BTreeMap<i32, Task>>,
    last_id: Cell<i32>,
    pub next: Cell<Option<Frame>>,
    last_time: Cell<Option<Time>>,
}

trace_fields!(Frame: task);
trace_fields!(Frames: callbacks, next);

/// The latest tick of the display that is not after `time`, given any earlier tick.
fn tick_before(time: Time, earlier_tick: Time) -> Time {
    time - Time::from_nanos((time.saturating_sub(earlier_tick).as_nanos() % INTERVAL.as_nanos()) as u64)
}

impl Scheduler {
    fn ask_for_frame(&self, vm: &mut Vm) {
        let (now, last) = (self.event_loop.now(vm), self.frames.last_time.get());
        let continues_animation = last.is_some_and(|last| now < last + 2 * INTERVAL);
        let start = if continues_animation { now } else { now + USUAL_START };
        let due = tick_before(start, last.unwrap_or_default()) + INTERVAL;
        let mut latency = Latency::exactly(due - now);
        if !continues_animation {
            (latency.least, latency.most) = (Time::ZERO, latency.usual.max(INTERVAL));
        }
        let task = self.new_task(vm, TaskKind::AnimationFrame, Value::UNDEFINED, &[]);
        self.event_loop.start_operation(vm, task, latency);
        self.frames.next.set(Some(Frame { task, due, has_arrived: false, continues_animation }));
    }

    /// Runs the callbacks that were requested before now. Frames that were missed are dropped.
    pub(super) fn render(&self, vm: &mut Vm, frame: Frame) -> Completion<()> {
        let time = tick_before(self.event_loop.now(vm), frame.due);
        self.frames.last_time.set(Some(time));
        self.frames.next.set(None);
        self.event_loop.run_task_as(vm, frame.task, |_| Ok(()))?;
        let timestamp = Value::from((time.as_secs_f64() * 1e4).round() / 10.0);
        let last_id = self.frames.last_id.get();
        loop {
            let mut callbacks = self.frames.callbacks.borrow_mut();
            let Some(entry) = callbacks.first_entry().filter(|entry| *entry.key() <= last_id) else { return Ok(()) };
            let task = entry.remove();
            drop(callbacks);
            self.run_callback(vm, task, |_| timestamp)?;
        }
    }
}

pub fn request(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (scheduler, callback) = (Scheduler::of(vm), require_callback(vm, call)?);
    let (frames, task) = (&scheduler.frames, scheduler.new_task(vm, TaskKind::AnimationFrame, callback, &[]));
    frames.last_id.update(|id| id.wrapping_add(1));
    vm.heap.note_growth(2 * size_of::<Task>());
    frames.callbacks.borrow_mut().insert(frames.last_id.get(), task);
    if frames.next.get().is_none() {
        scheduler.ask_for_frame(vm);
    }
    let due = frames.next.get().map_or(Time::ZERO, |frame| frame.due);
    scheduler.event_loop.notify(vm, Event::Delayed { task: &task, due });
    Ok(Value::int(frames.last_id.get()))
}

pub fn cancel(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (scheduler, id) = (Scheduler::of(vm), vm.to_int32(call.arg(0))?);
    let task = scheduler.frames.callbacks.borrow_mut().remove(&id);
    task.inspect(|task| scheduler.event_loop.notify(vm, Event::Cancelled(task)));
    Ok(Value::UNDEFINED)
}
