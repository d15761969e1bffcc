//! `RegExp.$1` and its kin, which cut their text from the latest match only when they are read.

use std::ops::Range;

use super::State;
use crate::heap::{JsString, Value};
use crate::regexp::Matcher;
use crate::runtime::{Call, Completion, Vm};

pub(super) fn group<const NUMBER: usize>(vm: &mut Vm, _: Call) -> Completion<Value> {
    part_of_subject(vm, |matcher, _| matcher.groups().nth(NUMBER)?)
}

pub(super) fn last_paren(vm: &mut Vm, _: Call) -> Completion<Value> {
    part_of_subject(vm, |matcher, _| matcher.groups().skip(1).last()?)
}

pub(super) fn left_context(vm: &mut Vm, _: Call) -> Completion<Value> {
    part_of_subject(vm, |matcher, _| Some(0..matcher.group(0)?.start))
}

pub(super) fn right_context(vm: &mut Vm, _: Call) -> Completion<Value> {
    part_of_subject(vm, |matcher, length| Some(matcher.group(0)?.end..length))
}

pub(super) fn input(vm: &mut Vm, _: Call) -> Completion<Value> {
    Ok(State::of(vm).input.get().map_or_else(|| vm.static_value(""), Value::from))
}

pub(super) fn set_input(vm: &mut Vm, call: Call) -> Completion<Value> {
    State::of(vm).input.set(Some(vm.to_string(call.arg(0))?));
    Ok(Value::UNDEFINED)
}

/// As in V8, assigning to the others does nothing, even in strict code.
pub(super) fn ignore(_: &mut Vm, _: Call) -> Completion<Value> {
    Ok(Value::UNDEFINED)
}

/// `choose` gets the latest match and the length of its subject.
fn part_of_subject(vm: &mut Vm, choose: fn(&Matcher, usize) -> Option<Range<usize>>) -> Completion<Value> {
    let state = State::of(vm);
    let cut = |subject: JsString| Some(vm.heap.substring(subject, choose(&state.latest(), subject.len())?));
    Ok(state.latest_subject.get().and_then(cut).map_or_else(|| vm.static_value(""), Value::from))
}
