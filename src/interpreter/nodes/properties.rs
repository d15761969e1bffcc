//! Nodes for named properties, and the caches that they keep inline.
//!
//! Each cache remembers the last shape that its node saw. A miss goes to the VM's shared table in `runtime::lookup`.

use std::cell::Cell;

use super::*;
use crate::heap::{Attributes, Object, PropertyKey, ShapeId};
use crate::runtime::{Location, Store};

/// Finds an own data property.
pub struct ReadCache {
    shape: Cell<ShapeId>,
    slot: Cell<u32>,
    key: PropertyKey,
    pub position: u32,
}

impl ReadCache {
    pub fn new(key: PropertyKey, position: u32) -> ReadCache {
        ReadCache { shape: Cell::new(ShapeId::NONE), slot: Cell::new(0), key, position }
    }

    #[inline(always)]
    pub fn cached(&self, target: Value) -> Option<Value> {
        let object = target.as_object().filter(|object| object.shape_id() == self.shape.get())?;
        Some(object.slot(self.slot.get() as usize).get())
    }

    #[inline(always)]
    pub fn read(&self, vm: &mut Vm, target: Value) -> Completion<Value> {
        self.cached(target).map_or_else(|| self.miss(vm, target), Ok)
    }

    /// The property's value, if it can be had without running anything.
    #[inline(always)]
    pub fn fill(&self, vm: &mut Vm, target: Value) -> Option<Value> {
        let (location, value) = locate_data(vm, target.as_object()?, self.key)?;
        if location.holder.is_none() && location.shape != ShapeId::NONE {
            self.shape.set(location.shape);
            self.slot.set(location.slot);
        }
        Some(value)
    }

    #[inline(never)]
    fn miss(&self, vm: &mut Vm, target: Value) -> Completion<Value> {
        self.fill(vm, target).map_or_else(|| read_slowly(vm, target, self.key, self.position), Ok)
    }

    #[inline(never)]
    fn miss_keeping(&self, vm: &mut Vm, target: Value, kept: Value) -> Completion<Value> {
        self.fill(vm, target)
            .map_or_else(|| holding(vm, kept, |vm| read_slowly(vm, target, self.key, self.position)), Ok)
    }
}

#[inline(always)]
fn locate_data(vm: &mut Vm, object: Object, key: PropertyKey) -> Option<(Location, Value)> {
    let location = vm.locate(object, key)?;
    let contents = location.contents(object);
    if contents.is_hole() {
        // A missing property is answered here too, but no cache may keep its location.
        return (!key.is_private()).then_some((Location::UNKNOWN, Value::UNDEFINED));
    }
    contents.as_accessor().is_none().then_some((location, contents))
}

/// Any read at all: of a getter, a proxy, a primitive or a private name.
#[inline(never)]
pub fn read_slowly(vm: &mut Vm, target: Value, key: PropertyKey, position: u32) -> Completion<Value> {
    vm.stack.set_position(position);
    vm.scoped(|vm| {
        if let Some(object) = target.as_object().filter(|_| key.as_index().is_none() && !key.is_private())
            && let Some(location) = vm.locate(object, key)
        {
            return vm.read_contents(location.contents(object), target);
        }
        vm.pin(target);
        if key.is_private() { vm.get_private(target, key) } else { vm.get_value(target, key) }
    })
}

/// Finds a data property on an object or its prototypes.
pub struct MethodCache {
    location: Cell<Location>,
    key: PropertyKey,
}

impl MethodCache {
    pub fn new(key: PropertyKey) -> MethodCache {
        MethodCache { location: Cell::new(Location::UNKNOWN), key }
    }

    #[inline(always)]
    pub fn cached(&self, vm: &Vm, target: Value) -> Option<Value> {
        let (object, location) = (target.as_object()?, self.location.get());
        let holds = object.shape_id() == location.shape && location.epoch == vm.caches.epoch;
        holds.then(|| location.holder.unwrap_or(object).slot(location.slot as usize).get())
    }

    #[inline(always)]
    pub fn read(&self, vm: &mut Vm, target: Value, position: u32) -> Completion<Value> {
        self.cached(vm, target).map_or_else(|| self.miss(vm, target, position), Ok)
    }

    #[inline(always)]
    pub fn fill(&self, vm: &mut Vm, target: Value) -> Option<Value> {
        let (location, value) = locate_data(vm, target.as_object()?, self.key)?;
        self.location.set(location);
        Some(value)
    }

