//! What keeps values alive while Rust code holds them.
//!
//! The collector runs only when JavaScript does: at a call or a loop's back edge, and between tasks. Rust code that
//! cannot reach JavaScript needs no care at all. For the rest:
//!
//! - Whatever a `Vm` method returns (a new object, a property, a key, a call's result) is **pinned** until the built-in
//!   that is running returns. So are that built-in's `this` and arguments.
//! - A value read straight from the heap (a dense element, a Map's entry, a queue) or made on `vm.heap` is not. Pass it
//!   through [`Vm::pin`] if it is needed after JavaScript may have run. A callee may overwrite its own arguments.
//! - A long loop wraps each round in [`Vm::scoped`], or its pins would keep all its garbage alive.
//! - What outlives a built-in belongs in an object, or in a [`Vm::state`].

use std::any::{Any, TypeId};
use std::rc::Rc;

use super::Vm;
use crate::heap::{Trace, Tracer, Value};

trait State: Trace + Any {}

impl<T: Trace + Any> State for T {}

#[derive(Default)]
pub(crate) struct Roots {
    pins: Vec<Value>,
    /// Pins below this belong to Rust code that is waiting for JavaScript. Those above it are left over from a node's
    /// slow path, and the next poll drops them.
    floor: usize,
    /// Operands that a node has evaluated while it evaluates the next.
    pub held: Vec<Value>,
    states: Vec<(TypeId, Rc<dyn State>)>,
}

impl Roots {
    pub(super) fn drop_leftover_pins(&mut self) {
        self.pins.truncate(self.floor);
    }
}

impl Trace for Roots {
    fn trace(&self, tracer: &mut Tracer) {
        self.pins[..].trace(tracer);
        self.held[..].trace(tracer);
        self.states[..].trace(tracer);
    }
}

impl Vm {
    #[inline(always)]
    pub fn pin<T: Into<Value> + Copy>(&mut self, item: T) -> T {
        let value = item.into();
        if value.is_cell() {
            self.roots.pins.push(value);
        }
        item
    }

    /// Runs `body`, then drops the pins that it made. Pin its result again if that is needed for long.
    #[inline(always)]
    pub fn scoped<T>(&mut self, body: impl FnOnce(&mut Vm) -> T) -> T {
        let mark = self.roots.pins.len();
        let result = body(self);
        self.roots.pins.truncate(mark);
        result
    }

    /// Runs `body`, in which the collector may run, with the present pins protected.
    #[inline(always)]
    pub(crate) fn protecting_pins<T>(&mut self, body: impl FnOnce(&mut Vm) -> T) -> T {
        let outer_floor = std::mem::replace(&mut self.roots.floor, self.roots.pins.len());
        let result = body(self);
        self.roots.drop_leftover_pins();
        self.roots.floor = outer_floor;
        result
    }

    /// This VM's one `T`, made on first use. It is a root, and changes through `Cell` and `RefCell`.
    #[inline]
    pub fn state<T: Trace + Default + Any>(&mut self) -> Rc<T> {
        self.existing_state().unwrap_or_else(|| self.install_state(T::default()))
    }

    /// For a state that has no default.
    pub fn install_state<T: Trace + Any>(&mut self, state: T) -> Rc<T> {
        let state = Rc::new(state);
        self.roots.states.retain(|(id, _)| *id != TypeId::of::<T>());
        self.roots.states.push((TypeId::of::<T>(), state.clone()));
        state
    }

    #[inline]
    pub fn existing_state<T: Any>(&self) -> Option<Rc<T>> {
        let (_, state) = self.roots.states.iter().find(|(id, _)| *id == TypeId::of::<T>())?;
        (state.clone() as Rc<dyn Any>).downcast().ok()
    }
}
