//! The conversions between types, which may run a program's `valueOf` or `toString`.

use super::{Completion, Halt, MAX_SAFE_INTEGER, Mode, Throw, Touch, Vm, string_to_number, to_int32};
use crate::builtins::error::{SYNTAX_ERROR, TYPE_ERROR};
use crate::heap::{BigInt, JsString, MAX_STRING_LENGTH, Object, StringBuilder, Units, Unpacked, Value};

/// V8's limit.
const MAX_BIGINT_BITS: u64 = 1 << 30;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hint {
    Default,
    Number,
    String,
}

impl Vm {
    #[inline]
    pub fn to_primitive(&mut self, value: Value, hint: Hint) -> Completion<Value> {
        value.as_object().map_or(Ok(value), |object| self.object_to_primitive(object, hint))
    }

    fn object_to_primitive(&mut self, object: Object, hint: Hint) -> Completion<Value> {
        self.pin(object);
        self.touch(Touch::Whole(object, Mode::Read));
        let Some(convert) = self.get_method(object.into(), "@@toPrimitive")? else {
            return self.ordinary_to_primitive(object, hint);
        };
        let hint = self.static_value(match hint {
            Hint::Default => "default",
            Hint::Number => "number",
            Hint::String => "string",
        });
        let result = self.call(convert, object, &[hint])?;
        if result.is_object() { Err(self.type_error("Cannot convert object to primitive value")) } else { Ok(result) }
    }

    pub fn ordinary_to_primitive(&mut self, object: Object, hint: Hint) -> Completion<Value> {
        for name in if hint == Hint::String { ["toString", "valueOf"] } else { ["valueOf", "toString"] } {
            if let Some(method) = self.get(object, name)?.as_callable() {
                let result = self.call(method, object, &[])?;
                if !result.is_object() {
                    return Ok(result);
                }
            }
        }
        Err(self.type_error("Cannot convert object to primitive value"))
    }

    #[inline(always)]
    pub fn to_number(&mut self, value: Value) -> Completion<f64> {
        value.as_number().map_or_else(|| self.convert_to_number(value), Ok)
    }

    #[inline(never)]
    fn convert_to_number(&mut self, value: Value) -> Completion<f64> {
        match self.to_primitive(value, Hint::Number)?.unpack() {
            Unpacked::Number(number) => Ok(number),
            Unpacked::Null => Ok(0.0),
            Unpacked::Boolean(boolean) => Ok(u8::from(boolean).into()),
            Unpacked::String(string) => self.charge(string.len() / 64).map(|()| string_to_number(string.units())),
            Unpacked::Symbol(_) => Err(self.type_error("Cannot convert a Symbol value to a number")),
            Unpacked::BigInt(_) => Err(self.type_error("Cannot convert a BigInt value to a number")),
            Unpacked::Undefined | Unpacked::Object(_) => Ok(f64::NAN),
        }
    }

    /// A number or a BigInt.
    #[inline]
    pub fn to_numeric(&mut self, value: Value) -> Completion<Value> {
        let primitive = self.to_primitive(value, Hint::Number)?;
        if primitive.is_number() || primitive.is_bigint() {
            Ok(primitive)
        } else {
            self.to_number(primitive).map(Value::from)
        }
    }

    #[inline]
    pub fn to_integer_or_infinity(&mut self, value: Value) -> Completion<f64> {
        if let Some(integer) = value.as_int() {
            return Ok(integer.into());
        }
        let number = self.to_number(value)?;
        // Adding zero turns -0 into 0.
        Ok(if number.is_nan() { 0.0 } else { number.trunc() + 0.0 })
    }

    #[inline]
    pub fn to_int32(&mut self, value: Value) -> Completion<i32> {
        value.as_int().map_or_else(|| self.to_number(value).map(to_int32), Ok)
    }

    #[inline]
    pub fn to_uint32(&mut self, value: Value) -> Completion<u32> {
        Ok(self.to_int32(value)? as u32)
    }

    #[inline]
    pub fn to_length(&mut self, value: Value) -> Completion<u64> {
        Ok((self.to_integer_or_infinity(value)? as u64).min(MAX_SAFE_INTEGER))
    }

    /// `None` if it is negative or too large, for which the caller throws its own `RangeError`.
    pub fn to_index(&mut self, value: Value) -> Completion<Option<u64>> {
        let integer = self.to_integer_or_infinity(value)?;
        Ok((0.0..=MAX_SAFE_INTEGER as f64).contains(&integer).then_some(integer as u64))
    }

    /// An argument of `slice` and its kin: counted from the end if negative, then clamped. `default` is for `undefined`.
    #[inline]
    pub fn to_relative_index(&mut self, value: Value, length: u64, default: u64) -> Completion<u64> {
        if value.is_undefined() {
            return Ok(default);
        }
        let offset = self.to_integer_or_infinity(value)?;
        Ok(if offset < 0.0 { length.saturating_sub(-offset as u64) } else { length.min(offset as u64) })
    }

