//! `Map` and `Set`, which share one table and most of their methods.

mod iterator;
mod set_algebra;
mod table;
mod weak;

use std::ops::Deref;

pub use iterator::CollectionIterator;
use iterator::{MAP_ITERATOR, SET_ITERATOR};
use table::{Cursor, Table};
pub use weak::{FINALIZATION_REGISTRY, WEAK_MAP, WEAK_REF, WEAK_SET, WeakMap, WeakSet};

use super::array::callbacks::Callback;
use super::iterator::Yields;
use super::object::{for_each_entry, group_items};
use crate::heap::{Instance, Object, ObjectData, Value};
use crate::runtime::{Builtin, Call, Completion, Native, Vm, getter, method, shared, tag};
use crate::trace_fields;

pub static MAP: Builtin = Builtin::class("Map", 0, construct_map)
    .statics(&[method("groupBy", 2, group_by), getter("@@species", |_, call| Ok(call.this()))])
    .prototype(&[
        method("get", 1, |vm, call| Ok(this::<Map>(vm, call)?.get(call.arg(0)).unwrap_or_default())),
        shared("set", &MAP_SET),
        method("has", 1, has::<Map>),
        method("delete", 1, delete::<Map>),
        method("clear", 0, clear::<Map>),
        shared("entries", &MAP_ENTRIES),
        method("forEach", 1, for_each::<Map>),
        method("keys", 0, |vm, call| iterator::start::<Map>(vm, call, Yields::Keys)),
        getter("size", size::<Map>),
        method("values", 0, |vm, call| iterator::start::<Map>(vm, call, Yields::Values)),
        tag("Map"),
        shared("@@iterator", &MAP_ENTRIES),
    ]);

pub static SET: Builtin =
    Builtin::class("Set", 0, construct_set).statics(&[getter("@@species", |_, call| Ok(call.this()))]).prototype(&[
        method("has", 1, has::<Set>),
        shared("add", &SET_ADD),
        method("delete", 1, delete::<Set>),
        method("difference", 1, set_algebra::difference),
        method("clear", 0, clear::<Set>),
        method("entries", 0, |vm, call| iterator::start::<Set>(vm, call, Yields::Entries)),
        method("forEach", 1, for_each::<Set>),
        method("intersection", 1, set_algebra::intersection),
        method("isSubsetOf", 1, set_algebra::is_subset_of),
        method("isSupersetOf", 1, set_algebra::is_superset_of),
        method("isDisjointFrom", 1, set_algebra::is_disjoint_from),
        getter("size", size::<Set>),
        method("symmetricDifference", 1, set_algebra::symmetric_difference),
        method("union", 1, set_algebra::union),
        shared("values", &SET_VALUES),
        shared("keys", &SET_VALUES),
        tag("Set"),
        shared("@@iterator", &SET_VALUES),
    ]);

static MAP_SET: Native = Native::new("set", 2, set);
static SET_ADD: Native = Native::new("add", 1, add);
static MAP_ENTRIES: Native = Native::new("entries", 0, |vm, call| iterator::start::<Map>(vm, call, Yields::Entries));
static SET_VALUES: Native = Native::new("values", 0, |vm, call| iterator::start::<Set>(vm, call, Yields::Values));

/// A Map or a Set. Both dereference to their [`Table`].
pub trait Collection: ObjectData + Deref<Target = Table> {
    fn builtin() -> &'static Builtin;
    fn iterator_builtin() -> &'static Builtin;
}

macro_rules! collection {
    ($type:ident, $builtin:ident, $iterator:ident) => {
        #[derive(Default)]
        pub struct $type(Table);

        trace_fields!($type: 0);

        impl ObjectData for $type {
            fn class_name(&self) -> &'static str {
                stringify!($type)
            }
        }

        impl Deref for $type {
            type Target = Table;

            fn deref(&self) -> &Table {
                &self.0
            }
        }

        impl Collection for $type {
            fn builtin() -> &'static Builtin {
                &$builtin
            }

            fn iterator_builtin() -> &'static Builtin {
                &$iterator
            }
        }
    };
}

