//! Describes a program that did not end: one that a limit stopped, or one whose `await`s wait for ever.

use std::fmt;
use std::time::Duration;

use bytesize::ByteSize;

use super::render::frame_lines;
use super::{Diagnostic, Location};
use crate::builtins::async_function::PendingAwait;
use crate::builtins::error::CallSites;
use crate::builtins::promise::Reaction;
use crate::builtins::regexp;
use crate::event_loop::{EventLoop, Place, Stop, Task, TaskKind, Work};
use crate::hosts::Environment;
use crate::runtime::{Halt, Job, Vm};

/// A task or a microtask that takes fewer steps than this is not itself the reason for a stop.
const SHORT_WORK: u64 = 1000;
const MANY_MICROTASKS: u64 = 100;

/// One that any code can meet, with its value.
#[derive(Clone, Copy)]
pub enum Limit {
    Steps(u64),
    Memory(usize),
    Timeout(Duration),
}

impl Limit {
    pub fn help(self) -> String {
        let option = match self {
            Limit::Steps(_) => "--max-steps",
            Limit::Memory(_) => "--max-memory",
            Limit::Timeout(_) => "--timeout",
        };
        format!("if the program needs more, raise {option}")
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Limit::Steps(steps) => write!(formatter, "stopped at the step limit of {steps}"),
            Limit::Memory(bytes) => {
                let size = if bytes % 1000 == 0 {
                    ByteSize(bytes as u64).display().si()
                } else {
                    ByteSize(bytes as u64).display().iec()
                };
                write!(formatter, "stopped at the memory limit of {}", size.to_string().replace(".0 ", " "))
            }
            Limit::Timeout(timeout) => write!(formatter, "stopped at the timeout of {timeout:?}"),
        }
    }
}

/// `waiting` is a task that was ready, or would have been, had the loop been given a turn.
pub fn describe_limit(vm: &mut Vm, halt: Halt, waiting: Option<Task>) -> Diagnostic {
    let (event_loop, settings) = (EventLoop::of(vm), Environment::of(vm).settings.clone());
    let runs = vm.existing_state::<CallSites>().map(|sites| sites.folded()).unwrap_or_default();
    let task = event_loop.current_task();
    let limit = match (halt, event_loop.stop_reason()) {
        (Halt::Steps, _) => Some(Limit::Steps(settings.vm.max_steps.unwrap_or_default())),
        (Halt::Memory, _) | (Halt::Host, Some(Stop::OutputFailed(_))) => Some(Limit::Memory(settings.vm.max_memory)),
        (Halt::Host, Some(Stop::Repeats(task))) => return describe_repeats(task, settings.limits.max_repeats),
        (Halt::Host, Some(Stop::Timeout)) => settings.limits.timeout.map(Limit::Timeout),
        _ => None,
    };
    let is_memory = matches!(halt, Halt::Memory | Halt::SystemMemory);
    let title = match limit {
        Some(limit) => limit.to_string(),
        None if is_memory => "stopped short of --max-memory: the system has no more memory to give".to_owned(),
        None => "interrupted".to_owned(),
    };
    let cause = match event_loop.stop_reason() {
        _ if Environment::of(vm).is_awaiting_input.get() => "it was waiting for standard input",
        _ if is_memory => "something here probably grows without end",
        Some(Stop::OutputFailed(_)) => "this probably prints without end, and its output is being kept in memory",
        _ if regexp::take_runaway(vm) => "a regular expression here backtracks through too many ways to match",
        _ => likely_cause(task, event_loop.work_in_task(vm)),
    };
    let origin = || task?.origin.map(Location::from);
    let location = Location::of_innermost(&runs).or_else(|| next_microtask(vm)).or_else(origin);
    let waiting = waiting.filter(|_| !is_memory).and_then(|task| task.origin).map(Location::from);
    let waiting = waiting.map(|place| format!("the timer set at {} was still waiting", place.file_and_line(vm)));
    Diagnostic {
        title,
        location,
        notes: [cause.to_owned()].into_iter().chain(waiting).collect(),
        help: limit.map(Limit::help),
        frames: frame_lines(vm, &runs),
        ..Diagnostic::default()
    }
}

fn likely_cause(task: Option<Task>, work: Work) -> &'static str {
    let is_short = work.steps < SHORT_WORK;
    match task.map(|task| task.kind) {
        Some(TaskKind::Tick) if is_short => "ticks keep queueing ticks, so the event loop never gets a turn",
        Some(TaskKind::Immediate) if is_short => "a chain of immediates probably never ends",
        Some(TaskKind::Interval) if is_short => "an interval was probably never cleared",
        Some(TaskKind::Timeout) if is_short => "timers keep the program alive",
        _ if work.microtasks > MANY_MICROTASKS && work.steps / work.microtasks < SHORT_WORK => {
            "microtasks keep queueing microtasks, so the event loop never gets a turn"
        }
        _ => "a loop here probably never ends",
    }
}

/// Where to point when the stack was empty.
fn next_microtask(vm: &Vm) -> Option<Location> {
    let function = match vm.microtasks().next()? {
        Job::React(Reaction::Resume { body, .. }, _) => {
            return Some(Place { code: body.function().code()?, offset: body.position() }.into());
        }
        Job::React(Reaction::Then { on_fulfilled, on_rejected, .. }, _) => on_fulfilled.or(on_rejected)?,
        Job::Callback(callback) => callback,
        _ => return None,
    };
    let code = function.code()?;
    Some(Place { code, offset: code.span().start }.into())
}

fn describe_repeats(task: Task, limit: u32) -> Diagnostic {
    let label = match task.kind {
        TaskKind::Interval => "this interval was never cleared",
        TaskKind::AnimationFrame => "each animation frame asks for another",
        TaskKind::Immediate => "each immediate in this chain queues another",
        TaskKind::Message => "each message in this chain posts another",
        TaskKind::File | TaskKind::Network => "each request in this chain starts another",
        _ => "each timer in this chain sets another",
    };
    Diagnostic {
        title: format!("stopped at the repeat limit of {limit}"),
        location: task.origin.map(Location::from),
        label: label.to_owned(),
        notes: vec!["the virtual clock skips the waits, so the program would never end".to_owned()],
        help: Some("end it at a time with --until 10s, wait with --clock real, or raise --max-repeats".to_owned()),
        ..Diagnostic::default()
    }
}

/// One for each `await` that is still waiting once the event loop is empty.
pub fn describe_stuck_awaits(vm: &Vm) -> Vec<Diagnostic> {
    let awaits = vm.pending_awaits().into_iter().filter(|pending| !pending.source.is_internal);
    let describe = |pending: PendingAwait| Diagnostic {
        is_warning: true,
        title: format!("this {}await never finished", if pending.is_top_level { "top-level " } else { "" }),
        label: match pending.calls {
            1 => "nothing is left that could settle its promise".to_owned(),
            calls => format!("{calls} calls wait here, and nothing is left that could settle their promises"),
        },
        location: Some(Location { source: pending.source, start: pending.position, end: None }),
        ..Diagnostic::default()
    };
    awaits.map(describe).collect()
}
