//! The everyday functions whose last digit `libm` rounds differently from V8.
//!
//! Each shrinks its argument to a narrow range and evaluates a polynomial there. The coefficients, the cut-offs and the
//! order of the additions all decide that digit, so they are the ones that V8 inherits. The credit for them goes to
//! fdlibm, Sun Microsystems' maths library, and for the cube root's to its FreeBSD descendant.

use std::f64::consts::{E, FRAC_2_PI, FRAC_PI_4, LOG10_E};
use std::ops::RangeInclusive;

/// The sign, the exponent and the top twenty bits of the fraction. Cut-offs are given in these terms.
fn high_word(x: f64) -> u32 {
    (x.to_bits() >> 32) as u32
}

fn from_high_word(word: u32) -> f64 {
    f64::from_bits(u64::from(word) << 32)
}

/// Horner's rule, with the constant term first.
#[inline(always)]
fn polynomial<const N: usize>(x: f64, coefficients: [f64; N]) -> f64 {
    coefficients.into_iter().rev().reduce(|sum, coefficient| coefficient + x * sum).unwrap_or_default()
}

pub fn exp(x: f64) -> f64 {
    if x == 1.0 { E } else { libm::exp(x) }
}

/// With x = 2^k (1 + f) and s = f / (2 + f), the logarithm is k ln 2 + 2s + 2s^3/3 + ...
pub fn log(x: f64) -> f64 {
    // A constant in two parts has more precision than one double, and multiples of its first part are exact.
    const LN_2: (f64, f64) = (0.6931471803691238, 1.9082149292705877e-10);
    const ODD_TERMS: [f64; 4] = [0.6666666666666735, 0.2857142874366239, 0.1818357216161805, 0.14798198605116586];
    const EVEN_TERMS: [f64; 3] = [0.3999999999940942, 0.22222198432149784, 0.15313837699209373];
    // These are the top twenty bits of a fraction.
    const ROOT_TWO: u32 = 0x6_A09C;
    const ALMOST_TWO: u32 = 0xF_FFFE;
    const FAR_FROM_ONE: RangeInclusive<u32> = 0x6_147A..=0x6_B851;
    if !(x > 0.0 && x.is_finite()) {
        return libm::log(x);
    }
    let (half, exponent) = libm::frexp(x);
    let leading = high_word(half) & 0xF_FFFF;
    let exceeds_root_two = leading >= ROOT_TWO;
    let (f, k) = if exceeds_root_two { (half - 1.0, exponent) } else { (2.0 * half - 1.0, exponent - 1) };
    let (whole, tail) = (f64::from(k) * LN_2.0, f64::from(k) * LN_2.1);
    let s = f / (2.0 + f);
    let (s2, s4) = (s * s, (s * s) * (s * s));
    let series = s2 * polynomial(s4, ODD_TERMS) + s4 * polynomial(s4, EVEN_TERMS);
    let shortfall = match leading {
        // So close to a power of two, three terms of the plain series in f are enough.
        0 | ALMOST_TWO.. => f * f * (0.5 - (1.0 / 3.0) * f) - tail,
        _ if FAR_FROM_ONE.contains(&leading) => 0.5 * f * f - (s * (0.5 * f * f + series) + tail),
        _ => s * (f - series) - tail,
    };
    whole - (shortfall - f)
}

pub fn log10(x: f64) -> f64 {
    const LOG10_2: (f64, f64) = (0.30102999566361177, 3.694239077158931e-13);
    if !(x > 0.0 && x.is_finite()) {
        return log(x);
    }
    let (half, exponent) = libm::frexp(x);
    let (fraction, k) = if exponent > 0 { (2.0 * half, exponent - 1) } else { (half, exponent) };
    (f64::from(k) * LOG10_2.1 + LOG10_E * log(fraction)) + f64::from(k) * LOG10_2.0
}

/// Guesses by dividing the exponent by three, refines that to 23 bits, and ends with one step of Halley's method.
pub fn cbrt(x: f64) -> f64 {
    const EXPONENT_BIAS: u32 = 715_094_163;
    const LOW_TERMS: [f64; 3] = [1.87595182427177, -1.8849797954337717, 1.6214297201053545];
    const HIGH_TERMS: [f64; 2] = [-0.758397934778766, 0.14599619288661245];
    if !x.is_normal() {
        return libm::cbrt(x);
    }
    let guess = from_high_word(high_word(x.abs()) / 3 + EXPONENT_BIAS).copysign(x);
    let miss = (guess * guess) * (guess / x);
    let refined = guess * (polynomial(miss, LOW_TERMS) + miss * miss * miss * polynomial(miss, HIGH_TERMS));
    // With so few bits, its square is exact.
    let root = f64::from_bits((refined.to_bits() + (1 << 31)) >> 30 << 30);
    let quotient = x / (root * root);
    root + root * ((quotient - root) / (2.0 * root + quotient))
}

