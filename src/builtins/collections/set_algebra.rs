//! `union`, `intersection` and the other methods that combine a Set with anything that has `size`, `has` and `keys`.
//!
//! Where either side could be walked, the smaller one is. Programs can tell, by the calls and by the result's order.

use std::ops::ControlFlow;

use super::{SET, Set, this};
use crate::heap::{Instance, Object, Value};
use crate::runtime::{Call, Completion, IteratorRecord, Vm};

/// The two sides of an operation.
struct Operands {
    own: Instance<Set>,
    other: Object,
    other_size: f64,
    has: Object,
    keys: Object,
}

impl Operands {
    fn read(vm: &mut Vm, call: Call) -> Completion<Operands> {
        let own = this::<Set>(vm, call)?;
        let Some(other) = call.arg(0).as_object() else {
            return Err(vm.type_error(format_args!("Set.prototype.{} argument must be an object", call.name())));
        };
        let size = vm.get(other, "size")?;
        let other_size = vm.to_number(size)?.trunc();
        if other_size.is_nan() {
            return Err(vm.type_error("The .size property is NaN"));
        } else if other_size < 0.0 {
            let size = vm.describe(other_size.into());
            return Err(vm.range_error(format_args!("'{size}' is an invalid size")));
        }
        let mut method = |name: &'static str| {
            let method = vm.get(other, name)?.as_callable();
            method.ok_or_else(|| vm.type_error(format_args!("string \"{name}\" is not a function")))
        };
        Ok(Operands { own, other, other_size, has: method("has")?, keys: method("keys")? })
    }

    fn is_own_smaller(&self) -> bool {
        self.own.len() as f64 <= self.other_size
    }

    fn copy_own(&self, vm: &mut Vm) -> Completion<Instance<Set>> {
        let copy = vm.new_instance(&SET, Set::default());
        copy.copy_from(&vm.heap, &self.own);
        vm.charge(copy.len() / 4).map(|()| copy)
    }

    /// Whether `test` holds for each key of `set`. It is also told whether the other side has that key.
    fn all_own(&self, vm: &mut Vm, set: Instance<Set>, test: impl Fn(&Vm, Value, bool) -> bool) -> Completion<bool> {
        for (key, _) in set.entries() {
            let holds = vm.scoped(|vm| {
                vm.pin(key);
                vm.call(self.has, self.other, &[key]).map(|is_shared| test(vm, key, is_shared.is_truthy()))
            })?;
            if !holds {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn other_keys(&self, vm: &mut Vm) -> Completion<IteratorRecord> {
        vm.get_iterator_from_method(self.other.into(), self.keys)
    }

    /// Whether `test` holds for each of `keys`. It is also told whether this side has that key.
    fn all_other(
        &self,
        vm: &mut Vm,
        keys: IteratorRecord,
        test: impl Fn(&Vm, Value, bool) -> bool,
    ) -> Completion<bool> {
        let failure = vm.drain_iterator(keys, |vm, key| {
            Ok(if test(vm, key, self.own.has(key)) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        })?;
        Ok(failure.is_none())
    }

    /// `all_own` on `set` or `all_other`, whichever has less to do.
    fn all_smaller(
        &self,
        vm: &mut Vm,
        set: Instance<Set>,
        test: impl Fn(&Vm, Value, bool) -> bool,
    ) -> Completion<bool> {
        if self.is_own_smaller() {
            return self.all_own(vm, set, test);
        }
        let keys = self.other_keys(vm)?;
        self.all_other(vm, keys, test)
    }
}

pub(super) fn union(vm: &mut Vm, call: Call) -> Completion<Value> {
    extend_copy(vm, call, |_, _| {})
}

pub(super) fn symmetric_difference(vm: &mut Vm, call: Call) -> Completion<Value> {
    extend_copy(vm, call, |result, key| _ = result.remove(key))
}

/// Adds the other side's keys to a copy of this one, and then calls `on_shared` for a key that both have.
fn extend_copy(vm: &mut Vm, call: Call, on_shared: fn(&Set, Value)) -> Completion<Value> {
    let operands = Operands::read(vm, call)?;
    let (keys, result) = (operands.other_keys(vm)?, operands.copy_own(vm)?);
    operands.all_other(vm, keys, |vm, key, is_shared| {
        result.add(&vm.heap, key);
        if is_shared {
            on_shared(&result, key);
        }
        true
    })?;
    Ok(result.into())
}

pub(super) fn intersection(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (operands, result) = (Operands::read(vm, call)?, vm.new_instance(&SET, Set::default()));
    operands.all_smaller(vm, operands.own, |vm, key, is_shared| {
        if is_shared {
            result.add(&vm.heap, key);
        }
        true
    })?;
    Ok(result.into())
}

pub(super) fn difference(vm: &mut Vm, call: Call) -> Completion<Value> {
    let operands = Operands::read(vm, call)?;
    let (result, walks_other) = (operands.copy_own(vm)?, !operands.is_own_smaller());
    operands.all_smaller(vm, result, |_, key, is_shared| {
        if is_shared || walks_other {
            result.remove(key);
        }
        true
    })?;
    Ok(result.into())
}

pub(super) fn is_subset_of(vm: &mut Vm, call: Call) -> Completion<Value> {
    let operands = Operands::read(vm, call)?;
    Ok((operands.is_own_smaller() && operands.all_own(vm, operands.own, |_, _, is_shared| is_shared)?).into())
}

pub(super) fn is_superset_of(vm: &mut Vm, call: Call) -> Completion<Value> {
    let operands = Operands::read(vm, call)?;
    if (operands.own.len() as f64) < operands.other_size {
        return Ok(Value::FALSE);
    }
    let keys = operands.other_keys(vm)?;
    operands.all_other(vm, keys, |_, _, is_shared| is_shared).map(Value::from)
}

pub(super) fn is_disjoint_from(vm: &mut Vm, call: Call) -> Completion<Value> {
    let operands = Operands::read(vm, call)?;
    operands.all_smaller(vm, operands.own, |_, _, is_shared| !is_shared).map(Value::from)
}
