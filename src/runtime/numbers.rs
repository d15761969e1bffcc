//! Numbers to and from text, and to 32 bits.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::heap::{PropertyKey, Units};

pub const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;

pub fn number_to_string(number: f64) -> String {
    ryu_js::Buffer::new().format(number).to_owned()
}

/// The number modulo 2^32, as the bitwise operators see it.
#[inline]
pub fn to_int32(number: f64) -> i32 {
    if number.abs() < i64::MAX as f64 { number as i64 as i32 } else { (number % 4_294_967_296.0) as i64 as i32 }
}

/// White space or a line terminator.
#[inline]
pub fn is_whitespace(unit: u16) -> bool {
    matches!(unit, 0x09..=0x0D | 0x20 | 0xA0 | 0x1680 | 0x2000..=0x200A | 0x2028 | 0x2029 | 0x202F | 0x205F | 0x3000 | 0xFEFF)
}

pub fn trim_whitespace(units: Units) -> Units {
    let end = units.iter().rposition(|unit| !is_whitespace(unit)).map_or(0, |last| last + 1);
    units.slice(units.iter().position(|unit| !is_whitespace(unit)).unwrap_or(end)..end)
}

/// `Number(text)`
pub fn string_to_number(units: Units) -> f64 {
    with_trimmed_text(units, |text| match text.strip_prefix(['+', '-']).unwrap_or(text) {
        _ if text.is_empty() => Some(0.0),
        "Infinity" => text.parse().ok(),
        // Rust would also take `inf` and `nan`.
        unsigned if unsigned.starts_with(|first: char| first.is_ascii_alphabetic()) => None,
        _ => text.parse().ok().or_else(|| prefixed_integer(text)?.to_f64()),
    })
    .unwrap_or(f64::NAN)
}

pub(super) fn with_trimmed_text<T>(units: Units, read: impl FnOnce(&str) -> T) -> T {
    let units = trim_whitespace(units);
    match units.as_ascii() {
        Some(text) => read(text),
        None => read(&units.to_string()),
    }
}

/// The radix that a prefix such as `0x` names, and the digits after it.
pub(super) fn split_radix_prefix(text: &str) -> Option<(u32, &str)> {
    let (prefix, digits) = text.split_at_checked(2)?;
    match prefix {
        "0x" | "0X" => Some((16, digits)),
        "0o" | "0O" => Some((8, digits)),
        "0b" | "0B" => Some((2, digits)),
        _ => None,
    }
}

fn prefixed_integer(text: &str) -> Option<BigUint> {
    let (radix, digits) = split_radix_prefix(text)?;
    BigUint::parse_bytes(digits.as_bytes(), radix).filter(|_| !digits.contains(['_', '+']))
}

/// Whether a key that is no index still spells a number, as `1.5` and `NaN` do. A typed array takes it for an element.
pub fn is_numeric_name(key: PropertyKey) -> bool {
    let Some(name) = key.as_name() else { return false };
    let may_be_number =
        name.units().get(0).is_some_and(|first| matches!(first as u8, b'0'..=b'9' | b'-' | b'I' | b'N'));
    may_be_number && (name.is("-0") || name.is(&number_to_string(string_to_number(name.units()))))
}
