//! Runs a program from its text to its outcome.
//!
//! ```
//! use std::rc::Rc;
//! use loopscope::hosts::{Program, Settings, Surface};
//! use loopscope::system::{Captured, Stream};
//!
//! let program = Program::from_text("week.js", "setTimeout(console.log, 7 * 864e5, 'a week later')");
//! let output = Rc::new(Captured::default());
//! let outcome = loopscope::run(program, Settings::default().into(), Surface::new(output.clone()));
//! assert_eq!((outcome.exit_code, output.text(Stream::Stdout).as_str()), (0, "a week later\n"));
//! ```

use std::io::ErrorKind;
use std::rc::Rc;
use std::sync::Arc;

use crate::diagnostics::{self, Diagnostic};
use crate::event_loop::{Chooser, EventLoop, Hooks, Replay, Stop, Surroundings};
use crate::hosts::browser::{self, Scheduler};
use crate::hosts::node::{self, NodeLoop};
use crate::hosts::{Environment, HostKind, Program, Settings, Surface};
use crate::runtime::{Completion, Halt, Vm};
use crate::system::Rationed;

pub const EXIT_ERROR: i32 = 1;
/// The command, a file or a scenario is wrong.
pub const EXIT_USAGE: i32 = 2;
pub const EXIT_LIMIT: i32 = 3;
/// As a shell reports Ctrl-C.
pub const EXIT_INTERRUPTED: i32 = 130;

const MISFIT: &str = "the schedule does not fit this program: the program, its scenario or an option has changed since \
    the token was made. Run `loopscope explore` again for a new one";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Ending {
    Ok,
    /// An exception was not caught.
    Error,
    /// The event loop emptied while an `await` was waiting.
    Stuck,
    Limit,
}

impl Ending {
    /// As traces and reports spell it in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Ending::Ok => "ok",
            Ending::Error => "error",
            Ending::Stuck => "stuck",
            Ending::Limit => "limit",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Outcome {
    pub exit_code: i32,
    pub ending: Ending,
    /// One line on what went wrong, with its place. The whole diagnostic has gone to standard error.
    pub message: String,
}

/// Runs a program in its host's usual order.
pub fn run(program: Arc<Program>, settings: Arc<Settings>, surface: Surface) -> Outcome {
    Execution::new(program, settings, surface, Hooks::default()).run()
}

/// A VM with its event loop and its host's globals, in which the program has yet to run.
pub struct Execution {
    pub vm: Vm,
    host: HostKind,
    /// What is wrong with the scenario.
    problem: Option<String>,
    replay: Option<Rc<Replay>>,
}

impl Execution {
    pub fn new(program: Arc<Program>, settings: Arc<Settings>, mut surface: Surface, mut hooks: Hooks) -> Execution {
        let (settings, problem) = match Settings::clone(&settings).with_scenario(&program, &*surface.files) {
            Ok(settings) => (Arc::new(settings), None),
            Err(problem) => (settings, Some(problem)),
        };
        let replay = settings.schedule.as_ref().map(|schedule| Rc::new(Replay::new(schedule, hooks.chooser.take())));
        hooks.chooser = hooks.chooser.or(replay.clone().map(|replay| replay as _));
        let surroundings = Surroundings::new(settings.seed, settings.start_date, settings.time_zone.clone());
        let (mut vm, host) = (Vm::new(settings.vm.clone(), Rc::new(surroundings)), settings.host);
        surface.output = Rationed::if_kept(surface.output, settings.vm.max_memory);
        EventLoop::install(&mut vm, settings.clock, settings.limits.clone(), hooks, surface.output.clone());
        Environment::install(&mut vm, program, settings, surface);
        match host {
            HostKind::Node => node::install(&mut vm),
            HostKind::Browser => browser::install(&mut vm),
        }
        Execution { vm, host, problem, replay }
    }

