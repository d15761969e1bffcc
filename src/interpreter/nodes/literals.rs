//! Nodes that make objects, arrays, closures and strings.

use super::*;
use crate::heap::{Class, Gc, Shape, StringBuilder};
use crate::interpreter::Code;

/// Values that are evaluated into consecutive slots, where the collector sees them, before anything is made of them.
pub struct Parts {
    pub inputs: Box<[Input]>,
    pub first_slot: u32,
}

impl Parts {
    #[inline(always)]
    fn evaluate<'a>(&self, vm: &mut Vm, frame: &'a Frame) -> Completion<&'a [Value]> {
        evaluate_into(&self.inputs, vm, *frame, frame.window(self.first_slot))?;
        Ok(frame.slots(self.first_slot, self.inputs.len()))
    }
}

/// An object literal's leading `name: value` pairs, whose shape is known in advance.
pub struct ObjectLiteral {
    pub values: Parts,
    pub shape: Shape,
    pub capacity: usize,
}

impl Evaluate for ObjectLiteral {
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        let values = self.values.evaluate(vm, &frame)?;
        Ok(vm.heap.new_object(Class::Ordinary, self.shape, values, self.capacity).into())
    }
}

pub struct ArrayLiteral(pub Parts);

impl Evaluate for ArrayLiteral {
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        let values = self.0.evaluate(vm, &frame)?;
        Ok(vm.unpinned_array(values).into())
    }
}

/// Joins the parts of a template, which are strings already.
pub struct Concatenation(pub Parts);

/// From this length on, parts are shared and not copied, so that `` s = `${s}x` `` stays linear.
const LONGEST_COPIED: usize = 256;

impl Evaluate for Concatenation {
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        let mut parts = self.0.evaluate(vm, &frame)?.iter().filter_map(|part| part.as_string());
        let length: usize = parts.clone().map(|part| part.len()).sum();
        if length > LONGEST_COPIED {
            return Ok(parts.try_fold(vm.new_string(""), |joined, part| vm.concat(joined, part))?.into());
        }
        let mut builder = StringBuilder::with_capacity(length);
        parts.for_each(|part| builder.push_string(part));
        Ok(vm.heap.new_string(builder.units()).into())
    }
}

/// Where a new closure copies one of its captures from.
#[derive(Clone, Copy)]
pub enum Capture {
    Local(Local),
    Captured(Captured),
}

impl Capture {
    #[inline(always)]
    pub fn get(self, frame: Frame) -> Value {
        match self {
            Capture::Local(local) => frame.get(local.0),
            Capture::Captured(captured) => frame.callee().known_capture(captured.0 as usize),
        }
    }
}

pub struct MakeClosure {
    pub code: Gc<Code>,
    pub captures: Box<[Capture]>,
}

impl Evaluate for MakeClosure {
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        Ok(Code::new_closure(self.code, vm, self.captures.iter().map(|capture| capture.get(frame))).into())
    }
}
