//! The other answers that are worth trying at each of a run's questions.
//!
//! At a question, the pending steps fall into groups: two are in one group if anything that they lead to is in a race.
//! Groups cannot affect each other, so an answer is tried only if it changes the order within one. A new run may show
//! new races, and its questions are then judged again from the first. This is dynamic partial-order reduction.

use std::collections::{BTreeMap, BTreeSet};

use super::conflicts::Conflicts;
use super::footprints::Footprints;
use super::history::{History, MILLISECOND, Offer, Question, Step, StepId, Subject, Wait};
use crate::event_loop::{Departure, Race, TaskKind, Time};

/// A wait of up to this long is as good as "whenever".
const OPEN_ENDED: Time = Time::from_secs(60);
/// Looking at more steps than this for one run would take longer than many runs.
const MOST_EFFORT: usize = 20_000_000;

pub struct Branches {
    /// In the order of their questions.
    pub departures: Vec<Departure>,
    /// Whether all the questions were looked at.
    pub is_complete: bool,
}

pub fn find(history: &History, footprints: &Footprints, conflicts: Option<&Conflicts>, jitter: Time) -> Branches {
    let mut children = vec![Vec::new(); history.steps.len()];
    for (child, step) in history.steps.iter().enumerate() {
        step.parents.iter().for_each(|&parent| children[parent].push(child));
    }
    let run = Run { steps: &history.steps, children, footprints, conflicts, jitter };
    let affordable = MOST_EFFORT / (history.steps.len().pow(2) / 16 + history.steps.len()).max(1);
    let mut departures = Vec::new();
    for (index, question) in history.questions.iter().enumerate().take(affordable.max(1)) {
        let answers = run.answers(index, question);
        departures.extend(answers.into_iter().map(|answer| Departure { question: index as u32, answer }));
    }
    Branches { departures, is_complete: !history.is_cut_short && history.questions.len() <= affordable }
}

struct Run<'a> {
    steps: &'a [Step],
    children: Vec<Vec<StepId>>,
    footprints: &'a Footprints,
    /// Without them nothing is skipped.
    conflicts: Option<&'a Conflicts>,
    jitter: Time,
}

/// Pending steps whose order can matter. There are at least two.
struct Group {
    members: Vec<StepId>,
    /// The members and all that they lead to.
    steps: Vec<StepId>,
}