    pub fn to_bigint(&mut self, value: Value) -> Completion<BigInt> {
        let primitive = self.to_primitive(value, Hint::Number)?;
        let (converted, kind) = match primitive.unpack() {
            Unpacked::BigInt(bigint) => return Ok(bigint),
            Unpacked::Boolean(boolean) => (Some(boolean.into()), &TYPE_ERROR),
            Unpacked::String(string) => (self.string_to_bigint(string.units())?, &SYNTAX_ERROR),
            _ => (None, &TYPE_ERROR),
        };
        let Some(converted) = converted else {
            let primitive = self.describe(primitive);
            return Err(self.throw_error(kind, &format_args!("Cannot convert {primitive} to a BigInt")));
        };
        self.new_bigint(converted)
    }

    pub fn new_bigint(&mut self, number: impl Into<num_bigint::BigInt>) -> Completion<BigInt> {
        let number = number.into();
        self.check_bigint_size(number.bits())?;
        self.heap.note_growth(number.bits() as usize / 8 + 32);
        Ok(self.pin(self.heap.alloc(number)))
    }

    /// One word needs no check, and its digits lie in the cell.
    #[inline]
    pub fn new_small_bigint(&mut self, number: i64) -> BigInt {
        self.pin(self.heap.alloc(number.into()))
    }

    /// Asks before computing a BigInt of about this many bits.
    pub fn check_bigint_size(&mut self, bits: u64) -> Completion<()> {
        if bits > MAX_BIGINT_BITS {
            return Err(self.range_error("Maximum BigInt size exceeded"));
        }
        self.reserve(bits as usize / 8)?;
        self.charge(bits as usize / 256)
    }

    #[inline(always)]
    pub fn to_string(&mut self, value: Value) -> Completion<JsString> {
        value.as_string().map_or_else(|| self.convert_to_string(value), Ok)
    }

    #[inline(never)]
    fn convert_to_string(&mut self, value: Value) -> Completion<JsString> {
        if let Some(integer) = value.as_int() {
            return Ok(self.new_string_from(Units::Latin1(itoa::Buffer::new().format(integer).as_bytes())));
        }
        Ok(match self.to_primitive(value, Hint::String)?.unpack() {
            Unpacked::String(string) => string,
            Unpacked::Number(number) => self.new_string(ryu_js::Buffer::new().format(number)),
            Unpacked::Boolean(boolean) => self.new_string(if boolean { "true" } else { "false" }),
            Unpacked::BigInt(bigint) => self.bigint_to_digits(&bigint, 10).map(|digits| self.new_string(&digits))?,
            Unpacked::Symbol(_) => return Err(self.type_error("Cannot convert a Symbol value to a string")),
            Unpacked::Null => self.new_string("null"),
            Unpacked::Undefined | Unpacked::Object(_) => self.new_string("undefined"),
        })
    }

    /// `to_string` for Rust code. A lone surrogate becomes U+FFFD.
    pub fn to_text(&mut self, value: Value) -> Completion<String> {
        let (string, mut text) = (self.to_string(value)?, String::new());
        self.append_text(&mut text, string.units()).map(|()| text)
    }

    #[inline]
    pub fn new_string(&mut self, text: &str) -> JsString {
        self.pin(self.heap.new_str(text))
    }

    #[inline]
    pub fn new_string_from(&mut self, units: Units) -> JsString {
        self.pin(self.heap.new_string(units))
    }

    #[inline]
    pub fn substring(&mut self, whole: JsString, range: std::ops::Range<usize>) -> JsString {
        self.pin(self.heap.substring(whole, range))
    }

    #[inline]
    pub fn concat(&mut self, left: JsString, right: JsString) -> Completion<JsString> {
        match self.heap.concat(left, right) {
            Some(joined) => Ok(self.pin(joined)),
            None if left.len() + right.len() <= MAX_STRING_LENGTH => Err(self.halt(Halt::Memory)),
            None => Err(self.invalid_string_length()),
        }
    }

    #[inline]
    pub fn finish_string(&mut self, builder: &StringBuilder) -> Completion<JsString> {
        if builder.has_overflowed() {
            return Err(self.invalid_string_length());
        }
        self.charge(builder.units().len() / 16)?;
        self.reserve(builder.units().len())?;
        Ok(self.new_string_from(builder.units()))
    }

    /// For a loop that builds a string: fails once the text is too long for a string, or for the memory limit.
    #[inline]
    pub fn check_growth(&mut self, builder: &mut StringBuilder) -> Completion<()> {
        let length = builder.units().len();
        if builder.has_overflowed() {
            return Err(self.invalid_string_length());
        } else if length < builder.checked_length + (1 << 20) {
            return Ok(());
        }
        builder.checked_length = length;
        self.reserve(if matches!(builder.units(), Units::Utf16(_)) { 2 * length } else { length })
    }

    #[cold]
    pub fn invalid_string_length(&mut self) -> Throw {
        self.range_error("Invalid string length")
    }
}
