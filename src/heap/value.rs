//! A JavaScript value in one machine word.
//!
//! ```text
//! FFFE 0000 iiii iiii   a 32-bit integer
//! 0002 .... to FFFA ..  a double, with 2^49 added to its bits
//! 0000 pppp pppp pppT   a pointer, whose low three bits say to what
//! 0000 0000 0000 FFx6   undefined, null, false, true, the hole
//! 0000 0000 0000 ssss   a signal: `break`, `continue` or `return` on its way out of a statement
//! ```
//!
//! No value is zero, so `Result<Value, Throw>` fits in one register.
//!
//! Invariant: a pointer tag is only ever set by the `From` impl of that pointer's type.
#![allow(unsafe_code)]

use std::num::NonZeroU64;

use super::{Accessor, BigInt, Gc, JsString, Object, Symbol, Variable};

const INTEGER: u64 = 0xFFFE << 48;
const DOUBLE_OFFSET: u64 = 1 << 49;
const TAG_MASK: u64 = INTEGER | 7;
const FIRST_CONSTANT: u64 = 0xFF06;

/// It has no `==`, since JavaScript has four. See [`Value::strictly_equals`] and its neighbours.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Value(NonZeroU64);

/// A [`Value`] as something to `match` on.
#[derive(Clone, Copy)]
pub enum Unpacked {
    Undefined,
    Null,
    Boolean(bool),
    Number(f64),
    String(JsString),
    Symbol(Symbol),
    BigInt(BigInt),
    Object(Object),
}

impl Value {
    pub const UNDEFINED: Value = Value::from_bits(FIRST_CONSTANT);
    pub const NULL: Value = Value::from_bits(FIRST_CONSTANT + 8);
    pub const FALSE: Value = Value::from_bits(FIRST_CONSTANT + 16);
    pub const TRUE: Value = Value::from_bits(FIRST_CONSTANT + 24);
    /// A missing array element, or a variable in its temporal dead zone. Programs never see it.
    pub const HOLE: Value = Value::from_bits(FIRST_CONSTANT + 32);
    pub const NAN: Value = Value::double(f64::NAN);

    #[inline(always)]
    const fn from_bits(bits: u64) -> Value {
        // SAFETY: every caller in this file sets at least one bit.
        Value(unsafe { NonZeroU64::new_unchecked(bits) })
    }

    /// Equal bits mean the same value. Equal strings, numbers and BigInts may still differ in their bits.
    #[inline(always)]
    pub const fn bits(self) -> u64 {
        self.0.get()
    }

    #[inline(always)]
    pub const fn is(self, other: Value) -> bool {
        self.bits() == other.bits()
    }

    #[inline(always)]
    pub const fn int(integer: i32) -> Value {
        Value::from_bits(INTEGER | integer as u32 as u64)
    }

    /// For results of arithmetic on numbers, which skip the tests of `From<f64>`: such a NaN has no payload.
    #[inline(always)]
    pub(crate) const fn double(number: f64) -> Value {
        Value::from_bits(number.to_bits().wrapping_add(DOUBLE_OFFSET))
    }

    pub(crate) const fn signal(code: u16) -> Value {
        assert!(code != 0 && (code as u64) < FIRST_CONSTANT);
        Value::from_bits(code as u64)
    }

    #[inline(always)]
    pub(crate) const fn is_signal(self) -> bool {
        Value::is_signal_or_zero(self.bits())
    }

    #[inline(always)]
    pub(crate) const fn is_signal_or_zero(bits: u64) -> bool {
        bits < FIRST_CONSTANT
    }

    #[inline(always)]
    pub const fn is_undefined(self) -> bool {
        self.is(Value::UNDEFINED)
    }

    #[inline(always)]
    pub const fn is_null(self) -> bool {
        self.is(Value::NULL)
    }

    #[inline(always)]
    pub const fn is_nullish(self) -> bool {
        self.bits() & !8 == FIRST_CONSTANT
    }

    #[inline(always)]
    pub const fn is_hole(self) -> bool {
        self.is(Value::HOLE)
    }

    #[inline(always)]
    pub const fn is_number(self) -> bool {
        self.bits() & INTEGER != 0
    }

