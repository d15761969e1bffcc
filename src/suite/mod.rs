//! Runs recorded programs in parallel, and compares each with its `NAME.out` and `NAME.exit`.

mod discovery;
mod junit;
mod result;

use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use rayon::prelude::*;

pub use self::discovery::find_programs;
use self::discovery::uses_node_test;
pub use self::junit::junit;
use self::result::MOST_EXTRA_BYTES;
pub use self::result::{Snapshot, TestResult};
use crate::explore::{self, Explorer, parallel};
use crate::hosts::{HostKind, Program, Settings, Surface};
use crate::run::{Ending, run};
use crate::system::{Captured, Disk, Files, Stream, abridge};
use crate::threads::{self, vm_stack};

const MOST_STDERR_BYTES: usize = 32 << 10;

/// Runs each on a VM of its own, on every core. The results keep the order of the programs.
pub fn run_programs(programs: &[PathBuf], settings: &Settings) -> io::Result<Vec<TestResult>> {
    threads::pool(None, &settings.vm)?.install(|| run_in_pool(programs, settings, None, |_| {}))
}

/// The same on the present [pool](threads::pool). With `search`, each program's other schedules are explored too.
/// A program that has not started by the time of an interrupt has no result.
pub fn run_in_pool(
    programs: &[PathBuf],
    settings: &Settings,
    search: Option<explore::Options>,
    on_result: impl Fn(&TestResult) + Sync,
) -> io::Result<Vec<TestResult>> {
    let run_one = |path: &PathBuf| {
        run_program(path, settings, search).inspect(&on_result).map_err(|error| name_in_error(path, &error))
    };
    programs.par_iter().with_max_len(1).filter(|_| !settings.limits.is_interrupted()).map(run_one).collect()
}

fn run_program(path: &Path, settings: &Settings, search: Option<explore::Options>) -> io::Result<TestResult> {
    let mut settings = settings.clone();
    settings.vm.native_stack = vm_stack(&settings.vm);
    settings.host = HostKind::required_by(path).unwrap_or(settings.host);
    let program = Program::read(&Disk, path)?;
    // It comes first, since the plain run may change the files. That run reports a scenario that is wrong.
    let explorer = search.and_then(|search| Explorer::new(program.clone(), settings.clone(), search, &Disk).ok());
    let exploration = explorer.map(|explorer| parallel::explore(&explorer, |_| {}));
    let (output, checks_itself) = (Rc::new(Captured::default()), uses_node_test(&program.source.text));
    let surface = Surface { files: Rc::new(Disk), ..Surface::new(output.clone()) };
    let outcome = run(program, Arc::new(settings), surface);
    let mut actual = Snapshot { stdout: output.text(Stream::Stdout), exit_code: outcome.exit_code };
    let expected = read_snapshot(path, &actual)?;
    if outcome.ending == Ending::Limit {
        let expected_bytes = expected.as_ref().map_or(0, |expected| expected.stdout.len());
        actual.stdout = abridge(actual.stdout, expected_bytes + MOST_EXTRA_BYTES);
    }
    let stderr = abridge(output.text(Stream::Stderr), MOST_STDERR_BYTES);
    Ok(TestResult { path: path.to_owned(), expected, actual, stderr, outcome, checks_itself, exploration })
}

fn read_snapshot(program: &Path, actual: &Snapshot) -> io::Result<Option<Snapshot>> {
    let Ok(mut stdout) = Disk.read_text(&Disk.beside(program, "out")) else { return Ok(None) };
    // An editor or a checkout may have changed the line endings.
    if stdout.replace("\r\n", "\n") == actual.stdout.replace("\r\n", "\n") {
        stdout.clone_from(&actual.stdout);
    }
    let exit_code = Disk.read_text(&Disk.beside(program, "exit")).map_or(Ok(0), |text| text.trim().parse());
    let exit_code = exit_code.map_err(|_| io::Error::other("its .exit file must hold one whole number"))?;
    Ok(Some(Snapshot { stdout, exit_code }))
}

fn name_in_error(path: &Path, error: &io::Error) -> io::Error {
    let message = match error.kind() {
        io::ErrorKind::NotFound => format!("there is no file or folder {}", path.display()),
        _ => format!("{}: {error}", path.display()),
    };
    io::Error::new(error.kind(), message)
}