    #[inline(never)]
    fn miss(&self, vm: &mut Vm, target: Value, position: u32) -> Completion<Value> {
        let holder = if target.is_string() { vm.string_prototype().into() } else { target };
        let found = self.cached(vm, holder).or_else(|| self.fill(vm, holder));
        found.map_or_else(|| read_slowly(vm, target, self.key, position), Ok)
    }
}

/// `object.name`
pub struct GetProperty<O> {
    pub object: O,
    pub cache: ReadCache,
}

impl<O: Evaluate> Evaluate for GetProperty<O> {
    #[inline(always)]
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        let target = self.object.evaluate(vm, frame)?;
        self.cache.read(vm, target)
    }
}

impl Operand for GetProperty<Local> {
    #[inline(always)]
    fn evaluate_keeping(&self, vm: &mut Vm, frame: Frame, kept: Value) -> Completion<Value> {
        let target = frame.get(self.object.0);
        self.cache.cached(target).map_or_else(|| self.cache.miss_keeping(vm, target, kept), Ok)
    }
}

/// `object.length`. An array's is an ordinary slot, but a string has no slots.
pub struct GetLength<O>(pub GetProperty<O>);

impl<O: Evaluate> Evaluate for GetLength<O> {
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        let target = self.0.object.evaluate(vm, frame)?;
        let known = self.0.cache.cached(target).or_else(|| Some(Value::int(target.as_string()?.len() as i32)));
        known.map_or_else(|| get_other_length(vm, &self.0.cache, target), Ok)
    }
}

#[inline(never)]
fn get_other_length(vm: &mut Vm, cache: &ReadCache, target: Value) -> Completion<Value> {
    crate::builtins::typed_array::get_length(vm, target, cache.key).map_or_else(|| cache.miss(vm, target), Ok)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WriteKind {
    Sloppy,
    Strict,
    /// A class field or a member of an object literal, which ignores setters.
    Define,
}

/// Overwrites an own data property, or adds one. Only adding depends on the prototypes, and so on the epoch.
pub struct WriteCache {
    store: Cell<Store>,
    key: PropertyKey,
    position: u32,
    kind: WriteKind,
}

impl WriteCache {
    pub fn new(key: PropertyKey, position: u32, kind: WriteKind) -> WriteCache {
        WriteCache { store: Cell::new(Store::UNKNOWN), key, position, kind }
    }

    #[inline(always)]
    fn write(&self, vm: &mut Vm, target: Value, value: Value) -> Completion<Value> {
        let store = self.store.get();
        match target.as_object() {
            Some(object)
                if object.shape_id() == store.shape && (store.next.is_none() || store.epoch == vm.caches.epoch) =>
            {
                store.apply(object, value);
                Ok(value)
            }
            _ => self.miss(vm, target, value),
        }
    }

    #[inline(never)]
    fn miss(&self, vm: &mut Vm, target: Value, value: Value) -> Completion<Value> {
        let planned = target.as_object().and_then(|object| Some((object, self.plan(vm, object)?)));
        let Some((object, store)) = planned else {
            return write_slowly(vm, target, self.key, value, self.kind, self.position);
        };
        store.next.inspect(|next| next.keep_for_cache());
        self.store.set(store);
        store.apply(object, value);
        Ok(value)
    }

    #[inline(always)]
    fn plan(&self, vm: &mut Vm, object: Object) -> Option<Store> {
        if self.kind != WriteKind::Define {
            return vm.plan_store(object, self.key).filter(|store| store.next.is_none() || !self.key.is_private());
        }
        vm.plan_definition(object, self.key)
    }
}

/// Any write at all.
#[inline(never)]
pub fn write_slowly(
    vm: &mut Vm,
    target: Value,
    key: PropertyKey,
    value: Value,
    kind: WriteKind,
    position: u32,
) -> Completion<Value> {
    vm.stack.set_position(position);
    vm.scoped(|vm| {
        vm.pin(target);
        vm.pin(value);
        match (kind, key.is_private()) {
            (WriteKind::Define, true) => vm.add_private(target.known_object(), key, value, Attributes::DEFAULT),
            (WriteKind::Define, false) => vm.create_data_property(target.known_object(), key, value),
            (_, true) => vm.set_private(target, key, value),
            (_, false) => vm.assign(target, key, value, kind == WriteKind::Strict),
        }
    })?;
    Ok(value)
}

/// `object.name = value`
pub struct SetProperty<O, V> {
    pub object: O,
    pub value: V,
    pub cache: WriteCache,
}

impl<O: Operand, V: Operand> Evaluate for SetProperty<O, V> {
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        let (target, value) = evaluate_both(&self.object, &self.value, vm, frame)?;
        self.cache.write(vm, target, value)
    }
}