    /// Whether the value points into the heap.
    #[inline(always)]
    pub const fn is_cell(self) -> bool {
        !self.is_number() && self.bits() > Value::HOLE.bits()
    }

    #[inline(always)]
    pub const fn as_bool(self) -> Option<bool> {
        if self.bits() & !8 == Value::FALSE.bits() { Some(self.is(Value::TRUE)) } else { None }
    }

    /// A fast path only: a whole number may also be stored as a double.
    #[inline(always)]
    pub const fn as_int(self) -> Option<i32> {
        if self.bits() >= INTEGER { Some(self.bits() as i32) } else { None }
    }

    #[inline(always)]
    pub(crate) const fn both_ints(self, other: Value) -> Option<(i32, i32)> {
        if self.bits() & other.bits() >= INTEGER { Some((self.bits() as i32, other.bits() as i32)) } else { None }
    }

    #[inline(always)]
    pub const fn as_number(self) -> Option<f64> {
        if self.bits() >= INTEGER {
            Some(self.bits() as i32 as f64)
        } else if self.is_number() {
            Some(f64::from_bits(self.bits().wrapping_sub(DOUBLE_OFFSET)))
        } else {
            None
        }
    }

    #[inline]
    pub fn unpack(self) -> Unpacked {
        if let Some(object) = self.as_object() {
            Unpacked::Object(object)
        } else if let Some(number) = self.as_number() {
            Unpacked::Number(number)
        } else if let Some(string) = self.as_string() {
            Unpacked::String(string)
        } else if let Some(boolean) = self.as_bool() {
            Unpacked::Boolean(boolean)
        } else if let Some(symbol) = self.as_symbol() {
            Unpacked::Symbol(symbol)
        } else if let Some(bigint) = self.as_bigint() {
            Unpacked::BigInt(bigint)
        } else if self.is_null() {
            Unpacked::Null
        } else {
            Unpacked::Undefined
        }
    }

    /// The variable in a slot that scope analysis reserved for one.
    #[inline(always)]
    pub(crate) fn known_variable(self) -> Variable {
        debug_assert!(self.as_variable().is_some());
        // SAFETY: lowering only asks this of slots that block entry or closure creation filled with a variable.
        unsafe { self.as_variable().unwrap_unchecked() }
    }
}

macro_rules! pointer_values {
    ($($tag:literal: $pointer:ty, $as:ident $(, $is:ident)?;)*) => {$(
        impl From<$pointer> for Value {
            #[inline(always)]
            fn from(pointer: $pointer) -> Value {
                Value::from_bits(pointer.address() as u64 + $tag)
            }
        }

        impl Value {
            #[inline(always)]
            pub fn $as(self) -> Option<$pointer> {
                let address = self.bits().wrapping_sub($tag);
                // SAFETY: the tag matches, so this is the address that `from` was given.
                (address & TAG_MASK == 0).then(|| unsafe { <$pointer>::from_address(address as usize) })
            }

            $(#[inline(always)]
            pub fn $is(self) -> bool {
                self.$as().is_some()
            })?
        }
    )*};
}

pointer_values! {
    0: Object, as_object, is_object;
    1: JsString, as_string, is_string;
    2: Symbol, as_symbol, is_symbol;
    3: BigInt, as_bigint, is_bigint;
    4: Variable, as_variable;
    5: Gc<Accessor>, as_accessor;
}

impl Default for Value {
    fn default() -> Value {
        Value::UNDEFINED
    }
}

impl From<bool> for Value {
    #[inline(always)]
    fn from(boolean: bool) -> Value {
        Value::from_bits(Value::FALSE.bits() + 8 * boolean as u64)
    }
}

impl From<f64> for Value {
    #[inline]
    fn from(number: f64) -> Value {
        let integer = number as i32;
        if f64::from(integer).to_bits() == number.to_bits() {
            Value::int(integer)
        } else if number.is_nan() {
            // A NaN from a typed array could carry bits that look like another kind of value.
            Value::NAN
        } else {
            Value::double(number)
        }
    }
}

macro_rules! integer_values {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Value {
            #[inline(always)]
            fn from(integer: $integer) -> Value {
                i32::try_from(integer).map_or_else(|_| Value::double(integer as f64), Value::int)
            }
        }
    )*};
}

integer_values!(i8, u8, i16, u16, i32, u32, i64, u64, usize);
