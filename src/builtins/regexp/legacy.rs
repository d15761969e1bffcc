//! `RegExp.$1` and its kin, which cut their text from the latest match only when they are read.

use std::ops::Range;
use std::rc::Rc;

use super::{REGEXP, State};
use crate::builtins::string::method_name;
use crate::heap::Value;
use crate::regexp::Matcher;
use crate::runtime::{Call, Completion, Vm};

pub(super) fn group<const NUMBER: usize>(vm: &mut Vm, call: Call) -> Completion<Value> {
    part_of_subject(vm, call, |matcher, _| matcher.groups().nth(NUMBER)?)
}

pub(super) fn last_paren(vm: &mut Vm, call: Call) -> Completion<Value> {
    part_of_subject(vm, call, |matcher, _| matcher.groups().skip(1).last()?)
}

pub(super) fn left_context(vm: &mut Vm, call: Call) -> Completion<Value> {
    part_of_subject(vm, call, |matcher, _| Some(0..matcher.group(0)?.start))
}

pub(super) fn right_context(vm: &mut Vm, call: Call) -> Completion<Value> {
    part_of_subject(vm, call, |matcher, length| Some(matcher.group(0)?.end..length))
}

pub(super) fn input(vm: &mut Vm, call: Call) -> Completion<Value> {
    Ok(state_for(vm, call)?.input.get().map_or_else(|| vm.static_value(""), Value::from))
}

pub(super) fn set_input(vm: &mut Vm, call: Call) -> Completion<Value> {
    state_for(vm, call)?.input.set(Some(vm.to_string(call.arg(0))?));
    Ok(Value::UNDEFINED)
}

/// `choose` gets the latest match and the length of its subject.
fn part_of_subject(vm: &mut Vm, call: Call, choose: fn(&Matcher, usize) -> Option<Range<usize>>) -> Completion<Value> {
    let state = state_for(vm, call)?;
    let cut =
        |subject: crate::heap::JsString| Some(vm.heap.substring(subject, choose(&state.latest(), subject.len())?));
    Ok(state.latest_subject.get().and_then(cut).map_or_else(|| vm.static_value(""), Value::from))
}

fn state_for(vm: &mut Vm, call: Call) -> Completion<Rc<State>> {
    if !call.this().is(vm.intrinsic(&REGEXP).into()) {
        return Err(vm.type_error(format_args!("RegExp.{} can only be used on RegExp itself", method_name(call))));
    }
    Ok(State::of(vm))
}
