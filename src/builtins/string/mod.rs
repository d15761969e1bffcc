//! The `String` constructor and its prototype.

mod characters;
mod html;
mod iterator;
mod patterns;
pub(crate) mod replacement;
pub mod search;
mod unicode;

pub use iterator::{STRING_ITERATOR, StringIterator};

use super::intl::collator;
use crate::heap::{JsString, MAX_STRING_LENGTH, StringBuilder, Units, Value};
use crate::runtime::{Builtin, Call, Completion, Meter, Native, Throw, Vm, is_whitespace, method, shared};

/// A repetition longer than this is a rope, so that its characters are written only once, when they are first read.
const LONGEST_FLAT_REPETITION: usize = 4096;

pub static STRING: Builtin = Builtin::class("String", 1, construct)
    .prototype_made_by(|vm, parent| {
        let empty = vm.static_value("");
        vm.new_wrapper(empty, parent)
    })
    .statics(&[
        method("fromCharCode", 1, characters::from_char_code),
        method("fromCodePoint", 1, characters::from_code_point),
        method("raw", 1, raw),
    ])
    .prototype(&[
        method("anchor", 1, |vm, call| html::with_attribute(vm, call, "a", "name")),
        method("at", 1, characters::at),
        method("big", 0, |vm, call| html::plain(vm, call, "big")),
        method("blink", 0, |vm, call| html::plain(vm, call, "blink")),
        method("bold", 0, |vm, call| html::plain(vm, call, "b")),
        method("charAt", 1, characters::char_at),
        method("charCodeAt", 1, characters::char_code_at),
        method("codePointAt", 1, characters::code_point_at),
        method("concat", 1, concat),
        method("endsWith", 1, search::ends_with),
        method("fontcolor", 1, |vm, call| html::with_attribute(vm, call, "font", "color")),
        method("fontsize", 1, |vm, call| html::with_attribute(vm, call, "font", "size")),
        method("fixed", 0, |vm, call| html::plain(vm, call, "tt")),
        method("includes", 1, search::includes),
        method("indexOf", 1, search::index_of),
        method("isWellFormed", 0, unicode::is_well_formed),
        method("italics", 0, |vm, call| html::plain(vm, call, "i")),
        method("lastIndexOf", 1, search::last_index_of),
        method("link", 1, |vm, call| html::with_attribute(vm, call, "a", "href")),
        method("localeCompare", 1, collator::locale_compare),
        method("match", 1, patterns::match_),
        method("matchAll", 1, patterns::match_all),
        method("normalize", 0, unicode::normalize),
        method("padEnd", 1, |vm, call| pad(vm, call, Side::End)),
        method("padStart", 1, |vm, call| pad(vm, call, Side::Start)),
        method("repeat", 1, repeat),
        method("replace", 2, patterns::replace),
        method("replaceAll", 2, patterns::replace_all),
        method("search", 1, patterns::search),
        method("slice", 2, slice),
        method("small", 0, |vm, call| html::plain(vm, call, "small")),
        method("split", 2, patterns::split),
        method("strike", 0, |vm, call| html::plain(vm, call, "strike")),
        method("sub", 0, |vm, call| html::plain(vm, call, "sub")),
        method("substr", 2, substr),
        method("substring", 2, substring),
        method("sup", 0, |vm, call| html::plain(vm, call, "sup")),
        method("startsWith", 1, search::starts_with),
        method("toString", 0, value_of),
        method("toWellFormed", 0, unicode::to_well_formed),
        method("trim", 0, |vm, call| trim(vm, call, &[Side::Start, Side::End])),
        shared("trimStart", &TRIM_START),
        shared("trimLeft", &TRIM_START),
        shared("trimEnd", &TRIM_END),
        shared("trimRight", &TRIM_END),
        method("toLocaleLowerCase", 0, |vm, call| unicode::in_locale(vm, call, unicode::to_lower_case)),
        method("toLocaleUpperCase", 0, |vm, call| unicode::in_locale(vm, call, unicode::to_upper_case)),
        method("toLowerCase", 0, unicode::to_lower_case),
        method("toUpperCase", 0, unicode::to_upper_case),
        method("valueOf", 0, value_of),
        method("@@iterator", 0, iterator::iterate),
    ]);

