//! The hyperbolic functions and their inverses. Each range has the identity that loses least precision there.
//!
//! The choice of identities and of the ranges' ends decides the last digit, so it is fdlibm's, which V8 inherits.

use std::f64::consts::LN_2;

use libm::{expm1, log1p};

use super::approximations::{exp, log};

/// Below this a cube vanishes beside the number itself, and above its reciprocal a one vanishes beside the square.
const TINY: f64 = 1.0 / (1 << 28) as f64;
/// From here on, e^-x vanishes beside e^x.
const ONE_SIDED: f64 = 22.0;

pub fn acosh(x: f64) -> f64 {
    match x {
        ..1.0 => f64::NAN,
        ..=2.0 => log1p((x - 1.0) + (2.0 * (x - 1.0) + (x - 1.0) * (x - 1.0)).sqrt()),
        _ if x < 1.0 / TINY => log(2.0 * x - 1.0 / (x + (x * x - 1.0).sqrt())),
        _ => log(x) + LN_2,
    }
}

pub fn asinh(signed: f64) -> f64 {
    let x = signed.abs();
    let magnitude = match x {
        ..TINY => x,
        ..=2.0 => log1p(x + x * x / (1.0 + (1.0 + x * x).sqrt())),
        _ if x <= 1.0 / TINY => log(2.0 * x + 1.0 / ((x * x + 1.0).sqrt() + x)),
        _ => log(x) + LN_2,
    };
    magnitude.copysign(signed)
}

pub fn atanh(x: f64) -> f64 {
    if x.abs() < TINY { x } else { libm::atanh(x) }
}

pub fn cosh(x: f64) -> f64 {
    match x.abs() {
        x if x < LN_2 / 2.0 => libm::cosh(x),
        x @ ..ONE_SIDED => 0.5 * exp(x) + 0.5 / exp(x),
        x => half_exp(x),
    }
}

pub fn sinh(signed: f64) -> f64 {
    match signed.abs() {
        ..TINY => signed,
        x @ ..1.0 => 0.5f64.copysign(signed) * (2.0 * expm1(x) - expm1(x) * expm1(x) / (expm1(x) + 1.0)),
        x @ ..ONE_SIDED => 0.5f64.copysign(signed) * (expm1(x) + expm1(x) / (expm1(x) + 1.0)),
        x => half_exp(x).copysign(signed),
    }
}

/// e^x / 2, which is finite a little longer than e^x.
fn half_exp(x: f64) -> f64 {
    let whole = exp(x);
    if whole.is_finite() { 0.5 * whole } else { 0.5 * exp(0.5 * x) * exp(0.5 * x) }
}

pub fn tanh(signed: f64) -> f64 {
    let magnitude = match signed.abs() {
        x @ ..TINY => x,
        x @ ..1.0 => -expm1(-2.0 * x) / (expm1(-2.0 * x) + 2.0),
        x => 1.0 - 2.0 / (expm1(2.0 * x) + 2.0),
    };
    magnitude.copysign(signed)
}
