//! What can follow a backslash.

use icu_properties::CodePointSetData;
use icu_properties::props::{IdContinue, IdStart};

use super::class::ClassSet;
use super::{Parsed, Parser, Purpose, SyntaxError};
use crate::regexp::char_set::{CharSet, MAX_CODE_POINT};
use crate::regexp::input::join_surrogates;
use crate::regexp::properties::Property;
use crate::regexp::tree::{GroupReference, Node};

const INVALID_ESCAPE: SyntaxError = SyntaxError("Invalid escape");
const INVALID_UNICODE_ESCAPE: SyntaxError = SyntaxError("Invalid Unicode escape");
const INVALID_GROUP_NAME: SyntaxError = SyntaxError("Invalid capture group name");

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Atom,
    Class,
}

impl Parser<'_> {
    pub(super) fn atom_escape(&mut self) -> Parsed<Node> {
        if let Some(target) = self.group_reference()? {
            return Ok(Node::Backreference { target, folding: self.folding() });
        }
        if let Some(set) = self.class_escape(Place::Atom)? {
            return Ok(self.class_node(set));
        }
        let character = self.character_escape(Place::Atom)?;
        Ok(self.literal(character))
    }

    fn group_reference(&mut self) -> Parsed<Option<GroupReference>> {
        if matches!(self.peek(), Some('1'..='9')) {
            let groups = self.census.groups;
            return match self.attempt(|parser| parser.number(10).filter(|&group| group as usize <= groups)) {
                None if self.is_strict() => Err(INVALID_ESCAPE),
                group => Ok(group.map(|group| GroupReference::Number(group as usize))),
            };
        }
        if !((self.is_strict() || self.census.has_names) && self.eat("k")) {
            return Ok(None);
        }
        if !self.eat("<") {
            return Err(SyntaxError("Invalid named reference"));
        }
        let name = self.group_name()?;
        self.referenced_names.push(name.clone());
        Ok(Some(GroupReference::Name(name)))
    }

    /// Reads `name>`. Whatever the flags, a name is made of code points and may use `\u{…}`.
    pub(super) fn group_name(&mut self) -> Parsed<String> {
        let mut name = String::new();
        while name.is_empty() || !self.eat(">") {
            let code_point = if self.eat("\\u") {
                self.code_point_escape().ok_or(INVALID_UNICODE_ESCAPE)?
            } else {
                self.take_code_point(true).ok_or(INVALID_GROUP_NAME)?
            };
            let fits = |&character: &char| match character {
                '$' | '_' => true,
                _ if name.is_empty() => CodePointSetData::new::<IdStart>().contains(character),
                _ => CodePointSetData::new::<IdContinue>().contains(character),
            };
            name.push(char::from_u32(code_point).filter(fits).ok_or(INVALID_GROUP_NAME)?);
        }
        Ok(name)
    }

    /// `\d`, `\s`, `\w`, `\p{…}` and their capitals.
    pub(super) fn class_escape(&mut self, place: Place) -> Parsed<Option<ClassSet>> {
        let Some(letter) = self.peek() else { return Ok(None) };
        let negated = letter.is_ascii_uppercase();
        let set = match letter.to_ascii_lowercase() {
            'd' => CharSet::digits(),
            's' => CharSet::white_space(),
            'w' => self.with_case_equivalents(CharSet::word_characters()),
            'p' if self.is_strict() => {
                self.position += 1;
                let set = self.property_escape(negated).ok_or(match place {
                    Place::Atom => SyntaxError("Invalid property name"),
                    Place::Class => SyntaxError("Invalid property name in character class"),
                })?;
                self.expand_by(set.size())?;
                return Ok(Some(set));
            }
            _ => return Ok(None),
        };
        self.position += 1;
        Ok(Some(if negated { set.complement() } else { set }.into()))
    }

    fn property_escape(&mut self, negated: bool) -> Option<ClassSet> {
        self.eat("{").then_some(())?;
        let mut text = String::new();
        while !self.eat("}") {
            text.push(self.take()?);
        }
        let property = Property::find(&text)?;
        let may_contain_strings = matches!(property, Property::Emoji(_));
        if may_contain_strings && (negated || !self.flags.unicode_sets) {
            return None;
        }
        if self.purpose == Purpose::Validate {
            return Some(ClassSet { may_contain_strings, ..ClassSet::default() });
        }
        let members = property.characters();
        // The two modes negate and fold in opposite orders: `/\P{Ll}/iu` matches "a", and `/\P{Ll}/iv` does not.
        let characters = match (negated, self.flags.unicode_sets) {
            (false, _) => self.with_case_equivalents(members),
            (true, false) => self.with_case_equivalents(members.complement()),
            (true, true) => self.with_case_equivalents(members).complement(),
        };
        let strings = property.strings().into_iter().map(|string| self.canonical_string(string)).collect();
        Some(ClassSet { characters, strings, may_contain_strings })
    }

    pub(super) fn character_escape(&mut self, place: Place) -> Parsed<u32> {
        let letter = self.peek().ok_or(SyntaxError("\\ at end of pattern"))?;
        let control = match letter {
            'b' => Some('\u{8}'),
            'f' => Some('\u{c}'),
            'n' => Some('\n'),
            'r' => Some('\r'),
            't' => Some('\t'),
            'v' => Some('\u{b}'),
            '0' if !self.peek_at(1).is_some_and(|next| next.is_ascii_digit()) => Some('\0'),
            _ => None,
        };
        if let Some(control) = control {
            return Ok(self.skip_with(control.into()));
        }
        if let Some(character) = self.attempt(|parser| parser.coded_escape(place)) {
            return Ok(character);
        }
        if self.is_strict() {
            return self.strict_identity_escape(letter, place);
        }
        match letter {
            '0'..='7' => Ok(self.octal_escape()),
            // The backslash stands for itself, and the `c` is read again.
            'c' => Ok('\\'.into()),
            'k' if self.census.has_names => Err(INVALID_ESCAPE),
            _ => Ok(self.take_character()),
        }
    }

    /// `\cJ`, `\x0a` or `\u000a`, if well formed.
    fn coded_escape(&mut self, place: Place) -> Option<u32> {
        match self.take()? {
            'c' => {
                let letter = self.take()?;
                let tolerated = place == Place::Class && !self.is_strict() && matches!(letter, '0'..='9' | '_');
                (letter.is_ascii_alphabetic() || tolerated).then_some(u32::from(letter) % 32)
            }
            'x' => self.hex_digits(2),
            'u' if self.is_strict() => self.code_point_escape(),
            'u' => self.hex_digits(4),
            _ => None,
        }
    }

    fn strict_identity_escape(&mut self, letter: char, place: Place) -> Parsed<u32> {
        let class_punctuators = match place {
            Place::Atom => "",
            Place::Class if self.flags.unicode_sets => "&-!#%,:;<=>@`~",
            Place::Class => "-",
        };
        match letter {
            _ if "^$\\.*+?()[]{}|/".contains(letter) || class_punctuators.contains(letter) => Ok(self.take_character()),
            'c' | 'u' => Err(INVALID_UNICODE_ESCAPE),
            '0'..='7' => Err(SyntaxError("Invalid decimal escape")),
            _ => Err(INVALID_ESCAPE),
        }
    }

    /// Up to three digits, as long as the value fits a byte.
    fn octal_escape(&mut self) -> u32 {
        let mut value = 0;
        for _ in 0..3 {
            let Some(longer) = self.attempt(|parser| Some(value * 8 + parser.digit(8)?).filter(|&n| n <= 0o377)) else {
                break;
            };
            value = longer;
        }
        value
    }

    /// After `\u`: `{1f600}`, four digits, or a surrogate pair written as two escapes.
    fn code_point_escape(&mut self) -> Option<u32> {
        if self.eat("{") {
            return self.number(16).filter(|&value| value <= MAX_CODE_POINT && self.eat("}"));
        }
        let first = self.hex_digits(4)?;
        let pair = self.attempt(|parser| {
            parser.eat("\\u").then_some(())?;
            join_surrogates(first, parser.hex_digits(4)?)
        });
        Some(pair.unwrap_or(first))
    }

    fn hex_digits(&mut self, count: usize) -> Option<u32> {
        (0..count).try_fold(0, |value, _| Some(value * 16 + self.digit(16)?))
    }
}
