//! Steers one run along a schedule, and writes down its [`History`].

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;

use super::causes::label_of;
use super::footprints::Footprints;
use super::history::{History, Offer, Question, Step, StepId, Subject, Wait};
use super::meetings::Meetings;
use crate::event_loop::{
    Alternative, Chooser, Departure, Event, Latency, Moment, Observer, Race, Replay, Task, TaskId, TaskKind, Time,
};
use crate::hosts::HostKind;
use crate::runtime::{Touch, Vm, Witness};
use crate::trace_fields;

/// A run that is longer than this cannot be searched completely anyway.
const MOST_QUESTIONS: usize = 20_000;
const MOST_STEPS: usize = 20_000;
/// Each question lists all that is pending, so these grow with the square of the operations in flight.
const MOST_OFFERS: usize = 1_000_000;

pub enum Steering {
    Along(Vec<Departure>),
    /// Departs at about one question in this many.
    Random(fastrand::Rng, u32),
}

#[derive(Default)]
pub struct Recorder {
    replay: Replay,
    dice: Option<(RefCell<fastrand::Rng>, u32)>,
    host: HostKind,
    has_labels: bool,
    history: RefCell<History>,
    footprints: RefCell<Footprints>,
    tasks: RefCell<FxHashMap<TaskId, Waiting>>,
    meetings: RefCell<Meetings>,
    current: Cell<Option<StepId>>,
    turns: Cell<usize>,
    offers: Cell<usize>,
    era: Cell<u32>,
    queued_ticks: Cell<usize>,
    /// The time of the latest event.
    now: Cell<Time>,
    idle: Cell<Time>,
    lag: Cell<Time>,
}

trace_fields!(Recorder: footprints, meetings);

#[derive(Clone, Copy)]
struct Waiting {
    step: StepId,
    stage: Latency,
    latest: Time,
}

impl Recorder {
    pub fn new(steering: Steering, host: HostKind, has_labels: bool) -> Recorder {
        let (departures, dice) = match steering {
            Steering::Along(departures) => (departures, None),
            Steering::Random(dice, odds) => (Vec::new(), Some((dice.into(), odds))),
        };
        Recorder { replay: Replay::unchecked(departures), dice, host, has_labels, ..Recorder::default() }
    }

    /// `is_abrupt` says that the program was ended, by an exit, an error or a limit.
    pub fn finish(&self, is_abrupt: bool) -> (History, Footprints) {
        let (mut history, mut footprints) = (self.history.take(), self.footprints.take());
        history.busy = self.now.get().saturating_sub(self.idle.get()) + self.lag.get();
        if is_abrupt {
            footprints.touch_everything();
        }
        (history, footprints)
    }

    fn add_step(&self, kind: TaskKind, wait: Wait, parents: Vec<StepId>) -> Option<StepId> {
        let mut history = self.history.borrow_mut();
        history.is_cut_short |= history.steps.len() == MOST_STEPS;
        if history.is_cut_short {
            return None;
        }
        let (era, scheduled, due, lag) = (self.era.get(), history.questions.len(), self.now.get(), self.lag.get());
        let (settled, (turn, least, most, label)) = ((wait == Wait::Join).then_some(scheduled), Default::default());
        history.steps.push(Step { kind, wait, parents, era, scheduled, settled, turn, least, most, due, lag, label });
        Some(history.steps.len() - 1)
    }

    fn schedule(&self, vm: &Vm, task: &Task) {
        let waits_for_everything = task.kind == TaskKind::Lifecycle && self.host == HostKind::Node;
        self.era.update(|era| era + u32::from(waits_for_everything));
        let parents = Vec::from_iter(self.current.get().filter(|_| !waits_for_everything));
        let wait = if task.kind == TaskKind::File { Wait::Operation } else { Wait::Queue };
        let Some(step) = self.add_step(task.kind, wait, parents) else { return };
        self.tasks
            .borrow_mut()
            .insert(task.id, Waiting { step, stage: Latency::exactly(Time::ZERO), latest: Time::MAX });
        self.label(vm, task, step);
    }

    fn label(&self, vm: &Vm, task: &Task, step: StepId) {
        if self.has_labels {
            self.history.borrow_mut().steps[step].label = label_of(vm, task);
        }
    }

    fn step_of(&self, task: &Task) -> Option<StepId> {
        self.tasks.borrow().get(&task.id).map(|waiting| waiting.step)
    }

    fn delay(&self, step: StepId, due: Time) {
        let step = &mut self.history.borrow_mut().steps[step];
        // Node counts from the start of the millisecond.
        let delay = Time::from_millis(due.saturating_sub(self.now.get()).as_micros().div_ceil(1000) as u64);
        match step.wait {
            Wait::Queue => (step.wait, step.least, step.most) = (Wait::Timer, delay, delay),
            // It has been refreshed, and may be again.
            Wait::Timer => step.most = Time::from_secs(u32::MAX.into()),
            Wait::Operation | Wait::Join => return,
        }
        (step.due, step.lag) = (due, self.lag.get());
    }

    fn settle(&self, task: &Task) -> Option<StepId> {
        let step = self.tasks.borrow_mut().remove(&task.id)?.step;
        let mut history = self.history.borrow_mut();
        history.steps[step].settled = Some(history.questions.len());
        Some(step)
    }

    fn begin(&self, step: Option<StepId>) {
        self.current.set(step);
        let turn = self.turns.replace(self.turns.get() + 1);
        step.inspect(|&step| self.history.borrow_mut().steps[step].turn = Some(turn));
        // The first step precedes all others in every run.
        self.footprints.borrow_mut().begin(step.filter(|_| turn > 0));
    }

