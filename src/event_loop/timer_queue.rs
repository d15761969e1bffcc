//! Things that wait for a time, earliest first.

use std::collections::BTreeMap;

use super::Time;
use crate::heap::{Trace, Tracer};
use crate::trace_fields;

/// Names an entry. Of two with one deadline, the one that was inserted first is earlier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TimerKey {
    pub due: Time,
    serial: u64,
}

trace_fields!(TimerKey);

pub struct TimerQueue<T> {
    entries: BTreeMap<TimerKey, T>,
    next_serial: u64,
}

impl<T> Default for TimerQueue<T> {
    fn default() -> Self {
        TimerQueue { entries: BTreeMap::new(), next_serial: 0 }
    }
}

impl<T: Trace> Trace for TimerQueue<T> {
    fn trace(&self, tracer: &mut Tracer) {
        self.entries.trace(tracer);
    }
}

impl<T> TimerQueue<T> {
    pub fn insert(&mut self, due: Time, entry: T) -> TimerKey {
        let key = TimerKey { due, serial: self.next_serial };
        self.next_serial += 1;
        self.entries.insert(key, entry);
        key
    }

    pub fn remove(&mut self, key: TimerKey) -> Option<T> {
        self.entries.remove(&key)
    }

    pub fn first(&self) -> Option<(TimerKey, &T)> {
        self.iter().next()
    }

    pub fn next_due(&self) -> Option<Time> {
        self.first().map(|(key, _)| key.due)
    }

    pub fn pop_due(&mut self, now: Time) -> Option<(TimerKey, T)> {
        self.entries.first_entry().filter(|entry| entry.key().due <= now).map(|entry| entry.remove_entry())
    }

    pub fn iter(&self) -> impl Iterator<Item = (TimerKey, &T)> {
        self.entries.iter().map(|(key, entry)| (*key, entry))
    }

    /// The first entry that is due later than `time`.
    pub fn first_after(&self, time: Time) -> Option<(TimerKey, &T)> {
        self.entries.range(TimerKey { due: time, serial: u64::MAX }..).next().map(|(key, entry)| (*key, entry))
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }
}
