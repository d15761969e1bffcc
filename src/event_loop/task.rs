//! Tasks: how one is made, the one place where it runs, and what an observer is told of it.

use std::sync::Arc;

use super::{EventLoop, Time};
use crate::heap::{Gc, Object, Value};
use crate::interpreter::{Code, Source};
use crate::runtime::{Completion, Vm};
use crate::trace_fields;

/// Tasks are numbered as they are made. Each run of an interval is a task of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TaskId(pub u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TaskKind {
    Script,
    Tick,
    Timeout,
    Interval,
    Immediate,
    File,
    Network,
    Message,
    Close,
    /// Something that the user did, or typed on standard input.
    Input,
    AnimationFrame,
    Idle,
    /// An event of the host's own, such as `load` or `beforeExit`.
    Lifecycle,
}

/// What one repeat weighs. Other tasks weigh less, since a program may well chain them until a timer fires.
pub(super) const TIMER_WEIGHT: u32 = 10;

impl TaskKind {
    /// What it adds to the length of a chain of tasks.
    fn weight(self) -> u32 {
        use TaskKind::*;
        match self {
            Timeout | Interval | AnimationFrame | Idle => TIMER_WEIGHT,
            Immediate | Message | File | Network => 1,
            _ => 0,
        }
    }
}

/// A position in the program's own code.
#[derive(Clone, Copy)]
pub struct Place {
    pub code: Gc<Code>,
    pub offset: u32,
}

trace_fields!(Place: code);

impl Place {
    /// Where the innermost function that the user wrote is now.
    pub fn current(vm: &Vm) -> Option<Place> {
        vm.activations().iter().rev().find_map(|activation| {
            let code = activation.callee().user_code()?;
            Some(Place { code, offset: activation.offset() })
        })
    }

    pub fn source(&self) -> &Arc<Source> {
        self.code.source()
    }
}

/// A call that the loop will make. Whoever queues it must trace it.
#[derive(Clone, Copy)]
pub struct Task {
    pub id: TaskId,
    pub kind: TaskKind,
    /// Its code is the task's label.
    pub callback: Value,
    pub this: Value,
    /// An array, unless there are none.
    arguments: Option<Object>,
    /// The async context in which it was made, and will run.
    context: Value,
    /// The call that scheduled it, or that scheduled the task that did.
    pub origin: Option<Place>,
    /// The weight of the chain of tasks that leads to it.
    pub(super) chain: u32,
}

trace_fields!(Task: callback, this, arguments, context, origin);

impl Task {
    pub fn with_this(self, this: impl Into<Value>) -> Task {
        Task { this: this.into(), ..self }
    }

    /// For a host that has more to do within the task, in [`EventLoop::run_task_as`].
    pub fn call(&self, vm: &mut Vm) -> Completion<()> {
        let arguments = match self.arguments {
            Some(array) => array.elements().iter().map(|element| element.get()).collect(),
            None => Vec::new(),
        };
        vm.call(self.callback, self.this, &arguments).map(drop)
    }
}

#[derive(Clone, Copy)]
pub enum Event<'a> {
    /// `by` is the task that was running.
    Scheduled {
        task: &'a Task,
        by: Option<TaskId>,
    },
    /// The task will not be ready before `due`.
    Delayed {
        task: &'a Task,
        due: Time,
    },
    /// A pool's thread has begun a step of the task's work. A `Delayed` follows.
    Pooled {
        task: &'a Task,
        is_last_step: bool,
    },
    Cancelled(&'a Task),
    Started(&'a Task),
    Finished(&'a Task),
    /// The host's loop has entered the phase of this name.
    Phase(&'static str),
    Waiting {
        until: Time,
    },
    /// The host holds a callback for an event, or has let go of it. `key` stands for that one listener.
    Listener {
        key: Value,
        added: Option<Listener>,
    },
    /// A diagnostic is about to be printed.
    Reported {
        title: &'a str,
        place: Option<(&'a Arc<Source>, u32, Option<u32>)>,
        is_warning: bool,
    },
}

#[derive(Clone, Copy, Default)]
pub struct Work {
    pub steps: u64,
    pub microtasks: u64,
}

#[derive(Clone, Copy)]
pub struct Listener {
    pub target: Value,
    pub event: Value,
    pub callback: Value,
}

/// It must take no step and run no JavaScript, or it would change what it observes.
pub trait Observer {
    fn observe(&self, vm: &Vm, now: Time, event: Event);
}

impl EventLoop {
    /// Makes a task, for the host to queue.
    pub fn new_task(&self, vm: &mut Vm, kind: TaskKind, callback: impl Into<Value>, arguments: &[Value]) -> Task {
        let arguments = (!arguments.is_empty()).then(|| vm.new_array(arguments).object());
        let origin = Place::current(vm).or_else(|| self.current.get()?.origin);
        let (callback, this, context) = (callback.into(), Value::UNDEFINED, vm.async_context());
        self.renew_task(vm, Task { id: TaskId(0), kind, callback, this, arguments, context, origin, chain: 0 })
    }

    /// Makes a task that repeats another's call, as an interval does.
    pub fn renew_task(&self, vm: &mut Vm, task: Task) -> Task {
        let current = self.current.get();
        let chain = current.map_or(0, |current| current.chain).saturating_add(task.kind.weight());
        let task = Task { id: TaskId(self.task_count.replace(self.task_count.get() + 1)), chain, ..task };
        self.notify(vm, Event::Scheduled { task: &task, by: current.map(|current| current.id) });
        task
    }

    /// Makes the task's call. What to do with an exception, and when to run microtasks, is up to the host.
    pub fn run_task(&self, vm: &mut Vm, task: Task) -> Completion<()> {
        self.run_task_as(vm, task, |vm| task.call(vm))
    }

    /// For a task whose work is Rust code, such as loading a script or dispatching an event.
    pub fn run_task_as(&self, vm: &mut Vm, task: Task, work: impl FnOnce(&mut Vm) -> Completion<()>) -> Completion<()> {
        self.current.set(Some(task));
        self.work_before_current.set(Work { steps: vm.steps(), microtasks: vm.microtasks_started() });
        self.check_task(vm, task)?;
        vm.safepoint()?;
        self.clock.start_task();
        self.notify(vm, Event::Started(&task));
        let result = vm.scoped(|vm| vm.in_async_context(task.context, work));
        self.notify(vm, Event::Finished(&task));
        result
    }

    /// The id that the next task will get.
    pub fn next_task_id(&self) -> TaskId {
        TaskId(self.task_count.get())
    }

    /// The task that is running, or whose microtasks are.
    pub fn current_task(&self) -> Option<Task> {
        self.current.get()
    }

    /// What has been done since the current task started.
    pub fn work_in_task(&self, vm: &Vm) -> Work {
        let before = self.work_before_current.get();
        Work { steps: vm.steps() - before.steps, microtasks: vm.microtasks_started() - before.microtasks }
    }

    #[inline]
    pub fn notify(&self, vm: &Vm, event: Event) {
        if let Some(observer) = &self.hooks.observer {
            observer.observe(vm, self.now(vm), event);
        }
    }
}
