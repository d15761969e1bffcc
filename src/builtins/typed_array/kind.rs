//! The kinds of element, and how each turns into bytes and back. Bytes are little-endian on every platform.

use num_bigint::Sign;

use super::construct::construct;
use super::prototype::TYPED_ARRAY;
use crate::heap::Value;
use crate::runtime::{Builtin, Completion, Member, Vm, constant, to_int32};

/// One element's bytes, at the front.
pub type Encoded = [u8; 8];

macro_rules! kinds {
    ($($kind:ident, $size:literal, $builtin:ident;)*) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub enum Kind {
            $($kind),*
        }

        $(pub static $builtin: Builtin = {
            const SIZE: &[Member] = &[constant("BYTES_PER_ELEMENT", $size as f64)];
            Builtin::class(concat!(stringify!($kind), "Array"), 3, |vm, call| construct(vm, call, Kind::$kind))
                .extends(&TYPED_ARRAY)
                .statics(SIZE)
                .prototype(SIZE)
        };)*

        impl Kind {
            /// In bytes.
            #[inline(always)]
            pub const fn size(self) -> usize {
                match self {
                    $(Kind::$kind => $size),*
                }
            }

            pub fn builtin(self) -> &'static Builtin {
                match self {
                    $(Kind::$kind => &$builtin),*
                }
            }
        }
    };
}

kinds! {
    Int8, 1, INT8_ARRAY;
    Uint8, 1, UINT8_ARRAY;
    Uint8Clamped, 1, UINT8_CLAMPED_ARRAY;
    Int16, 2, INT16_ARRAY;
    Uint16, 2, UINT16_ARRAY;
    Int32, 4, INT32_ARRAY;
    Uint32, 4, UINT32_ARRAY;
    Float32, 4, FLOAT32_ARRAY;
    Float64, 8, FLOAT64_ARRAY;
    BigInt64, 8, BIG_INT64_ARRAY;
    BigUint64, 8, BIG_UINT64_ARRAY;
}

