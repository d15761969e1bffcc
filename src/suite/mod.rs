//! Runs recorded programs in parallel, and compares each with its `NAME.out` and `NAME.exit`.

mod junit;

use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use rayon::prelude::*;

pub use self::junit::junit;
use crate::explore::{self, Explorer, Report, parallel};
use crate::hosts::{HostKind, Program, Settings, Surface};
use crate::run::{EXIT_USAGE, Ending, Outcome, run};
use crate::runtime::Options;
use crate::system::{Captured, Disk, FileKind, Files, Stream, abridge};

/// For a thread that runs a VM, whatever its options. Only the part that is used takes memory.
pub const THREAD_STACK: usize = 512 << 20;
/// Beyond what the VM may use: for parsing, lowering and dropping the most deeply nested source.
const STACK_MARGIN: usize = 32 << 20;
const STACK_PER_FRAME: usize = 3 << 10;

/// How much of its thread's stack a VM may use.
pub fn vm_stack(options: &Options) -> usize {
    options.max_frames.max(10_000).saturating_mul(STACK_PER_FRAME).min(THREAD_STACK - STACK_MARGIN)
}

/// For each of many threads, which must fit under a cap on address space together.
pub fn thread_stack(options: &Options) -> usize {
    vm_stack(options) + STACK_MARGIN
}

/// How much more than was expected a difference shows.
const MOST_EXTRA_BYTES: usize = 4096;
const MOST_STDERR_BYTES: usize = 32 << 10;

/// What a program printed, and how it exited.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snapshot {
    pub stdout: String,
    pub exit_code: i32,
}

pub struct TestResult {
    pub path: PathBuf,
    /// `None` if the program has no `NAME.out` yet.
    pub expected: Option<Snapshot>,
    pub actual: Snapshot,
    pub stderr: String,
    pub outcome: Outcome,
    /// Whether it uses `node:test`, and so needs no snapshot.
    pub checks_itself: bool,
    /// What its other schedules give, if they were searched.
    pub exploration: Option<Report>,
}

impl TestResult {
    pub fn has_passed(&self) -> bool {
        self.passes_as_usual() && !self.depends_on_timing()
    }

    fn passes_as_usual(&self) -> bool {
        match &self.expected {
            Some(expected) => *expected == self.actual,
            None => self.checks_itself && is_success(&self.outcome),
        }
    }

    /// With no snapshot, only whether the tests pass counts, and not what they print.
    fn depends_on_timing(&self) -> bool {
        self.exploration.as_ref().is_some_and(|report| match self.expected {
            Some(_) => report.findings.len() > 1,
            None => report.findings.iter().any(|finding| !is_success(&finding.outcome)),
        })
    }

    /// Whether the run reached the program's own end, so that what it did is worth keeping.
    pub fn is_recordable(&self) -> bool {
        let Outcome { ending, exit_code, .. } = self.outcome;
        ending != Ending::Limit && (ending, exit_code) != (Ending::Error, EXIT_USAGE)
    }

    /// Why it failed, in one line.
    pub fn complaint(&self) -> &str {
        match &self.expected {
            _ if self.passes_as_usual() => "its result depends on timing",
            _ if !self.outcome.message.is_empty() => &self.outcome.message,
            Some(expected) if differs_only_in_blanks(&expected.stdout, &self.actual.stdout) => {
                "it differs from its snapshot only in blanks at the end of a line or of the file, which editors often change"
            }
            Some(_) => "it differs from its snapshot",
            None if self.checks_itself => "its exit code is not 0",
            None => "it has no snapshot; --update records one",
        }
    }