    pub fn run(&mut self) -> Outcome {
        if let Some(problem) = &self.problem {
            return self.refuse(problem);
        }
        let environment = Environment::of(&self.vm);
        let result = environment.settings.limits.supervise(&environment.program.source, || match self.host {
            HostKind::Node => NodeLoop::of(&self.vm).run(&mut self.vm),
            HostKind::Browser => browser::run(&mut self.vm),
        });
        // A run that was stopped early has not had the chance to fit.
        let is_lost = |replay: &Rc<Replay>| replay.is_lost() || !replay.has_fitted() && !self.was_cut_short(&result);
        if self.replay.as_ref().is_some_and(is_lost) {
            return self.refuse(MISFIT);
        }
        self.conclude(result)
    }

    fn was_cut_short(&self, result: &Completion<()>) -> bool {
        result.is_err() && !matches!(EventLoop::of(&self.vm).stop_reason(), Some(Stop::Exit(_)))
    }

    /// Reports how the host's loop ended, and flushes the output.
    pub fn conclude(&mut self, result: Completion<()>) -> Outcome {
        let halt = result.err().and_then(|_| self.vm.halt_reason());
        let outcome = match (halt, EventLoop::of(&self.vm).stop_reason()) {
            (None, _) => self.end_by_itself(),
            (Some(Halt::Host), Some(Stop::Exit(code))) => self.end_with(Some(code)),
            (Some(Halt::Host), Some(Stop::Until)) => self.end_with(None),
            (Some(Halt::Host), Some(Stop::OutputFailed(kind))) if kind != ErrorKind::OutOfMemory => {
                return self.end_unheard(kind);
            }
            (Some(halt @ Halt::Host), Some(Stop::Interrupt)) => self.end_at_limit(halt, EXIT_INTERRUPTED),
            (Some(halt), _) => self.end_at_limit(halt, EXIT_LIMIT),
        };
        match Environment::of(&self.vm).output.flush().map_err(|error| error.kind()) {
            Ok(()) | Err(ErrorKind::BrokenPipe | ErrorKind::OutOfMemory) => outcome,
            Err(kind) => self.end_unheard(kind),
        }
    }

    /// A reader that has gone away has lost nothing, but a full disk has.
    fn end_unheard(&mut self, reason: ErrorKind) -> Outcome {
        match reason {
            ErrorKind::BrokenPipe => self.end_with(None),
            _ => self.refuse(&format!("cannot write the output: {reason}")),
        }
    }

    fn end_with(&mut self, code: Option<i32>) -> Outcome {
        let failure = diagnostics::first_failure(&self.vm);
        let exit_code = code.unwrap_or_else(|| match self.host {
            HostKind::Node => node::process::exit_code(&mut self.vm),
            HostKind::Browser => failure.as_ref().map_or(0, |_| EXIT_ERROR),
        });
        let ending = if failure.is_some() { Ending::Error } else { Ending::Ok };
        Outcome { exit_code, ending, message: failure.unwrap_or_default() }
    }

    fn end_by_itself(&mut self) -> Outcome {
        let (outcome, stuck) = (self.end_with(None), diagnostics::describe_stuck_awaits(&self.vm));
        stuck.iter().for_each(|diagnostic| diagnostic.print(&self.vm));
        match stuck.first().filter(|_| outcome.ending == Ending::Ok) {
            Some(first) => Outcome { ending: Ending::Stuck, message: first.summary(&self.vm), ..outcome },
            None => outcome,
        }
    }

    fn end_at_limit(&mut self, halt: Halt, exit_code: i32) -> Outcome {
        let waiting = match self.host {
            HostKind::Node => NodeLoop::of(&self.vm).next_timer(),
            HostKind::Browser => Scheduler::of(&self.vm).next_timer(),
        };
        let diagnostic = diagnostics::describe_limit(&mut self.vm, halt, waiting);
        diagnostic.print(&self.vm);
        Outcome { exit_code, ending: Ending::Limit, message: diagnostic.summary(&self.vm) }
    }

    /// Ends a run through no fault of the program.
    fn refuse(&self, message: &str) -> Outcome {
        Diagnostic { title: message.to_owned(), ..Diagnostic::default() }.print(&self.vm);
        Outcome { exit_code: EXIT_USAGE, ending: Ending::Error, message: message.to_owned() }
    }
}