static TRIM_START: Native = Native::new("trimStart", 0, |vm, call| trim(vm, call, &[Side::Start]));
static TRIM_END: Native = Native::new("trimEnd", 0, |vm, call| trim(vm, call, &[Side::End]));

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Start,
    End,
}

fn construct(vm: &mut Vm, call: Call) -> Completion<Value> {
    let string = match call.args().first() {
        None => vm.static_value(""),
        Some(&symbol) if symbol.is_symbol() && call.new_target().is_none() => {
            let description = vm.describe(symbol);
            vm.new_string(&description).into()
        }
        Some(&value) => vm.to_string(value)?.into(),
    };
    if call.new_target().is_none() {
        return Ok(string);
    }
    let prototype = vm.prototype_from_constructor(call, &STRING)?;
    Ok(vm.new_wrapper(string, prototype).into())
}

/// The string that a method works on, which is whatever its `this` converts to.
#[inline(always)]
pub(crate) fn this_string(vm: &mut Vm, call: Call) -> Completion<JsString> {
    match call.this().as_string() {
        Some(string) => Ok(string),
        None => require_this(vm, call).and_then(|this| vm.to_string(this)),
    }
}

#[inline]
fn require_this(vm: &mut Vm, call: Call) -> Completion<Value> {
    if call.this().is_nullish() { Err(called_on_nothing(vm, call)) } else { Ok(call.this()) }
}

#[cold]
fn called_on_nothing(vm: &mut Vm, call: Call) -> Throw {
    let name = match call.name() {
        "@@iterator" => "[Symbol.iterator]",
        name => &format!(".{name}"),
    };
    vm.type_error(format_args!("String.prototype{name} called on null or undefined"))
}

/// A position argument, clamped to the string. `default` is for `undefined`.
#[inline(always)]
fn to_position(vm: &mut Vm, value: Value, length: usize, default: usize) -> Completion<usize> {
    match value.as_int() {
        Some(position) => Ok(length.min(position.max(0) as usize)),
        None if value.is_undefined() => Ok(default),
        None => Ok(length.min(vm.to_number(value)? as usize)),
    }
}

/// Like `to_position`, but a negative position counts from the end.
#[inline(always)]
fn to_relative_position(vm: &mut Vm, value: Value, length: usize, default: usize) -> Completion<usize> {
    match value.as_int() {
        Some(offset @ ..0) => Ok(length.saturating_sub(offset.unsigned_abs() as usize)),
        Some(offset) => Ok(length.min(offset as usize)),
        None => Ok(vm.to_relative_index(value, length as u64, default as u64)? as usize),
    }
}

fn value_of(vm: &mut Vm, call: Call) -> Completion<Value> {
    vm.this_primitive(call, &STRING, Value::as_string).map(Value::from)
}

fn raw(vm: &mut Vm, call: Call) -> Completion<Value> {
    let template = vm.to_object(call.arg(0))?;
    let pieces = vm.get(template, "raw").and_then(|pieces| vm.to_object(pieces))?;
    let count = vm.length_of_array_like(pieces)?;
    let (mut text, mut meter) = (StringBuilder::default(), Meter::default());
    for index in 0..count {
        vm.charge(1)?;
        vm.scoped(|vm| {
            text.push_string(vm.get(pieces, index).and_then(|piece| vm.to_string(piece))?);
            if index + 1 < count.min(call.args().len() as u64) {
                text.push_string(vm.to_string(call.arg(index as usize + 1))?);
            }
            meter.check_builder(vm, &text)
        })?;
    }
    vm.finish_string(&text).map(Value::from)
}

fn concat(vm: &mut Vm, call: Call) -> Completion<Value> {
    let mut joined = this_string(vm, call)?;
    for index in 0..call.args().len() {
        let next = vm.to_string(call.arg(index))?;
        joined = vm.concat(joined, next)?;
    }
    Ok(joined.into())
}

fn slice(vm: &mut Vm, call: Call) -> Completion<Value> {
    let string = this_string(vm, call)?;
    let start = to_relative_position(vm, call.arg(0), string.len(), 0)?;
    let end = to_relative_position(vm, call.arg(1), string.len(), string.len())?;
    Ok(vm.heap.substring(string, start..end.max(start)).into())
}

