//! The letters after a pattern's closing slash.

use std::fmt::{self, Write};

/// In the order that `RegExp.prototype.flags` gives them.
const LETTERS: &str = "dgimsuvy";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Flags {
    pub has_indices: bool,
    pub global: bool,
    pub ignore_case: bool,
    pub multiline: bool,
    pub dot_all: bool,
    pub unicode: bool,
    pub unicode_sets: bool,
    pub sticky: bool,
}

impl Flags {
    /// Refuses an unknown letter, a repeated one, and `u` together with `v`.
    pub fn parse(letters: &str) -> Option<Flags> {
        let mut flags = Flags::default();
        for letter in letters.chars() {
            if std::mem::replace(flags.by_letter(letter)?, true) {
                return None;
            }
        }
        (!(flags.unicode && flags.unicode_sets)).then_some(flags)
    }

    /// Whether pattern and input are read as code points rather than code units.
    pub fn either_unicode(self) -> bool {
        self.unicode || self.unicode_sets
    }

    pub(super) fn by_letter(&mut self, letter: char) -> Option<&mut bool> {
        Some(match letter {
            'd' => &mut self.has_indices,
            'g' => &mut self.global,
            'i' => &mut self.ignore_case,
            'm' => &mut self.multiline,
            's' => &mut self.dot_all,
            'u' => &mut self.unicode,
            'v' => &mut self.unicode_sets,
            'y' => &mut self.sticky,
            _ => return None,
        })
    }
}

impl fmt::Display for Flags {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut flags = *self;
        let is_set = |letter: &char| flags.by_letter(*letter).is_some_and(|flag| *flag);
        LETTERS.chars().filter(is_set).try_for_each(|letter| out.write_char(letter))
    }
}
