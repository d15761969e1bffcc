//! What a search found, as text and as JSON.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use serde_json::json;
use similar::{ChangeTag, TextDiff};

use crate::counts::{counted, grouped};
use crate::event_loop::Schedule;
use crate::{EXIT_ERROR, EXIT_LIMIT, Ending, Outcome};

const MOST_SHOWN: usize = 20;
const MOST_USUAL_LINES: usize = 20;
const BOLD: Style = Style::new().bold();

pub struct Report {
    /// The usual one first, and then by how simple their schedules are.
    pub findings: Vec<Finding>,
    pub schedules: usize,
    /// How many of those were random.
    pub random_schedules: usize,
    /// How many seeds were searched, if the program asks for random numbers.
    pub seeds: Option<u64>,
    pub is_complete: bool,
    pub is_interrupted: bool,
    /// Whether the outcomes printed more than could be kept.
    pub is_out_of_room: bool,
    /// What the usual run wrote there: the whole of its diagnostics, and warnings such as that of a missing route.
    pub usual_stderr: String,
}

/// One outcome, with the simplest schedule that gives it.
pub struct Finding {
    pub stdout: String,
    pub outcome: Outcome,
    pub schedule: Schedule,
    pub causes: Vec<String>,
}

/// The lines that differ with a few around them, in colour: `-` before the old ones and `+` before the new.
pub fn difference(old: &str, new: &str) -> String {
    let (diff, mut text) = (TextDiff::from_lines(old, new), String::new());
    for (index, group) in diff.grouped_ops(3).iter().enumerate() {
        text += if index > 0 { "  ...\n" } else { "" };
        for change in group.iter().flat_map(|operation| diff.iter_changes(operation)) {
            let (sign, style) = match change.tag() {
                ChangeTag::Delete => ('-', AnsiColor::Red.on_default()),
                ChangeTag::Insert => ('+', AnsiColor::Green.on_default()),
                ChangeTag::Equal => (' ', Style::new()),
            };
            let note = if change.missing_newline() { " (no line break)" } else { "" };
            _ = writeln!(text, "{style}{sign}{}{style:#}{note}", change.value().trim_end_matches('\n'));
        }
    }
    text
}

fn indented(text: &str) -> String {
    text.lines().map(|line| format!("    {line}\n")).collect()
}

impl Report {
    pub fn exit_code(&self) -> i32 {
        match &self.findings[..] {
            [only] if only.outcome.ending == Ending::Ok && self.is_complete => 0,
            [only] if only.outcome.ending == Ending::Ok => EXIT_LIMIT,
            _ => EXIT_ERROR,
        }
    }

    pub fn to_json(&self) -> serde_json::Value {
        let outcome = |Finding { stdout, outcome, schedule, causes }: &Finding| {
            json!({
                "stdout": stdout,
                "exit": outcome.exit_code,
                "ending": outcome.ending.name(),
                "message": outcome.message,
                "schedule": schedule.to_string(),
                "causes": causes,
            })
        };
        let outcomes: Vec<_> = self.findings.iter().map(outcome).collect();
        json!({ "outcomes": outcomes, "schedules": self.schedules, "complete": self.is_complete, "seeds": self.seeds })
    }

    /// In colour. `command` is what replays a schedule once `--schedule` is added to it.
    pub fn to_text(&self, command: &str) -> String {
        let (usual, mut text) = (&self.findings[0], format!("{BOLD}Outcome 1, the usual one{BOLD:#}\n"));
        usual.stdout.lines().take(MOST_USUAL_LINES).for_each(|line| text += &format!("     {line}\n"));
        match usual.stdout.lines().count() {
            0 => text += "  It prints nothing.\n",
            count if count <= MOST_USUAL_LINES => {}
            count => text += &format!("     ... and {}\n", counted((count - MOST_USUAL_LINES) as u64, "more line")),
        }
        format!("{text}{}\n{}{}", usual.ending(None), self.others(command), self.summary())
    }

    /// The outcomes besides the usual one, each as a difference from it.
    pub fn others(&self, command: &str) -> String {
        let (usual, mut text) = (&self.findings[0], String::new());
        // A failure matters more than one more order of the same lines.
        let mut others: Vec<_> = self.findings.iter().zip(1..).skip(1).collect();
        others.sort_by_key(|(finding, _)| finding.outcome.ending == Ending::Ok);
        others.truncate(MOST_SHOWN - 1);
        others.sort_by_key(|&(_, number)| number);
        for (finding, number) in others {
            _ = writeln!(text, "{BOLD}Outcome {number}{BOLD:#}");
            for (cause, word) in finding.causes.iter().zip(["when"].into_iter().chain(std::iter::repeat("and"))) {
                _ = writeln!(text, "  {word} {cause}");
            }
            text += &indented(&difference(&usual.stdout, &finding.stdout));
            text += &finding.ending(Some(&usual.outcome));
            _ = writeln!(text, "  Replay: {command} --schedule {}\n", finding.schedule);
        }
        if self.findings.len() > MOST_SHOWN {
            _ = writeln!(text, "... and {} more, which --format json lists.\n", self.findings.len() - MOST_SHOWN);
        }
        text
    }

    pub fn summary(&self) -> String {
        let verdict = match (self.is_complete, self.seeds, self.random_schedules) {
            (true, None, _) => "The search is complete.".to_owned(),
            (true, Some(seeds), _) => format!(
                "The program uses random numbers, so the search is complete only for the {} tried (--seeds).",
                counted(seeds, "seed")
            ),
            _ if self.is_interrupted => "The search was interrupted, so there may be more.".to_owned(),
            _ if self.is_out_of_room => {
                "The search is not complete: the outcomes print more than can be kept.".to_owned()
            }
            _ if self.findings.iter().any(|finding| finding.outcome.ending == Ending::Limit) => {
                "The search is not complete: a limit stopped a run. --until ends a program that runs for ever."
                    .to_owned()
            }
            (false, _, 0) => "The search is not complete, so there may be more: see --max-schedules.".to_owned(),
            (false, _, random) => format!(
                "The search is not complete, so there may be more: the budget (--max-schedules) ran out, and the last \
                 {} were random.",
                grouped(random as u64)
            ),
        };
        let (outcomes, schedules) =
            (counted(self.findings.len() as u64, "outcome"), counted(self.schedules as u64, "schedule"));
        format!("{BOLD}{outcomes}{BOLD:#} in {schedules}. {verdict}\n")
    }
}

impl Finding {
    fn ending(&self, usual: Option<&Outcome>) -> String {
        let (Outcome { exit_code, ending, message }, red) = (&self.outcome, AnsiColor::Red.on_default());
        match ending {
            Ending::Ok if usual.map_or(*exit_code == 0, |usual| *usual == self.outcome) => String::new(),
            Ending::Ok => format!("  It exits with {exit_code}.\n"),
            Ending::Error => format!("  {red}It fails{red:#}, with exit code {exit_code}: {message}\n"),
            Ending::Stuck => format!("  {red}It gets stuck{red:#}: {message}\n"),
            Ending::Limit => format!("  {red}It hits a limit{red:#}: {message}\n"),
        }
    }
}
