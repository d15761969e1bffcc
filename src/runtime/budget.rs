//! Counts steps, and at intervals checks the limits and collects garbage.

use std::cell::RefCell;

use super::{Completion, Vm};
use crate::heap::{Gc, Trace, system_has_room};
use crate::interpreter::Code;
use crate::stack::Frame;
use crate::trace_fields;

/// Some tens of microseconds of work.
const STEPS_BETWEEN_CHECKS: u64 = 16_384;

/// Why a program was stopped. `catch` and `finally` do not see it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    Steps,
    Memory,
    /// The system has less memory for the process than the limit allows.
    SystemMemory,
    /// The host stopped it, and knows why: an exit, a timeout, an interrupt.
    Host,
}

/// A loop of the user's that a halt cut short.
#[derive(Clone, Copy)]
pub struct HaltedLoop {
    pub code: Gc<Code>,
    pub position: u32,
    /// Since it was last entered.
    pub steps: u64,
}

trace_fields!(HaltedLoop: code);

/// Innermost first.
#[derive(Default)]
struct HaltedLoops(RefCell<Vec<HaltedLoop>>);

trace_fields!(HaltedLoops: 0);

impl Vm {
    /// Calls, loop iterations and the work of built-ins so far. Virtual time is made from it.
    pub fn steps(&self) -> u64 {
        self.heap.countdown.steps()
    }

    /// Replaces the limit on steps with one that counts from now.
    pub fn allow_steps(&mut self, count: Option<u64>) {
        self.options.max_steps = count.map(|count| count.saturating_add(self.steps()));
        self.next_limit_check = 0;
        self.heap.countdown.poll_in(0);
    }

    /// Counts one call or loop iteration. This is where the collector may run.
    #[inline(always)]
    pub(crate) fn tick(&mut self) -> Completion<()> {
        if self.heap.countdown.spend(1) { self.poll() } else { Ok(()) }
    }

    /// The same for a loop, which a limit's message should be able to point at.
    #[inline(always)]
    pub(crate) fn tick_at(&mut self, position: u32) -> Completion<()> {
        if !self.heap.countdown.spend(1) {
            return Ok(());
        }
        self.stack.set_position(position);
        self.poll()
    }

    /// A halt seldom lands in the loop that is to blame, so each loop that it unwinds says how long it had run.
    #[cold]
    #[inline(never)]
    pub(crate) fn note_unwound_loop(&mut self, frame: Frame, position: u32, entered: u64) {
        if self.halt_reason().is_some()
            && let Some(code) = frame.callee().user_code()
        {
            let steps = self.steps() - entered;
            self.state::<HaltedLoops>().0.borrow_mut().push(HaltedLoop { code, position, steps });
        }
    }

    /// The innermost of the halted loops that has run for most of their time.
    pub fn take_runaway_loop(&mut self) -> Option<HaltedLoop> {
        let loops = self.state::<HaltedLoops>().0.take();
        let all_steps = loops.last()?.steps;
        loops.into_iter().find(|own| 2 * own.steps >= all_steps)
    }

    /// Counts a built-in's work, at about a step for each element or sixteen characters. It never collects.
    #[inline(always)]
    pub fn charge(&mut self, steps: usize) -> Completion<()> {
        if self.heap.countdown.spend(steps.min(1 << 30) as i64) { self.check_limits() } else { Ok(()) }
    }

    /// Asks before an allocation whose size the program chooses.
    #[inline]
    pub fn reserve(&mut self, bytes: usize) -> Completion<()> {
        // Some of what is counted here is garbage, hence the allowance over the limit.
        let (limit, used) = (self.options.max_memory, self.heap.live_bytes() + self.heap.new_bytes());
        if bytes > limit || used.saturating_add(bytes) > limit.saturating_add(limit / 2) {
            return Err(self.halt(Halt::Memory));
        }
        if system_has_room(bytes) { Ok(()) } else { Err(self.halt(Halt::SystemMemory)) }
    }

    /// For Rust code that recurses on a program's data: throws the usual `RangeError` before Rust's stack runs out.
    #[inline]
    pub fn check_recursion(&mut self) -> Completion<()> {
        if self.stack.has_native_room() { Ok(()) } else { Err(self.stack_overflow()) }
    }

    /// Counts a step and lets the collector run, between tasks or jobs. Pins are kept.
    #[inline]
    pub fn safepoint(&mut self) -> Completion<()> {
        if self.heap.countdown.spend(1) { self.protecting_pins(Vm::poll) } else { Ok(()) }
    }

    #[cold]
    #[inline(never)]
    fn poll(&mut self) -> Completion<()> {
        self.roots.drop_leftover_pins();
        if self.is_collection_due() {
            self.collect_garbage();
            if self.heap.live_bytes() > self.options.max_memory {
                return Err(self.halt(Halt::Memory));
            }
            if !self.heap.fit_allowance(system_has_room) {
                return Err(self.halt(Halt::SystemMemory));
            }
            // A few steps that allocate much take as long as many.
            self.host().check_real_time(self)?;
        }
        self.check_limits()
    }

    fn is_collection_due(&self) -> bool {
        self.options.stress_collector || self.heap.is_collection_due()
    }

    #[cold]
    #[inline(never)]
    fn check_limits(&mut self) -> Completion<()> {
        let steps = self.steps();
        if steps > self.next_limit_check {
            let max_steps = self.options.max_steps.unwrap_or(u64::MAX);
            if steps > max_steps {
                return Err(self.halt(Halt::Steps));
            }
            self.next_limit_check = (steps + STEPS_BETWEEN_CHECKS).min(max_steps);
            self.host().check_limits(self)?;
        }
        if self.heap.countdown.take_effort() {
            self.host().check_real_time(self)?;
        }
        let distance = if self.is_collection_due() { 0 } else { self.next_limit_check - steps };
        self.heap.countdown.poll_in(distance as i64);
        self.reserve(0)
    }

    /// Collects now. Pins are kept.
    pub fn collect_garbage(&mut self) {
        self.caches.clear();
        self.heap.collect(self.options.max_memory, self.options.stress_collector, |tracer| {
            self.stack.trace_and_clear(tracer);
            self.in_flight.trace(tracer);
            self.roots.trace(tracer);
            self.realm.trace(tracer);
            self.jobs.trace(tracer);
            self.keys.trace(tracer);
        });
    }
}
