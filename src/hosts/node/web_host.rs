//! `internal/host`: how the web platform's shared parts reach Node's loop.

use super::modules::BuiltinModule;
use super::{NodeLoop, ports, timers};
use crate::event_loop::{EventLoop, TaskKind};
use crate::heap::Value;
use crate::runtime::{Builtin, Call, Completion, Native, Vm, lazy, method};

pub(super) static MODULES: &[BuiltinModule] = &[BuiltinModule::table("internal/host", &HOST)];

static HOST: Builtin = Builtin::object(
    "host",
    &[
        lazy("isBrowser", |_| Ok(false.into())),
        method("reportError", 1, report_error),
        // Node drains only after a whole callback, however many listeners it calls.
        method("microtaskCheckpoint", 0, |_, _| Ok(Value::UNDEFINED)),
        method("setTimer", 2, set_timer),
        method("numberPort", 0, ports::number_port),
        method("isServingPort", 1, ports::is_serving_port),
        method("queueMessage", 2, ports::queue_message),
        method("queueClose", 1, queue_close),
        method("baseURL", 0, |_, _| Ok(Value::UNDEFINED)),
    ],
);

/// The error is thrown again in a tick, so the other listeners still run.
fn report_error(vm: &mut Vm, call: Call) -> Completion<Value> {
    static RETHROW: Native = Native::new("", 1, |vm, call| Err(vm.throw(call.arg(0))));
    let rethrow = vm.shared_native(&RETHROW);
    NodeLoop::of(vm).queue_tick(vm, rethrow, &[call.arg(0)]);
    Ok(Value::UNDEFINED)
}

fn set_timer(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (callback, delay) = (vm.require_callable(call.arg(0))?, vm.to_uint32(call.arg(1))?);
    timers::start_unreferenced_timer(vm, callback, delay).map(|()| Value::UNDEFINED)
}

fn queue_close(vm: &mut Vm, call: Call) -> Completion<Value> {
    let task = EventLoop::of(vm).new_task(vm, TaskKind::Close, call.arg(0), &[]);
    NodeLoop::of(vm).queue_close(task);
    Ok(Value::UNDEFINED)
}
