//! `loopscope repl`

mod commands;
mod lines;

use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use clap::Args;
use commands::{Command, say};
use lines::{Line, Lines};
use loopscope::hosts::Surface;
use loopscope::system::{Disk, StandardStreams};
use loopscope::{EXIT_INTERRUPTED, EXIT_LIMIT, Failure, Session};

use super::options::RunOptions;
use super::{Usage, watchdog};

pub const EXAMPLES: &str = "\
Examples:
  loopscope repl --host browser --timeout 5s
  echo 'await Promise.all([1, 2])' | loopscope repl

At the prompt, .help lists its commands.";

#[derive(Args)]
pub struct Repl {
    #[command(flatten)]
    options: RunOptions,
}

struct Prompt {
    session: Session,
    lines: Lines,
    /// Clear only while an input is running and has not been asked to stop.
    interrupt: Arc<AtomicBool>,
    has_met_limit: bool,
}

impl Repl {
    pub fn execute(self) -> Usage<i32> {
        let mut settings = self.options.live_settings(None)?;
        if settings.schedule.is_some() {
            return Err("--schedule replays a whole program, so it cannot apply at the prompt".to_owned());
        }
        watchdog::start(&mut settings, watchdog::Leeway::WIDE);
        let interrupt = watch_for_interrupt();
        settings.limits.interrupt = Some(interrupt.clone());
        let surface = Surface { files: Rc::new(Disk), ..Surface::new(Rc::new(StandardStreams::default())) };
        let session = Session::new(settings, surface).map_err(|failure| failure.to_string())?;
        let unreadable = |error| format!("cannot read standard input: {error}");
        let mut prompt = Prompt { session, lines: Lines::open().map_err(unreadable)?, interrupt, has_met_limit: false };
        if prompt.lines.is_terminal() {
            say(concat!("loopscope ", env!("CARGO_PKG_VERSION"), ". Timers wait for .advance or .run; see .help."));
        }
        prompt.run(Session::run_ready);
        prompt.converse().map_err(unreadable)?;
        prompt.interrupt.store(false, Ordering::Relaxed);
        let code = prompt.session.finish();
        // A person has seen the message and gone on, but a script has only the code to go by.
        Ok(if code == 0 && prompt.has_met_limit && !prompt.lines.is_terminal() { EXIT_LIMIT } else { code })
    }
}

impl Prompt {
    fn converse(&mut self) -> rustyline::Result<()> {
        let (mut input, mut goes_on, mut was_cancelled) = (String::new(), true, false);
        while goes_on {
            let line = self.lines.read(if input.is_empty() { "> " } else { "... " })?;
            let is_second_cancel = std::mem::take(&mut was_cancelled);
            goes_on = match line {
                Line::Text(line) => self.take_line(&mut input, line.trim_start_matches('\u{feff}')),
                Line::Cancel if is_second_cancel => false,
                Line::Cancel => {
                    was_cancelled = std::mem::take(&mut input).is_empty();
                    if was_cancelled {
                        say("(To leave, press Ctrl-C again or Ctrl-D, or type .exit)");
                    }
                    true
                }
                Line::End => {
                    self.end_input(&input);
                    false
                }
            };
        }
        Ok(())
    }

    /// Says whether the session goes on.
    fn take_line(&mut self, input: &mut String, line: &str) -> bool {
        match Command::parse(line) {
            Some(Ok(Command::Exit)) => return false,
            Some(Ok(Command::Break)) => input.clear(),
            // Within an input, a line such as `.then(f)` is code.
            Some(command) if input.is_empty() => {
                self.lines.remember(line);
                match command {
                    Ok(command) => return self.run(|session| command.execute(session)),
                    Err(problem) => eprintln!("error: {problem}"),
                }
            }
            None if input.is_empty() && line.trim().is_empty() => return self.run(Session::run_ready),
            _ => {
                input.extend([line, "\n"]);
                if !self.session.is_unfinished(input) {
                    let text = std::mem::take(input);
                    self.lines.remember(text.trim_end());
                    return self.run(|session| evaluate(session, &text));
                }
            }
        }
        true
    }

    /// Piped input ends as a program does, with all its pending work. A person who leaves wants no more.
    fn end_input(&mut self, unfinished: &str) {
        if !self.lines.is_terminal() {
            self.run(|session| {
                if !unfinished.is_empty() {
                    session.evaluate(unfinished.trim_end()).ok();
                }
                session.run_until_idle()
            });
        }
    }

    /// Says whether the session goes on.
    fn run(&mut self, work: impl FnOnce(&mut Session) -> Result<(), Failure>) -> bool {
        self.interrupt.store(false, Ordering::Relaxed);
        let result = work(&mut self.session);
        self.interrupt.store(true, Ordering::Relaxed);
        self.has_met_limit |= matches!(result, Err(Failure::Limit(_)));
        !matches!(result, Err(Failure::Ended(_)))
    }
}

fn evaluate(session: &mut Session, text: &str) -> Result<(), Failure> {
    match session.evaluate_and_print(text) {
        Ok(_) | Err(Failure::Error(_)) => session.run_ready(),
        Err(failure) => Err(failure),
    }
}

/// Ctrl-C stops the input that is running. With none to stop, or one that does not respond, it ends the process. While a
/// line is being edited it is a key, and does not come here.
fn watch_for_interrupt() -> Arc<AtomicBool> {
    let flag = Arc::new(AtomicBool::new(false));
    let shared = flag.clone();
    let on_interrupt = move || {
        if shared.swap(true, Ordering::Relaxed) {
            watchdog::end(EXIT_INTERRUPTED, "");
        }
    };
    ctrlc::set_handler(on_interrupt).ok();
    flag
}
