//! Describes a program that did not end: one that a limit stopped, or one whose `await`s wait for ever.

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

/// `waiting` is a task that was ready, or would have been, had the loop been given a turn.
pub fn describe_limit(vm: &mut Vm, halt: Halt, waiting: Option<Task>) -> Diagnostic {
    let (event_loop, settings) = (EventLoop::of(vm), Environment::of(vm).settings.clone());
    let runs = vm.existing_state::<CallSites>().map(|sites| sites.folded()).unwrap_or_default();
    let task = event_loop.current_task();
    let (title, option) = match (halt, event_loop.stop_reason()) {
        (Halt::Steps, _) => {
            (format!("stopped at the step limit of {}", settings.vm.max_steps.unwrap_or_default()), "--max-steps")
        }
        (Halt::Memory, _) => {
            (format!("stopped at the memory limit of {} MB", settings.vm.max_memory / 1_000_000), "--max-memory")
        }
        (Halt::SystemMemory, _) => {
            ("stopped short of --max-memory: the system has no more memory to give".to_owned(), "")
        }
        (_, Some(Stop::Repeats(task))) => return describe_repeats(task, settings.limits.max_repeats),
        (_, Some(Stop::Timeout)) => {
            (format!("stopped at the timeout of {:?}", settings.limits.timeout.unwrap_or_default()), "--timeout")
        }
        _ => ("interrupted".to_owned(), ""),
    };
    let is_memory = matches!(halt, Halt::Memory | Halt::SystemMemory);
    let cause = match Environment::of(vm).is_awaiting_input.get() {
        true => "it was waiting for standard input",
        false if is_memory => "something here probably grows without end",
        false if regexp::take_runaway(vm) => "a regular expression here backtracks through too many ways to match",
        false => likely_cause(task, event_loop.work_in_task(vm)),
    };
    let origin = || task?.origin.map(Location::from);
    let location = Location::of_innermost(&runs).or_else(|| next_microtask(vm)).or_else(origin);
    let waiting = waiting.filter(|_| !is_memory).and_then(|task| task.origin).map(Location::from);
    let waiting = waiting.map(|place| format!("the timer set at {} was still waiting", place.file_and_line(vm)));
    Diagnostic {
        title,
        location,
        notes: [cause.to_owned()].into_iter().chain(waiting).collect(),
        help: (!option.is_empty()).then(|| format!("if the program needs more, raise {option}")),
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