impl Run<'_> {
    fn answers(&self, index: usize, question: &Question) -> BTreeSet<u64> {
        // In the middle of a step, what the rest of it schedules is as good as pending.
        let is_coming =
            |step: &Step| step.scheduled > index && question.during.is_some_and(|own| step.parents == [own]);
        let is_pending = |step: &StepId| self.steps[*step].is_pending_at(index) || is_coming(&self.steps[*step]);
        let pending: Vec<_> = (0..self.steps.len()).filter(is_pending).collect();
        let groups = self.groups(&pending);
        let group_of = |step| groups.iter().find(|group| group.members.contains(&step));
        let is_affordable = |pause: Time, until: Time| {
            let overtaken = pending.iter().map(|&step| &self.steps[step]);
            let overtaken = overtaken.filter(|step| step.wait == Wait::Timer && step.scheduled <= index);
            let lags = overtaken.filter(|step| step.due < until + MILLISECOND).map(|step| step.lag);
            question.lag.saturating_sub(lags.min().unwrap_or(question.lag)) + pause <= self.jitter
        };
        let times = match question.subject {
            Subject::Order { race, ref alternatives, taken } => {
                let is_wanted = |&other: &usize| self.is_worth_trying(race, &groups, alternatives, taken, other);
                return (1..alternatives.len()).filter(is_wanted).map(|answer| answer as u64).collect();
            }
            Subject::Arrival { step, earliest, usual, latest } => {
                let mut times = self.arrivals(step, group_of(step), earliest, latest);
                times.retain(|time| time.abs_diff(usual) > MILLISECOND / 10);
                times.iter().map(|&time| time - earliest).collect()
            }
            Subject::TimerStart { step, now, delay } => {
                let mut pauses = group_of(step).map_or(Vec::new(), |group| self.pauses(step, group, index, now, delay));
                pauses.retain(|&pause| is_affordable(pause, now + delay + pause));
                pauses
            }
            Subject::TimerCheck { now, usual } => {
                // Timers alone run in the same order however many are due at once.
                let has_queued = |group: &&Group| group.steps.iter().any(|&step| self.steps[step].wait == Wait::Queue);
                let members = groups.iter().filter(has_queued).flat_map(|group| &group.members);
                let timers = members.map(|&step| &self.steps[step]).filter(|step| step.wait == Wait::Timer);
                let dues = timers.map(|step| step.due).filter(|&due| due > usual && is_affordable(due - usual, due));
                let sooner = (usual > now && !groups.is_empty()).then_some(Time::ZERO);
                dues.map(|due| due - now).chain(sooner).collect()
            }
        };
        times.into_iter().map(|time| time.as_nanos().div_ceil(1000) as u64).collect()
    }

    fn groups(&self, pending: &[StepId]) -> Vec<Group> {
        let mut rest = pending.to_vec();
        rest.retain(|&step| self.conflicts.is_none_or(|conflicts| conflicts.has_rivals(step)));
        let meet = |first, second| self.conflicts.is_none_or(|conflicts| conflicts.families_meet(first, second));
        let mut groups = Vec::new();
        while let Some(first) = rest.pop() {
            let (mut members, mut next) = (vec![first], 0);
            while let Some(&member) = members.get(next) {
                members.extend(rest.extract_if(.., |other| meet(member, *other)));
                next += 1;
            }
            if members.len() > 1 {
                let steps = self.offsets(members.iter().map(|&member| (member, Time::ZERO)), |_| Time::ZERO);
                groups.push(Group { members, steps: steps.into_keys().collect() });
            }
        }
        groups
    }

    /// The roots and all that they lead to, each with its root's time plus the waits on the way.
    fn offsets(
        &self,
        roots: impl IntoIterator<Item = (StepId, Time)>,
        wait: impl Fn(&Step) -> Time,
    ) -> BTreeMap<StepId, Time> {
        let (mut open, mut times) = (BTreeMap::from_iter(roots), BTreeMap::new());
        while let Some((step, time)) = open.pop_first() {
            times.insert(step, time);
            for &child in &self.children[step] {
                let own = open.entry(child).or_default();
                *own = (*own).max(time + wait(&self.steps[child]));
            }
        }
        times
    }

    /// The soonest times of all that the group's other members lead to, of those scheduled by `question`.
    fn marks(&self, group: &Group, own: StepId, question: usize, now: Time) -> BTreeMap<StepId, Time> {
        let others = group.members.iter().filter(|&&member| member != own && self.steps[member].scheduled <= question);
        self.offsets(others.map(|&member| (member, self.steps[member].due.max(now))), |step| step.least)
    }

    /// Whether only the order of the group's operations matters, and not what they come before or after, nor when.
    ///
    /// While they are all on offer, that holds even if they lead to queued work, since none of it is waiting yet.
    fn is_timeless(&self, group: &Group, is_all_offered: bool) -> bool {
        let is_timeless = |step: &StepId| match self.steps[*step].wait {
            Wait::Operation => group.members.contains(step) || self.steps[*step].most >= OPEN_ENDED,
            Wait::Queue => is_all_offered,
            Wait::Join => true,
            Wait::Timer => false,
        };
        self.conflicts.is_some() && group.steps.iter().all(is_timeless)
    }

    fn is_worth_trying(
        &self,
        race: Race,
        groups: &[Group],
        offers: &[Option<Offer>],
        taken: usize,
        other: usize,
    ) -> bool {
        if self.conflicts.is_none() || race == Race::TaskSource {
            return self.conflicts.is_none() || !groups.is_empty();
        }
        let is_offered = |step: StepId| offers.iter().flatten().any(|offer| offer.step == step);
        groups.iter().any(|group| {
            let own = |offer: Option<Offer>| offer.filter(|offer| group.members.contains(&offer.step));
            let mut absent = group.members.iter().filter(|&&member| !is_offered(member)).peekable();
            let has_absent = absent.peek().is_some();
            let (taken, is_timeless) = (own(offers[taken]), self.is_timeless(group, !has_absent));
            // What is not taken now is offered again, and nothing in its group has run meanwhile.
            if is_timeless && taken.is_none_or(|taken| taken.is_silent) {
                return false;
            }
            // A member is held back only where it would usually go. Anywhere else the usual answer does that.
            let held_back = own(offers[0]).filter(|_| has_absent || !is_timeless);
            let Some(offer) = offers[other] else { return held_back.is_some() };
            if own(Some(offer)).is_some() {
                return true;
            }
            // An outsider goes first only to make way: for a member that waits behind it, or for time to pass its limit.
            let outsiders = offers.iter().flatten().filter(|offer| !group.members.contains(&offer.step));
            let is_most_urgent =
                outsiders.min_by_key(|offer| offer.latest).is_some_and(|first| first.step == offer.step);
            let is_file = |step: StepId| self.steps[step].kind == TaskKind::File;
            let holds_a_thread = is_file(offer.step) && absent.any(|&member| is_file(member));
            let holds_the_clock = held_back.is_some_and(|member| offer.latest + MILLISECOND < member.latest);
            is_most_urgent && (holds_a_thread || holds_the_clock)
        })
    }

    /// The times at which an operation's end puts what it starts on another side of something else.
    fn arrivals(&self, step: StepId, group: Option<&Group>, earliest: Time, latest: Time) -> Vec<Time> {
        let mut offsets = self.offsets([(step, Time::ZERO)], |step| step.most);
        let mut times = Vec::new();
        if offsets.keys().any(|step| self.footprints.reading_the_clock.contains(step)) {
            times.extend([earliest, latest]);
        }
        let Some(group) = group.filter(|group| !self.is_timeless(group, false)) else { return times };
        offsets.retain(|&other, _| other != step && self.steps[other].wait != Wait::Join);
        let offsets = BTreeSet::from_iter(offsets.into_values());
        let marks = BTreeSet::from_iter(self.marks(group, step, usize::MAX, earliest).into_values());
        for offset in offsets {
            let ties = marks.range(earliest + offset + MILLISECOND / 10..).map(|&mark| mark - offset);
            times.extend(ties.take_while(|&tie| tie <= latest).map(|tie| latest.min(tie + MILLISECOND)));
        }
        let is_timed = |step: &StepId| matches!(self.steps[*step].wait, Wait::Timer | Wait::Operation);
        if group.steps.iter().any(|step| is_timed(step) && !group.members.contains(step)) {
            times.push(earliest);
        }
        times
    }

    /// The pauses before a timer starts that put it level with something else, or behind it.
    fn pauses(&self, step: StepId, group: &Group, question: usize, now: Time, delay: Time) -> Vec<Time> {
        let is_mixed = group.steps.iter().any(|&step| matches!(self.steps[step].wait, Wait::Queue | Wait::Operation));
        let mut pauses = Vec::new();
        for (other, mark) in self.marks(group, step, question, now) {
            let Some(gap) = mark.as_millis().checked_sub((now + delay).as_millis()) else { continue };
            let gap = Time::from_millis(gap as u64);
            pauses.extend((!gap.is_zero()).then_some(gap));
            // It loses a tie with an older timer, so going further matters only if something can come between them.
            pauses.extend((is_mixed || !group.members.contains(&other)).then_some(gap + MILLISECOND));
        }
        pauses
    }
}
