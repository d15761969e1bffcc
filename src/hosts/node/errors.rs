//! Node's errors that carry a `code`, with its wording for a wrong argument.

use std::fmt::Display;

use crate::builtins::error::{self, RANGE_ERROR, TYPE_ERROR};
use crate::heap::{Attributes, Object, Unpacked, Value};
use crate::hosts::console::inspect::{Options, inspect_with};
use crate::runtime::{Builtin, Completion, Native, Throw, Vm};

static TO_STRING: Native = Native::new("toString", 0, |vm, call| {
    let mut part = |key| vm.get_value(call.this(), key).and_then(|value| vm.to_text(value));
    let text = format!("{} [{}]: {}", part("name")?, part("code")?, part("message")?);
    Ok(vm.new_string(&text).into())
});

/// It can fail, since reading the stack calls the program's `Error.prepareStackTrace`.
pub fn new_coded_error(vm: &mut Vm, kind: &'static Builtin, code: &str, message: impl Display) -> Completion<Object> {
    let error = error::new_error(vm, kind, &message.to_string());
    // The stack's first line and `toString` show the code: `TypeError [ERR_INVALID_ARG_TYPE]: ...`.
    if code.starts_with("ERR_") {
        let stack = vm.attempt(|vm| vm.get(error, "stack"))?.ok().and_then(Value::as_string);
        if let Some(rest) = stack.map(|stack| stack.to_string()).unwrap_or_default().strip_prefix(kind.name) {
            let stack = vm.new_string(&format!("{} [{code}]{rest}", kind.name));
            vm.set(error, "stack", stack)?;
        }
        let to_string = vm.shared_native(&TO_STRING);
        vm.put_with(error, "toString", to_string, Attributes::HIDDEN);
    }
    let code = vm.new_string(code);
    vm.put(error, "code", code);
    Ok(error)
}

#[cold]
pub fn throw_coded(vm: &mut Vm, kind: &'static Builtin, code: &'static str, message: impl Display) -> Throw {
    new_coded_error(vm, kind, code, message).map_or_else(|throw| throw, |error| vm.throw(error))
}

/// `expected` follows "must be", as "of type function" does.
#[cold]
pub fn invalid_argument_type(vm: &mut Vm, name: &str, expected: &str, value: Value) -> Throw {
    let role = if name.contains('.') { "property" } else { "argument" };
    let subject = if name.ends_with(" argument") { name.to_owned() } else { format!("\"{name}\" {role}") };
    let message = format!("The {subject} must be {expected}. Received {}", describe_received(vm, value));
    throw_coded(vm, &TYPE_ERROR, "ERR_INVALID_ARG_TYPE", message)
}

/// `range` follows "must be", as "an integer" does.
#[cold]
pub fn out_of_range(vm: &mut Vm, name: &str, range: &str, value: Value) -> Throw {
    let numeric_separator = value.is_bigint() || value.as_number().is_some_and(|number| number.abs() > 2f64.powi(32));
    let received = match inspect_with(vm, value, Options { numeric_separator, ..Options::default() }) {
        Ok(received) => received,
        Err(throw) => return throw,
    };
    let message = format_args!("The value of \"{name}\" is out of range. It must be {range}. Received {received}");
    throw_coded(vm, &RANGE_ERROR, "ERR_OUT_OF_RANGE", message)
}

pub fn require_function(vm: &mut Vm, name: &str, value: Value) -> Completion<Object> {
    value.as_callable().ok_or_else(|| invalid_argument_type(vm, name, "of type function", value))
}

pub fn require_text(vm: &mut Vm, name: &str, value: Value) -> Completion<String> {
    let string = value.as_string().ok_or_else(|| invalid_argument_type(vm, name, "of type string", value))?;
    Ok(string.to_string())
}

/// What follows "Received".
fn describe_received(vm: &mut Vm, value: Value) -> String {
    match value.unpack() {
        Unpacked::Undefined | Unpacked::Null => vm.describe(value),
        Unpacked::Object(function) if value.is_callable() => {
            let name = vm.peek(function, "name").and_then(Value::as_string);
            format!("function {}", name.map(|name| name.to_string()).unwrap_or_default())
        }
        Unpacked::Object(object) => match vm.constructor_name(object) {
            Some(name) => format!("an instance of {name}"),
            None => "[Object: null prototype] {}".to_owned(),
        },
        Unpacked::String(string) => {
            let mut text = string.to_string();
            if string.len() > 28 {
                text = text.chars().take(25).chain("...".chars()).collect();
            }
            if text.contains('\'') { format!("type string ({text:?})") } else { format!("type string ('{text}')") }
        }
        Unpacked::BigInt(_) => format!("type bigint ({}n)", vm.describe(value)),
        _ => format!("type {} ({})", value.type_name(), vm.describe(value)),
    }
}
