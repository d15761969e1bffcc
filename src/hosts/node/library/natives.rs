//! `internal/natives`: what the library's JavaScript cannot do for itself, or not fast enough.

use memchr::memmem;

use super::Encoding;
use crate::builtins::array_buffer::{View, new_array_buffer};
use crate::builtins::error::{ERROR, RANGE_ERROR, TYPE_ERROR, URI_ERROR};
use crate::heap::{PropertyKey, Value};
use crate::hosts::console::{self, inspect, inspect::Kind, inspect::Options};
use crate::hosts::node::{errors, loader, modules};
use crate::runtime::{Builtin, Call, Completion, Vm, lazy, method};
use crate::system::path_from_text;

/// Those that make errors return them, for the caller to throw or pass on.
pub(super) static NATIVES: Builtin = Builtin::object(
    "natives",
    &[
        lazy("inspect", |vm| Ok(inspect::inspect_function(vm).into())),
        method("format", 0, |vm, call| format(vm, Value::UNDEFINED, call.args())),
        method("formatWithOptions", 1, |vm, call| format(vm, call.arg(0), call.rest(1))),
        method("stripVTControlCharacters", 1, strip_control_characters),
        method("globalConsole", 0, |vm, _| console::global(vm)),
        method("newConsole", 5, new_console),
        method("kindOf", 1, kind_of),
        method("keysBesideElements", 1, keys_beside_elements),
        method("callerLine", 1, caller_line),
        method("getContext", 0, |vm, _| Ok(vm.async_context())),
        method("setContext", 1, set_context),
        method("codedError", 3, coded_error),
        method("invalidType", 3, |vm, call| argument_error(vm, call, errors::invalid_argument_type)),
        method("outOfRange", 3, |vm, call| argument_error(vm, call, errors::out_of_range)),
        method("unsupported", 1, unsupported),
        method("noteFailure", 1, note_failure),
        method("urlFromPath", 1, url_from_path),
        method("encodingName", 1, encoding_name),
        method("encode", 2, encode),
        method("decode", 2, decode),
        method("compareBytes", 2, compare_bytes),
        method("findBytes", 3, find_bytes),
    ],
);

fn format(vm: &mut Vm, options: Value, arguments: &[Value]) -> Completion<Value> {
    let (mut text, options) = (String::new(), Options::current(vm)?.overridden_by(vm, options)?);
    console::append_formatted(vm, &mut text, arguments, options)?;
    Ok(vm.new_string(&text).into())
}

fn note_failure(vm: &mut Vm, call: Call) -> Completion<Value> {
    let summary = vm.to_text(call.arg(0))?;
    crate::diagnostics::note_failure(vm, summary);
    Ok(Value::UNDEFINED)
}

fn url_from_path(vm: &mut Vm, call: Call) -> Completion<Value> {
    let url = loader::url_from_path(&path_from_text(&vm.to_text(call.arg(0))?));
    Ok(vm.new_string(&url).into())
}

fn strip_control_characters(vm: &mut Vm, call: Call) -> Completion<Value> {
    let text = errors::require_text(vm, "str", call.arg(0))?;
    Ok(vm.new_string(&inspect::strip_escape_sequences(&text)).into())
}

/// `(prototype, stdout, stderr, inspectOptions, groupIndentation)`
fn new_console(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (prototype, writers) = (vm.to_object(call.arg(0))?, [vm.to_object(call.arg(1))?, vm.to_object(call.arg(2))?]);
    let indentation = vm.to_uint32(call.arg(4))? as usize;
    Ok(console::new_console_over(vm, prototype, writers, call.arg(3), indentation).into())
}

/// The empty string for a primitive.
fn kind_of(vm: &mut Vm, call: Call) -> Completion<Value> {
    Ok(vm.static_value(call.arg(0).as_object().map_or("", |object| match Kind::of(object) {
        Kind::Proxy(_) => "Proxy",
        Kind::Arguments => "Arguments",
        _ => inspect::class_name(object),
    })))
}

/// The enumerable ones, at a cost that does not grow with an array's length.
fn keys_beside_elements(vm: &mut Vm, call: Call) -> Completion<Value> {
    let keys = inspect::keys_beside_elements(vm.to_object(call.arg(0))?, false);
    Ok(vm.new_array_from(keys.into_iter().map(PropertyKey::to_compact_value)).object().into())
}