collection!(Map, MAP, MAP_ITERATOR);
collection!(Set, SET, SET_ITERATOR);

fn construct_map(vm: &mut Vm, call: Call) -> Completion<Value> {
    let map = vm.construct_instance(call, &MAP, Map::default())?;
    fill_with_entries(vm, map.object(), call.arg(0))
}

fn construct_set(vm: &mut Vm, call: Call) -> Completion<Value> {
    let set = vm.construct_instance(call, &SET, Set::default())?;
    fill_with_values(vm, set.object(), call.arg(0))
}

/// The method through which a constructor fills its collection, since a subclass may override it.
fn find_adder(vm: &mut Vm, collection: Object, name: &'static str) -> Completion<Value> {
    let adder = vm.get(collection, name)?;
    if adder.is_callable() { Ok(adder) } else { Err(vm.property_is_not_callable(adder, name, collection)) }
}

fn fill_with_entries(vm: &mut Vm, target: Object, iterable: Value) -> Completion<Value> {
    if !iterable.is_nullish() {
        let adder = find_adder(vm, target, "set")?;
        let plain = target.downcast::<Map>().filter(|_| adder.is_native(&MAP_SET));
        for_each_entry(vm, iterable, |vm, key, value| {
            match plain {
                Some(map) => map.insert(&vm.heap, key, value),
                None => _ = vm.call(adder, target, &[key, value])?,
            }
            Ok(())
        })?;
    }
    Ok(target.into())
}

fn fill_with_values(vm: &mut Vm, target: Object, iterable: Value) -> Completion<Value> {
    if !iterable.is_nullish() {
        let adder = find_adder(vm, target, "add")?;
        let plain = target.downcast::<Set>().filter(|_| adder.is_native(&SET_ADD));
        vm.iterate(iterable, |vm, value| {
            match plain {
                Some(set) => set.add(&vm.heap, value),
                None => _ = vm.call(adder, target, &[value])?,
            }
            Ok(())
        })?;
    }
    Ok(target.into())
}

#[inline(always)]
fn this<C: Collection>(vm: &mut Vm, call: Call) -> Completion<Instance<C>> {
    vm.this_instance(call, C::builtin())
}

fn set(vm: &mut Vm, call: Call) -> Completion<Value> {
    this::<Map>(vm, call)?.insert(&vm.heap, call.arg(0), call.arg(1));
    Ok(call.this())
}

fn add(vm: &mut Vm, call: Call) -> Completion<Value> {
    this::<Set>(vm, call)?.add(&vm.heap, call.arg(0));
    Ok(call.this())
}

fn has<C: Collection>(vm: &mut Vm, call: Call) -> Completion<Value> {
    Ok(this::<C>(vm, call)?.has(call.arg(0)).into())
}

fn delete<C: Collection>(vm: &mut Vm, call: Call) -> Completion<Value> {
    Ok(this::<C>(vm, call)?.remove(call.arg(0)).into())
}

fn clear<C: Collection>(vm: &mut Vm, call: Call) -> Completion<Value> {
    this::<C>(vm, call)?.clear();
    Ok(Value::UNDEFINED)
}

fn size<C: Collection>(vm: &mut Vm, call: Call) -> Completion<Value> {
    Ok(this::<C>(vm, call)?.len().into())
}

fn for_each<C: Collection>(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (collection, callback) = (this::<C>(vm, call)?, Callback::from_arguments(vm, call)?);
    for (key, value) in collection.entries() {
        vm.scoped(|vm| callback.call(vm, &[value, key, call.this()]))?;
    }
    Ok(Value::UNDEFINED)
}

fn group_by(vm: &mut Vm, call: Call) -> Completion<Value> {
    let groups = vm.new_instance(&MAP, Map::default());
    group_items(vm, call, &MAP, |vm, key| {
        Ok(groups.get(key).unwrap_or_else(|| {
            let group = vm.new_array(&[]).into();
            groups.insert(&vm.heap, key, group);
            group
        }))
    })?;
    Ok(groups.into())
}
