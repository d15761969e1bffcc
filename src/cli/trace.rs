//! `loopscope trace`

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use clap::{Args, ValueEnum};
use loopscope::hosts::Surface;
use loopscope::system::{Disk, Files, Output, StandardInput, StandardStreams};
use loopscope::trace::{self, Folding, Options};

use super::Usage;
use super::options::RunOptions;
use super::run::Input;
use super::watchdog;

pub const EXAMPLES: &str = "\
Examples:
  loopscope trace examples/async-await.js
  loopscope trace app.js --format jsonl | jq -r 'select(.type == \"start\") | .why'
  loopscope trace app.js --format chrome -o app.trace.json

Here --max-repeats is 10000 and --timeout is 30s, unless you give them.";

#[derive(Args)]
pub struct Trace {
    #[command(flatten)]
    input: Input,
    /// A story to read, JSON lines, or the Trace Event format of Perfetto and DevTools
    #[arg(long, default_value = "text")]
    format: Format,
    /// Write the trace here instead of to standard output
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Write all of a long loop, a deep recursion or a long run
    #[arg(long)]
    no_fold: bool,
    #[command(flatten)]
    options: RunOptions,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    Jsonl,
    Chrome,
}

impl Trace {
    pub fn execute(self) -> Usage<i32> {
        let mut settings = self.options.traced_settings(self.input.file.as_deref())?;
        let program = self.input.read()?;
        settings.arguments = self.input.arguments;
        watchdog::start(&mut settings, watchdog::Leeway::WIDE);
        watchdog::stop_on_interrupt(&mut settings);
        let settings = settings.with_scenario(&program, &Disk)?;
        let mut options = Options::new(match self.format {
            Format::Text => trace::Format::Text,
            Format::Jsonl => trace::Format::JsonLines,
            Format::Chrome => trace::Format::Chrome,
        });
        if self.no_fold {
            options.folding = Folding::NEVER;
        }
        let destination = self.output.as_ref().map_or("the trace".to_owned(), |path| path.display().to_string());
        let cannot_write = |error: io::Error| format!("cannot write {destination}: {error}");
        let writer: Box<dyn Write> = match &self.output {
            Some(path) if Disk.real_path(path).is_ok_and(|path| Some(path) == program.path) => {
                return Err(format!("{destination} is the program itself; name another file after -o"));
            }
            Some(path) => Box::new(File::create(path).map_err(cannot_write)?),
            None => Box::new(io::stdout()),
        };
        // The story holds each diagnostic, and on a terminal once is enough.
        let is_on_screen = self.format == Format::Text && self.output.is_none() && io::stdout().is_terminal();
        let output: Rc<dyn Output> =
            if is_on_screen { Rc::new(io::sink()) } else { Rc::new(StandardStreams::default()) };
        let surface = Surface { output, files: Rc::new(Disk), input: Box::new(StandardInput::default()) };
        match trace::write(program, Arc::new(settings), surface, options, writer) {
            Ok((outcome, _)) => Ok(outcome.exit_code),
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(0),
            Err(error) => Err(cannot_write(error)),
        }
    }
}