impl Kind {
    /// Such as `"Uint8Array"`.
    pub fn name(self) -> &'static str {
        self.builtin().name
    }

    #[inline(always)]
    pub fn is_bigint(self) -> bool {
        matches!(self, Kind::BigInt64 | Kind::BigUint64)
    }

    /// `None` if the index is out of range or the element is a BigInt.
    #[inline(always)]
    pub(super) fn load_number(self, bytes: &[u8], index: usize) -> Option<Value> {
        Some(match self {
            Kind::Int8 => i8::from_le_bytes(read(bytes, index)?).into(),
            Kind::Uint8 | Kind::Uint8Clamped => u8::from_le_bytes(read(bytes, index)?).into(),
            Kind::Int16 => i16::from_le_bytes(read(bytes, index)?).into(),
            Kind::Uint16 => u16::from_le_bytes(read(bytes, index)?).into(),
            Kind::Int32 => i32::from_le_bytes(read(bytes, index)?).into(),
            Kind::Uint32 => u32::from_le_bytes(read(bytes, index)?).into(),
            Kind::Float32 => f64::from(f32::from_le_bytes(read(bytes, index)?)).into(),
            Kind::Float64 => f64::from_le_bytes(read(bytes, index)?).into(),
            Kind::BigInt64 | Kind::BigUint64 => return None,
        })
    }

    /// `None` if the index is out of range, or the value or the element is not a number.
    #[inline(always)]
    pub(super) fn store_number(self, bytes: &mut [u8], index: usize, value: Value) -> Option<()> {
        let integer = || value.as_int().or_else(|| value.as_number().map(to_int32));
        match self {
            Kind::Int8 | Kind::Uint8 => write(bytes, index, [integer()? as u8]),
            Kind::Uint8Clamped => write(bytes, index, [clamp_to_byte(value)?]),
            Kind::Int16 | Kind::Uint16 => write(bytes, index, (integer()? as u16).to_le_bytes()),
            Kind::Int32 | Kind::Uint32 => write(bytes, index, integer()?.to_le_bytes()),
            Kind::Float32 => write(bytes, index, (value.as_number()? as f32).to_le_bytes()),
            Kind::Float64 => write(bytes, index, value.as_number()?.to_le_bytes()),
            Kind::BigInt64 | Kind::BigUint64 => None,
        }
    }

    /// `None` if the index is out of range.
    #[inline(always)]
    pub fn load(self, vm: &mut Vm, bytes: &[u8], index: usize) -> Completion<Option<Value>> {
        if self.is_bigint() { self.load_bigint(vm, bytes, index) } else { Ok(self.load_number(bytes, index)) }
    }

    fn load_bigint(self, vm: &mut Vm, bytes: &[u8], index: usize) -> Completion<Option<Value>> {
        let Some(bits) = read(bytes, index).map(u64::from_le_bytes) else { return Ok(None) };
        let bigint = if self == Kind::BigInt64 { vm.new_bigint(bits as i64) } else { vm.new_bigint(bits) }?;
        Ok(Some(bigint.into()))
    }

    /// Converts any value, which may run JavaScript.
    #[inline(always)]
    pub fn encode(self, vm: &mut Vm, value: Value) -> Completion<Encoded> {
        if self.is_bigint() {
            let bigint = vm.to_bigint(value)?;
            let low = bigint.iter_u64_digits().next().unwrap_or(0);
            return Ok(if bigint.sign() == Sign::Minus { low.wrapping_neg() } else { low }.to_le_bytes());
        }
        let mut encoded = Encoded::default();
        let number = if value.is_number() { value } else { vm.to_number(value)?.into() };
        self.store_number(&mut encoded, 0, number);
        Ok(encoded)
    }

    /// The bytes of the elements that equal a number, if there can be such elements and they all have the same bytes.
    pub(crate) fn sole_encoding(self, number: Value) -> Option<Encoded> {
        let mut encoded = Encoded::default();
        self.store_number(&mut encoded, 0, number)?;
        let has_two_signs = matches!(self, Kind::Float32 | Kind::Float64) && number.as_number() == Some(0.0);
        (self.load_number(&encoded, 0)?.strictly_equals(number) && !has_two_signs).then_some(encoded)
    }

    /// Sorts elements by value, with -0 before 0 and `NaN` last.
    pub(super) fn sort(self, bytes: &mut [u8]) {
        match self {
            Kind::Int8 => sort_by_key(bytes, i8::from_le_bytes),
            Kind::Uint8 | Kind::Uint8Clamped => bytes.sort_unstable(),
            Kind::Int16 => sort_by_key(bytes, i16::from_le_bytes),
            Kind::Uint16 => sort_by_key(bytes, u16::from_le_bytes),
            Kind::Int32 => sort_by_key(bytes, i32::from_le_bytes),
            Kind::Uint32 => sort_by_key(bytes, u32::from_le_bytes),
            Kind::Float32 => sort_by_key(bytes, |element| rank(f32::from_le_bytes(element).into())),
            Kind::Float64 => sort_by_key(bytes, |element| rank(f64::from_le_bytes(element))),
            Kind::BigInt64 => sort_by_key(bytes, i64::from_le_bytes),
            Kind::BigUint64 => sort_by_key(bytes, u64::from_le_bytes),
        }
    }
}

#[inline(always)]
fn read<const SIZE: usize>(bytes: &[u8], index: usize) -> Option<[u8; SIZE]> {
    bytes.as_chunks().0.get(index).copied()
}

#[inline(always)]
fn write<const SIZE: usize>(bytes: &mut [u8], index: usize, element: [u8; SIZE]) -> Option<()> {
    bytes.as_chunks_mut().0.get_mut(index).map(|place| *place = element)
}

#[inline(always)]
fn clamp_to_byte(value: Value) -> Option<u8> {
    match value.as_int() {
        Some(integer) => Some(integer.clamp(0, 255) as u8),
        None => value.as_number().map(|number| number.round_ties_even() as u8),
    }
}

fn sort_by_key<const SIZE: usize, K: Ord>(bytes: &mut [u8], key: impl Fn([u8; SIZE]) -> K) {
    bytes.as_chunks_mut().0.sort_unstable_by_key(|&element| key(element));
}

/// An integer that orders as the number does. Among negative numbers, larger bits mean a smaller value.
#[inline(always)]
fn rank(number: f64) -> i64 {
    match number.to_bits() as i64 {
        _ if number.is_nan() => i64::MAX,
        bits if bits < 0 => bits ^ i64::MAX,
        bits => bits,
    }
}
