//! The prompt's own commands, which start with a dot.

use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use loopscope::event_loop::TaskKind;
use loopscope::{Failure, Pending, Session};

use crate::cli::{Usage, quantities, run};

pub const HELP: &str = "\
.pending       List the callbacks that have yet to run
.advance TIME  Let time pass, such as 500ms or 2h, and run what falls due
.run           Run the event loop until it is empty
.clock         Show the time since the start
.load FILE     Run a file's text as one input
.break         Drop an unfinished input
.help          Show this list
.exit          Leave (or Ctrl-D)

The clock stands still between inputs; a top-level await moves it as far as it needs.
Ctrl-C stops the input that is running. _ is the last result.";

pub enum Command {
    Pending,
    Advance(Duration),
    Run,
    Clock,
    Load(String),
    Break,
    Help,
    Exit,
}

impl Command {
    /// `None` if the line is JavaScript, as `.5` is.
    pub fn parse(line: &str) -> Option<Usage<Command>> {
        let words = line.trim().strip_prefix('.').filter(|words| words.starts_with(char::is_alphabetic))?;
        let (name, argument) = words.split_once(char::is_whitespace).unwrap_or((words, ""));
        Some(match (name, argument.trim()) {
            ("pending", "") => Ok(Command::Pending),
            ("advance", time) => quantities::duration(time).map(Command::Advance),
            ("run", "") => Ok(Command::Run),
            ("clock", "") => Ok(Command::Clock),
            ("load", "") => Err("expected the name of a file".to_owned()),
            ("load", file) => Ok(Command::Load(file.to_owned())),
            ("break", "") => Ok(Command::Break),
            ("help", "") => Ok(Command::Help),
            ("exit", "") => Ok(Command::Exit),
            _ => Err(format!("there is no command .{words}; try .help")),
        })
    }

    pub fn execute(self, session: &mut Session) -> Result<(), Failure> {
        match self {
            Command::Pending => say(&describe_pending(session)),
            Command::Advance(duration) => session.advance(duration)?,
            Command::Run => session.run_until_idle()?,
            Command::Clock => say(&format!("{} ms", session.now().as_millis())),
            Command::Load(file) => match run::read_program(Path::new(&file)) {
                Ok(program) => super::evaluate(session, &program.source.text)?,
                Err(problem) => eprintln!("error: {problem}"),
            },
            Command::Help => say(HELP),
            Command::Break | Command::Exit => {}
        }
        Ok(())
    }
}

/// If the reader has gone, the next result ends the session.
pub fn say(text: &str) {
    writeln!(io::stdout(), "{text}").ok();
}

fn describe_pending(session: &Session) -> String {
    let now = session.now().as_millis();
    let describe = |Pending { kind, due, code, origin }| {
        let when = match due.map_or(0, |due| due.as_millis().saturating_sub(now)) {
            0 => "next".to_owned(),
            wait => format!("in {wait} ms"),
        };
        let origin = origin.map(|origin| format!("({origin})")).unwrap_or_default();
        format!("{when:<13} {:<15} {}", kind_name(kind), format!("{code} {origin}").trim()).trim_end().to_owned()
    };
    let lines: Vec<_> = session.pending().into_iter().map(describe).collect();
    if lines.is_empty() { "nothing is pending".to_owned() } else { lines.join("\n") }
}

fn kind_name(kind: TaskKind) -> String {
    match kind {
        TaskKind::AnimationFrame => "animation frame".to_owned(),
        _ => format!("{kind:?}").to_lowercase(),
    }
}
