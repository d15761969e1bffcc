//! Decides which schedules to run next: those with the fewest departures first, and random ones at the end.
//!
//! It hands out batches whose size does not depend on the machine, and takes their results in order. So the report is
//! the same on any number of cores.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::Options;
use super::trial::{Observed, Plan, Trial};
use crate::event_loop::{Departure, Schedule};

const BATCH: usize = 256;
/// Of the output of one batch, and of all the outcomes. The search ends once they have more.
const MOST_OUTPUT_BYTES: usize = 256 << 20;
/// Random schedules get one part in this many of the budget.
const RANDOM_SHARE: usize = 10;

/// A simpler one is smaller.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    count: usize,
    /// Counted from the first seed.
    seed: u64,
    departures: Vec<Departure>,
}

#[derive(Default)]
pub struct Search {
    options: Options,
    first_seed: u64,
    frontier: BTreeSet<Candidate>,
    /// The hashes of all the candidates there have been.
    known: HashSet<u64>,
    outcomes: BTreeMap<Observed, (Candidate, u16)>,
    pub schedules: usize,
    pub random_schedules: usize,
    pub uses_random: bool,
    has_dropped_some: bool,
    longest_output: usize,
    pub(super) usual_stderr: Option<String>,
    output_bytes: usize,
}

impl Search {
    pub fn new(options: Options, first_seed: u64) -> Search {
        let usual = Candidate { count: 0, seed: 0, departures: Vec::new() };
        Search { options, first_seed, frontier: BTreeSet::from([usual]), ..Search::default() }
    }

    /// Empty once the search is over.
    pub(super) fn next_batch(&mut self) -> Vec<Plan> {
        let budget = if self.is_out_of_room() { 0 } else { self.options.max_schedules };
        let most = BATCH.min(MOST_OUTPUT_BYTES.div_ceil(self.longest_output.max(1)));
        let left = budget.saturating_sub(self.schedules);
        let orderly = left.saturating_sub(budget / RANDOM_SHARE);
        // The rest is not given up for random schedules while it may still fit.
        let may_finish = self.random_schedules == 0 && !self.has_dropped_some && self.frontier.len() <= left;
        let size = most.min(if may_finish { left } else { orderly });
        if size > 0 || self.frontier.is_empty() {
            let candidates = std::iter::from_fn(|| self.frontier.pop_first()).take(size);
            return candidates.map(|own| Plan::Along(self.first_seed.wrapping_add(own.seed), own.departures)).collect();
        }
        let (first, seeds) = (self.random_schedules as u64, self.seeds());
        self.random_schedules += left.min(most);
        let plan = |number| Plan::Random(self.first_seed.wrapping_add(number % seeds), number);
        (first..self.random_schedules as u64).map(plan).collect()
    }

    pub(super) fn absorb(&mut self, trial: Trial) {
        self.schedules += 1;
        self.usual_stderr.get_or_insert(trial.stderr);
        self.has_dropped_some |= !trial.branches.is_complete;
        let Schedule { seed, departures, fingerprint } = trial.schedule;
        let seed = seed.wrapping_sub(self.first_seed);
        if trial.uses_random && !std::mem::replace(&mut self.uses_random, true) {
            let seeds = 1..self.seeds().min(self.options.max_schedules as u64 + 1);
            self.frontier.extend(seeds.map(|seed| Candidate { count: 0, seed, departures: Vec::new() }));
        }
        let (mut prefix, mut length) = (DefaultHasher::new(), 0);
        seed.hash(&mut prefix);
        for branch in trial.branches.departures {
            while let Some(earlier) = departures.get(length).filter(|earlier| earlier.question < branch.question) {
                earlier.hash(&mut prefix);
                length += 1;
            }
            let mut hasher = prefix.clone();
            branch.hash(&mut hasher);
            self.offer(hasher.finish(), seed, &departures[..length], branch);
        }
        let found = (Candidate { count: departures.len(), seed, departures }, fingerprint);
        let bytes = trial.observed.stdout.len();
        self.longest_output = self.longest_output.max(bytes);
        let simplest = self.outcomes.entry(trial.observed).or_insert_with(|| {
            self.output_bytes += bytes;
            found.clone()
        });
        if found < *simplest {
            *simplest = found;
        }
    }

    /// The frontier keeps no more than the budget could ever reach.
    fn offer(&mut self, hash: u64, seed: u64, prefix: &[Departure], last: Departure) {
        let is_full = self.frontier.len() > self.options.max_schedules;
        self.has_dropped_some |= is_full;
        if is_full && self.frontier.last().is_some_and(|worst| worst.count <= prefix.len() + 1) {
            return;
        }
        if self.known.insert(hash) {
            self.frontier.insert(Candidate { count: prefix.len() + 1, seed, departures: [prefix, &[last]].concat() });
            if is_full {
                self.frontier.pop_last();
            }
        }
    }

    /// How many seeds are searched.
    pub fn seeds(&self) -> u64 {
        if self.uses_random { self.options.seeds.max(1) } else { 1 }
    }

    pub fn is_out_of_room(&self) -> bool {
        self.output_bytes > MOST_OUTPUT_BYTES
    }

    pub fn outcome_count(&self) -> usize {
        self.outcomes.len()
    }

    pub fn is_complete(&self) -> bool {
        self.frontier.is_empty() && !self.has_dropped_some
    }

    /// Each with its simplest schedule, the usual one first.
    pub(super) fn outcomes(&self) -> Vec<(Observed, Schedule)> {
        let mut outcomes: Vec<_> = self.outcomes.iter().collect();
        outcomes.sort_by_key(|(_, found)| *found);
        let schedule = |(candidate, fingerprint): &(Candidate, u16)| Schedule {
            seed: self.first_seed.wrapping_add(candidate.seed),
            departures: candidate.departures.clone(),
            fingerprint: *fingerprint,
        };
        outcomes.into_iter().map(|(observed, found)| (observed.clone(), schedule(found))).collect()
    }
}
