//! The `BigInt` function and its prototype.

use num_bigint::{BigInt, Sign};
use num_traits::FromPrimitive;

use super::intl::number_format;
use super::number::to_radix;
use crate::heap::Value;
use crate::runtime::{Builtin, Call, Completion, Hint, Vm, method, tag};

pub static BIGINT: Builtin = Builtin::class("BigInt", 1, convert)
    .statics(&[method("asUintN", 2, as_uint_n), method("asIntN", 2, as_int_n)])
    .prototype(&[
        method("toLocaleString", 0, to_locale_string),
        method("toString", 0, to_string),
        method("valueOf", 0, |vm, call| this_bigint(vm, call).map(Value::from)),
        tag("BigInt"),
    ]);

fn convert(vm: &mut Vm, call: Call) -> Completion<Value> {
    if call.new_target().is_some() {
        return Err(vm.type_error("BigInt is not a constructor"));
    }
    if let Some(integer) = call.arg(0).as_int() {
        return Ok(vm.new_small_bigint(integer.into()).into());
    }
    let primitive = vm.to_primitive(call.arg(0), Hint::Number)?;
    let Some(number) = primitive.as_number() else { return vm.to_bigint(primitive).map(Value::from) };
    let Some(integer) = BigInt::from_f64(number).filter(|_| number.fract() == 0.0) else {
        let number = vm.describe(primitive);
        return Err(vm.range_error(format_args!(
            "The number {number} cannot be converted to a BigInt because it is not an integer"
        )));
    };
    vm.new_bigint(integer).map(Value::from)
}

fn this_bigint(vm: &mut Vm, call: Call) -> Completion<crate::heap::BigInt> {
    vm.this_primitive(call, &BIGINT, Value::as_bigint)
}

fn to_locale_string(vm: &mut Vm, call: Call) -> Completion<Value> {
    this_bigint(vm, call).and_then(|integer| number_format::to_locale_string(vm, call, integer.into()))
}

fn to_string(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (integer, radix) = (this_bigint(vm, call)?, to_radix(vm, call.arg(0))?);
    vm.bigint_to_digits(&integer, radix).and_then(|digits| vm.new_long_string(&digits)).map(Value::from)
}

fn width_and_integer(vm: &mut Vm, call: Call) -> Completion<(u64, crate::heap::BigInt)> {
    let width = vm.to_index(call.arg(0))?;
    let width = width.ok_or_else(|| vm.range_error("Invalid value: not (convertible to) a safe integer"))?;
    Ok((width, vm.to_bigint(call.arg(1))?))
}

/// The lowest `width` bits of the two's complement.
fn low_bits(vm: &mut Vm, integer: &BigInt, width: u64) -> Completion<BigInt> {
    vm.check_bigint_size(width)?;
    // The mask, the result and a copy in two's complement.
    vm.reserve(3 * (width as usize / 8))?;
    Ok(integer & ((BigInt::from(1) << width) - 1))
}

fn as_uint_n(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (width, integer) = width_and_integer(vm, call)?;
    if integer.sign() != Sign::Minus && integer.bits() <= width {
        return Ok(integer.into());
    }
    let wrapped = low_bits(vm, &integer, width)?;
    vm.new_bigint(wrapped).map(Value::from)
}

fn as_int_n(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (width, integer) = width_and_integer(vm, call)?;
    if integer.bits() < width {
        return Ok(integer.into());
    }
    let mut wrapped = low_bits(vm, &integer, width)?;
    if width > 0 && wrapped.bit(width - 1) {
        wrapped -= BigInt::from(1) << width;
    }
    vm.new_bigint(wrapped).map(Value::from)
}
