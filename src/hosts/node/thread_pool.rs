//! libuv's pool of four threads, on which asynchronous file calls take their time.
//!
//! A call has one step or several: `readFile` opens, measures, reads and closes. Each step waits for a thread and ends
//! in a poll phase. Only the last has a range of latencies, which gives the same orders for far fewer choices.

use std::cell::RefCell;
use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use crate::event_loop::{Event, EventLoop, Latency, Task, TaskId, Time};
use crate::runtime::Vm;
use crate::trace_fields;

const THREADS: usize = 4;
const STEP: Time = Time::from_micros(50);
const LAST_STEP: Latency = Latency { usual: STEP, least: Time::ZERO, most: Time::from_millis(50) };

#[derive(Clone, Copy)]
struct Request {
    task: Task,
    steps_left: u32,
    has_begun: bool,
}

trace_fields!(Request: task);

#[derive(Default)]
struct ThreadPool {
    running: RefCell<Vec<Request>>,
    waiting: RefCell<VecDeque<Request>>,
    /// The calls that have begun a step since the poll phase began.
    just_begun: RefCell<FxHashSet<TaskId>>,
}

trace_fields!(ThreadPool: running, waiting);

/// `task` runs once the call's last step has ended.
pub(super) fn submit(vm: &mut Vm, task: Task, steps: u32) {
    let pool = vm.state::<ThreadPool>();
    vm.heap.note_growth(size_of::<Request>());
    pool.waiting.borrow_mut().push_back(Request { task, steps_left: steps, has_begun: false });
    pool.fill_threads(vm);
}

/// Marks the start of a poll phase. It gives a test for the steps that begin after this, which must wait for the next.
pub(super) fn begin_poll(vm: &Vm) -> impl Fn(&Task) -> bool + use<> {
    let pool = vm.existing_state::<ThreadPool>().inspect(|pool| pool.just_begun.borrow_mut().clear());
    move |task| pool.as_ref().is_some_and(|pool| pool.just_begun.borrow().contains(&task.id))
}

/// Frees the thread that worked for `task`, and says whether that was its last step.
pub(super) fn finish_step(vm: &mut Vm, task: Task) -> bool {
    let pool = vm.state::<ThreadPool>();
    let finished = pool.running.borrow_mut().extract_if(.., |request| request.task.id == task.id).next();
    let rest = finished.map(|request| Request { task, steps_left: request.steps_left - 1, has_begun: true });
    let rest = rest.filter(|request| request.steps_left > 0);
    pool.waiting.borrow_mut().extend(rest);
    pool.fill_threads(vm);
    rest.is_none()
}

impl ThreadPool {
    fn fill_threads(&self, vm: &mut Vm) {
        let (event_loop, mut running) = (EventLoop::of(vm), self.running.borrow_mut());
        // The last of several steps stands for the slowness of them all, in which other calls had the thread too.
        let holds_thread = |request: &&Request| request.steps_left > 1 || !request.has_begun;
        while running.iter().filter(holds_thread).count() < THREADS
            && let Some(request) = self.waiting.borrow_mut().pop_front()
        {
            let is_last_step = request.steps_left == 1;
            event_loop.notify(vm, Event::Pooled { task: &request.task, is_last_step });
            let latency = if is_last_step { LAST_STEP } else { Latency::exactly(STEP) };
            event_loop.start_operation(vm, request.task, latency);
            running.push(request);
            self.just_begun.borrow_mut().insert(request.task.id);
        }
    }
}
