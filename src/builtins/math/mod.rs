//! `Math`. Engines may round the transcendental functions as they like, and a program prints every digit, so ours round
//! as V8's do, on any platform. `libm` serves wherever it already does that.

mod approximations;
mod hyperbolic;

use std::f64::consts;

use loopscope_grammar::ast::BinaryOperator as Operator;

use crate::heap::Value;
use crate::runtime::{Builtin, Call, Completion, Vm, constant, method, tag};

pub static MATH: Builtin = Builtin::object(
    "Math",
    &[
        method("abs", 1, |vm, call| unary(vm, call, f64::abs)),
        method("acos", 1, |vm, call| unary(vm, call, libm::acos)),
        method("acosh", 1, |vm, call| unary(vm, call, hyperbolic::acosh)),
        method("asin", 1, |vm, call| unary(vm, call, libm::asin)),
        method("asinh", 1, |vm, call| unary(vm, call, hyperbolic::asinh)),
        method("atan", 1, |vm, call| unary(vm, call, libm::atan)),
        method("atanh", 1, |vm, call| unary(vm, call, hyperbolic::atanh)),
        method("atan2", 2, |vm, call| binary(vm, call, |y, x| libm::atan2(y, x).into())),
        method("ceil", 1, |vm, call| rounding(vm, call, |number| -floor(-number))),
        method("cbrt", 1, |vm, call| unary(vm, call, approximations::cbrt)),
        method("expm1", 1, |vm, call| unary(vm, call, libm::expm1)),
        method("clz32", 1, |vm, call| Ok(vm.to_uint32(call.arg(0))?.leading_zeros().into())),
        method("cos", 1, |vm, call| unary(vm, call, approximations::cos)),
        method("cosh", 1, |vm, call| unary(vm, call, hyperbolic::cosh)),
        method("exp", 1, |vm, call| unary(vm, call, approximations::exp)),
        method("floor", 1, |vm, call| rounding(vm, call, floor)),
        method("fround", 1, |vm, call| unary(vm, call, |number| f64::from(number as f32))),
        method("hypot", 2, hypot),
        method("imul", 2, |vm, call| Ok(vm.to_int32(call.arg(0))?.wrapping_mul(vm.to_int32(call.arg(1))?).into())),
        method("log", 1, |vm, call| unary(vm, call, approximations::log)),
        method("log1p", 1, |vm, call| unary(vm, call, libm::log1p)),
        method("log2", 1, |vm, call| unary(vm, call, libm::log2)),
        method("log10", 1, |vm, call| unary(vm, call, approximations::log10)),
        method("max", 2, |vm, call| extreme(vm, call, 1)),
        method("min", 2, |vm, call| extreme(vm, call, -1)),
        method("pow", 2, |vm, call| binary(vm, call, |x, y| Value::number_arithmetic(Operator::Exponent, x, y))),
        method("random", 0, |vm, _| Ok(vm.host().random().into())),
        method("round", 1, |vm, call| rounding(vm, call, round)),
        method("sign", 1, |vm, call| unary(vm, call, |number| if number == 0.0 { number } else { number.signum() })),
        method("sin", 1, |vm, call| unary(vm, call, approximations::sin)),
        method("sinh", 1, |vm, call| unary(vm, call, hyperbolic::sinh)),
        method("sqrt", 1, |vm, call| unary(vm, call, f64::sqrt)),
        method("tan", 1, |vm, call| unary(vm, call, libm::tan)),
        method("tanh", 1, |vm, call| unary(vm, call, hyperbolic::tanh)),
        method("trunc", 1, |vm, call| rounding(vm, call, |number| floor(number.abs()).copysign(number))),
        constant("E", consts::E),
        constant("LN10", consts::LN_10),
        constant("LN2", consts::LN_2),
        constant("LOG10E", consts::LOG10_E),
        constant("LOG2E", consts::LOG2_E),
        constant("PI", consts::PI),
        constant("SQRT1_2", consts::FRAC_1_SQRT_2),
        constant("SQRT2", consts::SQRT_2),
        tag("Math"),
    ],
);

#[inline(always)]
fn unary(vm: &mut Vm, call: Call, function: impl Fn(f64) -> f64) -> Completion<Value> {
    Ok(function(vm.to_number(call.arg(0))?).into())
}

#[inline(always)]
fn binary(vm: &mut Vm, call: Call, function: impl Fn(f64, f64) -> Value) -> Completion<Value> {
    Ok(function(vm.to_number(call.arg(0))?, vm.to_number(call.arg(1))?))
}

#[inline(always)]
fn rounding(vm: &mut Vm, call: Call, function: impl Fn(f64) -> f64) -> Completion<Value> {
    if call.arg(0).as_int().is_some() { Ok(call.arg(0)) } else { unary(vm, call, function) }
}

/// `f64::floor` is a library call on the baseline x86-64, so the common case goes through an integer instead.
#[inline(always)]
fn floor(number: f64) -> f64 {
    if number > 0.0 && number < i32::MAX.into() { f64::from(number as i32) } else { number.floor() }
}

/// Halves go up. Adding a half first would round 0.49999999999999994 to one.
fn round(number: f64) -> f64 {
    let below = floor(number);
    if number - below >= 0.5 { (below + 1.0).copysign(number) } else { below }
}

/// `max` if `sign` is one, and `min` if it is minus one.
#[inline(always)]
fn extreme(vm: &mut Vm, call: Call, sign: i8) -> Completion<Value> {
    if let &[left, right] = call.args()
        && let Some((left, right)) = left.both_ints(right)
    {
        return Ok(Value::int(if sign > 0 { left.max(right) } else { left.min(right) }));
    }
    let (sign, mut greatest) = (f64::from(sign), f64::NEG_INFINITY);
    for &argument in call.args() {
        let number = sign * vm.to_number(argument)?;
        if number > greatest || number.is_nan() || number == greatest && number.is_sign_positive() {
            greatest = number;
        }
    }
    Ok((sign * greatest).into())
}

/// Scales by the largest term so that no square overflows, and compensates the sum for rounding, as V8 does.
fn hypot(vm: &mut Vm, call: Call) -> Completion<Value> {
    let terms = call.args().iter().map(|&term| vm.to_number(term).map(f64::abs)).collect::<Completion<Vec<_>>>()?;
    let largest = terms.iter().copied().fold(0.0, f64::max);
    if largest.is_infinite() || largest == 0.0 && !terms.iter().any(|term| term.is_nan()) {
        return Ok(largest.into());
    }
    let (mut sum, mut error) = (0.0f64, 0.0);
    for scaled in terms.into_iter().map(|term| term / largest) {
        let square = scaled * scaled - error;
        (sum, error) = (sum + square, (sum + square - sum) - square);
    }
    Ok((sum.sqrt() * largest).into())
}
