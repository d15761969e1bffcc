//! Character classes: the classic `[a-z]`, and the nested sets, operators and strings of the `v` flag.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::escape::Place;
use super::{Parsed, Parser, SyntaxError};
use crate::regexp::char_set::CharSet;
use crate::regexp::tree::Node;

const UNTERMINATED: SyntaxError = SyntaxError("Unterminated character class");
const INVALID_RANGE: SyntaxError = SyntaxError("Invalid character class");
const INVALID_OPERATION: SyntaxError = SyntaxError("Invalid set operation in character class");
const INVALID_CHARACTER: SyntaxError = SyntaxError("Invalid character in character class");

/// When case is ignored, the characters include all their equivalents and the strings are in canonical form.
#[derive(Default)]
pub struct ClassSet {
    pub characters: CharSet,
    /// The members whose length is not one.
    pub strings: BTreeSet<Vec<u32>>,
    /// Judged from the syntax alone, so it holds for `[\q{ab}--\q{ab}]`.
    pub may_contain_strings: bool,
}

impl From<CharSet> for ClassSet {
    fn from(characters: CharSet) -> ClassSet {
        ClassSet { characters, ..ClassSet::default() }
    }
}

impl ClassSet {
    pub fn size(&self) -> usize {
        self.characters.ranges().len() + self.strings.iter().map(Vec::len).sum::<usize>()
    }

    fn intersect(&mut self, other: ClassSet) {
        self.characters = self.characters.intersection(&other.characters);
        self.strings.retain(|string| other.strings.contains(string));
        self.may_contain_strings &= other.may_contain_strings;
    }

    fn subtract(&mut self, other: ClassSet) {
        self.characters = self.characters.difference(&other.characters);
        self.strings.retain(|string| !other.strings.contains(string));
    }
}

enum Operand {
    Char(u32),
    Set(ClassSet),
}

/// Gathers the members of a class, so that they are sorted and folded once.
#[derive(Default)]
struct Union {
    written: Vec<(u32, u32)>,
    folded: Vec<(u32, u32)>,
    strings: BTreeSet<Vec<u32>>,
    may_contain_strings: bool,
}

impl Union {
    fn add(&mut self, operand: Operand) {
        match operand {
            Operand::Char(character) => self.written.push((character, character)),
            Operand::Set(set) => {
                self.folded.extend(set.characters.ranges());
                self.strings.extend(set.strings);
                self.may_contain_strings |= set.may_contain_strings;
            }
        }
    }

    fn add_range(&mut self, first: u32, last: u32) -> Parsed<()> {
        if first > last {
            return Err(SyntaxError("Range out of order in character class"));
        }
        self.written.push((first, last));
        Ok(())
    }

    fn finish(self, parser: &Parser) -> ClassSet {
        let Union { written, mut folded, strings, may_contain_strings } = self;
        folded.extend(parser.with_case_equivalents(CharSet::from_ranges(written)).ranges());
        ClassSet { characters: CharSet::from_ranges(folded), strings, may_contain_strings }
    }
}

