//! What the binary operators mean for any operands. The nodes handle plain numbers themselves and come here otherwise.

use std::cmp::Ordering;

use loopscope_grammar::ast::BinaryOperator as Operator;
use num_bigint::BigInt;
use num_traits::{FromPrimitive, Signed, ToPrimitive, Zero};

use super::{Completion, Hint, Vm, to_int32};
use crate::heap::{Unpacked, Value};

impl Vm {
    pub fn operate(&mut self, operator: Operator, left: Value, right: Value) -> Completion<Value> {
        if let Some(result) = word_arithmetic(operator, left, right) {
            return Ok(self.new_small_bigint(result).into());
        }
        self.pin(left);
        self.pin(right);
        Ok(match operator {
            Operator::Add => self.add(left, right)?,
            Operator::StrictEqual => left.strictly_equals(right).into(),
            Operator::StrictNotEqual => (!left.strictly_equals(right)).into(),
            Operator::Equal => self.loosely_equals(left, right)?.into(),
            Operator::NotEqual => (!self.loosely_equals(left, right)?).into(),
            Operator::Less => self.compare(left, right)?.is_some_and(Ordering::is_lt).into(),
            Operator::LessOrEqual => self.compare(left, right)?.is_some_and(Ordering::is_le).into(),
            Operator::Greater => self.compare(left, right)?.is_some_and(Ordering::is_gt).into(),
            Operator::GreaterOrEqual => self.compare(left, right)?.is_some_and(Ordering::is_ge).into(),
            Operator::Instanceof => self.instance_of(left, right)?.into(),
            Operator::In => self.is_in(left, right)?.into(),
            _ => self.arithmetic(operator, left, right)?,
        })
    }

    fn add(&mut self, left: Value, right: Value) -> Completion<Value> {
        let (left, right) = (self.to_primitive(left, Hint::Default)?, self.to_primitive(right, Hint::Default)?);
        if !left.is_string() && !right.is_string() {
            return self.arithmetic(Operator::Add, left, right);
        }
        let (left, right) = (self.to_string(left)?, self.to_string(right)?);
        Ok(self.concat(left, right)?.into())
    }

    fn arithmetic(&mut self, operator: Operator, left: Value, right: Value) -> Completion<Value> {
        match (self.to_numeric(left)?.unpack(), self.to_numeric(right)?.unpack()) {
            (Unpacked::Number(left), Unpacked::Number(right)) => Ok(Value::number_arithmetic(operator, left, right)),
            (Unpacked::BigInt(left), Unpacked::BigInt(right)) => {
                let result = self.bigint_arithmetic(operator, left.all_digits(), right.all_digits())?;
                Ok(self.new_bigint(result)?.into())
            }
            _ => Err(self.type_error("Cannot mix BigInt and other types, use explicit conversions")),
        }
    }

    fn bigint_arithmetic(&mut self, operator: Operator, left: &BigInt, right: &BigInt) -> Completion<BigInt> {
        let amount = || right.magnitude().to_u64().unwrap_or(u64::MAX);
        Ok(match operator {
            Operator::Add => left + right,
            Operator::Subtract => left - right,
            Operator::Multiply => {
                self.check_bigint_size(left.bits() + right.bits()).and_then(|()| self.big_product(left, right))?
            }
            Operator::Divide | Operator::Remainder if right.is_zero() => {
                return Err(self.range_error("Division by zero"));
            }
            Operator::Divide => self.big_division(left, right)?.0,
            Operator::Remainder => self.big_division(left, right)?.1,
            // V8 leaves the subject of its message unfilled.
            Operator::Exponent if right.is_negative() => return Err(self.range_error("undefined must be positive")),
            Operator::Exponent => {
                self.check_bigint_size(left.bits().saturating_sub(1).saturating_mul(amount()))?;
                self.big_power(left, right.magnitude())?
            }
            Operator::BitAnd => left & right,
            Operator::BitOr => left | right,
            Operator::BitXor => left ^ right,
            Operator::ShiftLeft | Operator::ShiftRight if left.is_zero() => BigInt::ZERO,
            Operator::ShiftLeft | Operator::ShiftRight if (operator == Operator::ShiftLeft) != right.is_negative() => {
                self.check_bigint_size(left.bits().saturating_add(amount())).map(|()| left << amount())?
            }
            Operator::ShiftLeft | Operator::ShiftRight => left >> amount().min(left.bits()),
            _ => return Err(self.type_error("BigInts have no unsigned right shift, use >> instead")),
        })
    }

    /// The order for `<` and its kin, which `NaN` lacks.
    fn compare(&mut self, left: Value, right: Value) -> Completion<Option<Ordering>> {
        let (left, right) = (self.to_primitive(left, Hint::Number)?, self.to_primitive(right, Hint::Number)?);
        Ok(match (left.unpack(), right.unpack()) {
            (Unpacked::String(left), Unpacked::String(right)) => Some(left.cmp(&right)),
            (Unpacked::BigInt(left), _) => self.compare_bigint(left.all_digits(), right)?,
            (_, Unpacked::BigInt(right)) => self.compare_bigint(right.all_digits(), left)?.map(Ordering::reverse),
            _ => self.to_number(left)?.partial_cmp(&self.to_number(right)?),
        })
    }

