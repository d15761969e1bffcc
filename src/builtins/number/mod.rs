//! The `Number` constructor and its prototype, with the global functions that read and test numbers.

pub(crate) mod decimal;
mod parse;
mod radix;

use num_traits::ToPrimitive;
pub use parse::{PARSE_FLOAT, PARSE_INT};

use self::decimal::Decimal;
use super::intl::number_format;
use crate::heap::Value;
use crate::runtime::{Builtin, Call, Completion, MAX_SAFE_INTEGER, Vm, constant, method, shared};

pub static NUMBER: Builtin = Builtin::class("Number", 1, construct)
    .prototype_made_by(|vm, parent| vm.new_wrapper(Value::int(0), parent))
    .statics(&[
        method("isFinite", 1, |_, call| is_number_that(call, f64::is_finite)),
        method("isInteger", 1, |_, call| is_number_that(call, is_integer)),
        method("isNaN", 1, |_, call| is_number_that(call, f64::is_nan)),
        method("isSafeInteger", 1, |_, call| is_number_that(call, is_safe_integer)),
        shared("parseFloat", &PARSE_FLOAT),
        shared("parseInt", &PARSE_INT),
        constant("MAX_VALUE", f64::MAX),
        constant("MIN_VALUE", 0f64.next_up()),
        constant("NaN", f64::NAN),
        constant("NEGATIVE_INFINITY", f64::NEG_INFINITY),
        constant("POSITIVE_INFINITY", f64::INFINITY),
        constant("MAX_SAFE_INTEGER", MAX_SAFE_INTEGER as f64),
        constant("MIN_SAFE_INTEGER", -(MAX_SAFE_INTEGER as f64)),
        constant("EPSILON", f64::EPSILON),
    ])
    .prototype(&[
        method("toExponential", 1, to_exponential),
        method("toFixed", 1, to_fixed),
        method("toPrecision", 1, to_precision),
        method("toString", 1, to_string),
        method("valueOf", 0, |vm, call| this_number(vm, call).map(Value::from)),
        method("toLocaleString", 0, to_locale_string),
    ]);

fn construct(vm: &mut Vm, call: Call) -> Completion<Value> {
    let numeric = call.args().first().map_or(Ok(Value::int(0)), |&value| vm.to_numeric(value))?;
    let number = numeric.as_bigint().and_then(|integer| integer.to_f64()).map_or(numeric, Value::from);
    if call.new_target().is_none() {
        return Ok(number);
    }
    let prototype = vm.prototype_from_constructor(call, &NUMBER)?;
    Ok(vm.new_wrapper(number, prototype).into())
}

/// The global `isNaN`, which converts its argument.
pub fn is_nan(vm: &mut Vm, call: Call) -> Completion<Value> {
    Ok(vm.to_number(call.arg(0))?.is_nan().into())
}

/// The global `isFinite`, which converts its argument.
pub fn is_finite(vm: &mut Vm, call: Call) -> Completion<Value> {
    Ok(vm.to_number(call.arg(0))?.is_finite().into())
}

#[inline(always)]
fn is_number_that(call: Call, test: impl Fn(f64) -> bool) -> Completion<Value> {
    Ok(call.arg(0).as_number().is_some_and(test).into())
}

fn is_integer(number: f64) -> bool {
    // Every double too large for the cast is whole.
    number as i64 as f64 == number || number.is_finite() && number.abs() > MAX_SAFE_INTEGER as f64
}

fn is_safe_integer(number: f64) -> bool {
    is_integer(number) && number.abs() <= MAX_SAFE_INTEGER as f64
}

#[inline]
fn this_number(vm: &mut Vm, call: Call) -> Completion<f64> {
    vm.this_primitive(call, &NUMBER, Value::as_number)
}

pub(crate) fn to_radix(vm: &mut Vm, radix: Value) -> Completion<u32> {
    let radix = if radix.is_undefined() { 10.0 } else { vm.to_integer_or_infinity(radix)? };
    within(vm, radix, 2, 36, "toString() radix")
}

fn within(vm: &mut Vm, integer: f64, least: u32, most: u32, name: &str) -> Completion<u32> {
    if integer < least.into() || integer > most.into() {
        return Err(vm.range_error(format_args!("{name} argument must be between {least} and {most}")));
    }
    Ok(integer as u32)
}

fn plain_string(vm: &mut Vm, number: f64) -> Completion<Value> {
    vm.to_string(number.into()).map(Value::from)
}

fn to_string(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (number, radix) = (this_number(vm, call)?, to_radix(vm, call.arg(0))?);
    if radix == 10 || !number.is_finite() {
        return plain_string(vm, number);
    }
    Ok(vm.heap.new_string(crate::heap::Units::Latin1(&radix::format(number, radix))).into())
}

fn to_locale_string(vm: &mut Vm, call: Call) -> Completion<Value> {
    this_number(vm, call).and_then(|number| number_format::to_locale_string(vm, call, number.into()))
}

fn to_fixed(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (number, digits) = (this_number(vm, call)?, vm.to_integer_or_infinity(call.arg(0))?);
    let digits = within(vm, digits, 0, 100, "toFixed() digits")?;
    Ok(vm.heap.new_str(ryu_js::Buffer::new().format_to_fixed(number, digits as u8)).into())
}

fn to_exponential(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (number, fraction) = (this_number(vm, call)?, vm.to_integer_or_infinity(call.arg(0))?);
    if !number.is_finite() {
        return plain_string(vm, number);
    }
    let count = within(vm, fraction, 0, 100, "toExponential()")? as usize + 1;
    let decimal = if call.arg(0).is_undefined() { Decimal::shortest(number) } else { Decimal::exact(number, count) };
    Ok(signed(vm, number, &decimal.to_exponential(count)))
}

fn to_precision(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (number, precision) = (this_number(vm, call)?, vm.to_integer_or_infinity(call.arg(0))?);
    if !number.is_finite() || call.arg(0).is_undefined() {
        return plain_string(vm, number);
    }
    let count = within(vm, precision, 1, 100, "toPrecision()")? as i32;
    let decimal = Decimal::exact(number, count as usize);
    if !(-6..count).contains(&decimal.exponent()) {
        return Ok(signed(vm, number, &decimal.to_exponential(count as usize)));
    }
    let fraction = decimal.fraction_digits(count - 1 - decimal.exponent());
    let point = if fraction.is_empty() { "" } else { "." };
    Ok(signed(vm, number, &[&decimal.integer_digits(1), point, &fraction].concat()))
}

fn signed(vm: &mut Vm, number: f64, magnitude: &str) -> Value {
    if number < 0.0 { vm.heap.new_str(&["-", magnitude].concat()) } else { vm.heap.new_str(magnitude) }.into()
}
