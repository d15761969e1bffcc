//! Reading text that is stored as Latin-1 or as UTF-16.

use std::ops::RangeInclusive;

use super::case::Folding;
use super::tree::{Assertion, Direction};

pub const MAX_CODE_UNIT: u32 = u16::MAX as u32;
pub const SURROGATES: RangeInclusive<u32> = 0xd800..=0xdfff;
const FIRST_TRAIL: u32 = 0xdc00;

/// `u8` for Latin-1 or `u16` for UTF-16. The matcher is compiled once for each, so Latin-1 never pays for surrogates.
pub trait CodeUnit: Copy + Eq + Into<u32> {
    const IS_WIDE: bool;

    fn as_latin1(units: &[Self]) -> Option<&[u8]>;
}

impl CodeUnit for u8 {
    const IS_WIDE: bool = false;

    fn as_latin1(units: &[u8]) -> Option<&[u8]> {
        Some(units)
    }
}

impl CodeUnit for u16 {
    const IS_WIDE: bool = true;

    fn as_latin1(_: &[u16]) -> Option<&[u8]> {
        None
    }
}

#[inline]
pub fn join_surrogates(lead: u32, trail: u32) -> Option<u32> {
    let (high, low) = (lead.wrapping_sub(*SURROGATES.start()), trail.wrapping_sub(FIRST_TRAIL));
    (high < 0x400 && low < 0x400).then(|| 0x10000 + (high << 10) + low)
}

#[inline]
fn unit_at<U: CodeUnit>(text: &[U], position: usize) -> Option<u32> {
    text.get(position).map(|&unit| unit.into())
}

/// The code point of the surrogate pair that `position` is in the middle of.
#[inline]
fn pair_around<U: CodeUnit>(text: &[U], position: usize) -> Option<u32> {
    if !U::IS_WIDE {
        return None;
    }
    join_surrogates(unit_at(text, position.checked_sub(1)?)?, unit_at(text, position)?)
}

#[inline]
pub fn splits_pair<U: CodeUnit>(text: &[U], position: usize) -> bool {
    pair_around(text, position).is_some()
}

/// The character at `position`, and where it ends.
#[inline]
pub fn code_point_at<U: CodeUnit>(text: &[U], position: usize, join_pairs: bool) -> Option<(u32, usize)> {
    if join_pairs && let Some(joined) = pair_around(text, position + 1) {
        return Some((joined, position + 2));
    }
    Some((unit_at(text, position)?, position + 1))
}

/// The character that ends at `position`, and where it starts.
#[inline]
pub fn code_point_before<U: CodeUnit>(text: &[U], position: usize, join_pairs: bool) -> Option<(u32, usize)> {
    let last = position.checked_sub(1)?;
    if join_pairs && let Some(joined) = pair_around(text, last) {
        return Some((joined, last - 1));
    }
    Some((unit_at(text, last)?, last))
}

#[inline]
pub fn holds<U: CodeUnit>(assertion: Assertion, text: &[U], position: usize) -> bool {
    let before = || unit_at(text, position.wrapping_sub(1));
    let after = || unit_at(text, position);
    let ends_line = |unit| matches!(unit, 0x0a | 0x0d | 0x2028 | 0x2029);
    match assertion {
        Assertion::InputStart => position == 0,
        Assertion::InputEnd => position == text.len(),
        Assertion::LineStart => before().is_none_or(ends_line),
        Assertion::LineEnd => after().is_none_or(ends_line),
        Assertion::WordBoundary { negated, folding } => {
            let is_word = |unit| match u8::try_from(unit) {
                Ok(byte) => byte.is_ascii_alphanumeric() || byte == b'_',
                // The long s and the Kelvin sign fold to ASCII letters.
                Err(_) => folding == Some(Folding::Unicode) && matches!(unit, 0x17f | 0x212a),
            };
            (before().is_some_and(is_word) != after().is_some_and(is_word)) != negated
        }
    }
}

/// Matches a copy of `original` next to `position`, and returns its far end.
pub fn match_copy<U: CodeUnit>(
    text: &[U],
    position: usize,
    original: &[U],
    direction: Direction,
    folding: Option<Folding>,
) -> Option<usize> {
    let (start, far_end) = match direction {
        Direction::Forward => (position, position + original.len()),
        Direction::Backward => position.checked_sub(original.len()).map(|start| (start, start))?,
    };
    let copy = text.get(start..start + original.len())?;
    let same = match folding {
        None => copy == original,
        Some(folding) => canonical_characters(copy, folding).eq(canonical_characters(original, folding)),
    };
    same.then_some(far_end)
}

fn canonical_characters<U: CodeUnit>(text: &[U], folding: Folding) -> impl Iterator<Item = u32> {
    let read = move |position| code_point_at(text, position, folding == Folding::Unicode);
    std::iter::successors(read(0), move |&(_, next)| read(next)).map(move |(each, _)| folding.canonicalize(each))
}