fn substring(vm: &mut Vm, call: Call) -> Completion<Value> {
    let string = this_string(vm, call)?;
    let start = to_position(vm, call.arg(0), string.len(), 0)?;
    let end = to_position(vm, call.arg(1), string.len(), string.len())?;
    Ok(vm.heap.substring(string, start.min(end)..start.max(end)).into())
}

fn substr(vm: &mut Vm, call: Call) -> Completion<Value> {
    let string = this_string(vm, call)?;
    let start = to_relative_position(vm, call.arg(0), string.len(), 0)?;
    let rest = string.len() - start;
    let length = to_position(vm, call.arg(1), rest, rest)?;
    Ok(vm.heap.substring(string, start..start + length).into())
}

#[inline]
fn trim(vm: &mut Vm, call: Call, sides: &[Side]) -> Completion<Value> {
    let string = this_string(vm, call)?;
    let units = string.units();
    let (mut start, mut end) = (0, units.len());
    if sides.contains(&Side::Start) {
        start = units.iter().position(|unit| !is_whitespace(unit)).unwrap_or(end);
    }
    if sides.contains(&Side::End) {
        end -= units.slice(start..end).iter().rev().take_while(|&unit| is_whitespace(unit)).count();
    }
    vm.charge((units.len() - (end - start)) / 16)?;
    Ok(vm.heap.substring(string, start..end).into())
}

fn repeat(vm: &mut Vm, call: Call) -> Completion<Value> {
    let string = this_string(vm, call)?;
    let count = vm.to_integer_or_infinity(call.arg(0))?;
    if count < 0.0 || count.is_infinite() {
        let count = vm.describe(call.arg(0));
        return Err(vm.range_error(format_args!("Invalid count value: {count}")));
    }
    let length = string.len().saturating_mul(count as usize);
    ask_for_string(vm, length, string)?;
    cycled(vm, string, length).map(Value::from)
}

fn pad(vm: &mut Vm, call: Call, side: Side) -> Completion<Value> {
    let string = this_string(vm, call)?;
    let length = usize::try_from(vm.to_length(call.arg(0))?).unwrap_or(usize::MAX);
    if length <= string.len() {
        return Ok(string.into());
    }
    let filler = if call.arg(1).is_undefined() { vm.heap.character(b' '.into()) } else { vm.to_string(call.arg(1))? };
    if filler.is_empty() {
        return Ok(string.into());
    }
    ask_for_string(vm, length, filler)?;
    let padding = cycled(vm, filler, length - string.len())?;
    let (left, right) = if side == Side::Start { (padding, string) } else { (string, padding) };
    vm.concat(left, right).map(Value::from)
}

/// Asks before making a string of `length` units that are as wide as those of `sample`.
fn ask_for_string(vm: &mut Vm, length: usize, sample: JsString) -> Completion<()> {
    if length > MAX_STRING_LENGTH {
        return Err(vm.invalid_string_length());
    }
    vm.reserve(length << u32::from(sample.is_wide()))?;
    vm.charge(length / 16)
}

/// The first `length` units of `piece` repeated without end.
fn cycled(vm: &mut Vm, piece: JsString, length: usize) -> Completion<JsString> {
    if length <= piece.len() {
        return Ok(vm.heap.substring(piece, 0..length));
    }
    if length > LONGEST_FLAT_REPETITION {
        let half = cycled(vm, piece, (length / piece.len() / 2).max(1) * piece.len())?;
        let whole = if 2 * half.len() <= length { vm.concat(half, half)? } else { half };
        let rest = cycled(vm, piece, length - whole.len())?;
        return vm.concat(whole, rest);
    }
    let count = length.div_ceil(piece.len());
    Ok(match piece.units() {
        Units::Latin1(&[unit]) if length <= 64 => vm.heap.new_string(Units::Latin1(&[unit; 64][..length])),
        Units::Latin1(units) => vm.heap.new_string(Units::Latin1(&units.repeat(count)[..length])),
        Units::Utf16(units) => vm.heap.new_string(Units::Utf16(&units.repeat(count)[..length])),
    })
}
