//! The questions about values that never run JavaScript: truth, type and sameness.

use num_traits::Zero;

use crate::heap::{Unpacked, Value};

impl Value {
    #[inline(always)]
    pub fn is_truthy(self) -> bool {
        if self.is(Value::TRUE) || self.is_object() {
            true
        } else if self.is(Value::FALSE) || self.is_nullish() {
            false
        } else if let Some(integer) = self.as_int() {
            integer != 0
        } else {
            self.is_other_truthy()
        }
    }

    #[inline(never)]
    fn is_other_truthy(self) -> bool {
        match self.unpack() {
            Unpacked::String(string) => !string.is_empty(),
            Unpacked::Number(number) => number != 0.0 && !number.is_nan(),
            Unpacked::BigInt(bigint) => !bigint.is_zero(),
            _ => true,
        }
    }

    /// `typeof`
    #[inline]
    pub fn type_name(self) -> &'static str {
        match self.unpack() {
            Unpacked::Undefined => "undefined",
            Unpacked::Boolean(_) => "boolean",
            Unpacked::Number(_) => "number",
            Unpacked::String(_) => "string",
            Unpacked::Symbol(_) => "symbol",
            Unpacked::BigInt(_) => "bigint",
            Unpacked::Object(_) if self.is_callable() => "function",
            Unpacked::Object(_) | Unpacked::Null => "object",
        }
    }

    /// `===`
    #[inline(always)]
    pub fn strictly_equals(self, other: Value) -> bool {
        if self.both_ints(other).is_some() || self.is_object() || other.is_nullish() {
            self.is(other)
        } else {
            self.strictly_equals_by_contents(other)
        }
    }

    #[inline(never)]
    fn strictly_equals_by_contents(self, other: Value) -> bool {
        if let (Some(left), Some(right)) = (self.as_string(), other.as_string()) {
            left == right
        } else if let (Some(left), Some(right)) = (self.as_number(), other.as_number()) {
            left == right
        } else if let (Some(left), Some(right)) = (self.as_bigint(), other.as_bigint()) {
            *left.all_digits() == *right
        } else {
            self.is(other)
        }
    }

    /// What `includes` and `Map` use: like `===`, but `NaN` equals itself.
    #[inline]
    pub fn same_value_zero(self, other: Value) -> bool {
        let is_nan = |value: Value| value.as_number().is_some_and(f64::is_nan);
        self.is(other) || self.strictly_equals(other) || is_nan(self) && is_nan(other)
    }

    /// `Object.is`
    pub fn same_value(self, other: Value) -> bool {
        let is_negative_zero = |value: Value| value.is(Value::double(-0.0));
        self.same_value_zero(other) && is_negative_zero(self) == is_negative_zero(other)
    }
}
