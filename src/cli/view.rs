//! `loopscope view`

use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use clap::Args;
use loopscope::hosts::{Settings, Surface};
use loopscope::system::{Disk, Files, StandardInput, StandardStreams};
use loopscope::trace::{self, Options};
use loopscope::viewer::{self, Editor};

use super::Usage;
use super::options::RunOptions;
use super::run::Input;
use super::server::Server;
use super::watchdog;

pub const EXAMPLES: &str = "\
Examples:
  loopscope view
  loopscope view examples/async-await.js
  loopscope view app.js -o app.html

Here --max-repeats is 10000 and --timeout is 30s, unless you give them.";

#[derive(Args)]
pub struct View {
    #[command(flatten)]
    input: Input,
    /// Write one page that replays the run, instead of serving the editor
    #[arg(short, long, value_name = "OUT.html")]
    output: Option<PathBuf>,
    /// The port on 127.0.0.1 [default: any that is free]
    #[arg(long, value_name = "N", conflicts_with = "output")]
    port: Option<u16>,
    /// Only print the address
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    options: RunOptions,
}

impl View {
    pub fn execute(self) -> Usage<i32> {
        let mut settings = self.options.traced_settings(self.input.file.as_deref())?;
        settings.arguments.clone_from(&self.input.arguments);
        match &self.output {
            Some(path) => self.record(settings, path),
            None => self.serve(settings),
        }
    }

    fn record(&self, mut settings: Settings, path: &Path) -> Usage<i32> {
        let program = self.input.read()?;
        if Disk.real_path(path).is_ok_and(|path| Some(path) == program.path) {
            return Err(format!("{} is the program itself; name another file after -o", path.display()));
        }
        watchdog::start(&mut settings, watchdog::Leeway::WIDE);
        watchdog::stop_on_interrupt(&mut settings);
        let settings = Arc::new(settings.with_scenario(&program, &Disk)?);
        let output = Rc::new(StandardStreams::default());
        let surface = Surface { output, files: Rc::new(Disk), input: Box::new(StandardInput::default()) };
        let cannot_write = |error| format!("cannot write {}: {error}", path.display());
        let (outcome, lines) =
            trace::write(program, settings, surface, Options::for_page(), Vec::new()).map_err(cannot_write)?;
        fs::write(path, viewer::recording_page(&String::from_utf8_lossy(&lines))).map_err(cannot_write)?;
        Ok(outcome.exit_code)
    }

    fn serve(&self, mut settings: Settings) -> Usage<i32> {
        let program = self.input.is_given().then(|| self.input.read()).transpose()?;
        if let Some(program) = &program {
            settings.clone().with_scenario(program, &Disk)?;
        }
        let has_file = program.as_ref().is_some_and(|program| program.path.is_some());
        if !(has_file || settings.access.read.is_empty() && settings.access.write.is_empty()) {
            return Err("the editor reaches the disk only for a FILE; name one, or leave out --allow-*".to_owned());
        }
        let server = Server::listen(self.port.unwrap_or(0))?;
        println!("{}", server.url());
        eprintln!("The viewer is at that address. Ctrl-C stops it.");
        if !self.no_open && open::that_detached(server.url()).is_err() {
            eprintln!("No browser would open, so paste the address into one.");
        }
        watchdog::start(&mut settings, watchdog::Leeway::WIDE);
        server.serve(&Editor { settings, program });
        Ok(0)
    }
}
