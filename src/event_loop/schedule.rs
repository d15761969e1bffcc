//! A schedule: the answers in which a run departs from the usual one, their token, and the chooser that replays them.

use std::cell::Cell;
use std::fmt;
use std::rc::Rc;
use std::str::FromStr;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;

use super::{Alternative, Chooser, Moment, Race, Task, Time};

/// The first byte of a token. It spells an `s`, so that no token looks like an option. Users store tokens, so a change
/// to their layout or to the fingerprint takes the next number.
const VERSION: u8 = 0xb0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Departure {
    /// Counted from the start of the run.
    pub question: u32,
    /// An alternative's index, or microseconds after the earliest time.
    pub answer: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Schedule {
    pub seed: u64,
    /// In the order of their questions.
    pub departures: Vec<Departure>,
    /// Sums up the questions as far as the last departure. It leaves out source positions, so a schedule outlives edits
    /// that schedule nothing new, such as another `console.log`.
    pub fingerprint: u16,
}

fn mix(sum: u16, number: usize) -> u16 {
    (sum.rotate_left(5) ^ number as u16).wrapping_mul(40_503).wrapping_add(1)
}

fn checksum(bytes: &[u8]) -> u8 {
    (bytes.iter().fold(0, |sum, &byte| mix(sum, byte.into())) >> 8) as u8
}

impl fmt::Display for Schedule {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let departures = self.departures.iter().flat_map(|departure| [departure.question.into(), departure.answer]);
        // Each number is written seven bits to a byte, lowest first. The top bit says that more follow.
        let mut bytes = vec![VERSION];
        for mut number in [self.seed, self.fingerprint.into()].into_iter().chain(departures) {
            while number >= 0x80 {
                bytes.push(number as u8 | 0x80);
                number >>= 7;
            }
            bytes.push(number as u8);
        }
        bytes.push(checksum(&bytes));
        formatter.write_str(&BASE64_URL_SAFE_NO_PAD.encode(bytes))
    }
}

impl FromStr for Schedule {
    type Err = &'static str;

    fn from_str(token: &str) -> Result<Schedule, Self::Err> {
        const DAMAGED: &str = "this is not a token that `loopscope explore` printed, or only a part of one";
        let bytes = BASE64_URL_SAFE_NO_PAD.decode(token).map_err(|_| DAMAGED)?;
        let (_, body) = bytes.split_last().filter(|(sum, body)| **sum == checksum(body)).ok_or(DAMAGED)?;
        match body {
            [VERSION, numbers @ ..] => decode(numbers).ok_or(DAMAGED),
            [version, ..] if *version > VERSION => Err(
                "this token is from a later version of loopscope; upgrade, or run `loopscope explore` for a new one",
            ),
            _ => Err(DAMAGED),
        }
    }
}

fn decode(bytes: &[u8]) -> Option<Schedule> {
    let numbers: Vec<u64> = (bytes.split_inclusive(|byte| *byte < 0x80))
        .map(|digits| digits.iter().rev().fold(0, |number, digit| number << 7 | u64::from(digit & 0x7f)))
        .collect();
    let ([seed, fingerprint], rest) = numbers.split_first_chunk()?;
    let (pairs, []) = rest.as_chunks() else { return None };
    let departure = |&[question, answer]: &[u64; 2]| Some(Departure { question: question.try_into().ok()?, answer });
    let departures: Vec<_> = pairs.iter().map(departure).collect::<Option<_>>()?;
    let is_in_order = departures.is_sorted_by(|earlier, later| earlier.question < later.question);
    is_in_order.then_some(Schedule { seed: *seed, departures, fingerprint: (*fingerprint).try_into().ok()? })
}

/// Gives a schedule's answers, and the usual one to every other question.
#[derive(Default)]
pub struct Replay {
    departures: Vec<Departure>,
    /// `None` while exploring, where the answers are known to fit.
    expected: Option<u16>,
    /// It is asked each question too, but its answers do not count.
    listener: Option<Rc<dyn Chooser>>,
    asked: Cell<u32>,
    taken: Cell<usize>,
    fingerprint: Cell<u16>,
    is_lost: Cell<bool>,
}

impl Replay {
    pub fn new(schedule: &Schedule, listener: Option<Rc<dyn Chooser>>) -> Replay {
        Replay { expected: Some(schedule.fingerprint), listener, ..Replay::unchecked(schedule.departures.clone()) }
    }

    pub fn unchecked(departures: Vec<Departure>) -> Replay {
        Replay { departures, ..Replay::default() }
    }

    /// Whether the run has asked the questions that the schedule answers.
    pub fn has_fitted(&self) -> bool {
        self.taken.get() == self.departures.len() && !self.is_lost.get()
    }

    /// Of the questions so far.
    pub fn fingerprint(&self) -> u16 {
        self.fingerprint.get()
    }

    pub fn answer_race(&self, race: Race, alternatives: &[Alternative]) -> Option<u64> {
        let code = |alternative: &Alternative| match alternative {
            Alternative::Run(task) => code_of(task),
            Alternative::Pass => 0,
        };
        self.answer([race as usize].into_iter().chain(alternatives.iter().map(code)), alternatives.len() as u64)
    }

    pub fn answer_moment(&self, moment: Moment) -> Option<u64> {
        // The first code carries on from those of the races.
        let codes = match moment {
            Moment::Arrival { task, .. } => [4, code_of(&task)],
            Moment::TimerStart { task, delay, .. } => [5, code_of(&task) + delay.as_millis() as usize],
            Moment::TimerCheck { .. } => [6, 0],
        };
        self.answer(codes, u64::MAX)
    }

    fn answer(&self, codes: impl IntoIterator<Item = usize>, bound: u64) -> Option<u64> {
        self.fingerprint.update(|sum| codes.into_iter().fold(sum, mix));
        let question = self.asked.replace(self.asked.get().saturating_add(1));
        let departure = self.departures.get(self.taken.get()).filter(|departure| departure.question == question)?;
        self.taken.update(|taken| taken + 1);
        let is_last = self.taken.get() == self.departures.len();
        if departure.answer >= bound || is_last && self.expected.is_some_and(|sum| sum != self.fingerprint()) {
            self.is_lost.set(true);
        }
        Some(departure.answer).filter(|_| !self.is_lost.get())
    }
}

fn code_of(task: &Task) -> usize {
    (task.id.0 as usize).wrapping_mul(16) + task.kind as usize + 1
}

impl Chooser for Replay {
    fn choose(&self, race: Race, alternatives: &[Alternative]) -> usize {
        self.listener.as_ref().inspect(|listener| _ = listener.choose(race, alternatives));
        self.answer_race(race, alternatives).unwrap_or(0) as usize
    }

    fn choose_time(&self, moment: Moment, earliest: Time, usual: Time) -> Time {
        self.listener.as_ref().inspect(|listener| _ = listener.choose_time(moment, earliest, usual));
        self.answer_moment(moment).map_or(usual, |answer| earliest + Time::from_micros(answer))
    }

    fn is_lost(&self) -> bool {
        self.is_lost.get()
    }
}
