//! `Promise.all`, `allSettled`, `any` and `race`, which differ only in the outcomes that they collect.

use std::cell::Cell;

use super::constructor::{RESOLVE, this_object};
use super::{Outcome, PROMISE, Reaction, Resolvers, capability, prototype};
use crate::builtins::error;
use crate::heap::{Instance, Object, ObjectData, Value};
use crate::runtime::{Call, Completion, Native, PlainArray, Touch, Vm};
use crate::trace_fields;

static FULFILL_ELEMENT: Native = Native::new("", 1, |vm, call| call_element_function(vm, call, Ok(call.arg(0))));
static REJECT_ELEMENT: Native = Native::new("", 1, |vm, call| call_element_function(vm, call, Err(call.arg(0))));

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Combinator {
    All,
    AllSettled,
    Any,
    Race,
}

impl Combinator {
    pub fn name(self) -> &'static str {
        match self {
            Combinator::All => "all",
            Combinator::AllSettled => "allSettled",
            Combinator::Any => "any",
            Combinator::Race => "race",
        }
    }

    /// An outcome that is not collected settles the result at once.
    fn collects(self, is_fulfilled: bool) -> bool {
        match self {
            Combinator::All => is_fulfilled,
            Combinator::AllSettled => true,
            Combinator::Any => !is_fulfilled,
            Combinator::Race => false,
        }
    }
}

/// One call of a combinator.
pub struct Combination {
    pub(super) combinator: Combinator,
    pub(super) result: Resolvers,
    /// It has a hole for each input that has not been heard from.
    collected: PlainArray,
    /// Those holes, and one more until the iteration ends.
    missing: Cell<u32>,
}

trace_fields!(Combination: result, collected);

impl ObjectData for Combination {
    fn class_name(&self) -> &'static str {
        "Combination"
    }
}

pub(super) fn combine(vm: &mut Vm, call: Call, combinator: Combinator) -> Completion<Value> {
    let constructor = this_object(vm, call, format_args!("Promise.{}", combinator.name()))?;
    let result = Resolvers::construct(vm, constructor)?;
    let combination = Combination { combinator, result, collected: vm.new_array(&[]), missing: Cell::new(1) };
    let combination = vm.new_instance_with_prototype(None, combination);
    if let Err(reason) = vm.attempt(|vm| subscribe_to_all(vm, combination, constructor, call.arg(0)))? {
        result.settle(vm, Err(reason))?;
    }
    Ok(result.promise.into())
}

fn subscribe_to_all(
    vm: &mut Vm,
    combination: Instance<Combination>,
    constructor: Object,
    inputs: Value,
) -> Completion<()> {
    let resolve = vm.get(constructor, "resolve")?;
    if !resolve.is_callable() {
        return Err(vm.type_error("Promise resolve or reject function is not callable"));
    }
    let is_usual = resolve.is_native(&RESOLVE) && constructor == vm.intrinsic(&PROMISE);
    vm.iterate(inputs, |vm, input| {
        let index = combination.collected.cells().len();
        combination.collected.resize(index + 1);
        let promise = if is_usual {
            capability::resolve_as(vm, constructor, input)?
        } else {
            vm.call(resolve, constructor, &[input])?
        };
        combination.missing.update(|missing| missing + 1);
        let then = vm.get_value(promise, "then")?;
        if is_usual && let Some(promise) = prototype::as_plain_promise(vm, promise, then) {
            vm.add_reaction(promise, Reaction::Element(combination, index as u32));
            return Ok(());
        }
        let handlers = handlers_for(vm, combination, index);
        vm.call(then, promise, &handlers).map(drop)
    })?;
    match count_down(vm, combination) {
        Some(Ok(values)) => combination.result.settle(vm, Ok(values)).map(drop),
        Some(Err(error)) => Err(vm.throw(error)),
        None => Ok(()),
    }
}

fn handlers_for(vm: &mut Vm, combination: Instance<Combination>, index: usize) -> [Value; 2] {
    let Resolvers { resolve, reject, .. } = combination.result;
    [(true, &FULFILL_ELEMENT, resolve), (false, &REJECT_ELEMENT, reject)].map(|(is_fulfilled, collect, settle)| {
        let collects = combination.combinator.collects(is_fulfilled);
        if collects { vm.new_native(collect, &[combination.into(), index.into()]) } else { settle }.into()
    })
}

fn call_element_function(vm: &mut Vm, call: Call, outcome: Outcome) -> Completion<Value> {
    let combination = call.captured(0).downcast().expect("`handlers_for` captured it");
    accept(vm, combination, call.captured(1).as_number().unwrap_or_default() as u32, outcome)
}

pub(super) fn accept(
    vm: &mut Vm,
    combination: Instance<Combination>,
    index: u32,
    outcome: Outcome,
) -> Completion<Value> {
    let Combination { combinator, result, collected, .. } = *combination;
    if !combinator.collects(outcome.is_ok()) {
        return result.settle(vm, outcome);
    }
    // A thenable may call back twice, even after the array has gone to the program.
    if combination.missing.get() == 0 || !collected.cells()[index as usize].get().is_hole() {
        return Ok(Value::UNDEFINED);
    }
    let (Ok(value) | Err(value)) = outcome;
    let entry = if combinator == Combinator::AllSettled {
        let (status, field) = if outcome.is_ok() { ("fulfilled", "value") } else { ("rejected", "reason") };
        let status = vm.static_value(status);
        vm.new_record([("status", status), (field, value)]).into()
    } else {
        value
    };
    collected.cells()[index as usize].set(entry);
    count_down(vm, combination).map_or(Ok(Value::UNDEFINED), |outcome| result.settle(vm, outcome))
}

/// The outcome of the whole, once nothing is missing.
fn count_down(vm: &mut Vm, combination: Instance<Combination>) -> Option<Outcome> {
    combination.missing.update(|missing| missing - 1);
    vm.touch(Touch::Countdown { combination: combination.object(), is_last: combination.missing.get() == 0 });
    let collected = combination.collected.into();
    match combination.combinator {
        _ if combination.missing.get() > 0 => None,
        Combinator::All | Combinator::AllSettled => Some(Ok(collected)),
        Combinator::Any => Some(Err(error::new_aggregate_error(vm, collected, "All promises were rejected").into())),
        Combinator::Race => None,
    }
}
