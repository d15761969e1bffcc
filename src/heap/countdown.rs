//! The one counter that calls, loop iterations and built-ins decrement.

use std::cell::Cell;

/// Counts steps down to the next poll. It lives with the heap so that allocation can bring the poll forward.
#[derive(Default)]
pub(crate) struct Countdown {
    remaining: Cell<i64>,
    /// What the step count will be when `remaining` reaches zero.
    target: Cell<i64>,
}

impl Countdown {
    /// Counts `steps`, and says whether a poll is due.
    #[inline(always)]
    pub fn spend(&self, steps: i64) -> bool {
        let remaining = self.remaining.get().wrapping_sub(steps);
        self.remaining.set(remaining);
        remaining < 0
    }

    pub fn steps(&self) -> u64 {
        self.target.get().wrapping_sub(self.remaining.get()) as u64
    }

    /// Moves the next poll without changing the step count, on which virtual time depends.
    pub fn poll_in(&self, steps: i64) {
        self.target.set((self.steps() as i64).wrapping_add(steps));
        self.remaining.set(steps);
    }
}
