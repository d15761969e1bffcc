//! Nodes that read and write variables.

use std::cell::Cell;

use super::*;
use crate::heap::{PropertyKey, ShapeId, Variable};
use crate::interpreter::scopes::{BindingId, THIS};
use crate::runtime::Throw;

#[derive(Clone, Copy)]
pub struct Constant(pub Value);

/// A slot of the frame.
#[derive(Clone, Copy)]
pub struct Local(pub u32);

/// One of the running closure's captures.
#[derive(Clone, Copy)]
pub struct Captured(pub u32);

macro_rules! leaves {
    ($($leaf:ty: |$self:ident, $frame:pat_param| $value:expr;)*) => {$(
        impl Evaluate for $leaf {
            #[inline(always)]
            fn evaluate(&$self, _: &mut Vm, $frame: Frame) -> Completion<Value> {
                Ok($value)
            }
        }

        impl Operand for $leaf {
            const IS_ROOTED: bool = true;

            #[inline(always)]
            fn evaluate_keeping(&self, vm: &mut Vm, frame: Frame, _: Value) -> Completion<Value> {
                self.evaluate(vm, frame)
            }
        }
    )*};
}

leaves! {
    Constant: |self, _| self.0;
    Local: |self, frame| frame.get(self.0);
    Captured: |self, frame| frame.callee().known_capture(self.0 as usize);
}

/// Somewhere that a variable's heap cell can be found.
pub trait Locate: Copy + 'static {
    fn variable(self, frame: Frame) -> Variable;
}

impl Locate for Variable {
    #[inline(always)]
    fn variable(self, _: Frame) -> Variable {
        self
    }
}

impl Locate for Local {
    #[inline(always)]
    fn variable(self, frame: Frame) -> Variable {
        frame.get(self.0).known_variable()
    }
}

impl Locate for Captured {
    #[inline(always)]
    fn variable(self, frame: Frame) -> Variable {
        frame.callee().known_capture(self.0 as usize).known_variable()
    }
}

/// What to say if a variable is still in its temporal dead zone.
#[derive(Clone, Copy)]
pub struct DeadZone {
    pub binding: BindingId,
    pub position: u32,
}

impl DeadZone {
    #[inline(always)]
    pub fn check(self, vm: &mut Vm, frame: Frame, value: Value) -> Completion<Value> {
        if value.is_hole() { Err(self.fail(vm, frame)) } else { Ok(value) }
    }

    #[cold]
    #[inline(never)]
    fn fail(self, vm: &mut Vm, frame: Frame) -> Throw {
        vm.stack.set_position(self.position);
        let name =
            frame.callee().code().map(|code| code.unit.script.scopes[self.binding].name.clone()).unwrap_or_default();
        if name != THIS {
            return vm.used_early(name);
        }
        vm.reference_error("Must call super constructor in derived class before accessing 'this' or returning from derived constructor")
    }
}

/// A slot that may not be initialised yet.
pub struct CheckedLocal(pub Local, pub DeadZone);

impl Evaluate for CheckedLocal {
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        self.1.check(vm, frame, frame.get(self.0.0))
    }
}

/// Reads a variable that lives in a heap cell.
pub struct ReadCell<L>(pub L, pub DeadZone);

impl<L: Locate> Evaluate for ReadCell<L> {
    #[inline(always)]
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        self.1.check(vm, frame, self.0.variable(frame).get())
    }
}

impl<L: Locate> Operand for ReadCell<L> {
    #[inline(always)]
    fn evaluate_keeping(&self, vm: &mut Vm, frame: Frame, _: Value) -> Completion<Value> {
        self.evaluate(vm, frame)
    }
}

pub struct WriteLocal<V> {
    pub slot: u32,
    pub value: V,
}

impl<V: Evaluate> Evaluate for WriteLocal<V> {
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        let value = self.value.evaluate(vm, frame)?;
        frame.set(self.slot, value);
        Ok(value)
    }
}

pub struct WriteCell<L, V> {
    pub location: L,
    pub value: V,
    /// `None` when this write initialises the variable.
    pub dead_zone: Option<DeadZone>,
}

