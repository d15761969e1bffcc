//! Which steps of a run could have changed places, with another result.

use fixedbitset::FixedBitSet;

use super::footprints::{Footprints, Use};
use super::history::{History, MILLISECOND, Step, StepId, Wait};
use crate::event_loop::{TaskKind, Time};

/// The tables are square, so a longer run is searched without skipping.
const MOST_STEPS: usize = 1000;

pub struct Conflicts {
    /// For each step, those that it is in a race with.
    rivals: Vec<FixedBitSet>,
    /// The step and all that it leads to.
    families: Vec<FixedBitSet>,
    /// The rivals of all its family.
    family_rivals: Vec<FixedBitSet>,
}

impl Conflicts {
    /// `None` if every step must be taken to affect every other.
    pub fn of(history: &History, footprints: &Footprints, jitter: Time) -> Option<Conflicts> {
        let (steps, count) = (&history.steps, history.steps.len());
        if count > MOST_STEPS || footprints.is_entangled || history.is_cut_short {
            return None;
        }
        let mut families = vec![FixedBitSet::with_capacity(count); count];
        (0..count).for_each(|step| families[step].insert(step));
        gather_upwards(steps, &mut families);

        let (mut rivals, bounds) = (touching_in_common(history, footprints), time_bounds(history, jitter));
        let precedes = |first: StepId, second: StepId| {
            families[first][second] || steps[first].era < steps[second].era || bounds[first].1 < bounds[second].0
        };
        for (step, row) in rivals.iter_mut().enumerate() {
            for other in row.clone().ones() {
                row.set(other, !precedes(step, other) && !precedes(other, step));
            }
        }
        let mut family_rivals = rivals.clone();
        gather_upwards(steps, &mut family_rivals);
        Some(Conflicts { rivals, families, family_rivals })
    }

    pub fn are_in_race(&self, first: StepId, second: StepId) -> bool {
        self.rivals[first][second]
    }

    /// Whether anything that the one leads to is in a race with anything that the other does.
    pub fn families_meet(&self, first: StepId, second: StepId) -> bool {
        !self.family_rivals[first].is_disjoint(&self.families[second])
    }

    pub fn has_rivals(&self, step: StepId) -> bool {
        !self.family_rivals[step].is_clear()
    }
}

/// Adds each step's row to those of its ancestors.
fn gather_upwards(steps: &[Step], rows: &mut [FixedBitSet]) {
    for (index, step) in steps.iter().enumerate().rev() {
        let (earlier, own) = rows.split_at_mut(index);
        step.parents.iter().for_each(|&parent| earlier[parent].union_with(&own[0]));
    }
}

fn touching_in_common(history: &History, footprints: &Footprints) -> Vec<FixedBitSet> {
    let count = history.steps.len();
    let mut rows = vec![FixedBitSet::with_capacity(count); count];
    let mut link = |first: StepId, second: StepId| {
        rows[first].insert(second);
        rows[second].insert(first);
    };
    for uses in footprints.uses.values().filter(|uses| uses.len() > 1) {
        let is_order_seen = !footprints.touching_everything.is_empty()
            || uses.iter().any(|(_, usage)| usage.intersects(Use::READ | Use::WRITE));
        for &(writer, usage) in uses.iter().filter(|(_, usage)| usage.intersects(Use::WRITE | Use::WRITE_PART)) {
            let rivals = usage.rivals(is_order_seen);
            uses.iter().filter(|(_, other)| other.intersects(rivals)).for_each(|&(other, _)| link(writer, other));
        }
    }
    history.cancellations.iter().for_each(|&(canceller, cancelled)| link(canceller, cancelled));
    // Nothing is known of a step that the end of the run cut off.
    let cut_off = (0..count).filter(|&step| history.steps[step].settled.is_none());
    for step in cut_off.chain(footprints.touching_everything.iter().copied()) {
        (0..count).for_each(|other| link(step, other));
    }
    rows
}

/// The soonest and the latest that each step could run, under any schedule.
fn time_bounds(history: &History, jitter: Time) -> Vec<(Time, Time)> {
    let file_calls = history.steps.iter().filter(|step| step.kind == TaskKind::File).count() as u32;
    let mut bounds: Vec<(Time, Time)> = Vec::new();
    for step in &history.steps {
        let (least, most) = match (step.wait, step.kind) {
            (_, TaskKind::AnimationFrame | TaskKind::Idle | TaskKind::Input) => (Time::ZERO, Time::MAX),
            // It may wait for a thread behind all the others.
            (_, TaskKind::File) => (Time::ZERO, step.most.max(MILLISECOND * 50) * file_calls),
            (Wait::Timer, _) => (step.least.saturating_sub(MILLISECOND), step.most),
            (Wait::Operation, _) => (step.least, step.most),
            (Wait::Join, _) | (Wait::Queue, TaskKind::Script | TaskKind::Immediate) => (Time::ZERO, Time::ZERO),
            (Wait::Queue, _) => (Time::ZERO, Time::MAX),
        };
        let parents = step.parents.iter().map(|&parent| bounds[parent]);
        let (soonest, latest) = parents.fold((Time::ZERO, Time::ZERO), |sum, own| (sum.0.max(own.0), sum.1.max(own.1)));
        let slack = history.busy + 2 * jitter + MILLISECOND;
        bounds.push((soonest + least, latest.saturating_add(most).saturating_add(slack)));
    }
    bounds
}
