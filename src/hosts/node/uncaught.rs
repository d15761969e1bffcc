//! What happens to an exception or a rejection that nothing catches.

use super::errors::new_coded_error;
use super::process::{self, emit};
use super::{NodeLoop, timers};
use crate::builtins::error::ERROR;
use crate::builtins::promise::Rejection;
use crate::diagnostics;
use crate::event_loop::{EventLoop, Stop};
use crate::heap::Value;
use crate::runtime::{Completion, Native, Vm};
use crate::stack::CallSite;
use crate::trace_fields;

const HANDLER_FAILED: i32 = 7;

pub(super) static NOTHING: Native = Native::new("", 0, |_, _| Ok(Value::UNDEFINED));

#[derive(Clone, Copy)]
pub enum Origin {
    Exception,
    /// With where the promise was rejected.
    Rejection(Option<CallSite>),
    /// The entry module threw, which Node hears of through a promise.
    Module,
}

/// While the VM has this state, as at a prompt, an exception is reported but ends nothing.
pub struct Survivable;

trace_fields!(Survivable);

/// Gives the exception to the program's listeners. If there is none, the program ends.
pub fn handle(vm: &mut Vm, exception: Value, origin: Origin) -> Completion<()> {
    let origin_name = vm.static_value(match origin {
        Origin::Exception => "uncaughtException",
        Origin::Rejection(_) | Origin::Module => "unhandledRejection",
    });
    let arguments = [vm.pin(exception), origin_name];
    let report = |vm: &mut Vm, fatal: Value| match origin {
        Origin::Rejection(site) if fatal.is(exception) => diagnostics::report_rejection(vm, fatal, site),
        _ => diagnostics::report_uncaught(vm, fatal),
    };
    let heard = vm.attempt(|vm| {
        emit(vm, "uncaughtExceptionMonitor", &arguments)?;
        emit(vm, "uncaughtException", &arguments)
    })?;
    let is_survivable = vm.existing_state::<Survivable>().is_some();
    if is_survivable && !matches!(heard, Ok(true)) {
        report(vm, heard.err().unwrap_or(exception))?;
    }
    let (exception, code) = match heard {
        _ if is_survivable || matches!(heard, Ok(true)) => {
            // One more turn, for the ticks that the exception cut off.
            let nothing = vm.shared_native(&NOTHING);
            timers::start_immediate(vm, &NodeLoop::of(vm), nothing, &[]);
            return Ok(());
        }
        Ok(_) => (exception, process::emit_exit_after_error(vm)?),
        Err(second) => (second, HANDLER_FAILED),
    };
    report(vm, exception)?;
    Err(EventLoop::of(vm).stop(vm, Stop::Exit(code)))
}

/// Says whether there was anything to tell the program. As in Node, a listener's exception loses the rest of the batch.
pub(super) fn process_rejections(vm: &mut Vm) -> Completion<bool> {
    let mut has_told = false;
    while let Some(promise) = vm.next_rejection_handled_late() {
        has_told = true;
        emit(vm, "rejectionHandled", &[promise.into()])?;
    }
    for Rejection { promise, context, site } in vm.take_unhandled_rejections() {
        has_told = true;
        promise.mark_reported();
        vm.in_async_context(context, |vm| {
            if emit(vm, "unhandledRejection", &[promise.result(), promise.into()])? {
                return Ok(());
            }
            let site = site.or_else(|| vm.thrower_of(promise.result()));
            as_error(vm, promise.result()).and_then(|error| handle(vm, error, Origin::Rejection(site)))
        })?;
    }
    Ok(has_told)
}

fn as_error(vm: &mut Vm, reason: Value) -> Completion<Value> {
    if let Some(object) = reason.as_object()
        && vm.attempt(|vm| vm.has_own_property(object, "stack"))?.unwrap_or(false)
    {
        return Ok(reason);
    }
    let message = format!(
        "This error originated either by throwing inside of an async function without a catch block, or by rejecting \
         a promise which was not handled with .catch(). The promise rejected with the reason \"{}\".",
        vm.describe(reason)
    );
    let error = new_coded_error(vm, &ERROR, "ERR_UNHANDLED_REJECTION", message)?;
    let name = vm.static_value("UnhandledPromiseRejection");
    vm.put(error, "name", name);
    Ok(error.into())
}