    fn compare_bigint(&mut self, left: &BigInt, right: Value) -> Completion<Option<Ordering>> {
        let number = match right.unpack() {
            Unpacked::BigInt(right) => return Ok(Some(left.cmp(&right))),
            Unpacked::String(right) => return Ok(self.string_to_bigint(right.units())?.map(|right| left.cmp(&right))),
            _ => self.to_number(right)?,
        };
        Ok(match BigInt::from_f64(number.floor()) {
            Some(floor) => {
                Some(left.cmp(&floor).then(if number.fract() == 0.0 { Ordering::Equal } else { Ordering::Less }))
            }
            None => 0.0.partial_cmp(&number),
        })
    }

    /// `==`
    fn loosely_equals(&mut self, left: Value, right: Value) -> Completion<bool> {
        if left.is_nullish() || right.is_nullish() {
            return Ok(left.is_nullish() && right.is_nullish());
        }
        if left.is_object() != right.is_object() {
            let (left, right) = (self.to_primitive(left, Hint::Default)?, self.to_primitive(right, Hint::Default)?);
            return self.loosely_equals(left, right);
        }
        if left.is_object() || left.is_symbol() || right.is_symbol() || left.is_string() && right.is_string() {
            return Ok(left.strictly_equals(right));
        }
        Ok(self.compare(left, right)? == Some(Ordering::Equal))
    }

    fn is_in(&mut self, key: Value, target: Value) -> Completion<bool> {
        let Some(object) = target.as_object() else {
            let (key, target) = (self.describe(key), self.describe(target));
            return Err(self.type_error(format_args!("Cannot use 'in' operator to search for '{key}' in {target}")));
        };
        let key = self.to_property_key(key)?;
        self.has_property(object, key)
    }
}

impl Value {
    /// An arithmetic or bitwise operator on two numbers. With a constant operator it folds down to one arm.
    #[inline(always)]
    pub fn number_arithmetic(operator: Operator, left: f64, right: f64) -> Value {
        match operator {
            Operator::Add => Value::double(left + right),
            Operator::Subtract => Value::double(left - right),
            Operator::Multiply => Value::double(left * right),
            Operator::Divide => Value::double(left / right),
            Operator::Remainder => remainder(left, right).into(),
            // C's `pow` gives 1 here.
            Operator::Exponent if right.is_nan() || left.abs() == 1.0 && right.is_infinite() => Value::NAN,
            Operator::Exponent if right == 2.0 => (left * left).into(),
            Operator::Exponent => left.powf(right).into(),
            _ => Value::integer_arithmetic(operator, to_int32(left), to_int32(right)).unwrap_or(Value::NAN),
        }
    }

    /// The same on two integers, or `None` if the result needs floating point.
    #[inline(always)]
    pub(crate) fn integer_arithmetic(operator: Operator, left: i32, right: i32) -> Option<Value> {
        Some(Value::int(match operator {
            Operator::Add => left.checked_add(right)?,
            Operator::Subtract => left.checked_sub(right)?,
            // Zero times a negative number is -0.
            Operator::Multiply => left.checked_mul(right).filter(|&product| product != 0 || left | right >= 0)?,
            Operator::Divide if right > 0 && left % right == 0 => left / right,
            Operator::Remainder if left >= 0 && right > 0 => left % right,
            Operator::BitAnd => left & right,
            Operator::BitOr => left | right,
            Operator::BitXor => left ^ right,
            Operator::ShiftLeft => left.wrapping_shl(right as u32),
            Operator::ShiftRight => left.wrapping_shr(right as u32),
            Operator::ShiftRightUnsigned => return Some((left as u32).wrapping_shr(right as u32).into()),
            _ => return None,
        }))
    }
}

/// Hash functions and random generators take remainders of large whole numbers, for which `fmod` is slow.
#[inline(never)]
fn remainder(left: f64, right: f64) -> f64 {
    let (dividend, divisor) = (left as i64, right as i64);
    let are_whole = dividend > 0
        && divisor > 0
        && dividend.max(divisor) < i64::MAX
        && dividend as f64 == left
        && divisor as f64 == right;
    if are_whole { (dividend % divisor) as f64 } else { left % right }
}

/// For two BigInts that fit a machine word, as a hash's do, and a result that does too.
#[inline]
fn word_arithmetic(operator: Operator, left: Value, right: Value) -> Option<i64> {
    let (left, right) = (left.as_bigint()?.to_i64()?, right.as_bigint()?.to_i64()?);
    match operator {
        Operator::Add => left.checked_add(right),
        Operator::Subtract => left.checked_sub(right),
        Operator::Multiply => left.checked_mul(right),
        Operator::Divide => left.checked_div(right),
        Operator::Remainder => left.checked_rem(right),
        Operator::BitAnd => Some(left & right),
        Operator::BitOr => Some(left | right),
        Operator::BitXor => Some(left ^ right),
        _ => None,
    }
}
