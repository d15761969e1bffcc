//! What happens to an exception or a rejection that nothing catches. The page hears of it first, and goes on.

use std::cell::Cell;

use super::{Scheduler, call_library};
use crate::builtins::error::{self, error_to_string};
use crate::builtins::promise::Promise;
use crate::diagnostics;
use crate::event_loop::TaskKind;
use crate::heap::{Attributes, Instance, Value};
use crate::hosts::library::is_loaded;
use crate::runtime::{Call, Completion, Native, Vm};
use crate::trace_fields;

/// The hidden property of a promise whose rejection the page has been told of.
const ANNOUNCED: &str = "[[RejectionAnnounced]]";

/// An `error` listener's own exception is not sent round again.
#[derive(Default)]
struct IsReporting(Cell<bool>);

trace_fields!(IsReporting);

/// Runs `work`, and reports what it throws. Only a halt is an `Err`.
pub fn guard(vm: &mut Vm, work: impl FnOnce(&mut Vm) -> Completion<()>) -> Completion<()> {
    vm.scoped(|vm| vm.attempt(work)?.or_else(|exception| report(vm, exception)))
}

pub fn report_error(vm: &mut Vm, call: Call) -> Completion<Value> {
    report(vm, call.arg(0)).map(|()| Value::UNDEFINED)
}

fn report(vm: &mut Vm, exception: Value) -> Completion<()> {
    let is_reporting = vm.state::<IsReporting>();
    if can_listen(vm) && !is_reporting.0.replace(true) {
        let goes_on = vm.attempt(|vm| {
            let details = describe(vm, exception)?;
            call_library(vm, "window", "announceError", &[details])
        });
        is_reporting.0.set(false);
        if goes_on?.is_ok_and(|goes_on| !goes_on.is_truthy()) {
            return Ok(());
        }
    }
    diagnostics::report_uncaught(vm, exception)
}

/// Most programs never add a listener, and need not load the code for events.
fn can_listen(vm: &Vm) -> bool {
    is_loaded(vm, "internal/web/event_target")
}

/// What an `ErrorEvent` is made from.
fn describe(vm: &mut Vm, exception: Value) -> Completion<Value> {
    let error = exception.as_object().filter(|_| error::is_error(exception));
    let text = vm.attempt(|vm| match error {
        Some(error) => error_to_string(vm, error),
        None => vm.to_string(exception),
    })?;
    let message = format!("Uncaught {}", text.map_or_else(|_| vm.describe(exception), |text| text.to_string()));
    let location = diagnostics::describe_uncaught(vm, exception)?.location;
    let (name, line, column) = location.as_ref().map_or(("", 0, 0), |location| {
        let place = location.source.locate(location.start);
        (&location.source.name, place.line, place.column)
    });
    let (message, name) = (vm.new_string(&message).into(), vm.new_string(name).into());
    let (line, column) = (line.into(), column.into());
    Ok(vm
        .new_record([
            ("message", message),
            ("filename", name),
            ("lineno", line),
            ("colno", column),
            ("error", exception),
        ])
        .into())
}

/// Ends a microtask checkpoint. Whatever is queued already may still catch these rejections.
pub fn queue_rejections(vm: &mut Vm) -> Completion<()> {
    static ANNOUNCE: Native = Native::new("unhandledrejection", 0, announce_rejections);
    let scheduler = Scheduler::of(vm);
    queue_late_catches(vm, &scheduler)?;
    let rejections = vm.take_unhandled_rejections();
    if !rejections.is_empty() {
        rejections.iter().for_each(|rejection| rejection.promise.mark_reported());
        let promises = vm.new_array_from(rejections.iter().map(|rejection| rejection.promise.into()));
        let announce = vm.shared_native(&ANNOUNCE);
        scheduler.queue(vm, TaskKind::Lifecycle, announce, &[promises.into()])?;
    }
    Ok(())
}

fn announce_rejections(vm: &mut Vm, call: Call) -> Completion<Value> {
    let promises = vm.list_from_array_like(call.arg(0))?;
    for promise in promises.into_iter().filter_map(Value::downcast::<Promise>).filter(|own| !own.is_handled()) {
        vm.scoped(|vm| {
            if announce(vm, "unhandledrejection", promise)? {
                diagnostics::report_rejection(vm, promise.result(), None)?;
            }
            vm.put_with(promise.object(), ANNOUNCED, !promise.is_handled(), Attributes::HIDDEN);
            Ok(())
        })?;
    }
    Ok(Value::UNDEFINED)
}

/// `rejectionhandled` is queued by the very call of `catch`, so this must precede whatever else is queued.
pub fn queue_late_catches(vm: &mut Vm, scheduler: &Scheduler) -> Completion<()> {
    static ANNOUNCE: Native = Native::new("rejectionhandled", 0, |vm, call| {
        let promise = call.arg(0).downcast().expect("`queue_late_catches` passes a promise");
        announce(vm, "rejectionhandled", promise).map(Value::from)
    });
    let caught: Vec<_> = std::iter::from_fn(|| vm.next_rejection_handled_late()).collect();
    for promise in caught {
        if vm.peek(promise.object(), ANNOUNCED).is_some_and(Value::is_truthy) {
            let announce = vm.shared_native(&ANNOUNCE);
            scheduler.queue(vm, TaskKind::Lifecycle, announce, &[promise.into()])?;
        }
    }
    Ok(())
}

/// Says whether no listener cancelled the event.
fn announce(vm: &mut Vm, event: &'static str, promise: Instance<Promise>) -> Completion<bool> {
    let arguments = [vm.static_value(event), promise.into(), promise.result()];
    Ok(!can_listen(vm) || call_library(vm, "window", "announceRejection", &arguments)?.is_truthy())
}