pub fn sin(x: f64) -> f64 {
    match x.abs() {
        0.0 => x,
        ..=FRAC_PI_4 => x + x * x * x * (SINE_CUBED_TERM + x * x * polynomial(x * x, SINE_TERMS)),
        magnitude @ ..LARGEST_ANGLE => sine_after_turning(magnitude, 0) * x.signum(),
        _ => libm::sin(x),
    }
}

pub fn cos(x: f64) -> f64 {
    if x.abs() < LARGEST_ANGLE { sine_after_turning(x.abs(), 1) } else { libm::cos(x) }
}

/// Up to 2^19 half turns, three parts of a right angle are precise enough to reduce an angle.
const LARGEST_ANGLE: f64 = 1_647_099.0;
const SINE_CUBED_TERM: f64 = -0.16666666666666632;
const SINE_TERMS: [f64; 5] =
    [0.00833333333332249, -0.0001984126982985795, 2.7557313707070068e-6, -2.5050760253406863e-8, 1.58969099521155e-10];
const COSINE_TERMS: [f64; 6] = [
    0.0416666666666666,
    -0.001388888888887411,
    2.480158728947673e-5,
    -2.7557314351390663e-7,
    2.087572321298175e-9,
    -1.1359647557788195e-11,
];

/// The sine of `angle` plus some right angles.
fn sine_after_turning(angle: f64, right_angles: u32) -> f64 {
    let (quadrant, x, tail) = reduce(angle);
    match (quadrant + right_angles) % 4 {
        0 => small_sine(x, tail),
        1 => small_cosine(x, tail),
        2 => -small_sine(x, tail),
        _ => -small_cosine(x, tail),
    }
}

/// Of `x + tail`, which is within half a right angle of zero.
fn small_sine(x: f64, tail: f64) -> f64 {
    let (square, cube) = (x * x, x * x * x);
    let beyond_cube = square * (0.5 * tail - cube * polynomial(square, SINE_TERMS)) - tail;
    x - (beyond_cube - cube * SINE_CUBED_TERM)
}

fn small_cosine(x: f64, tail: f64) -> f64 {
    let square = x * x;
    // Taking about x^2/2 from both the one and x^2/2 makes both subtractions exact.
    let common = match high_word(x.abs()) {
        word if word < high_word(0.3) => 0.0,
        word if word <= high_word(25.0 / 32.0) => from_high_word(word) / 4.0,
        _ => 9.0 / 32.0,
    };
    let beyond_square = square * (square * polynomial(square, COSINE_TERMS)) - x * tail;
    (1.0 - common) - ((0.5 * square - common) - beyond_square)
}

/// The nearest number of right angles, and what is left over as the sum of a double and its rounding error.
fn reduce(angle: f64) -> (u32, f64, f64) {
    /// Each row has 33 more bits of a right angle, what is still missing, and how many bits may cancel before it matters.
    #[allow(clippy::approx_constant)]
    const RIGHT_ANGLE: [(f64, f64, u32); 3] = [
        (1.5707963267341256, 6.077100506506192e-11, 16),
        (6.077100506303966e-11, 2.0222662487959506e-21, 49),
        (2.0222662487111665e-21, 8.4784276603689e-32, u32::MAX),
    ];
    let quadrant = (angle * FRAC_2_PI + 0.5) as u32;
    let (count, exponent) = (f64::from(quadrant), |x: f64| high_word(x.abs()) >> 20);
    let (mut rest, mut correction) = (angle, 0.0);
    for (part, missing, spare_bits) in RIGHT_ANGLE {
        let before = rest;
        rest -= count * part;
        correction = count * missing - ((before - rest) - count * part);
        if exponent(angle).saturating_sub(exponent(rest - correction)) <= spare_bits {
            break;
        }
    }
    (quadrant, rest - correction, (rest - (rest - correction)) - correction)
}
