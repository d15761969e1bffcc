//! Lets a tracer follow frames, statements and jobs.
//!
//! A monitor is installed before anything is lowered, and lowering then adds the probes that report to it. So without
//! one, only a native's call and the microtask queue ask whether there is one.

use std::cell::Cell;
use std::rc::Rc;

use loopscope_grammar::ast::Span;

use super::{Completion, Job, Unwinding, Vm};
use crate::heap::{Instance, Object, Value};
use crate::interpreter::{Coroutine, Visible};

/// It must take no step and run no JavaScript, or it would change what it follows.
pub trait Monitor {
    fn notice(&self, vm: &Vm, activity: Activity);
}

/// All but the jobs are about the innermost activation.
#[derive(Clone, Copy)]
pub enum Activity<'a> {
    Entered {
        resumed: Option<Instance<Coroutine>>,
    },
    /// With its result or its exception, unless it was suspended or stopped.
    Left(Option<Result<Value, Value>>),
    Statement(Span, &'a [Visible]),
    /// With the loop's head.
    LoopEntered(Span),
    Round(&'a [Visible]),
    LoopLeft,
    /// `at` is absent where the source has no `await` or `yield` of its own, as in `for await`.
    Suspended {
        coroutine: Instance<Coroutine>,
        at: Option<Span>,
        is_await: bool,
        operand: Value,
    },
    /// With the variables that it uses from outside.
    ClosureMade(Object, &'a [Visible]),
    JobQueued(Job),
    JobStarted,
    JobFinished,
}

/// What the probes and the monitor share.
#[derive(Default)]
pub struct Monitoring {
    monitor: Option<Rc<dyn Monitor>>,
    /// While it is set, statements and rounds are only counted, so that a long loop keeps most of its speed.
    pub is_muted: Cell<bool>,
    pub muted_statements: Cell<u64>,
    pub muted_rounds: Cell<u64>,
    /// The innermost call, `await` or `yield` that the program's own code is evaluating.
    pub expression: Cell<Option<Span>>,
    /// The one from which a coroutine is unwinding.
    pub(crate) suspending: Cell<Option<Span>>,
}

impl Vm {
    /// Only the functions that have not run yet will have probes.
    pub fn set_monitor(&mut self, monitor: Option<Rc<dyn Monitor>>) {
        self.monitoring.monitor = monitor;
    }

    #[inline(always)]
    pub(crate) fn is_monitored(&self) -> bool {
        self.monitoring.monitor.is_some()
    }

    #[inline(always)]
    pub(crate) fn tell_monitor(&self, activity: Activity) {
        if let Some(monitor) = &self.monitoring.monitor {
            monitor.notice(self, activity);
        }
    }

    /// Runs the body of the innermost activation, and reports its start and its end.
    #[inline(never)]
    pub(crate) fn monitor_frame(
        &mut self,
        resumed: Option<Instance<Coroutine>>,
        body: impl FnOnce(&mut Vm) -> Completion<Value>,
    ) -> Completion<Value> {
        self.tell_monitor(Activity::Entered { resumed });
        let result = body(self);
        self.tell_monitor(Activity::Left(match (&result, self.unwinding) {
            (Ok(value), _) if !value.is_signal() => Some(Ok(*value)),
            (Ok(_), _) | (Err(_), Unwinding::Return) => Some(Ok(self.in_flight)),
            (Err(_), Unwinding::Exception) => Some(Err(self.in_flight)),
            (Err(_), Unwinding::Suspend | Unwinding::Halt(_)) => None,
        }));
        result
    }
}