impl<L: Locate, V: Evaluate> Evaluate for WriteCell<L, V> {
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        let value = self.value.evaluate(vm, frame)?;
        let variable = self.location.variable(frame);
        if let Some(dead_zone) = self.dead_zone.filter(|_| variable.get().is_hole()) {
            return Err(dead_zone.fail(vm, frame));
        }
        variable.set(value);
        Ok(value)
    }
}

/// Gives a captured variable a fresh cell, as each entry to its scope does.
pub struct NewCell<V> {
    pub slot: u32,
    pub value: V,
}

impl<V: Evaluate> Evaluate for NewCell<V> {
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        let value = self.value.evaluate(vm, frame)?;
        frame.set(self.slot, vm.heap.alloc(Cell::new(value)).into());
        Ok(Value::UNDEFINED)
    }
}

/// A property of the global object, or a top-level `let`, `const` or `class` of a classic script.
///
/// It caches the first as a shape and a slot, and the second as a cell. Either is remembered only after an access has
/// succeeded, so a hit needs no check for the dead zone, a constant or a read-only property.
pub struct Global {
    key: PropertyKey,
    position: u32,
    shape: Cell<ShapeId>,
    slot: Cell<u32>,
    lexical: Cell<Option<Variable>>,
}

impl Global {
    pub fn new(key: PropertyKey, position: u32) -> Global {
        Global { key, position, shape: Cell::new(ShapeId::NONE), slot: Cell::new(0), lexical: Cell::new(None) }
    }

    /// Gives the variable to `action`, if the cache knows where it is.
    #[inline(always)]
    fn with_cached<T>(&self, vm: &Vm, action: impl FnOnce(&Cell<Value>) -> T) -> Option<T> {
        let global = vm.global();
        if global.shape_id() == self.shape.get() {
            return Some(action(global.slot(self.slot.get() as usize)));
        }
        self.lexical.get().map(|variable| action(&variable))
    }

    #[inline(never)]
    fn read_uncached(&self, vm: &mut Vm) -> Completion<Value> {
        vm.stack.set_position(self.position);
        let value = vm.read_global(self.key)?.ok_or_else(|| vm.not_defined(self.key))?;
        let global = vm.global();
        let own =
            vm.locate(global, self.key).filter(|found| found.holder.is_none() && found.contents(global).is(value));
        self.remember(vm, own.map(|location| (location.shape, location.slot)));
        Ok(value)
    }

    #[inline(never)]
    fn write_uncached(&self, vm: &mut Vm, value: Value, is_strict: bool) -> Completion<()> {
        vm.stack.set_position(self.position);
        vm.write_global(self.key, value, is_strict)?;
        let store = vm.plan_store(vm.global(), self.key).filter(|store| store.next.is_none());
        self.remember(vm, store.map(|store| (store.shape, store.slot)));
        Ok(())
    }

    fn remember(&self, vm: &Vm, property: Option<(ShapeId, u32)>) {
        self.lexical.set(vm.realm.lexicals.get(&self.key).map(|lexical| lexical.variable));
        let (shape, slot) = property.filter(|_| self.lexical.get().is_none()).unwrap_or((ShapeId::NONE, 0));
        self.shape.set(shape);
        self.slot.set(slot);
    }
}

impl Evaluate for Global {
    #[inline(always)]
    fn evaluate(&self, vm: &mut Vm, _: Frame) -> Completion<Value> {
        self.with_cached(vm, Cell::get).map_or_else(|| self.read_uncached(vm), Ok)
    }
}

impl Operand for Global {}

pub struct WriteGlobal {
    pub global: Global,
    pub value: Node,
    pub is_strict: bool,
}

impl Evaluate for WriteGlobal {
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        let value = self.value.evaluate(vm, frame)?;
        if self.global.with_cached(vm, |cell| cell.set(value)).is_none() {
            self.global.write_uncached(vm, value, self.is_strict)?;
        }
        Ok(value)
    }
}
