//! `setTimeout`, `setInterval`, `setImmediate` and the functions that clear them.

mod immediate;
mod lists;
mod timeout;

use std::cell::Cell;

pub(super) use immediate::{Immediates, start_immediate};
pub(super) use lists::TimerLists;
pub use timeout::start_unreferenced_timer;

use super::NodeLoop;
use super::errors::require_function;
use super::modules::require_builtin;
use super::process::warn;
use crate::event_loop::TaskKind;
use crate::heap::Value;
use crate::runtime::{Builtin, Call, Completion, Member, Native, Vm, lazy, shared};
use crate::trace_fields;

const LONGEST_DELAY: f64 = i32::MAX as f64;

static SET_TIMEOUT: Native = Native::new("setTimeout", 2, |vm, call| set_timer(vm, call, TaskKind::Timeout));
static SET_INTERVAL: Native = Native::new("setInterval", 2, |vm, call| set_timer(vm, call, TaskKind::Interval));
static SET_IMMEDIATE: Native = Native::new("setImmediate", 1, set_immediate);
static CLEAR_TIMEOUT: Native = Native::new("clearTimeout", 1, timeout::clear);
static CLEAR_INTERVAL: Native = Native::new("clearInterval", 1, timeout::clear);
static CLEAR_IMMEDIATE: Native = Native::new("clearImmediate", 1, immediate::clear);

pub(super) static FUNCTIONS: &[Member] = &[
    shared("setTimeout", &SET_TIMEOUT).enumerable(),
    shared("clearTimeout", &CLEAR_TIMEOUT).enumerable(),
    shared("setImmediate", &SET_IMMEDIATE).enumerable(),
    shared("clearImmediate", &CLEAR_IMMEDIATE).enumerable(),
    shared("setInterval", &SET_INTERVAL).enumerable(),
    shared("clearInterval", &CLEAR_INTERVAL).enumerable(),
];

pub(super) static MODULE: Builtin = Builtin::object("timers", FUNCTIONS).finished_by(|vm| {
    static PROMISES: &[Member] = &[lazy("promises", |vm| require_builtin(vm, "timers/promises")).enumerable()];
    let module = vm.intrinsic(&MODULE);
    vm.install(module, PROMISES);
});

fn set_timer(vm: &mut Vm, call: Call, kind: TaskKind) -> Completion<Value> {
    let callback = require_function(vm, "callback", call.arg(0))?;
    let delay = coerce_delay(vm, call.arg(1))?;
    timeout::start(vm, kind, callback, call.rest(2), delay).map(Value::from)
}

fn set_immediate(vm: &mut Vm, call: Call) -> Completion<Value> {
    let callback = require_function(vm, "callback", call.arg(0))?;
    Ok(start_immediate(vm, &NodeLoop::of(vm), callback, call.rest(1)).into())
}

/// The warnings that are given only once.
#[derive(Default)]
struct Warned {
    negative: Cell<bool>,
    not_a_number: Cell<bool>,
}

trace_fields!(Warned);

/// In whole milliseconds, and at least one.
fn coerce_delay(vm: &mut Vm, value: Value) -> Completion<u32> {
    let delay = match value.as_number() {
        Some(delay) => delay,
        None if value.is_undefined() => 1.0,
        None => vm
            .to_numeric(value)?
            .as_number()
            .ok_or_else(|| vm.type_error("Cannot mix BigInt and other types, use explicit conversions"))?,
    };
    let (name, complaint) = match delay {
        0.0..=LONGEST_DELAY => return Ok((delay as u32).max(1)),
        LONGEST_DELAY.. => ("TimeoutOverflowWarning", "does not fit into a 32-bit signed integer"),
        ..0.0 if !vm.state::<Warned>().negative.replace(true) => ("TimeoutNegativeWarning", "is a negative number"),
        _ if delay.is_nan() && !vm.state::<Warned>().not_a_number.replace(true) => {
            ("TimeoutNaNWarning", "is not a number")
        }
        _ => return Ok(1),
    };
    let delay = vm.describe(delay.into());
    warn(vm, name, &format!("{delay} {complaint}.\nTimeout duration was set to 1."));
    Ok(1)
}
