//! The microtask queue. The language fills it, and the host says when it runs.

use std::collections::VecDeque;

use super::{Activity, Completion, Vm};
use crate::builtins::promise::{self, Outcome, Promise, Reaction, Rejections};
use crate::heap::{Instance, Object, Trace, Tracer, Value};
use crate::trace_fields;

#[derive(Clone, Copy)]
pub enum Job {
    /// A promise has settled: a `then` handler runs, or an `await` resumes.
    React(Reaction, Outcome),
    /// A promise was resolved with a thenable, whose `then` is called one tick later.
    FollowThenable { promise: Instance<Promise>, thenable: Object, then: Object },
    /// `queueMicrotask(callback)`
    Callback(Object),
    /// A Rust function, with the value that it gets.
    Host(fn(&mut Vm, Value) -> Completion<()>, Value),
}

impl Trace for Job {
    fn trace(&self, tracer: &mut Tracer) {
        match *self {
            Job::React(reaction, outcome) => (reaction, outcome).trace(tracer),
            Job::FollowThenable { promise, thenable, then } => (promise, (thenable, then)).trace(tracer),
            Job::Callback(callback) => callback.trace(tracer),
            Job::Host(_, value) => value.trace(tracer),
        }
    }
}

#[derive(Default)]
pub(crate) struct Jobs {
    /// Each with the async context that it runs in.
    queue: VecDeque<(Job, Value)>,
    /// A job stays here while it runs, which keeps all that it holds alive.
    running: Vec<Job>,
    context: Value,
    started: u64,
    pub rejections: Rejections,
    pub awaits: crate::builtins::async_function::AwaitCounts,
}

trace_fields!(Jobs: queue, running, context, rejections);

impl Vm {
    pub fn enqueue_microtask(&mut self, callback: Object) {
        self.enqueue_job(Job::Callback(callback));
    }

    #[inline]
    pub fn enqueue_job(&mut self, job: Job) {
        self.enqueue_job_in(self.jobs.context, job);
    }

    #[inline]
    pub(crate) fn enqueue_job_in(&mut self, context: Value, job: Job) {
        let queue = &mut self.jobs.queue;
        if queue.len() == queue.capacity() {
            self.heap.note_growth(queue.len() * size_of::<(Job, Value)>());
        }
        queue.push_back((job, context));
        self.tell_monitor(Activity::JobQueued(job));
    }

    pub fn has_microtasks(&self) -> bool {
        !self.jobs.queue.is_empty()
    }

    pub fn discard_microtasks(&mut self) {
        self.jobs.queue = VecDeque::new();
    }

    /// The queue, in the order in which it will run.
    pub fn microtasks(&self) -> impl ExactSizeIterator<Item = Job> {
        self.jobs.queue.iter().map(|&(job, _)| job)
    }

    pub fn microtasks_started(&self) -> u64 {
        self.jobs.started
    }

    pub fn running_job(&self) -> Option<Job> {
        self.jobs.running.last().copied()
    }

    /// Runs one job, and says whether there was one. An `Err` is an uncaught exception or a halt.
    #[inline]
    fn run_next_microtask(&mut self) -> Completion<bool> {
        if !self.has_microtasks() {
            return Ok(false);
        }
        self.safepoint()?;
        let Some((job, context)) = self.jobs.queue.pop_front() else { return Ok(false) };
        self.jobs.running.push(job);
        self.tell_monitor(Activity::JobStarted);
        self.jobs.started += 1;
        let result = self.scoped(|vm| vm.in_async_context(context, |vm| vm.run_job(job)));
        self.tell_monitor(Activity::JobFinished);
        self.jobs.running.pop();
        result.map(|()| true)
    }

    /// Runs jobs until none is left, or one fails.
    pub fn run_microtasks(&mut self) -> Completion<()> {
        while self.run_next_microtask()? {}
        Ok(())
    }

    #[inline]
    fn run_job(&mut self, job: Job) -> Completion<()> {
        match job {
            Job::React(reaction, outcome) => reaction.run(self, outcome),
            Job::FollowThenable { promise, thenable, then } => promise::follow_thenable(self, promise, thenable, then),
            Job::Callback(callback) => self.call(callback, Value::UNDEFINED, &[]).map(drop),
            Job::Host(function, value) => function(self, value),
        }
    }

    /// A value of the host's that follows the program from where it registers a callback to where that runs.
    /// `AsyncLocalStorage` is built on it.
    #[inline]
    pub fn async_context(&self) -> Value {
        self.jobs.context
    }

    pub fn set_async_context(&mut self, context: Value) {
        self.jobs.context = context;
    }

    #[inline]
    pub fn in_async_context<T>(&mut self, context: Value, body: impl FnOnce(&mut Vm) -> T) -> T {
        let outer = std::mem::replace(&mut self.jobs.context, context);
        self.pin(outer);
        let result = body(self);
        self.jobs.context = outer;
        result
    }
}
