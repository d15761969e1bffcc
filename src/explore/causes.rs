//! Says in words how a run's order differs from the usual one.

use rustc_hash::FxHashMap;
use url::{Position, Url};

use super::conflicts::Conflicts;
use super::history::{History, StepId, Subject, Wait};
use crate::diagnostics::Location;
use crate::event_loop::{Task, TaskKind, Time};
use crate::hosts::web::network::url_of;
use crate::runtime::Vm;

const MOST_CAUSES: usize = 4;

pub fn label_of(vm: &Vm, task: &Task) -> String {
    let place = task.origin.map(|origin| Location::from(origin).file_and_line(vm));
    let url = url_of(task).and_then(|url| Url::parse(&url).ok());
    let noun = match task.kind {
        TaskKind::File if let Some(url) = &url => return format!("the loading of {}", url.path()),
        TaskKind::Network => {
            let detail = url.as_ref().map_or("", |url| url.query().unwrap_or(&url[Position::BeforePath..]));
            return place.map_or(format!("the reply to {detail}"), |place| format!("the reply to {place} ({detail})"));
        }
        TaskKind::Script => "script",
        TaskKind::Tick => "tick",
        TaskKind::Timeout => "timeout",
        TaskKind::Interval => "interval",
        TaskKind::Immediate => "immediate",
        TaskKind::File => "file call",
        TaskKind::Message => "message",
        TaskKind::Close => "close event",
        TaskKind::Input => "user's input",
        TaskKind::AnimationFrame => "animation frame",
        TaskKind::Idle => "idle callback",
        TaskKind::Lifecycle => "host's own event",
    };
    place.map_or(format!("the {noun}"), |place| format!("the {noun} at {place}"))
}

/// Numbers the steps of several runs, so that one step has one number whatever the order.
#[derive(Default)]
struct Identities(FxHashMap<(Option<usize>, String, usize), usize>);

impl Identities {
    fn of(&mut self, history: &History) -> Vec<usize> {
        let (mut identities, mut siblings) = (Vec::new(), FxHashMap::default());
        for step in &history.steps {
            let parent = step.parents.first().filter(|_| step.wait != Wait::Join).map(|&parent| identities[parent]);
            let ordinal = *siblings.entry((parent, &step.label)).and_modify(|count| *count += 1).or_insert(0);
            let next = self.0.len();
            identities.push(*self.0.entry((parent, step.label.clone(), ordinal)).or_insert(next));
        }
        identities
    }
}

/// Each step that others overtook, with the last of those that it has anything to do with.
pub fn describe(usual: &History, history: &History, conflicts: Option<&Conflicts>) -> Vec<String> {
    let mut identities = Identities::default();
    let usual_steps: FxHashMap<_, _> = identities.of(usual).into_iter().zip(&usual.steps).collect();
    // A step that never ran comes after all that did.
    let usual_turn = |identity| Some(usual_steps.get(&identity)?.turn.unwrap_or(usize::MAX));
    let usual_turns: Vec<_> = identities.of(history).into_iter().map(usual_turn).collect();
    let turn = |step: StepId| history.steps[step].turn.unwrap_or(usize::MAX);
    let tasks = (0..history.steps.len()).filter(|&step| history.steps[step].wait != Wait::Join);
    let mut by_turn: Vec<_> = tasks.clone().collect();
    by_turn.sort_by_key(|&step| turn(step));

    let (mut causes, mut explained) = (Vec::new(), vec![false; history.steps.len()]);
    for late in tasks {
        // What a late step leads to is late for the same reason.
        explained[late] = history.steps[late].parents.iter().any(|&parent| explained[parent]);
        let overtakes = |&&early: &&StepId| {
            turn(early) < turn(late)
                && usual_turns[late].zip(usual_turns[early]).is_some_and(|(late, early)| late < early)
                && conflicts.is_none_or(|conflicts| conflicts.families_meet(early, late))
        };
        if explained[late] || causes.len() == MOST_CAUSES {
            continue;
        }
        let is_rival = |&&early: &&StepId| conflicts.is_none_or(|conflicts| conflicts.are_in_race(early, late));
        let overtaking = by_turn.iter().rev().filter(overtakes);
        if let Some(&early) = overtaking.clone().find(is_rival).or(overtaking.clone().next_back()) {
            explained[late] = true;
            causes.push(sentence(history, late, early));
        }
    }
    let delays = history.departures.iter().filter_map(|departure| {
        let lateness = Time::from_micros(departure.answer);
        describe_time(history, &history.questions.get(departure.question as usize)?.subject, lateness)
    });
    causes.extend(delays.take(MOST_CAUSES));
    causes
}

fn sentence(history: &History, late: StepId, early: StepId) -> String {
    let (step, late, early) = (&history.steps[late], name(history, late), name(history, early));
    match step.kind {
        _ if step.turn.is_none() => format!("{early} came before {late}, which then never ran"),
        TaskKind::Network => format!("{late} arrived after {early}"),
        TaskKind::File => format!("{late} finished after {early}"),
        _ => format!("{late} ran after {early}"),
    }
}

fn describe_time(history: &History, subject: &Subject, lateness: Time) -> Option<String> {
    let in_words = |time: Time| format!("{} ms", (time.as_secs_f64() * 1e4).round() / 10.0);
    Some(match *subject {
        Subject::Arrival { step, earliest, .. } => {
            format!("{} came {} into the run", name(history, step), in_words(earliest + lateness))
        }
        Subject::TimerStart { step, .. } => {
            format!("the code before {} was {} slower than usual", name(history, step), in_words(lateness))
        }
        Subject::TimerCheck { now, usual } if now + lateness > usual => {
            format!("the loop looked at its timers {} later than usual", in_words(now + lateness - usual))
        }
        Subject::TimerCheck { .. } | Subject::Order { .. } => return None,
    })
}

/// A step's label, with a number if others have the same.
fn name(history: &History, step: StepId) -> String {
    let label = &history.steps[step].label;
    let namesakes = |end| history.steps[..end].iter().filter(|other| other.label == *label).count();
    if namesakes(history.steps.len()) > 1 { format!("{label} (#{})", namesakes(step) + 1) } else { label.clone() }
}