    fn meet(&self, vm: &Vm, touch: Touch) {
        let Some(current) = self.current.get() else { return };
        let has_ticks = self.queued_ticks.get() > 0;
        let met = self.meetings.borrow_mut().see(vm, touch, current, has_ticks, &mut self.footprints.borrow_mut());
        // Most often a step only meets itself, or the one that it came from.
        let is_implied =
            |step: &StepId| *step == current || self.history.borrow().steps[current].parents.contains(step);
        if let Some(parents) = met.filter(|steps| !steps.iter().all(is_implied)) {
            self.begin(self.add_step(TaskKind::Tick, Wait::Join, parents));
        }
    }

    /// Writes a question down with its answer, which is `None` if it is the usual one. Without a `subject`, the
    /// history ends here.
    fn note(&self, subject: Option<Subject>, answer: Option<u64>) {
        let mut history = self.history.borrow_mut();
        let question = history.questions.len() as u32;
        if let Some(answer) = answer {
            history.departures.push(Departure { question, answer });
            history.fingerprint = self.replay.fingerprint();
        }
        history.is_cut_short |= subject.is_none() || history.questions.len() == MOST_QUESTIONS;
        if let Some(subject) = subject.filter(|_| !history.is_cut_short) {
            history.questions.push(Question { subject, during: self.current.get(), lag: self.lag.get() });
        }
    }

    /// Perhaps a random answer below `bound`.
    fn roll(&self, bound: u64) -> Option<u64> {
        let (dice, odds) = self.dice.as_ref().filter(|_| !self.history.borrow().is_cut_short)?;
        let mut dice = dice.borrow_mut();
        (bound > 0 && dice.u32(..*odds) == 0).then(|| dice.u64(..bound))
    }
}

impl Chooser for Recorder {
    fn choose(&self, race: Race, alternatives: &[Alternative]) -> usize {
        let answer = self.replay.answer_race(race, alternatives);
        let answer = answer.or_else(|| Some(1 + self.roll(alternatives.len() as u64 - 1)?));
        let (tasks, taken) = (self.tasks.borrow(), answer.unwrap_or(0) as usize);
        let offer = |alternative: &Alternative| match alternative {
            Alternative::Pass => Some(None),
            Alternative::Run(task) => tasks.get(&task.id).map(|&Waiting { step, stage, latest }| {
                Some(Offer { step, latest, is_silent: task.kind == TaskKind::File && stage.least == stage.most })
            }),
        };
        self.offers.update(|count| count.saturating_add(alternatives.len()));
        let has_room = self.offers.get() <= MOST_OFFERS;
        let alternatives: Option<_> = if has_room { alternatives.iter().map(offer).collect() } else { None };
        self.note(alternatives.map(|alternatives| Subject::Order { race, alternatives, taken }), answer);
        taken
    }

    fn choose_time(&self, moment: Moment, earliest: Time, usual: Time) -> Time {
        let (subject, latest) = match moment {
            Moment::Arrival { task, latest } => {
                (self.step_of(&task).map(|step| Subject::Arrival { step, earliest, usual, latest }), latest)
            }
            Moment::TimerStart { task, delay, .. } => {
                (self.step_of(&task).map(|step| Subject::TimerStart { step, now: earliest, delay }), usual)
            }
            Moment::TimerCheck { .. } => (Some(Subject::TimerCheck { now: earliest, usual }), usual),
        };
        let answer = self.replay.answer_moment(moment).or_else(|| self.roll((latest - earliest).as_micros() as u64));
        self.note(subject, answer);
        let time = answer.map_or(usual, |answer| earliest + Time::from_micros(answer));
        if !matches!(moment, Moment::Arrival { .. }) {
            self.lag.update(|lag| lag + time.saturating_sub(usual));
        }
        time
    }

    fn note_operation(&self, task: &Task, latency: Latency) {
        let mut tasks = self.tasks.borrow_mut();
        let Some(waiting) = tasks.get_mut(&task.id) else { return };
        (waiting.stage, waiting.latest) = (latency, self.now.get() + latency.most);
        let step = &mut self.history.borrow_mut().steps[waiting.step];
        (step.wait, step.least) = (Wait::Operation, latency.least);
        step.most = if task.kind == TaskKind::File { step.most.max(latency.most) } else { latency.most };
        if task.kind != TaskKind::File {
            step.due = self.now.get() + latency.least;
        }
    }
}

impl Observer for Recorder {
    fn observe(&self, vm: &Vm, now: Time, event: Event) {
        self.now.set(now);
        match event {
            Event::Scheduled { task, .. } if task.kind == TaskKind::Tick => self.queued_ticks.update(|count| count + 1),
            Event::Started(task) if task.kind == TaskKind::Tick => {
                self.queued_ticks.update(|count| count.saturating_sub(1));
            }
            Event::Scheduled { task, .. } => self.schedule(vm, task),
            Event::Delayed { task, due } => {
                if let Some(step) = self.step_of(task) {
                    self.delay(step, due);
                    self.label(vm, task, step);
                }
            }
            Event::Cancelled(task) => {
                let pair = self.current.get().zip(self.settle(task));
                self.history.borrow_mut().cancellations.extend(pair);
            }
            Event::Started(task) => {
                self.begin(self.settle(task));
                self.footprints.borrow_mut().start_task(task);
            }
            Event::Waiting { until } => self.idle.update(|idle| idle + until.saturating_sub(now)),
            _ => {}
        }
    }
}

impl Witness for Recorder {
    fn see(&self, vm: &Vm, touch: Touch) {
        match touch {
            _ if vm.is_unwitnessed() => {}
            Touch::Countdown { .. } | Touch::Settled(_) | Touch::Reaction(_) => self.meet(vm, touch),
            _ => self.footprints.borrow_mut().see(vm, touch),
        }
    }
}
