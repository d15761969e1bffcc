//! Making, reading and comparing strings, whichever way they are stored.

use std::cmp::Ordering;
use std::fmt::{self, Write};
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Range;

use super::string_cell::HASH_SHIFT;
use super::{Heap, JsString};

/// V8's limit.
pub const MAX_STRING_LENGTH: usize = (1 << 29) - 24;
/// Below this, a copy costs no more than a rope or a slice.
const SHORTEST_SHARED: usize = 24;

/// Borrowed code units. Comparisons ignore the width.
#[derive(Clone, Copy)]
pub enum Units<'a> {
    Latin1(&'a [u8]),
    Utf16(&'a [u16]),
}

impl Heap {
    /// Stores the units as Latin-1 if they all fit.
    #[inline]
    pub fn new_string(&self, units: Units) -> JsString {
        match units.len() {
            1 => self.character(units.at(0)),
            length => self.new_flat(&[units], length, !units.fits_latin1()),
        }
    }

    pub fn new_str(&self, text: &str) -> JsString {
        if text.is_ascii() {
            self.new_string(Units::Latin1(text.as_bytes()))
        } else {
            self.new_string(Units::Utf16(&text.encode_utf16().collect::<Vec<_>>()))
        }
    }

    /// The string of one code unit.
    #[inline(always)]
    pub fn character(&self, unit: u16) -> JsString {
        self.characters.get(usize::from(unit)).and_then(|known| known.get()).unwrap_or_else(|| self.new_character(unit))
    }

    #[inline(never)]
    fn new_character(&self, unit: u16) -> JsString {
        let string = self.new_flat(&[Units::Utf16(&[unit])], 1, unit > 0xFF);
        let Some(known) = self.characters.get(usize::from(unit)) else { return string };
        known.set(Some(string));
        string
    }

    /// `None` if the result would be too long, for a string or for the memory limit.
    #[inline]
    pub fn concat(&self, left: JsString, right: JsString) -> Option<JsString> {
        let length = left.len() + right.len();
        if left.is_empty() || right.is_empty() {
            Some(if left.is_empty() { right } else { left })
        } else if length < SHORTEST_SHARED {
            Some(self.new_flat(&[left.units(), right.units()], length, left.is_wide() || right.is_wide()))
        } else {
            (length <= self.longest_rope).then(|| self.new_rope(left, right))
        }
    }

    #[inline]
    pub fn substring(&self, whole: JsString, range: Range<usize>) -> JsString {
        if range.len() == whole.len() {
            whole
        } else if range.len() < SHORTEST_SHARED {
            self.new_string(whole.units().slice(range))
        } else {
            self.new_slice(whole, range)
        }
    }
}

impl JsString {
    pub fn is(self, text: &str) -> bool {
        self.len() <= text.len() && self.units().iter().eq(text.encode_utf16())
    }
}

impl<'a> Units<'a> {
    #[inline(always)]
    pub fn len(self) -> usize {
        match self {
            Units::Latin1(units) => units.len(),
            Units::Utf16(units) => units.len(),
        }
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    #[inline(always)]
    pub fn get(self, index: usize) -> Option<u16> {
        match self {
            Units::Latin1(units) => units.get(index).map(|&unit| unit.into()),
            Units::Utf16(units) => units.get(index).copied(),
        }
    }

    /// Like indexing a slice, it panics out of range.
    #[inline(always)]
    pub fn at(self, index: usize) -> u16 {
        match self {
            Units::Latin1(units) => units[index].into(),
            Units::Utf16(units) => units[index],
        }
    }

    /// The code point that starts at `index`, or the lone surrogate there.
    #[inline]
    pub fn code_point_at(self, index: usize) -> Option<u32> {
        let first = u32::from(self.get(index)?);
        Some(match (first, self.get(index + 1)) {
            (0xD800..=0xDBFF, Some(second @ 0xDC00..=0xDFFF)) => {
                0x10000 + ((first & 0x3FF) << 10) + u32::from(second & 0x3FF)
            }
            _ => first,
        })
    }

    #[inline(always)]
    pub fn slice(self, range: Range<usize>) -> Units<'a> {
        match self {
            Units::Latin1(units) => Units::Latin1(&units[range]),
            Units::Utf16(units) => Units::Utf16(&units[range]),
        }
    }

    #[inline]
    pub fn iter(self) -> impl DoubleEndedIterator<Item = u16> + ExactSizeIterator + Clone + 'a {
        (0..self.len()).map(move |index| self.at(index))
    }

    /// A lone surrogate becomes U+FFFD.
    pub fn chars(self) -> impl Iterator<Item = char> + 'a {
        char::decode_utf16(self.iter()).map(|decoded| decoded.unwrap_or(char::REPLACEMENT_CHARACTER))
    }

    /// The units as Rust text with no copy, if they are ASCII stored as Latin-1.
    pub fn as_ascii(self) -> Option<&'a str> {
        match self {
            Units::Latin1(units) if units.is_ascii() => str::from_utf8(units).ok(),
            _ => None,
        }
    }

    #[inline]
    pub fn fits_latin1(self) -> bool {
        match self {
            Units::Latin1(_) => true,
            Units::Utf16(units) => units.iter().all(|&unit| unit <= 0xFF),
        }
    }

    /// Never zero, and the same for both widths.
    pub(super) fn content_hash(self) -> u32 {
        let hash = match self {
            Units::Latin1(units) => rustc_hash::FxBuildHasher.hash_one(units),
            Units::Utf16(units) if !self.fits_latin1() => rustc_hash::FxBuildHasher.hash_one(units),
            Units::Utf16(units) => {
                return Units::Latin1(&units.iter().map(|&unit| unit as u8).collect::<Vec<_>>()).content_hash();
            }
        };
        ((hash ^ hash >> 32) as u32 >> HASH_SHIFT).max(1)
    }
}

