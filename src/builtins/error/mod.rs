//! `Error`, the native errors and `AggregateError`.

mod call_site;
mod stack;

pub use stack::{CallSites, attach_stack, call_sites_of, capture_call_sites};

use crate::heap::{Attributes, JsString, Object, ObjectData, Value};
use crate::runtime::{Builtin, Call, Completion, Member, Vm, constant, method};
use crate::trace_fields;

pub static ERROR: Builtin = Builtin::class("Error", 1, |vm, call| construct(vm, call, &ERROR, 0).map(Value::from))
    .statics(&[
        method("captureStackTrace", 2, stack::capture_stack_trace),
        method("isError", 1, |_, call| Ok(is_error(call.arg(0)).into())),
        constant("stackTraceLimit", 10.0).with_attributes(Attributes::DEFAULT),
    ])
    .prototype(&[Member::text("name", "Error"), Member::text("message", ""), method("toString", 0, to_string)]);

macro_rules! native_errors {
    ($($table:ident: $name:literal,)*) => {$(
        pub static $table: Builtin = Builtin::class($name, 1, |vm, call| construct(vm, call, &$table, 0).map(Value::from))
            .extends(&ERROR)
            .prototype(&[Member::text("name", $name), Member::text("message", "")]);
    )*};
}

native_errors! {
    EVAL_ERROR: "EvalError",
    RANGE_ERROR: "RangeError",
    REFERENCE_ERROR: "ReferenceError",
    SYNTAX_ERROR: "SyntaxError",
    TYPE_ERROR: "TypeError",
    URI_ERROR: "URIError",
}

pub static AGGREGATE_ERROR: Builtin = Builtin::class("AggregateError", 2, construct_aggregate)
    .extends(&ERROR)
    .prototype(&[Member::text("name", "AggregateError"), Member::text("message", "")]);

/// Marks an object as an error. All that an error knows is in its properties.
pub struct ErrorData;

trace_fields!(ErrorData);

impl ObjectData for ErrorData {
    fn class_name(&self) -> &'static str {
        "Error"
    }
}

pub fn is_error(value: Value) -> bool {
    value.downcast::<ErrorData>().is_some()
}

/// An error with the present stack. `kind` may be any built-in that extends `ERROR`. It runs no JavaScript.
pub fn new_error(vm: &mut Vm, kind: &'static Builtin, message: &str) -> Object {
    let (prototype, message) = (vm.prototype(kind), vm.new_string(message));
    new_error_with_prototype(vm, prototype, Some(message), None)
}

/// What `Promise.any` rejects with.
pub fn new_aggregate_error(vm: &mut Vm, errors: Value, message: &str) -> Object {
    let error = new_error(vm, &AGGREGATE_ERROR, message);
    vm.put_with(error, "errors", errors, Attributes::HIDDEN);
    error
}

/// The error of a stack overflow, which also remembers the whole stack, folded.
pub fn new_overflow_error(vm: &mut Vm) -> Object {
    let error = new_error(vm, &RANGE_ERROR, "Maximum call stack size exceeded");
    call_sites_of(vm, error.into()).inspect(|sites| sites.remember_whole_stack(vm));
    error
}

/// The trace starts outside the innermost call of `below`, which keeps constructors out of it.
fn new_error_with_prototype(
    vm: &mut Vm,
    prototype: Object,
    message: Option<JsString>,
    below: Option<Object>,
) -> Object {
    let [(first_key, first_attributes, first), (second_key, second_attributes, second)] = stack::properties(vm, below);
    let mut shape =
        vm.empty_shape(Some(prototype)).with(first_key, first_attributes).with(second_key, second_attributes);
    if message.is_some() {
        shape = shape.with(vm.key("message"), Attributes::HIDDEN);
    }
    let values = [first, second, message.map_or(Value::UNDEFINED, Value::from)];
    vm.pin(vm.heap.new_instance(shape, &values[..shape.slot_count()], ErrorData)).object()
}

/// The message is argument number `first`, and the options follow it.
fn construct(vm: &mut Vm, call: Call, kind: &'static Builtin, first: usize) -> Completion<Object> {
    let prototype = vm.prototype_from_constructor(call, kind)?;
    let message = if call.arg(first).is_undefined() { None } else { Some(vm.to_string(call.arg(first))?) };
    let is_running = |target: &Object| vm.activations().iter().rev().any(|active| active.callee() == *target);
    let constructor = call.new_target().filter(is_running).unwrap_or(call.callee());
    let error = new_error_with_prototype(vm, prototype, message, Some(constructor));
    if let Some(options) = call.arg(first + 1).as_object()
        && let Some(cause) = vm.get_if_present(options, "cause")?
    {
        vm.put_with(error, "cause", cause, Attributes::HIDDEN);
    }
    Ok(error)
}

fn construct_aggregate(vm: &mut Vm, call: Call) -> Completion<Value> {
    let error = construct(vm, call, &AGGREGATE_ERROR, 1)?;
    let errors = vm.iterable_to_array(call.arg(0))?;
    vm.put_with(error, "errors", errors, Attributes::HIDDEN);
    Ok(error.into())
}

fn to_string(vm: &mut Vm, call: Call) -> Completion<Value> {
    let error = call.this().as_object().ok_or_else(|| vm.incompatible_receiver(call, &ERROR))?;
    error_to_string(vm, error).map(Value::from)
}

/// `Name: message`
pub fn error_to_string(vm: &mut Vm, error: Object) -> Completion<JsString> {
    let mut part = |key: &'static str, default: &str| match vm.get(error, key)? {
        value if value.is_undefined() => Ok(vm.new_string(default)),
        value => vm.to_string(value),
    };
    let (name, message) = (part("name", "Error")?, part("message", "")?);
    let separator = vm.new_string(if name.is_empty() || message.is_empty() { "" } else { ": " });
    let start = vm.concat(name, separator)?;
    vm.concat(start, message)
}
