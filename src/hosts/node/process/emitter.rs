//! Makes `process` and its streams event emitters, without loading `events` until one of its methods is called.

use super::PROCESS;
use crate::heap::{Attributes, Value};
use crate::hosts::node::modules::require_builtin;
use crate::runtime::{Builtin, Call, Completion, Vm, method};
use crate::trace_fields;

/// The hidden property of an object that `EventEmitter` has set up.
const IS_READY: &str = "[[IsEmitter]]";

pub(super) static EMITTER: Builtin = Builtin::object(
    "EventEmitter",
    &[
        method("on", 2, forward),
        method("once", 2, forward),
        method("off", 2, forward),
        method("emit", 1, forward),
        method("addListener", 2, forward),
        method("prependListener", 2, forward),
        method("prependOnceListener", 2, forward),
        method("removeListener", 2, forward),
        method("removeAllListeners", 1, forward),
        method("listeners", 1, forward),
        method("rawListeners", 1, forward),
        method("listenerCount", 2, forward),
        method("eventNames", 0, forward),
        method("setMaxListeners", 1, forward),
        method("getMaxListeners", 0, forward),
    ],
);

/// Its presence says that the program may have a listener.
#[derive(Default)]
struct InUse;

trace_fields!(InUse);

fn forward(vm: &mut Vm, call: Call) -> Completion<Value> {
    let constructor = require_builtin(vm, "events")?;
    let prototype = vm.get_value(constructor, "prototype")?;
    if let Some(this) = call.this().as_object()
        && vm.peek(this, IS_READY).is_none()
    {
        vm.state::<InUse>();
        vm.put_with(this, IS_READY, true, Attributes::HIDDEN);
        let stand_in = vm.intrinsic(&EMITTER);
        vm.ordinary_set_prototype_of(stand_in, prototype.as_object()).ok();
        vm.call(constructor, this, &[])?;
    }
    let method = vm.get_value(prototype, call.name())?;
    vm.call(method, call.this(), call.args())
}

/// `process.emit(name, ...arguments)`
pub fn emit(vm: &mut Vm, name: &'static str, arguments: &[Value]) -> Completion<bool> {
    if vm.existing_state::<InUse>().is_none() {
        return Ok(false);
    }
    let (process, name) = (vm.intrinsic(&PROCESS), vm.static_value(name));
    Ok(vm.invoke(process, "emit", &[&[name], arguments].concat())?.is_truthy())
}