impl PartialEq for Units<'_> {
    #[inline]
    fn eq(&self, other: &Units) -> bool {
        match (self, other) {
            (Units::Latin1(left), Units::Latin1(right)) => {
                left.len() == right.len() && compare_bytes(left, right).is_eq()
            }
            (Units::Utf16(left), Units::Utf16(right)) => left == right,
            _ => self.len() == other.len() && self.iter().eq(other.iter()),
        }
    }
}

/// Most strings are short or differ early, and then a call of `memcmp` would cost more than the comparing.
#[inline(always)]
fn compare_bytes(left: &[u8], right: &[u8]) -> Ordering {
    const SHORT: usize = 12;
    match left.iter().zip(right).take(SHORT).find(|(left, right)| left != right) {
        Some((left, right)) => left.cmp(right),
        None if left.len().min(right.len()) <= SHORT => left.len().cmp(&right.len()),
        None => left.cmp(right),
    }
}

impl Eq for Units<'_> {}

impl Ord for Units<'_> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Units::Latin1(left), Units::Latin1(right)) => compare_bytes(left, right),
            _ => self.iter().cmp(other.iter()),
        }
    }
}

impl PartialOrd for Units<'_> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for JsString {
    #[inline]
    fn eq(&self, other: &JsString) -> bool {
        self.address() == other.address()
            || self.len() == other.len()
                && !(self.is_interned() && other.is_interned())
                && self.all_units() == other.units()
    }
}

impl Eq for JsString {}

impl Ord for JsString {
    #[inline]
    fn cmp(&self, other: &JsString) -> Ordering {
        self.all_units().cmp(&other.units())
    }
}

impl PartialOrd for JsString {
    #[inline]
    fn partial_cmp(&self, other: &JsString) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for JsString {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u32(self.content_hash());
    }
}

impl fmt::Display for Units<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.as_ascii() {
            Some(text) => formatter.write_str(text),
            None => self.chars().try_for_each(|character| formatter.write_char(character)),
        }
    }
}

impl fmt::Display for JsString {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.all_units().fmt(formatter)
    }
}
