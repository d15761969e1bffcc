//! Sets of code points, kept as sorted ranges.

use std::ops::RangeInclusive;

pub const MAX_CODE_POINT: u32 = char::MAX as u32;
pub const MAX_LATIN1: u32 = u8::MAX as u32;

/// Inclusive ranges in rising order, of which no two overlap or touch.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct CharSet(Vec<(u32, u32)>);

impl CharSet {
    pub fn from_ranges(mut ranges: Vec<(u32, u32)>) -> CharSet {
        ranges.sort();
        ranges.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1 + 1;
            if touches {
                kept.1 = kept.1.max(next.1);
            }
            touches
        });
        CharSet(ranges)
    }

    pub fn range(first: u32, last: u32) -> CharSet {
        CharSet(vec![(first, last)])
    }

    pub fn single(character: u32) -> CharSet {
        CharSet::range(character, character)
    }

    pub fn all() -> CharSet {
        CharSet::range(0, MAX_CODE_POINT)
    }

    pub fn digits() -> CharSet {
        CharSet::range('0'.into(), '9'.into())
    }

    pub fn word_characters() -> CharSet {
        ['0'..='9', 'A'..='Z', '_'..='_', 'a'..='z'].into_iter().collect()
    }

    pub fn line_terminators() -> CharSet {
        ['\n'..='\n', '\r'..='\r', '\u{2028}'..='\u{2029}'].into_iter().collect()
    }

    pub fn white_space() -> CharSet {
        let singles = [' ', '\u{a0}', '\u{1680}', '\u{202f}', '\u{205f}', '\u{3000}', '\u{feff}'];
        let ranges = ['\t'..='\r', '\u{2000}'..='\u{200a}', '\u{2028}'..='\u{2029}'];
        singles.map(|space| space..=space).into_iter().chain(ranges).collect()
    }

    pub fn ranges(&self) -> &[(u32, u32)] {
        &self.0
    }

    /// The members below 256, as ranges that index a table.
    pub fn latin1_ranges(&self) -> impl Iterator<Item = RangeInclusive<usize>> {
        let ranges = self.0.iter().take_while(|range| range.0 <= MAX_LATIN1);
        ranges.map(|&(first, last)| first as usize..=last.min(MAX_LATIN1) as usize)
    }

    pub fn exceeds(&self, limit: u32) -> bool {
        self.0.last().is_some_and(|range| range.1 > limit)
    }

    pub fn as_single(&self) -> Option<u32> {
        match self.0[..] {
            [(first, last)] if first == last => Some(first),
            _ => None,
        }
    }

    pub fn contains(&self, character: u32) -> bool {
        self.overlaps(character..=character)
    }

    pub fn overlaps(&self, other: RangeInclusive<u32>) -> bool {
        let index = self.0.partition_point(|range| range.1 < *other.start());
        self.0.get(index).is_some_and(|range| range.0 <= *other.end())
    }

    pub fn complement(&self) -> CharSet {
        let mut gaps = Vec::with_capacity(self.0.len() + 1);
        let mut next = 0;
        for &(first, last) in &self.0 {
            if first > next {
                gaps.push((next, first - 1));
            }
            next = last + 1;
        }
        if next <= MAX_CODE_POINT {
            gaps.push((next, MAX_CODE_POINT));
        }
        CharSet(gaps)
    }

    pub fn difference(&self, other: &CharSet) -> CharSet {
        CharSet::from_ranges([self.complement().ranges(), other.ranges()].concat()).complement()
    }

    pub fn intersection(&self, other: &CharSet) -> CharSet {
        self.difference(&other.complement())
    }
}

impl<C: Into<u32> + Copy> FromIterator<RangeInclusive<C>> for CharSet {
    fn from_iter<I: IntoIterator<Item = RangeInclusive<C>>>(ranges: I) -> CharSet {
        CharSet::from_ranges(ranges.into_iter().map(|range| ((*range.start()).into(), (*range.end()).into())).collect())
    }
}
