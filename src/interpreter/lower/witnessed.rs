//! What is lowered in place of the usual nodes while a [`Witness`](crate::runtime::Witness) is watching.
//!
//! An access is told once all its operands are there, since an `await` among them moves it to another task.

use super::Lowering;
use super::lowered::Lowered;
use crate::heap::{PropertyKey, Value};
use crate::interpreter::nodes::*;
use crate::interpreter::scopes::{BindingId, Storage};
use crate::runtime::{Completion, Mode, Touch, Vm};
use crate::stack::Frame;

/// Hands its operand's value to a function, and then yields it.
struct Tell<F>(Node, F);

impl<F: Fn(&mut Vm, Frame, Value) + 'static> Evaluate for Tell<F> {
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        let value = self.0.evaluate(vm, frame)?;
        self.1(vm, frame, value);
        Ok(value)
    }
}

fn touch_whole(vm: &Vm, value: Value) {
    value.as_object().inspect(|&object| vm.touch(Touch::Whole(object, Mode::Read)));
}

impl Lowering<'_> {
    /// Gives `operand` back as it is if nobody is watching.
    fn tell(&self, operand: Lowered, tell: impl Fn(&mut Vm, Frame, Value) + 'static) -> Lowered {
        if !self.vm.is_witnessed() {
            return operand;
        }
        operand.wrap(|operand| Tell(operand, tell))
    }

    /// `rest` is what runs once the variable is about to be used.
    fn tell_before(&mut self, rest: Lowered, tell: impl Fn(&mut Vm, Frame, Value) + 'static) -> Lowered {
        if !self.vm.is_witnessed() {
            return rest;
        }
        let tell = self.tell(Lowered::undefined(), tell);
        self.sequence([tell, rest])
    }

    /// For a read, `lowered` does it. For a write, it gives the value. A variable in a slot is its call's alone.
    pub fn touching_binding(&mut self, id: BindingId, mode: Mode, lowered: Lowered) -> Lowered {
        if !self.vm.is_witnessed() || self.scopes[id].storage == Storage::Slot {
            return lowered;
        }
        let home = self.home(id);
        self.touching(mode, lowered, move |vm, frame, _| vm.touch(Touch::Variable(home.variable(frame), mode)))
    }

    pub fn touching_global(&mut self, key: PropertyKey, mode: Mode, lowered: Lowered) -> Lowered {
        self.touching(mode, lowered, move |vm, _, _| match vm.realm.lexicals.get(&key) {
            Some(lexical) => vm.touch(Touch::Variable(lexical.variable, mode)),
            None => vm.touch(Touch::Property(vm.global(), key, mode)),
        })
    }

    fn touching(&mut self, mode: Mode, lowered: Lowered, tell: impl Fn(&mut Vm, Frame, Value) + 'static) -> Lowered {
        if mode == Mode::Read { self.tell_before(lowered, tell) } else { self.tell(lowered, tell) }
    }

    /// An object from which `key` is read as soon as it is there.
    pub fn touching_property(&self, object: Lowered, key: PropertyKey) -> Lowered {
        self.tell(object, move |vm, _, object| vm.touch_property(object, key, Mode::Read))
    }

    pub fn touching_whole(&self, operand: Lowered) -> Lowered {
        self.tell(operand, |vm, _, value| touch_whole(vm, value))
    }

    /// A step through the array, iterator or keys that a slot holds.
    pub fn touching_slot(&mut self, slot: u32, step: Lowered) -> Lowered {
        self.tell_before(step, move |vm, frame, _| touch_whole(vm, frame.get(slot)))
    }

    /// For the rare forms, such as `with`, that are not worth following.
    pub fn touching_anything(&self, operand: Lowered) -> Lowered {
        self.tell(operand, |vm, _, _| vm.touch(Touch::Anything))
    }

    pub fn witnessed_read(&mut self, operands: [Lowered; 2], position: u32) -> Lowered {
        self.primitive(position, operands, move |vm, _, [target, key]| {
            let key = to_key_of(vm, target, key, position)?;
            vm.touch_property(target, key, Mode::Read);
            read_slowly(vm, target, key, position)
        })
    }

    pub fn witnessed_write(&mut self, operands: [Lowered; 3], kind: WriteKind, position: u32) -> Lowered {
        self.primitive(position, operands, move |vm, _, [target, key, value]| {
            let key = to_key_of(vm, target, key, position)?;
            vm.touch_property(target, key, Mode::Write);
            write_slowly(vm, target, key, value, kind, position)
        })
    }

    /// Any other operation counts as reading the whole of each operand. One that writes says so itself.
    pub fn witnessed_operation<const N: usize>(
        &mut self,
        position: u32,
        operands: [Lowered; N],
        operation: Box<dyn Operation<N>>,
    ) -> Lowered {
        self.primitive(position, operands, move |vm, frame, values| {
            values.iter().for_each(|&value| touch_whole(vm, value));
            operation(vm, frame, values)
        })
    }
}
