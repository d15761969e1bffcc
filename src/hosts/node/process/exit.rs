//! The exit code, and the events at the end of a run.

use super::{Process, emit};
use crate::event_loop::{EventLoop, Stop};
use crate::heap::Value;
use crate::hosts::node::errors::{invalid_argument_type, out_of_range};
use crate::runtime::{Call, Completion, Vm};

pub fn exit_code(vm: &mut Vm) -> i32 {
    vm.state::<Process>().exit_code.get().unwrap_or(0)
}

pub fn emit_before_exit(vm: &mut Vm) -> Completion<()> {
    let code = exit_code(vm);
    emit(vm, "beforeExit", &[code.into()]).map(drop)
}

/// It fires only once, even if a listener calls `process.exit`.
pub fn emit_exit(vm: &mut Vm) -> Completion<()> {
    if !vm.state::<Process>().is_exiting.replace(true) {
        let code = exit_code(vm);
        emit(vm, "exit", &[code.into()])?;
    }
    Ok(())
}

/// Gives the code to exit with. A listener's own exception is ignored, since there is already one to report.
pub fn emit_exit_after_error(vm: &mut Vm) -> Completion<i32> {
    let process = vm.state::<Process>();
    if !process.is_exiting.get() {
        process.exit_code.set(Some(1));
    }
    vm.attempt(emit_exit)?.ok();
    Ok(process.exit_code.get().unwrap_or(1))
}

pub(super) fn exit(vm: &mut Vm, call: Call) -> Completion<Value> {
    if !call.args().is_empty() {
        set_exit_code(vm, call)?;
    }
    emit_exit(vm)?;
    let code = exit_code(vm);
    Err(EventLoop::of(vm).stop(vm, Stop::Exit(code)))
}

pub(super) fn get_exit_code(vm: &mut Vm, _: Call) -> Completion<Value> {
    Ok(vm.state::<Process>().exit_code.get().map_or(Value::UNDEFINED, Value::from))
}

pub(super) fn set_exit_code(vm: &mut Vm, call: Call) -> Completion<Value> {
    let value = call.arg(0);
    let number = match value.as_string() {
        Some(text) if !text.is_empty() => Some(vm.to_number(value)?).filter(|number| !number.is_nan()),
        _ => value.as_number(),
    };
    match number {
        Some(number) if number.fract() != 0.0 => return Err(out_of_range(vm, "code", "an integer", value)),
        None if !value.is_nullish() => return Err(invalid_argument_type(vm, "code", "of type number", value)),
        _ => vm.state::<Process>().exit_code.set(number.map(crate::runtime::to_int32)),
    }
    Ok(Value::UNDEFINED)
}
