//! The one counter that calls, loop iterations and built-ins decrement.

use std::cell::Cell;

use super::Heap;

/// How much effort may go by without a look at the real clock: about a millisecond's worth, at most.
const MOST_EFFORT: usize = 16_384;

/// Counts steps down to the next poll. It lives with the heap so that allocation can bring the poll forward.
#[derive(Default)]
pub(crate) struct Countdown {
    remaining: Cell<i64>,
    /// What the step count will be when `remaining` reaches zero.
    target: Cell<i64>,
    /// What [`Heap::note_effort`] has been told since the real clock was last due.
    effort: Cell<usize>,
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

    /// Whether enough effort has gone by for a look at the real clock. If so, the count starts again.
    pub fn take_effort(&self) -> bool {
        let is_enough = self.effort.get() > MOST_EFFORT;
        if is_enough {
            self.effort.set(0);
        }
        is_enough
    }
}

impl Heap {
    /// Notes work that takes as long as `steps` steps, so that a timeout is seen soon after it.
    ///
    /// Comparing long strings or walking a long prototype chain cannot count as real steps: caches and sharing decide
    /// whether the work is done at all, and virtual time must not depend on them.
    #[inline]
    pub fn note_effort(&self, steps: usize) {
        self.countdown.effort.update(|effort| effort.saturating_add(steps));
        if self.countdown.effort.get() > MOST_EFFORT {
            self.countdown.poll_in(0);
        }
    }
}
