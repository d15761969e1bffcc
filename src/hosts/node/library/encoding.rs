//! The encodings between strings and bytes that Node's `Buffer` knows.

use base64::Engine;
use base64::alphabet::STANDARD as ALPHABET;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD, STANDARD, URL_SAFE_NO_PAD};

use crate::heap::{JsString, MAX_STRING_LENGTH, Units};
use crate::runtime::{Completion, Vm};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf16,
    Latin1,
    Ascii,
    Base64,
    Base64Url,
    Hex,
}

/// Each encoding's usual name comes first.
const NAMES: &[(&str, Encoding)] = &[
    ("utf8", Encoding::Utf8),
    ("utf-8", Encoding::Utf8),
    ("utf16le", Encoding::Utf16),
    ("utf-16le", Encoding::Utf16),
    ("ucs2", Encoding::Utf16),
    ("ucs-2", Encoding::Utf16),
    ("latin1", Encoding::Latin1),
    ("binary", Encoding::Latin1),
    ("ascii", Encoding::Ascii),
    ("base64", Encoding::Base64),
    ("base64url", Encoding::Base64Url),
    ("hex", Encoding::Hex),
];

impl Encoding {
    pub fn named(name: &str) -> Option<Encoding> {
        NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|&(_, encoding)| encoding)
    }

    pub fn name(self) -> &'static str {
        NAMES.iter().find(|&&(_, encoding)| encoding == self).map_or("", |(name, _)| name)
    }

    /// It never fails: what does not fit is cut down, skipped, or ends the bytes.
    pub fn encode(self, text: Units) -> Vec<u8> {
        let low_bytes = text.iter().map(|unit| unit as u8);
        match self {
            Encoding::Utf8 => text.to_string().into_bytes(),
            Encoding::Utf16 => text.iter().flat_map(u16::to_le_bytes).collect(),
            Encoding::Latin1 | Encoding::Ascii => low_bytes.collect(),
            Encoding::Base64 | Encoding::Base64Url => from_any_base64(low_bytes),
            Encoding::Hex => {
                let digits: Vec<u32> = low_bytes.map_while(|byte| char::from(byte).to_digit(16)).collect();
                digits.as_chunks().0.iter().map(|[high, low]| (high << 4 | low) as u8).collect()
            }
        }
    }

    pub fn decode(self, vm: &mut Vm, bytes: &[u8]) -> Completion<JsString> {
        let longest = match self {
            Encoding::Hex => bytes.len().saturating_mul(2),
            Encoding::Base64 | Encoding::Base64Url => bytes.len().div_ceil(3).saturating_mul(4),
            _ => bytes.len(),
        };
        if longest > MAX_STRING_LENGTH {
            return Err(vm.invalid_string_length());
        }
        vm.reserve(longest)?;
        vm.charge(longest / 16)?;
        let text = match self {
            Encoding::Latin1 => return Ok(vm.new_string_from(Units::Latin1(bytes))),
            Encoding::Utf16 => {
                let units: Vec<u16> = bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect();
                return Ok(vm.new_string_from(Units::Utf16(&units)));
            }
            Encoding::Utf8 => return Ok(vm.new_string(&String::from_utf8_lossy(bytes))),
            Encoding::Ascii => bytes.iter().map(|byte| char::from(byte & 0x7F)).collect(),
            Encoding::Base64 => STANDARD.encode(bytes),
            Encoding::Base64Url => URL_SAFE_NO_PAD.encode(bytes),
            Encoding::Hex => {
                let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 0xF]);
                digits.filter_map(|digit| char::from_digit(digit.into(), 16)).collect()
            }
        };
        Ok(vm.new_string(&text))
    }
}

/// Takes both alphabets, skips other characters, and stops at the padding.
fn from_any_base64(text: impl Iterator<Item = u8>) -> Vec<u8> {
    const LENIENT: GeneralPurpose = GeneralPurpose::new(&ALPHABET, NO_PAD.with_decode_allow_trailing_bits(true));
    let digits = text.take_while(|&byte| byte != b'=').filter_map(|byte| match byte {
        b'-' | b'+' => Some(b'+'),
        b'_' | b'/' => Some(b'/'),
        _ => byte.is_ascii_alphanumeric().then_some(byte),
    });
    let digits: Vec<u8> = digits.collect();
    let stray = usize::from(digits.len() % 4 == 1);
    LENIENT.decode(&digits[..digits.len() - stray]).unwrap_or_default()
}
