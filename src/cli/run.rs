//! `loopscope run`

use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use clap::Args;
use loopscope::Execution;
use loopscope::event_loop::Hooks;
use loopscope::hosts::{Program, Surface};
use loopscope::system::{Disk, StandardInput, StandardStreams, decode};

use super::Usage;
use super::options::RunOptions;
use super::watchdog;

pub const EXAMPLES: &str = "\
Examples:
  loopscope app.js -- first second
  loopscope -e 'setTimeout(console.log, 7 * 864e5, \"a week later\")'
  loopscope clock.js --until 90s --seed 1
  cat app.js | loopscope -";

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    options: RunOptions,
}

/// Which program a command is about.
#[derive(Args)]
pub struct Input {
    /// The program, or - for standard input
    pub file: Option<PathBuf>,
    /// Run this text instead of a file
    #[arg(short, long, value_name = "CODE", conflicts_with = "file", allow_hyphen_values = true)]
    eval: Option<String>,
    /// What the program finds in process.argv
    #[arg(last = true, value_name = "ARGS")]
    pub arguments: Vec<String>,
}

impl Run {
    pub fn execute(self) -> Usage<i32> {
        let mut settings = self.options.live_settings(self.input.file.as_deref())?;
        let program = self.input.read()?;
        settings.arguments = self.input.arguments;
        watchdog::start(&mut settings, watchdog::Leeway::TIGHT);
        watchdog::stop_on_interrupt(&mut settings);
        let output = Rc::new(StandardStreams::default());
        let surface = Surface { output, files: Rc::new(Disk), input: Box::new(StandardInput::default()) };
        let mut execution = Execution::new(program, Arc::new(settings), surface, Hooks::default());
        let outcome = execution.run();
        // The process is about to end, which frees a large heap faster than we could.
        std::mem::forget(execution);
        Ok(outcome.exit_code)
    }
}

impl Input {
    pub fn is_given(&self) -> bool {
        self.file.is_some() || self.eval.is_some()
    }

    pub fn read(&self) -> Usage<Arc<Program>> {
        match (&self.eval, self.file.as_deref()) {
            (Some(text), _) => Ok(Program::from_text("[eval]", text)),
            (_, Some(file)) if file != Path::new("-") => read_program(file),
            (_, None) if io::stdin().is_terminal() => Err("name a program to run, or try --help".to_owned()),
            _ => {
                let mut bytes = Vec::new();
                io::stdin().read_to_end(&mut bytes).map_err(|error| format!("cannot read standard input: {error}"))?;
                Ok(Program::from_text("[stdin]", decode(&bytes)))
            }
        }
    }
}

pub fn read_program(file: &Path) -> Usage<Arc<Program>> {
    Program::read(&Disk, file).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => format!("there is no file {}", file.display()),
        _ if file.is_dir() => format!("{} is a folder; name a file in it", file.display()),
        _ => format!("cannot read {}: {error}", file.display()),
    })
}
