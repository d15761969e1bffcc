//! `parseInt` and `parseFloat`, which read a number from the start of a string and ignore the rest.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::heap::{Units, Value};
use crate::runtime::{Call, Completion, Native, Vm, is_whitespace, string_to_number};

pub static PARSE_INT: Native = Native::new("parseInt", 2, parse_int);
pub static PARSE_FLOAT: Native = Native::new("parseFloat", 1, parse_float);

/// With more significant digits than this, an integer overflows a double in every radix.
const MOST_DIGITS: usize = 1025;

/// What is left to read.
struct Cursor<'a>(Units<'a>);

impl<'a> Cursor<'a> {
    #[inline]
    fn take(&mut self, most: usize, wanted: impl Fn(u16) -> bool) -> Units<'a> {
        let count = self.0.iter().take(most).take_while(|&unit| wanted(unit)).count();
        let taken = self.0.slice(0..count);
        self.0 = self.0.slice(count..self.0.len());
        taken
    }

    #[inline]
    fn take_one_of(&mut self, choices: &[u8]) -> Option<u16> {
        self.take(1, |unit| choices.iter().any(|&choice| unit == u16::from(choice))).get(0)
    }

    #[inline]
    fn take_digits(&mut self, radix: u32) -> Units<'a> {
        self.take(usize::MAX, |unit| digit_value(unit) < radix)
    }

    /// One or minus one.
    fn take_sign(&mut self) -> f64 {
        if self.take_one_of(b"+-") == Some(b'-'.into()) { -1.0 } else { 1.0 }
    }

    fn take_prefix(&mut self, prefix: &str) -> bool {
        let is_there = self.0.iter().take(prefix.len()).eq(prefix.bytes().map(u16::from));
        is_there && !self.take(prefix.len(), |_| true).is_empty()
    }
}

/// Above any radix for what is no digit.
#[inline]
fn digit_value(unit: u16) -> u32 {
    u8::try_from(unit).ok().and_then(|byte| char::from(byte).to_digit(36)).unwrap_or(u32::MAX)
}

fn parse_int(vm: &mut Vm, call: Call) -> Completion<Value> {
    if call.arg(0).as_int().is_some() && (call.arg(1).is_undefined() || call.arg(1).is(Value::int(10))) {
        return Ok(call.arg(0));
    }
    let text = vm.to_string(call.arg(0))?;
    let radix = if call.arg(1).is_undefined() { 0 } else { vm.to_uint32(call.arg(1))? };
    let mut cursor = Cursor(text.units());
    cursor.take(usize::MAX, is_whitespace);
    let sign = cursor.take_sign();
    let radix = match radix {
        0 | 16 if cursor.take_prefix("0x") || cursor.take_prefix("0X") => 16,
        0 => 10,
        2..=36 => radix,
        _ => return Ok(Value::NAN),
    };
    let digits = cursor.take_digits(radix);
    vm.charge((text.len() - cursor.0.len()) / 16)?;
    Ok(if digits.is_empty() { Value::NAN } else { (sign * integer_value(digits, radix)).into() })
}

fn integer_value(digits: Units, radix: u32) -> f64 {
    let append = |sum: u64, unit| sum.checked_mul(radix.into())?.checked_add(digit_value(unit).into());
    let is_exact = radix == 10 || radix.is_power_of_two();
    if let Some(small) = digits.iter().try_fold(0, append).filter(|&small| is_exact || small < 1 << 53) {
        return small as f64;
    }
    let values: Vec<u8> = digits.iter().map(|unit| digit_value(unit) as u8).skip_while(|&digit| digit == 0).collect();
    if values.len() > MOST_DIGITS {
        return f64::INFINITY;
    }
    if is_exact {
        return BigUint::from_radix_be(&values, radix).and_then(|integer| integer.to_f64()).unwrap_or(f64::INFINITY);
    }
    // The standard lets other radixes be approximate. V8 rounds once for each run of digits that fits a word.
    values.chunks((u32::MAX / 36).ilog(radix) as usize).fold(0.0, |sum, run| {
        let part = run.iter().fold(0, |part, &digit| part * radix + u32::from(digit));
        sum * f64::from(radix.pow(run.len() as u32)) + f64::from(part)
    })
}

fn parse_float(vm: &mut Vm, call: Call) -> Completion<Value> {
    if let Some(number) = call.arg(0).as_number() {
        // Adding zero turns -0 into 0, as printing it would.
        return Ok((number + 0.0).into());
    }
    let text = vm.to_string(call.arg(0))?;
    let mut cursor = Cursor(text.units());
    cursor.take(usize::MAX, is_whitespace);
    let sign = cursor.take_sign();
    if cursor.take_prefix("Infinity") {
        return Ok((sign * f64::INFINITY).into());
    }
    let literal = cursor.0;
    let mut digit_count = cursor.take_digits(10).len();
    if cursor.take_one_of(b".").is_some() {
        digit_count += cursor.take_digits(10).len();
    }
    let mut unread = cursor.0.len();
    if cursor.take_one_of(b"eE").is_some() {
        cursor.take_sign();
        unread = if cursor.take_digits(10).is_empty() { unread } else { cursor.0.len() };
    }
    vm.charge((text.len() - unread) / 16)?;
    let literal = literal.slice(0..literal.len() - unread);
    Ok(if digit_count == 0 { Value::NAN } else { (sign * string_to_number(literal)).into() })
}
