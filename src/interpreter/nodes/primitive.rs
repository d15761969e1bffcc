//! The one node behind every operation that is not worth a node of its own.

use super::*;

/// Evaluates its operands in order and hands them to a Rust closure. They stay alive until that returns.
pub struct Primitive<const N: usize, F> {
    pub operands: [Input; N],
    pub position: u32,
    pub operation: F,
}

pub trait Operation<const N: usize>: Fn(&mut Vm, Frame, [Value; N]) -> Completion<Value> + 'static {}

impl<const N: usize, F: Fn(&mut Vm, Frame, [Value; N]) -> Completion<Value> + 'static> Operation<N> for F {}

impl<const N: usize, F: Operation<N>> Evaluate for Primitive<N, F> {
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        let (mark, mut values) = (vm.roots.held.len(), [Value::UNDEFINED; N]);
        let result = hold_all(&self.operands, &mut values, vm, frame).and_then(|()| {
            vm.stack.set_position(self.position);
            vm.scoped(|vm| (self.operation)(vm, frame, values))
        });
        vm.roots.held.truncate(mark);
        result
    }
}

#[inline]
fn hold_all(operands: &[Input], values: &mut [Value], vm: &mut Vm, frame: Frame) -> Completion<()> {
    for (operand, value) in operands.iter().zip(values) {
        *value = operand.evaluate(vm, frame)?;
        vm.roots.held.push(*value);
    }
    Ok(())
}
