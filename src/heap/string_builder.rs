//! Builds a string piece by piece.

use super::{JsString, MAX_STRING_LENGTH, Units};

/// Stays Latin-1 until it is given something wider. `Vm::finish_string` makes the string.
#[derive(Default)]
pub struct StringBuilder {
    narrow: Vec<u8>,
    /// Holds everything once it is not empty.
    wide: Vec<u16>,
    overflowed: bool,
    /// The length at which `Vm::check_growth` last asked for memory.
    pub(crate) checked_length: usize,
}

impl StringBuilder {
    pub fn with_capacity(capacity: usize) -> StringBuilder {
        StringBuilder { narrow: Vec::with_capacity(capacity.min(1 << 24)), ..StringBuilder::default() }
    }

    #[inline]
    pub fn units(&self) -> Units<'_> {
        if self.wide.is_empty() { Units::Latin1(&self.narrow) } else { Units::Utf16(&self.wide) }
    }

    /// Whether it was given more than a string can hold. It then drops what it is given.
    pub fn has_overflowed(&self) -> bool {
        self.overflowed || self.units().len() > MAX_STRING_LENGTH
    }

    #[inline]
    pub fn push_unit(&mut self, unit: u16) {
        match u8::try_from(unit) {
            Ok(unit) if self.wide.is_empty() && self.narrow.len() < MAX_STRING_LENGTH => self.narrow.push(unit),
            _ => self.push_units(Units::Utf16(&[unit])),
        }
    }

    /// Takes lone surrogates too.
    pub fn push_code_point(&mut self, code_point: u32) {
        match char::from_u32(code_point) {
            Some(character) => character.encode_utf16(&mut [0; 2]).iter().for_each(|&unit| self.push_unit(unit)),
            None => self.push_unit(code_point as u16),
        }
    }

    #[inline]
    pub fn push_units(&mut self, units: Units) {
        if self.units().len() + units.len() > MAX_STRING_LENGTH {
            self.overflowed = true;
            return;
        }
        match (units, self.wide.is_empty()) {
            (Units::Latin1(units), true) => self.narrow.extend_from_slice(units),
            (Units::Latin1(units), false) => self.wide.extend(units.iter().map(|&unit| u16::from(unit))),
            (Units::Utf16(wide), true) if units.fits_latin1() => {
                self.narrow.extend(wide.iter().map(|&unit| unit as u8))
            }
            (Units::Utf16(units), _) => {
                self.wide.extend(std::mem::take(&mut self.narrow).into_iter().map(u16::from));
                self.wide.extend_from_slice(units);
            }
        }
    }

    #[inline]
    pub fn push_string(&mut self, string: JsString) {
        self.push_units(string.units());
    }

    #[inline]
    pub fn push_str(&mut self, text: &str) {
        if text.is_ascii() {
            self.push_units(Units::Latin1(text.as_bytes()));
        } else {
            text.encode_utf16().for_each(|unit| self.push_unit(unit));
        }
    }

    pub fn truncate(&mut self, length: usize) {
        self.narrow.truncate(length);
        self.wide.truncate(length);
    }
}