    /// In colour: what differs, with `-` before the expected lines and `+` before the actual ones.
    pub fn difference(&self) -> String {
        if let Some(report) = self.exploration.as_ref().filter(|_| self.passes_as_usual()) {
            return report.others(&format!("loopscope run {}", self.path.display())) + &report.summary();
        }
        let Some(expected) = &self.expected else {
            return if self.checks_itself { self.actual.stdout.clone() } else { String::new() };
        };
        let actual = abridge(self.actual.stdout.clone(), expected.stdout.len() + MOST_EXTRA_BYTES);
        let mut text = explore::difference(&expected.stdout, &actual);
        if expected.exit_code != self.actual.exit_code {
            text += &format!("-exit code {}\n+exit code {}\n", expected.exit_code, self.actual.exit_code);
        }
        text
    }
}

fn is_success(outcome: &Outcome) -> bool {
    outcome.exit_code == 0 && outcome.ending == Ending::Ok
}

fn differs_only_in_blanks(one: &str, other: &str) -> bool {
    one != other && one.trim_end().lines().map(str::trim_end).eq(other.trim_end().lines().map(str::trim_end))
}

fn uses_node_test(text: &str) -> bool {
    ["'node:test'", "\"node:test\""].iter().any(|specifier| text.contains(specifier))
}

/// The files among `paths`, and beneath the folders every program that has a `NAME.out` or uses `node:test`.
pub fn find_programs(paths: &[PathBuf]) -> io::Result<Vec<PathBuf>> {
    let mut programs = Vec::new();
    for path in paths {
        match Disk.metadata(path).map_err(|error| name_in_error(path, &error))?.kind {
            FileKind::Directory => search(path, &mut programs)?,
            _ => programs.push(path.clone()),
        }
    }
    Ok(programs)
}

fn search(folder: &Path, programs: &mut Vec<PathBuf>) -> io::Result<()> {
    for name in Disk.list(folder)?.into_iter().filter(|name| !name.starts_with('.') && name != "node_modules") {
        let path = folder.join(name);
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        if Disk.link_metadata(&path)?.kind == FileKind::Directory {
            search(&path, programs)?;
        } else if ["js", "mjs", "cjs", "html"].iter().any(|own| extension == *own)
            && (path.with_extension("out").exists()
                || Disk.kind(&path) == Some(FileKind::File)
                    && Disk.read_text(&path).is_ok_and(|text| uses_node_test(&text)))
        {
            programs.push(path);
        }
    }
    Ok(())
}

/// A pool whose threads have room for a VM. By default it has one for each core.
pub fn threads(count: Option<usize>, options: &Options) -> io::Result<rayon::ThreadPool> {
    rayon::ThreadPoolBuilder::new()
        .num_threads(count.unwrap_or(0))
        .stack_size(thread_stack(options))
        .build()
        .map_err(io::Error::other)
}

/// Runs each on a VM of its own, on every core. The results keep the order of the programs.
pub fn run_programs(programs: &[PathBuf], settings: &Settings) -> io::Result<Vec<TestResult>> {
    threads(None, &settings.vm)?.install(|| run_in_pool(programs, settings, None))
}

/// The same on the present pool of [`threads`]. With `search`, each program's other schedules are explored too.
/// A program that has not started by the time of an interrupt has no result.
pub fn run_in_pool(
    programs: &[PathBuf],
    settings: &Settings,
    search: Option<explore::Options>,
) -> io::Result<Vec<TestResult>> {
    let run_one = |path: &PathBuf| run_program(path, settings, search).map_err(|error| name_in_error(path, &error));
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
    let Ok(mut stdout) = Disk.read_text(&program.with_extension("out")) else { return Ok(None) };
    // An editor or a checkout may have changed the line endings.
    if stdout.replace("\r\n", "\n") == actual.stdout.replace("\r\n", "\n") {
        stdout.clone_from(&actual.stdout);
    }
    let exit_code = Disk.read_text(&program.with_extension("exit")).map_or(Ok(0), |text| text.trim().parse());
    let exit_code = exit_code.map_err(|_| io::Error::other("its .exit file must hold one whole number"))?;
    Ok(Some(Snapshot { stdout, exit_code }))
}

fn name_in_error(path: &Path, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}