/// `{ line, column }`: the text of the line that called the given function, and where in it the call is.
fn caller_line(vm: &mut Vm, call: Call) -> Completion<Value> {
    let site = vm.call_sites(1, call.arg(0).as_object()).pop();
    let Some((source, place)) = site.and_then(|site| site.source().zip(site.line_column())) else {
        return Ok(Value::UNDEFINED);
    };
    let line = vm.new_string(source.text.lines().nth(place.line as usize - 1).unwrap_or_default());
    Ok(vm.new_record([("line", line.into()), ("column", (place.column - 1).into())]).into())
}

fn set_context(vm: &mut Vm, call: Call) -> Completion<Value> {
    vm.set_async_context(call.arg(0));
    Ok(Value::UNDEFINED)
}

/// `(className, code, message)`
fn coded_error(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (class, code, message) = (vm.to_text(call.arg(0))?, vm.to_text(call.arg(1))?, vm.to_text(call.arg(2))?);
    let kind = [&TYPE_ERROR, &RANGE_ERROR, &URI_ERROR].into_iter().find(|kind| kind.name == class).unwrap_or(&ERROR);
    errors::new_coded_error(vm, kind, &code, message).map(Value::from)
}

/// `(name, whatItMustBe, value)`
fn argument_error(
    vm: &mut Vm,
    call: Call,
    throw: fn(&mut Vm, &str, &str, Value) -> crate::runtime::Throw,
) -> Completion<Value> {
    let (name, expected) = (vm.to_text(call.arg(0))?, vm.to_text(call.arg(1))?);
    let throw = throw(vm, &name, &expected, call.arg(2));
    vm.catch(throw)
}

fn unsupported(vm: &mut Vm, call: Call) -> Completion<Value> {
    let subject = vm.to_text(call.arg(0))?;
    let throw = modules::unsupported(vm, &subject);
    vm.catch(throw)
}

fn encoding_of(vm: &mut Vm, name: Value) -> Completion<Option<Encoding>> {
    Ok(Encoding::named(&vm.to_text(name)?))
}

/// The usual name of an encoding, or `undefined` if there is no such encoding.
fn encoding_name(vm: &mut Vm, call: Call) -> Completion<Value> {
    Ok(encoding_of(vm, call.arg(0))?.map_or(Value::UNDEFINED, |encoding| vm.static_value(encoding.name())))
}

/// `(text, encoding)` gives an ArrayBuffer.
fn encode(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (text, encoding) = (vm.to_string(call.arg(0))?, encoding_of(vm, call.arg(1))?.unwrap_or(Encoding::Utf8));
    vm.reserve(text.len())?;
    vm.charge(text.len() / 16)?;
    Ok(new_array_buffer(vm, encoding.encode(text.units())).into())
}

/// `(bytes, encoding)`
fn decode(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (encoding, view) = (encoding_of(vm, call.arg(1))?.unwrap_or(Encoding::Utf8), view(vm, call.arg(0))?);
    Ok(encoding.decode(vm, &view.bytes())?.into())
}

fn view(vm: &mut Vm, bytes: Value) -> Completion<View> {
    View::of_view(bytes).ok_or_else(|| vm.type_error("argument must be a buffer"))
}

fn compare_bytes(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (left, right) = (view(vm, call.arg(0))?, view(vm, call.arg(1))?);
    vm.charge(left.byte_length().min(right.byte_length()) / 64)?;
    Ok((left.bytes().cmp(&right.bytes()) as i32).into())
}

/// `(haystack, needle, isBackward)` gives an index, or -1.
fn find_bytes(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (haystack, needle, is_backward) = (view(vm, call.arg(0))?, view(vm, call.arg(1))?, call.arg(2).is_truthy());
    let index = (if is_backward { memmem::rfind } else { memmem::find })(&haystack.bytes(), &needle.bytes());
    vm.charge(index.filter(|_| !is_backward).unwrap_or(haystack.byte_length()) / 64)?;
    Ok(index.map_or(Value::int(-1), Value::from))
}
