//! Describes a program that did not end: one that a limit stopped, or one whose `await`s wait for ever.

use std::fmt;
use std::time::Duration;

use bytesize::ByteSize;
use rustc_hash::FxHashSet;

use super::render::frame_lines;
use super::{Diagnostic, Location, call_count};
use crate::builtins::async_function::PendingAwait;
use crate::builtins::error::CallSites;
use crate::builtins::promise::Reaction;
use crate::builtins::regexp;
use crate::event_loop::{EventLoop, Place, Stop, Task, TaskKind, Work};
use crate::hosts::Environment;
use crate::runtime::{Halt, HaltedLoop, Job, Vm};
use crate::stack::Run;

/// A task or a microtask that takes fewer steps than this is not itself the reason for a stop.
const SHORT_WORK: u64 = 1000;
const MOST_AWAITS: usize = 3;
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
        (Halt::Host, Some(Stop::Repeats(task))) => return describe_repeats(vm, task, settings.limits.max_repeats),
        (Halt::Host, Some(Stop::Timeout)) => settings.limits.timeout.map(Limit::Timeout),
        _ => None,
    };
    let is_memory = matches!(halt, Halt::Memory | Halt::SystemMemory);
    let title = match limit {
        Some(limit) => limit.to_string(),
        None if is_memory => "stopped short of --max-memory: the system has no more memory to give".to_owned(),
        None => "interrupted".to_owned(),
    };
    let (runaway_loop, work) = (vm.take_runaway_loop(), event_loop.work_in_task(vm));
    let (cause, culprit) = match event_loop.stop_reason() {
        _ if Environment::of(vm).is_awaiting_input.get() => ("it was waiting for standard input", None),
        _ if is_memory => ("something here probably grows without end", None),
        Some(Stop::OutputFailed(_)) => {
            ("this probably prints without end, and its output is being kept in memory", None)
        }
        _ if regexp::take_runaway(vm) => ("a regular expression here backtracks through too many ways to match", None),
        _ => match likely_chain(task, work) {
            Some(cause) => (cause, None),
            None => likely_code(runaway_loop, &runs, work),
        },
    };
    let elsewhere = || next_microtask(vm).or_else(|| task?.origin.or(event_loop.last_seen()).map(Location::from));
    let location = culprit.or_else(|| Location::of_innermost(&runs)).or_else(elsewhere);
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

/// For a program that is kept going by many short tasks or microtasks.
fn likely_chain(task: Option<Task>, work: Work) -> Option<&'static str> {
    let is_short = work.steps < SHORT_WORK;
    Some(match task.map(|task| task.kind) {
        Some(TaskKind::Tick) if is_short => "ticks keep queueing ticks, so the event loop never gets a turn",
        Some(TaskKind::Immediate) if is_short => "a chain of immediates probably never ends",
        Some(TaskKind::Interval) if is_short => "an interval was probably never cleared",
        Some(TaskKind::Timeout) if is_short => "timers keep the program alive",
        _ if work.microtasks > MANY_MICROTASKS && work.steps / work.microtasks < SHORT_WORK => {
            "microtasks keep queueing microtasks, so the event loop never gets a turn"
        }
        _ => return None,
    })
}

/// For a program that is stuck in one task. It also gives the place, unless that is the innermost call.
fn likely_code(runaway: Option<HaltedLoop>, runs: &[Run], work: Work) -> (&'static str, Option<Location>) {
    let (mut seen, mut codes) = (FxHashSet::default(), runs.iter().flat_map(|run| &run.sites));
    let is_recursive = call_count(runs) > runs.iter().map(|run| run.sites.len()).sum()
        || codes.any(|site| site.source().is_some() && !seen.insert(site.function));
    match runaway.filter(|own| !is_recursive || 2 * own.steps >= work.steps) {
        Some(HaltedLoop { code, position, .. }) => {
            ("a loop here probably never ends", Some(Place { code, offset: position }.into()))
        }
        None if is_recursive => ("a recursion here probably branches into too many calls", None),
        None => ("this is where the program had got to", None),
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

fn describe_repeats(vm: &Vm, task: Task, limit: u32) -> Diagnostic {
    let label = match task.kind {
        TaskKind::Interval => "this interval was never cleared",
        TaskKind::AnimationFrame => "each animation frame asks for another",
        TaskKind::Immediate => "each immediate in this chain queues another",
        TaskKind::Message => "each message in this chain posts another",
        TaskKind::File | TaskKind::Network => "each request in this chain starts another",
        _ => "each timer in this chain sets another",
    };
    // In `while (true) await sleep(10)`, the timer is set far from the loop.
    let awaits = waiting_awaits(vm).filter(|_| task.kind != TaskKind::Interval).take(MOST_AWAITS).map(|(place, _)| {
        let place = place.file_and_line(vm);
        format!("the `await` at {place} was waiting, perhaps in a loop that never ends")
    });
    let note = "the virtual clock skips the waits, so the program would never end".to_owned();
    Diagnostic {
        title: format!("stopped at the repeat limit of {limit}"),
        location: task.origin.map(Location::from),
        label: label.to_owned(),
        notes: awaits.chain([note]).collect(),
        help: Some("end it at a time with --until 10s, wait with --clock real, or raise --max-repeats".to_owned()),
        ..Diagnostic::default()
    }
}

/// One for each `await` that is still waiting once the event loop is empty.
pub fn describe_stuck_awaits(vm: &Vm) -> Vec<Diagnostic> {
    let describe = |(place, pending): (Location, PendingAwait)| Diagnostic {
        is_warning: true,
        title: format!("this {}await never finished", if pending.is_top_level { "top-level " } else { "" }),
        label: match pending.calls {
            1 => "nothing is left that could settle its promise".to_owned(),
            calls => format!("{calls} calls wait here, and nothing is left that could settle their promises"),
        },
        location: Some(place),
        ..Diagnostic::default()
    };
    waiting_awaits(vm).map(describe).collect()
}

/// The program's own, each with its place.
fn waiting_awaits(vm: &Vm) -> impl Iterator<Item = (Location, PendingAwait)> {
    let awaits = vm.pending_awaits().into_iter().filter(|pending| !pending.source.is_internal);
    awaits.map(|pending| (Location { source: pending.source.clone(), start: pending.position, end: None }, pending))
}
