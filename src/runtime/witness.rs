//! Tells whoever is interested what the program reads and writes. With nobody, lowering emits nothing for it.

use std::rc::Rc;

use super::{Call, Completion, Vm};
use crate::builtins::promise::Promise;
use crate::heap::{Instance, Object, PropertyKey, Value, Variable};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Read,
    Write,
}

#[derive(Clone, Copy)]
pub enum Touch {
    Variable(Variable, Mode),
    Property(Object, PropertyKey, Mode),
    /// Any or all of an object's properties and contents.
    Whole(Object, Mode),
    /// A promise has its outcome, and its reactions are about to be queued.
    Settled(Instance<Promise>),
    /// A promise is about to get a reaction.
    Reaction(Instance<Promise>),
    /// One of the library's modules is about to be made.
    Setup,
    /// `Promise.all` or its kin has heard from one input.
    Countdown {
        combination: Object,
        is_last: bool,
    },
    /// A built-in is about to run.
    Call(Call),
    Return(Call, Value),
    /// Something that has no closer description.
    Anything,
}

/// It must take no step and run no JavaScript, or it would change what it sees.
pub trait Witness {
    fn see(&self, vm: &Vm, touch: Touch);
}

impl Vm {
    /// Call it before any code runs, since a function is lowered only once.
    pub fn set_witness(&mut self, witness: Rc<dyn Witness>) {
        self.witness = Some(witness);
    }

    #[inline(always)]
    pub fn is_witnessed(&self) -> bool {
        self.witness.is_some()
    }

    #[inline(always)]
    pub fn touch(&self, touch: Touch) {
        if let Some(witness) = &self.witness {
            witness.see(self, touch);
        }
    }

    #[cold]
    #[inline(never)]
    pub(super) fn witness_call(
        &mut self,
        call: Call,
        body: impl FnOnce(&mut Vm) -> Completion<Value>,
    ) -> Completion<Value> {
        self.touch(Touch::Call(call));
        body(self).inspect(|&result| self.touch(Touch::Return(call, result)))
    }

    /// `target[key]`, for primitives too.
    pub(crate) fn touch_property(&mut self, target: Value, key: PropertyKey, mode: Mode) {
        if let Some(object) = target.as_object() {
            self.touch(Touch::Property(object, key, mode));
        } else if let Some(prototype) = self.primitive_prototype(target) {
            self.touch(Touch::Property(prototype, key, Mode::Read));
        }
    }

    /// For making something on first use, which comes out the same whoever asks first.
    pub fn unwitnessed<T>(&mut self, body: impl FnOnce(&mut Vm) -> T) -> T {
        self.touch(Touch::Setup);
        self.unwitnessed_depth += 1;
        let result = body(self);
        self.unwitnessed_depth -= 1;
        result
    }

    pub fn is_unwitnessed(&self) -> bool {
        self.unwitnessed_depth > 0
    }
}
