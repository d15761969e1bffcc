//! `loopscope test`

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anstyle::AnsiColor;
use clap::Args;
use loopscope::event_loop::ClockKind;
use loopscope::suite::{self, TestResult};
use loopscope::system::{Disk, Files};
use loopscope::{EXIT_ERROR, EXIT_INTERRUPTED};

use super::explore::SearchOptions;
use super::options::RunOptions;
use super::{Usage, watchdog};

pub const EXAMPLES: &str = "\
Examples:
  loopscope test tests/
  loopscope test tests/retry.js --update
  loopscope test tests/ --filter cache --explore --junit results.xml";

#[derive(Args)]
pub struct Test {
    /// Programs, or folders to search for those that have a NAME.out or use node:test
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Record what each program does now as its NAME.out and NAME.exit
    #[arg(long)]
    update: bool,
    /// Run only the programs whose path contains this text
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    /// Also write the results to this file, as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Also fail a test whose result depends on timing
    #[arg(long)]
    explore: bool,
    #[command(flatten)]
    search: SearchOptions,
    #[command(flatten)]
    options: RunOptions,
}

impl Test {
    pub fn execute(self) -> Usage<i32> {
        let (programs, mut settings) = (self.programs()?, self.options.fixed_settings()?);
        if self.explore && (settings.clock == ClockKind::Real || settings.schedule.is_some()) {
            return Err("--explore goes with neither --clock real nor --schedule".to_owned());
        }
        watchdog::start(&mut settings, watchdog::Leeway::WIDE);
        watchdog::stop_on_interrupt(&mut settings);
        let search = self.explore.then(|| self.search.options());
        let salvage = |result: &TestResult| {
            watchdog::salvage(&match result.has_passed() {
                true => format!("ok {}\n", result.path.display()),
                false => format!("FAIL {}: {}\n", result.path.display(), result.complaint()),
            })
        };
        let results =
            self.search.threads(&settings.vm)?.install(|| suite::run_in_pool(&programs, &settings, search, salvage));
        let (mut results, mut updated) = (results.map_err(|error| error.to_string())?, Vec::new());
        for result in results.iter_mut().filter(|result| self.update && needs_update(result)) {
            update(result)?;
            updated.push(result.path.clone());
        }
        if let Some(path) = &self.junit {
            write_atomically(path, &suite::junit(&results))?;
        }
        super::print_result(&mut anstream::stdout(), report(&results, &updated, programs.len()))?;
        Ok(match results.iter().all(TestResult::has_passed) {
            _ if settings.limits.is_interrupted() => EXIT_INTERRUPTED,
            true => 0,
            false => EXIT_ERROR,
        })
    }

    fn programs(&self) -> Usage<Vec<PathBuf>> {
        let mut programs = suite::find_programs(&self.paths).map_err(|error| error.to_string())?;
        if programs.is_empty() {
            return Err("found no program that has a NAME.out beside it or uses node:test; \
                to record a first one, name it: loopscope test --update FILE"
                .to_owned());
        }
        let filter = self.filter.as_deref().unwrap_or_default();
        programs.retain(|path| path.to_string_lossy().contains(filter));
        if programs.is_empty() { Err(format!("no test has '{filter}' in its path")) } else { Ok(programs) }
    }
}

fn needs_update(result: &TestResult) -> bool {
    result.is_recordable() && result.expected.as_ref().map_or(!result.checks_itself, |old| *old != result.actual)
}

fn update(result: &mut TestResult) -> Usage<()> {
    let exit_file = Disk.beside(&result.path, "exit");
    match result.actual.exit_code {
        0 if !exit_file.exists() => {}
        0 => fs::remove_file(&exit_file).map_err(|error| format!("cannot remove {}: {error}", exit_file.display()))?,
        code => write_atomically(&exit_file, &format!("{code}\n"))?,
    }
    write_atomically(&Disk.beside(&result.path, "out"), &result.actual.stdout)?;
    result.expected = Some(result.actual.clone());
    Ok(())
}

/// Whenever we are stopped, the file is either the old one or the new.
fn write_atomically(path: &Path, text: &str) -> Usage<()> {
    let write = || -> io::Result<()> {
        // A plain `File`, unlike a private temporary one, gets the usual permissions.
        let folder = path.parent().unwrap_or(Path::new("."));
        let mut file = tempfile::Builder::new().make_in(folder, |name| fs::File::create_new(name))?;
        file.write_all(text.as_bytes())?;
        Ok(file.persist(path).map(drop)?)
    };
    write().map_err(|error| format!("cannot write {}: {error}", path.display()))
}

fn report(results: &[TestResult], updated: &[PathBuf], total: usize) -> String {
    let mut text: String = updated.iter().map(|path| format!("updated {}\n", path.display())).collect();
    for result in results {
        let (path, red) = (result.path.display(), AnsiColor::Red.on_default().bold());
        if !result.has_passed() {
            text += &format!("{red}FAIL{red:#} {path}: {}\n", result.complaint());
            text += &format!("{}{}\n", result.difference(), result.stderr);
        } else if let Some(report) = result.exploration.as_ref().filter(|report| !report.is_complete) {
            text += &format!("note: {path}: {}", report.summary());
        }
    }
    let passed = results.iter().filter(|result| result.has_passed()).count();
    text += &format!("{passed} passed, {} failed", results.len() - passed);
    match total - results.len() {
        0 => text + "\n",
        left => text + &format!(", {left} not run\n"),
    }
}
