//! Which characters count as the same when case is ignored.
//!
//! The parser widens each character and class to all its equivalents, so only a backreference folds while matching.

use std::sync::LazyLock;

use icu_casemap::CaseMapper;
use icu_properties::{CodePointSetData, props::ChangesWhenCasemapped};

use super::char_set::CharSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Folding {
    /// Without `u` or `v`: compare upper cases, but never equate ASCII with anything outside it.
    Legacy,
    /// Unicode's simple case folding, under which the Kelvin sign is a `k`.
    Unicode,
}

impl Folding {
    pub fn canonicalize(self, code_point: u32) -> u32 {
        let Some(character) = char::from_u32(code_point) else { return code_point };
        match self {
            Folding::Unicode => CaseMapper::new().simple_fold(character).into(),
            Folding::Legacy => {
                let mut upper = character.to_uppercase();
                match (upper.next(), upper.next()) {
                    (Some(upper), None) if upper.is_ascii() == character.is_ascii() => upper.into(),
                    _ => code_point,
                }
            }
        }
    }

    /// The set together with every equivalent of its members.
    pub fn close(self, set: &CharSet) -> CharSet {
        let pairs = self.equivalent_pairs();
        let mut ranges = set.ranges().to_vec();
        for &(first, last) in set.ranges() {
            let from = pairs.partition_point(|pair| pair.0 < first);
            let equivalents = pairs[from..].iter().take_while(|pair| pair.0 <= last).map(|pair| pair.1);
            ranges.extend(equivalents.filter(|other| !(first..=last).contains(other)).map(|other| (other, other)));
        }
        CharSet::from_ranges(ranges)
    }

    fn equivalent_pairs(self) -> &'static [(u32, u32)] {
        static LEGACY: LazyLock<Vec<(u32, u32)>> = LazyLock::new(|| Folding::Legacy.list_equivalent_pairs());
        static UNICODE: LazyLock<Vec<(u32, u32)>> = LazyLock::new(|| Folding::Unicode.list_equivalent_pairs());
        match self {
            Folding::Legacy => &LEGACY,
            Folding::Unicode => &UNICODE,
        }
    }

    /// Every ordered pair of different characters with one canonical form, sorted.
    fn list_equivalent_pairs(self) -> Vec<(u32, u32)> {
        let cased = CodePointSetData::new::<ChangesWhenCasemapped>().iter_ranges().flatten();
        let mut by_form: Vec<_> = cased.map(|character| (self.canonicalize(character), character)).collect();
        by_form.sort();
        let mut pairs = Vec::new();
        for family in by_form.chunk_by(|a, b| a.0 == b.0) {
            for one in family {
                pairs.extend(family.iter().filter(|other| *other != one).map(|other| (one.1, other.1)));
            }
        }
        pairs.sort();
        pairs
    }
}
