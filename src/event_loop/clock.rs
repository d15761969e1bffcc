//! The clock. Virtual time is made of steps, readings and jumps alone, so a run gives the same times everywhere.

use std::cell::Cell;
use std::time::{Duration, Instant};

/// A moment, counted from the start of the run, or a span of time.
pub type Time = Duration;

/// As JavaScript counts time. Whatever is not positive is zero.
pub fn milliseconds(count: f64) -> Time {
    Time::from_nanos((count * 1e6).round() as u64)
}

const READING_NANOSECONDS: u64 = 50;
/// A task that reads the clock more often than this is probably waiting for it.
const ORDINARY_READINGS: u64 = 1000;
/// A loop that does nothing but read the clock takes no more steps than this in a round.
const TIGHT_LOOP_STEPS: u64 = 4;
/// `Date.now()` must still pass through every value.
const SLOWEST_READING_NANOSECONDS: u64 = 900_000;
/// A real wait is cut into naps, so that a timeout or an interrupt is noticed.
const LONGEST_NAP: Time = Time::from_millis(20);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ClockKind {
    /// Jumps over idle time. A step takes a nanosecond.
    #[default]
    Virtual,
    Real,
}

pub(super) struct Clock {
    kind: ClockKind,
    /// Absent unless real time matters, since WebAssembly has none.
    started: Option<Instant>,
    /// All virtual time that is not steps.
    skipped: Cell<Time>,
    readings_in_task: Cell<u64>,
    steps_at_last_reading: Cell<u64>,
}

impl Clock {
    pub fn new(kind: ClockKind, has_timeout: bool) -> Clock {
        Clock {
            kind,
            started: (kind == ClockKind::Real || has_timeout).then(Instant::now),
            skipped: Cell::default(),
            readings_in_task: Cell::new(0),
            steps_at_last_reading: Cell::new(0),
        }
    }

    pub fn kind(&self) -> ClockKind {
        self.kind
    }

    pub fn real_time(&self) -> Time {
        self.started.map_or(Time::ZERO, |started| started.elapsed())
    }

    pub fn now(&self, steps: u64) -> Time {
        match self.kind {
            ClockKind::Virtual => self.skipped.get() + Time::from_nanos(steps),
            ClockKind::Real => self.real_time(),
        }
    }

    /// Each reading beyond the ordinary takes longer than the last, so waiting five seconds takes 25,000 of them.
    pub fn read(&self, steps: u64) -> Time {
        let excess = self.readings_in_task.replace(self.readings_in_task.get() + 1).saturating_sub(ORDINARY_READINGS);
        let is_tight = steps - self.steps_at_last_reading.replace(steps) <= TIGHT_LOOP_STEPS;
        let cost = READING_NANOSECONDS + excess * if is_tight { 16 } else { 1 };
        self.skip(Time::from_nanos(cost.min(SLOWEST_READING_NANOSECONDS)));
        self.now(steps)
    }

    pub fn start_task(&self) {
        self.readings_in_task.set(0);
    }

    pub fn skip(&self, duration: Time) {
        self.skipped.set(self.skipped.get() + duration);
    }

    /// A real wait may end early.
    pub fn wait(&self, duration: Time) {
        match self.kind {
            ClockKind::Virtual => self.skip(duration),
            ClockKind::Real => std::thread::sleep(duration.min(LONGEST_NAP)),
        }
    }
}
