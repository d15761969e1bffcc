//! `WeakMap`, `WeakSet`, `WeakRef` and `FinalizationRegistry`.
//!
//! A run must give the same output whenever the collector happens to run. A WeakMap cannot reveal that, so its entries
//! really are dropped. The other two could, so a WeakRef keeps its target alive and cleanup callbacks are never
//! called. The standard allows both.

use super::{Table, fill_with_entries, fill_with_values};
use crate::heap::{ObjectData, SymbolKind, Trace, Tracer, Value};
use crate::runtime::{Builtin, Call, Completion, Vm, method, tag};
use crate::trace_fields;

pub static WEAK_MAP: Builtin = Builtin::class("WeakMap", 0, construct_map).prototype(&[
    method("delete", 1, |vm, call| Ok(vm.this_instance::<WeakMap>(call, &WEAK_MAP)?.0.remove(call.arg(0)).into())),
    method("get", 1, |vm, call| Ok(look_up(vm, call)?.unwrap_or_default())),
    method("set", 2, set),
    method("has", 1, |vm, call| Ok(look_up(vm, call)?.is_some().into())),
    tag("WeakMap"),
]);

pub static WEAK_SET: Builtin = Builtin::class("WeakSet", 0, construct_set).prototype(&[
    method("delete", 1, |vm, call| Ok(vm.this_instance::<WeakSet>(call, &WEAK_SET)?.0.remove(call.arg(0)).into())),
    method("has", 1, |vm, call| Ok(vm.this_instance::<WeakSet>(call, &WEAK_SET)?.0.has(call.arg(0)).into())),
    method("add", 1, add),
    tag("WeakSet"),
]);

pub static WEAK_REF: Builtin = Builtin::class("WeakRef", 1, construct_ref).prototype(&[
    method("deref", 0, |vm, call| Ok(vm.this_instance::<WeakRef>(call, &WEAK_REF)?.target)),
    tag("WeakRef"),
]);

pub static FINALIZATION_REGISTRY: Builtin = Builtin::class("FinalizationRegistry", 1, construct_registry).prototype(&[
    method("register", 2, register),
    method("unregister", 1, unregister),
    tag("FinalizationRegistry"),
]);

macro_rules! weak_holders {
    ($($(#[$comment:meta])* $type:ident,)*) => {$(
        $(#[$comment])*
        #[derive(Default)]
        pub struct $type(pub Table);

        impl Trace for $type {
            fn trace(&self, tracer: &mut Tracer) {
                tracer.add_bytes(self.0.owned_bytes());
            }
        }

        impl ObjectData for $type {
            fn class_name(&self) -> &'static str {
                stringify!($type)
            }

            fn holds_weakly(&self) -> bool {
                true
            }

            fn trace_conditionally(&self, tracer: &mut Tracer) {
                self.0.entries().for_each(|(key, value)| tracer.trace_if_alive(key, value));
            }

            fn forget_dead(&self, tracer: &Tracer) {
                self.0.entries().filter(|&(key, _)| !tracer.is_alive(key)).for_each(|(key, _)| _ = self.0.remove(key));
            }
        }
    )*};
}

weak_holders! {
    WeakMap,
    WeakSet,
    /// Only its tokens matter, since `unregister` says whether it knew one.
    FinalizationRegistry,
}

struct WeakRef {
    target: Value,
}

trace_fields!(WeakRef: target);

impl ObjectData for WeakRef {
    fn class_name(&self) -> &'static str {
        "WeakRef"
    }
}

/// Anything else could be made again after it had been collected.
fn can_be_held_weakly(value: Value) -> bool {
    value.is_object() || value.as_symbol().is_some_and(|symbol| symbol.kind != SymbolKind::Registered)
}

fn require_weak(vm: &mut Vm, value: Value, message: &str) -> Completion<Value> {
    if can_be_held_weakly(value) { Ok(value) } else { Err(vm.type_error(message)) }
}

fn construct_map(vm: &mut Vm, call: Call) -> Completion<Value> {
    let map = vm.construct_instance(call, &WEAK_MAP, WeakMap::default())?;
    fill_with_entries(vm, map.object(), call.arg(0))
}

fn look_up(vm: &mut Vm, call: Call) -> Completion<Option<Value>> {
    Ok(vm.this_instance::<WeakMap>(call, &WEAK_MAP)?.0.get(call.arg(0)))
}

fn set(vm: &mut Vm, call: Call) -> Completion<Value> {
    let map = vm.this_instance::<WeakMap>(call, &WEAK_MAP)?;
    let key = require_weak(vm, call.arg(0), "Invalid value used as weak map key")?;
    map.0.insert(&vm.heap, key, call.arg(1));
    Ok(map.into())
}

fn construct_set(vm: &mut Vm, call: Call) -> Completion<Value> {
    let set = vm.construct_instance(call, &WEAK_SET, WeakSet::default())?;
    fill_with_values(vm, set.object(), call.arg(0))
}

fn add(vm: &mut Vm, call: Call) -> Completion<Value> {
    let set = vm.this_instance::<WeakSet>(call, &WEAK_SET)?;
    let key = require_weak(vm, call.arg(0), "Invalid value used in weak set")?;
    set.0.insert(&vm.heap, key, Value::UNDEFINED);
    Ok(set.into())
}

fn construct_ref(vm: &mut Vm, call: Call) -> Completion<Value> {
    vm.require_new(call, &WEAK_REF)?;
    let target = require_weak(vm, call.arg(0), "WeakRef: invalid target")?;
    vm.construct_instance(call, &WEAK_REF, WeakRef { target }).map(Value::from)
}

fn construct_registry(vm: &mut Vm, call: Call) -> Completion<Value> {
    vm.require_new(call, &FINALIZATION_REGISTRY)?;
    if !call.arg(0).is_callable() {
        return Err(vm.type_error("FinalizationRegistry: cleanup must be callable"));
    }
    vm.construct_instance(call, &FINALIZATION_REGISTRY, FinalizationRegistry::default()).map(Value::from)
}

fn register(vm: &mut Vm, call: Call) -> Completion<Value> {
    let registry = vm.this_instance::<FinalizationRegistry>(call, &FINALIZATION_REGISTRY)?;
    if require_weak(vm, call.arg(0), "FinalizationRegistry.prototype.register: invalid target")?.is(call.arg(1)) {
        return Err(vm.type_error("FinalizationRegistry.prototype.register: target and holdings must not be same"));
    }
    if !call.arg(2).is_undefined() {
        let token = require_token(vm, call.arg(2))?;
        registry.0.insert(&vm.heap, token, Value::UNDEFINED);
    }
    Ok(Value::UNDEFINED)
}

fn unregister(vm: &mut Vm, call: Call) -> Completion<Value> {
    let registry = vm.this_instance::<FinalizationRegistry>(call, &FINALIZATION_REGISTRY)?;
    Ok(registry.0.remove(require_token(vm, call.arg(0))?).into())
}

fn require_token(vm: &mut Vm, token: Value) -> Completion<Value> {
    if can_be_held_weakly(token) {
        return Ok(token);
    }
    let token = vm.describe(token);
    Err(vm.type_error(format_args!("Invalid unregisterToken ('{token}')")))
}
