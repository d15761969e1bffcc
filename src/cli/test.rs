//! `loopscope test`

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use loopscope::EXIT_ERROR;
use loopscope::suite::{self, TestResult};

use super::Usage;
use super::options::RunOptions;

pub const EXAMPLES: &str = "Example:\n  loopscope test tests/";

#[derive(Args)]
pub struct Test {
    /// Programs, or folders to search for those that have a NAME.out
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    options: RunOptions,
}

impl Test {
    pub fn execute(self) -> Usage<i32> {
        let programs = suite::find_programs(&self.paths).map_err(|error| error.to_string())?;
        if programs.is_empty() {
            return Err("found no program with a NAME.out beside it".to_owned());
        }
        let settings = self.options.fixed_settings()?;
        let results = suite::run_programs(&programs, &settings).map_err(|error| error.to_string())?;
        // A reader that has gone away does not change the verdict.
        report(&results).ok();
        Ok(if results.iter().all(TestResult::has_passed) { 0 } else { EXIT_ERROR })
    }
}

fn report(results: &[TestResult]) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    let failures: Vec<_> = results.iter().filter(|result| !result.has_passed()).collect();
    for failure in &failures {
        writeln!(stdout, "FAIL {}\n{}{}", failure.path.display(), failure.difference(), failure.stderr)?;
    }
    writeln!(stdout, "{} passed, {} failed", results.len() - failures.len(), failures.len())
}
