//! Judges what a program did, and words the failure.

use std::path::PathBuf;

use crate::explore::{self, Report};
use crate::run::{EXIT_USAGE, Ending, Outcome};
use crate::system::abridge;

/// How much more than was expected a difference shows.
pub(super) const MOST_EXTRA_BYTES: usize = 4096;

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
