//! The `process` object.

mod emitter;
mod exit;
mod facts;
mod input;
mod streams;
mod variables;
mod warnings;

use std::cell::Cell;

pub use emitter::emit;
pub(super) use exit::{emit_before_exit, emit_exit_after_error};
pub use exit::{emit_exit, exit_code};
pub(super) use input::STDIN_BINDING;
pub use warnings::warn;

use super::NodeLoop;
use super::errors::{require_function, require_text};
use super::modules::{add_lacking, find_builtin, require_builtin};
use crate::heap::Value;
use crate::runtime::{Builtin, Call, Completion, Member, Vm, accessor, lazy, method, tag};
use crate::system::Stream;
use crate::trace_fields;

/// What most programs use. The rest is in [`facts`].
static MEMBERS: &[Member] = &[
    method("nextTick", 1, next_tick).enumerable(),
    method("exit", 1, exit::exit).enumerable(),
    accessor("exitCode", exit::get_exit_code, exit::set_exit_code).enumerable(),
    method("emitWarning", 4, warnings::emit_warning).enumerable(),
    method("getBuiltinModule", 1, get_builtin_module).enumerable(),
    lazy("stdout", |vm| Ok(streams::output(vm, Stream::Stdout).into())).enumerable(),
    lazy("stderr", |vm| Ok(streams::output(vm, Stream::Stderr).into())).enumerable(),
    lazy("stdin", |vm| require_builtin(vm, "internal/stdin")).enumerable(),
    tag("process"),
];

const LACKING: &str = "abort availableMemory chdir dlopen getActiveResourcesInfo kill loadEnvFile openStdin \
    resourceUsage setUncaughtExceptionCaptureCallback";

pub(super) static PROCESS: Builtin = Builtin::object("process", MEMBERS).extends(&emitter::EMITTER).finished_by(|vm| {
    let process = vm.intrinsic(&PROCESS);
    vm.install(process, facts::MEMBERS);
    add_lacking(vm, process, "process", LACKING);
});

#[derive(Default)]
pub(super) struct Process {
    pub exit_code: Cell<Option<i32>>,
    is_exiting: Cell<bool>,
}

trace_fields!(Process);

fn next_tick(vm: &mut Vm, call: Call) -> Completion<Value> {
    let callback = require_function(vm, "callback", call.arg(0))?;
    NodeLoop::of(vm).queue_tick(vm, callback, call.rest(1));
    Ok(Value::UNDEFINED)
}

fn get_builtin_module(vm: &mut Vm, call: Call) -> Completion<Value> {
    let name = find_builtin(&require_text(vm, "id", call.arg(0))?);
    name.map_or(Ok(Value::UNDEFINED), |name| require_builtin(vm, name))
}