impl Parser<'_> {
    pub(super) fn class(&mut self) -> Parsed<Node> {
        let set = self.class_contents()?;
        Ok(self.class_node(set))
    }

    /// A class tries its longest members first.
    pub(super) fn class_node(&self, set: ClassSet) -> Node {
        let spell = |string: Vec<u32>| string.into_iter().map(|character| self.literal(character)).collect();
        let mut members: Vec<Vec<Node>> = set.strings.into_iter().map(spell).collect();
        members.push(vec![Node::set(set.characters)]);
        members.sort_by_key(|member| Reverse(member.len()));
        Node::alternation(members.into_iter().map(Node::sequence).collect())
    }

    pub(super) fn canonical_string(&self, string: Vec<u32>) -> Vec<u32> {
        let Some(folding) = self.folding() else { return string };
        string.into_iter().map(|character| folding.canonicalize(character)).collect()
    }

    fn class_contents(&mut self) -> Parsed<ClassSet> {
        let negated = self.eat("^");
        let set = if self.flags.unicode_sets { self.set_expression()? } else { self.classic_ranges()? };
        match negated {
            true if set.may_contain_strings => Err(SyntaxError("Negated character class may contain strings")),
            true => Ok(set.characters.complement().into()),
            false => Ok(set),
        }
    }

    fn classic_ranges(&mut self) -> Parsed<ClassSet> {
        let mut union = Union::default();
        while !self.eat("]") {
            let first = self.class_atom()?;
            if self.sees("-]") || !self.eat("-") {
                union.add(first);
                continue;
            }
            match (first, self.class_atom()?) {
                (Operand::Char(first), Operand::Char(last)) => union.add_range(first, last)?,
                _ if self.is_strict() => return Err(INVALID_RANGE),
                (first, last) => [first, Operand::Char('-'.into()), last].into_iter().for_each(|each| union.add(each)),
            }
        }
        Ok(union.finish(self))
    }

    fn class_atom(&mut self) -> Parsed<Operand> {
        if self.sees("\\")
            && let Some(set) = self.class_escape_after_backslash()?
        {
            return Ok(Operand::Set(set));
        }
        self.class_character().map(Operand::Char)
    }

    fn class_escape_after_backslash(&mut self) -> Parsed<Option<ClassSet>> {
        self.position += 1;
        let set = self.class_escape(Place::Class)?;
        if set.is_none() {
            self.position -= 1;
        }
        Ok(set)
    }

    fn class_character(&mut self) -> Parsed<u32> {
        if self.eat("\\") {
            return self.character_escape(Place::Class);
        }
        let character = self.peek().ok_or(UNTERMINATED)?;
        if self.flags.unicode_sets {
            if "()[]{}/-|".contains(character) {
                return Err(INVALID_CHARACTER);
            }
            if self.peek_at(1) == Some(character) && "&!#$%*+,.:;<=>?@^`~".contains(character) {
                return Err(INVALID_OPERATION);
            }
        }
        Ok(self.take_character())
    }

    /// One level of brackets holds a union, an intersection or a subtraction, never a mixture.
    fn set_expression(&mut self) -> Parsed<ClassSet> {
        if self.eat("]") {
            return Ok(ClassSet::default());
        }
        let first = self.set_operand()?;
        if self.sees("&&") {
            self.set_operation(first, "&&", ClassSet::intersect)
        } else if self.sees("--") {
            self.set_operation(first, "--", ClassSet::subtract)
        } else {
            self.set_union(first)
        }
    }

    fn set_union(&mut self, mut operand: Operand) -> Parsed<ClassSet> {
        let mut union = Union::default();
        loop {
            if self.sees("--") || !self.eat("-") {
                union.add(operand);
            } else if let (Operand::Char(first), Operand::Char(last)) = (operand, self.set_operand()?) {
                union.add_range(first, last)?;
            } else {
                return Err(INVALID_RANGE);
            }
            if self.eat("]") {
                return Ok(union.finish(self));
            }
            if self.sees("--") {
                return Err(INVALID_OPERATION);
            }
            operand = self.set_operand()?;
        }
    }

    fn set_operation(&mut self, first: Operand, sign: &str, apply: fn(&mut ClassSet, ClassSet)) -> Parsed<ClassSet> {
        let mut result = self.operand_set(first);
        while !self.eat("]") {
            if !self.eat(sign) {
                return Err(if self.peek().is_some() { INVALID_OPERATION } else { UNTERMINATED });
            }
            if sign == "&&" && self.sees("&") {
                return Err(INVALID_CHARACTER);
            }
            let operand = self.set_operand()?;
            // Each operation goes through the whole set again.
            self.expand_by(result.size())?;
            apply(&mut result, self.operand_set(operand));
        }
        Ok(result)
    }

    fn operand_set(&self, operand: Operand) -> ClassSet {
        match operand {
            Operand::Char(character) => self.with_case_equivalents(CharSet::single(character)).into(),
            Operand::Set(set) => set,
        }
    }

    fn set_operand(&mut self) -> Parsed<Operand> {
        if self.eat("[") {
            self.nested(Self::class_contents).map(Operand::Set)
        } else if self.eat("\\q{") {
            self.string_disjunction().map(Operand::Set)
        } else {
            self.class_atom()
        }
    }

    /// The rest of `\q{abc|d|}`.
    fn string_disjunction(&mut self) -> Parsed<ClassSet> {
        let mut union = Union::default();
        loop {
            let mut string = Vec::new();
            while !matches!(self.peek(), Some('|' | '}')) {
                string.push(self.class_character()?);
            }
            if let [character] = string[..] {
                union.add(Operand::Char(character));
            } else {
                union.strings.insert(self.canonical_string(string));
                union.may_contain_strings = true;
            }
            if self.take() == Some('}') {
                return Ok(union.finish(self));
            }
        }
    }
}
