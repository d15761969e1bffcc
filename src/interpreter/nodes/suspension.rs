//! The nodes that know about `yield` and `await`. `coroutine.rs` says how they work together.

use std::ops::Range;

use super::*;
use crate::heap::Instance;
use crate::interpreter::Coroutine;
use crate::interpreter::coroutine::SuspensionKind;
use crate::runtime::Unwinding;

#[inline(always)]
fn coroutine(frame: Frame, slot: u32) -> Instance<Coroutine> {
    frame.get(slot).downcast().expect("a resumable body starts by putting its coroutine in this slot")
}

/// A `yield` or an `await`.
pub struct Suspend {
    pub operand: Input,
    pub kind: SuspensionKind,
    /// Its number among the suspension points of its function, from 1.
    pub point: u32,
    pub coroutine_slot: u32,
    /// How many of the frame's slots are in use here.
    pub live_slots: u32,
    /// If set, a `throw()` or `return()` does not unwind from here. This slot gets the kind of resumption instead.
    pub kind_slot: Option<u32>,
    pub position: u32,
}

impl Evaluate for Suspend {
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        let coroutine = coroutine(frame, self.coroutine_slot);
        if vm.resume_point != self.point {
            let value = self.operand.evaluate(vm, frame)?;
            coroutine.save(frame, self.live_slots, self.point, self.position);
            coroutine.suspension.set(self.kind);
            vm.stack.set_position(self.position);
            return Err(vm.unwind(Unwinding::Suspend, value));
        }
        vm.resume_point = 0;
        let Some(slot) = self.kind_slot else { return vm.take_resumption(coroutine.resumption.get()) };
        frame.set(slot, coroutine.resumption.get().to_value());
        Ok(vm.in_flight)
    }
}

/// An operand that comes before a suspension. On the way back down to that point, it gives its earlier result.
pub struct Saved {
    pub operand: Node,
    /// The points inside the operand itself.
    pub points: Range<u32>,
    pub coroutine_slot: u32,
    /// Which of the coroutine's saved operands it is.
    pub index: u32,
}

impl Evaluate for Saved {
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        let storage = frame.get(self.coroutine_slot).known_object();
        if vm.resume_point != 0 && !self.points.contains(&vm.resume_point) {
            return Ok(storage.elements()[self.index as usize].get());
        }
        let value = self.operand.evaluate(vm, frame)?;
        if !value.is_signal() {
            storage.elements()[self.index as usize].set(value);
        }
        Ok(value)
    }
}

/// For each suspension point in a list of statements, the statement that it is in.
#[derive(Default)]
pub struct Entries {
    first_point: u32,
    steps: Box<[u32]>,
}

impl Entries {
    pub fn new(points_of_steps: impl Iterator<Item = Range<u32>> + Clone) -> Entries {
        let all = points_of_steps.clone().flatten();
        let (Some(first_point), Some(last_point)) = (all.clone().min(), all.max()) else { return Entries::default() };
        let mut steps = vec![0; (last_point - first_point + 1) as usize];
        for (step, points) in (0..).zip(points_of_steps) {
            points.for_each(|point| steps[(point - first_point) as usize] = step);
        }
        Entries { first_point, steps: steps.into() }
    }

    /// `None` unless a coroutine is on its way back down to a point in this list.
    #[inline(always)]
    pub(super) fn resumed_step(&self, vm: &Vm) -> Option<usize> {
        self.steps.get(vm.resume_point.wrapping_sub(self.first_point) as usize).map(|&step| step as usize)
    }
}

/// A sequence that jumps straight to the statement that is being resumed.
pub struct ResumableSequence {
    pub steps: Box<[Step]>,
    pub last: Node,
    pub entries: Entries,
}

impl Evaluate for ResumableSequence {
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        let first = self.entries.resumed_step(vm).unwrap_or(0);
        run_steps(&self.steps[first..], vm, frame).unwrap_or_else(|| self.last.evaluate(vm, frame))
    }
}
