//! A program that is given piece by piece, and whose clock moves only on request. The prompt is built on it, and so is
//! any program that embeds the interpreter.

mod driver;
mod input;
mod pending;

use std::rc::Rc;
use std::sync::Arc;

use driver::Driver;

pub use pending::Pending;

use crate::event_loop::{EventLoop, Hooks, Latency, Stop, TaskKind, Time};
use crate::heap::Value;
use crate::hosts::{Environment, Program, Settings, Surface};
use crate::run::{EXIT_INTERRUPTED, Ending, Execution, Outcome};
use crate::runtime::{Completion, Halt, Native, Vm};

/// What is due within this time counts as ready, as a zero timeout is.
const MOMENT: Time = Time::from_millis(1);

/// Why a call to a [`Session`] did not get to its end. The whole diagnostic has gone to the session's standard error.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    /// The code has a syntax error, threw, or awaits a promise that nothing can settle.
    Error(String),
    /// A limit stopped the code. The session can go on.
    Limit(String),
    /// [`Limits::interrupt`](crate::event_loop::Limits) stopped the code. The session can go on once that is cleared.
    Interrupted,
    /// The session is over, with this exit code: `process.exit` was called, `until` has come, or the output is closed.
    Ended(i32),
}

impl std::fmt::Display for Failure {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Failure::Error(message) | Failure::Limit(message) => formatter.write_str(message),
            Failure::Interrupted => formatter.write_str("interrupted"),
            Failure::Ended(code) => write!(formatter, "ended with exit code {code}"),
        }
    }
}

impl std::error::Error for Failure {}

/// One JavaScript world with its event loop. An uncaught error does not end it, and the limits on steps and real time
/// count afresh in each call.
pub struct Session {
    execution: Execution,
    driver: Driver,
    ledger: Rc<pending::Ledger>,
    exit_code: Option<i32>,
}

impl Session {
    /// Under Node, `require` and the built-in modules are globals, as at Node's own prompt.
    pub fn new(settings: Settings, surface: Surface) -> Result<Session, Failure> {
        let program = Program::from_text("[repl]", include_str!("globals.js"));
        let settings = settings.with_scenario(&program, &*surface.files).map_err(Failure::Error)?;
        let (host, ledger) = (settings.host, Rc::new(pending::Ledger::default()));
        let hooks = Hooks { observer: Some(ledger.clone()), ..Hooks::default() };
        let mut execution = Execution::new(program, Arc::new(settings), surface, hooks);
        let driver = Driver::attach(&mut execution.vm, host);
        let mut session = Session { execution, driver, ledger, exit_code: None };
        // The user's limit is for the user's code.
        session.vm().allow_steps(None);
        let started = session.driver.start(&mut session.execution.vm);
        started.map_err(|throw| session.recover(Err(throw)))?;
        Ok(session)
    }

    /// For making and reading values. A value stays alive until the session next runs code, unless that code can reach it.
    pub fn vm(&mut self) -> &mut Vm {
        &mut self.execution.vm
    }

    /// Makes a Rust function a global.
    pub fn define(&mut self, native: &'static Native) {
        self.vm().scoped(|vm| {
            let function = vm.shared_native(native);
            vm.put(vm.global(), native.name, function);
        });
    }

    /// The time since the session began, on its own clock.
    pub fn now(&self) -> Time {
        EventLoop::of(&self.execution.vm).now(&self.execution.vm)
    }

    /// The callbacks that have yet to run, soonest first.
    pub fn pending(&self) -> Vec<Pending> {
        self.ledger.list(&self.execution.vm)
    }

    /// Lets time pass, and runs all that falls due in it.
    pub fn advance(&mut self, duration: Time) -> Result<(), Failure> {
        let end = self.now() + duration;
        self.within_limits(|session| {
            // What is due at the very end may be queued behind the alarm, and then needs another.
            loop {
                let started = session.ledger.started();
                session.turn_before(end, |_| true)?;
                if !session.ledger.has_timed_work_by(end) || session.ledger.started() <= started + 1 {
                    return Ok(());
                }
            }
        })
    }

    /// Runs what needs no time to pass: immediates, messages, zero timeouts, file calls and whatever is overdue.
    pub fn run_ready(&mut self) -> Result<(), Failure> {
        let end = self.now() + MOMENT;
        self.within_limits(|session| session.turn_before(end, |session| session.ledger.has_work_by(end)))
    }

    /// Runs the event loop until nothing is left that would keep a program alive.
    pub fn run_until_idle(&mut self) -> Result<(), Failure> {
        self.within_limits(|session| session.turn_while(|_| true))
    }

    /// Ends the session as a program ends, with Node's `exit` event, and gives the exit code.
    pub fn finish(mut self) -> i32 {
        match self.within_limits(|session| session.driver.finish(&mut session.execution.vm)) {
            Ok(code) | Err(Failure::Ended(code)) => code,
            Err(Failure::Interrupted) => EXIT_INTERRUPTED,
            Err(_) => crate::EXIT_LIMIT,
        }
    }

    fn turn_while(&mut self, goes_on: impl Fn(&Session) -> bool) -> Completion<()> {
        while self.driver.is_alive() && goes_on(self) {
            self.execution.vm.scoped(|vm| self.driver.turn(vm))?;
        }
        Ok(())
    }

    /// An idle loop jumps to its next task, so an empty task at `end`, the alarm, keeps it from jumping further.
    fn turn_before(&mut self, end: Time, goes_on: impl Fn(&Session) -> bool) -> Completion<()> {
        static RING: Native = Native::new("", 0, |_, _| Ok(Value::UNDEFINED));
        let (wait, vm) = (end.saturating_sub(self.now()), &mut self.execution.vm);
        let (event_loop, ring) = (EventLoop::of(vm), vm.shared_native(&RING));
        let alarm = event_loop.new_task(vm, TaskKind::Lifecycle, ring, &[]);
        let operation = event_loop.start_operation(vm, alarm, Latency::exactly(wait));
        self.ledger.set_alarm(alarm.id);
        let result = self.turn_while(|session| session.ledger.is_alarm_set() && goes_on(session));
        event_loop.cancel_operation(&self.execution.vm, operation);
        result
    }

    fn within_limits<T>(&mut self, work: impl FnOnce(&mut Session) -> Completion<T>) -> Result<T, Failure> {
        if let Some(code) = self.exit_code {
            return Err(Failure::Ended(code));
        }
        let environment = Environment::of(self.vm());
        self.vm().allow_steps(environment.settings.vm.max_steps);
        EventLoop::of(self.vm()).start_afresh();
        let result = environment.settings.limits.supervise(&environment.program.source, || work(self));
        let result = result.map_err(|throw| self.recover(Err(throw)));
        environment.output.flush().ok();
        result
    }

    /// Reports a halt, and drops the work that was in hand, which would otherwise hold up the next input too.
    fn recover(&mut self, halted: Completion<()>) -> Failure {
        let event_loop = EventLoop::of(self.vm());
        let is_interrupt =
            self.vm().halt_reason() == Some(Halt::Host) && matches!(event_loop.stop_reason(), Some(Stop::Interrupt));
        let Outcome { exit_code, ending, message } = self.execution.conclude(halted);
        if ending != Ending::Limit {
            self.exit_code = Some(exit_code);
            return Failure::Ended(exit_code);
        }
        event_loop.current_task().inspect(|task| self.ledger.remove(task.id));
        self.driver.discard_jobs(&mut self.execution.vm);
        self.vm().collect_garbage();
        if is_interrupt { Failure::Interrupted } else { Failure::Limit(message) }
    }
}
