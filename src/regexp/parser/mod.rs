//! Pattern text to tree, by recursive descent: alternatives, groups and quantifiers.
//!
//! Without `u` or `v` the web's lenient grammar (Annex B) applies, in which most mistakes stand for themselves.

mod class;
mod escape;

use std::fmt;
use std::ops::Range;

use super::case::Folding;
use super::char_set::CharSet;
use super::flags::Flags;
use super::input::code_point_at;
use super::tree::{Assertion, Direction, GroupNames, Node, Quantifier, Tree, UNBOUNDED};

/// Every pass over the tree recurses, so this bounds the native stack that a pattern can take.
const MAX_NESTING: usize = 250;
const MAX_GROUPS: usize = 32767;
/// A short escape or set operation can stand for thousands of ranges, strings or namesakes. This bounds their total in one pattern.
const MAX_EXPANSION: usize = 1 << 20;

/// Displays as V8's reason, the part after "Invalid regular expression: /…/: ".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SyntaxError(&'static str);

impl fmt::Display for SyntaxError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.0)
    }
}

impl std::error::Error for SyntaxError {}

type Parsed<T> = Result<T, SyntaxError>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// The tree will be thrown away, so properties are left empty and case is not folded.
    Validate,
    Compile,
}

pub fn parse(pattern: &[u16], flags: Flags, purpose: Purpose) -> Parsed<Tree> {
    let mut parser = Parser {
        pattern,
        position: 0,
        flags,
        purpose,
        depth: 0,
        expansion: 0,
        census: Census::take(pattern, flags),
        next_group: 1,
        names: GroupNames::default(),
        referenced_names: Vec::new(),
        rival_groups: Vec::new(),
    };
    let root = parser.disjunction()?;
    if parser.peek().is_some() {
        return Err(SyntaxError("Unmatched ')'"));
    }
    for name in std::mem::take(&mut parser.referenced_names) {
        let namesakes = parser.names.get(&name).ok_or(SyntaxError("Invalid named capture referenced"))?;
        parser.expand_by(namesakes.len())?;
    }
    Ok(Tree { root, group_count: parser.next_group, names: parser.names })
}

/// What `\2` and `\k` mean depends on groups that may come later, so the groups are counted first.
#[derive(Default)]
struct Census {
    groups: usize,
    has_names: bool,
}

impl Census {
    fn take(pattern: &[u16], flags: Flags) -> Census {
        let at = |index: usize| pattern.get(index).copied().map(syntax_character);
        let mut census = Census::default();
        let (mut index, mut open_classes) = (0, 0);
        while let Some(character) = at(index) {
            index += 1;
            match character {
                '\\' => index += 1,
                '[' if open_classes == 0 || flags.unicode_sets => open_classes += 1,
                ']' if open_classes > 0 => open_classes -= 1,
                '(' if open_classes == 0 => {
                    let named = at(index) == Some('?')
                        && at(index + 1) == Some('<')
                        && !matches!(at(index + 2), Some('=' | '!'));
                    census.has_names |= named;
                    census.groups += usize::from(named || at(index) != Some('?'));
                }
                _ => {}
            }
        }
        census
    }
}

/// A code unit in a form fit for `match`. A surrogate has no meaning in the syntax, so any stand-in will do.
fn syntax_character(unit: u16) -> char {
    char::from_u32(unit.into()).unwrap_or(char::REPLACEMENT_CHARACTER)
}

struct Parser<'a> {
    pattern: &'a [u16],
    position: usize,
    /// As changed by the enclosing modifier groups.
    flags: Flags,
    purpose: Purpose,
    depth: usize,
    expansion: usize,
    census: Census,
    next_group: usize,
    names: GroupNames,
    referenced_names: Vec<String>,
    /// For each open disjunction, the groups of its finished alternatives. Their names may be used again.
    rival_groups: Vec<Range<usize>>,
}

impl Parser<'_> {
    fn disjunction(&mut self) -> Parsed<Node> {
        let first_group = self.next_group;
        let mut alternatives = vec![self.alternative()?];
        while self.eat("|") {
            self.rival_groups.push(first_group..self.next_group);
            alternatives.push(self.alternative()?);
            self.rival_groups.pop();
        }
        Ok(Node::alternation(alternatives))
    }

    fn alternative(&mut self) -> Parsed<Node> {
        let mut terms = Vec::new();
        while !matches!(self.peek(), None | Some('|' | ')')) {
            terms.push(self.term()?);
        }
        Ok(Node::sequence(terms))
    }

    fn term(&mut self) -> Parsed<Node> {
        if let Some(assertion) = self.assertion() {
            return Ok(Node::Assertion(assertion));
        }
        let is_lookbehind = self.sees("(?<=") || self.sees("(?<!");
        let is_lookahead = self.sees("(?=") || self.sees("(?!");
        let first_group = self.next_group;
        let atom = self.atom()?;
        let Some(quantifier) = self.quantifier()? else { return Ok(atom) };
        if is_lookbehind || (is_lookahead && self.is_strict()) {
            return Err(SyntaxError("Invalid quantifier"));
        }
        Ok(Node::Repeat { body: Box::new(atom), quantifier, groups: first_group..self.next_group })
    }

    fn assertion(&mut self) -> Option<Assertion> {
        if self.eat("^") {
            Some(if self.flags.multiline { Assertion::LineStart } else { Assertion::InputStart })
        } else if self.eat("$") {
            Some(if self.flags.multiline { Assertion::LineEnd } else { Assertion::InputEnd })
        } else {
            let negated = self.eat("\\B");
            (negated || self.eat("\\b")).then(|| Assertion::WordBoundary { negated, folding: self.folding() })
        }
    }

    fn atom(&mut self) -> Parsed<Node> {
        if self.eat("(") {
            return self.nested(Self::group);
        }
        if self.eat("[") {
            return self.class();
        }
        if self.eat("\\") {
            return self.atom_escape();
        }
        if self.eat(".") {
            let excluded = if self.flags.dot_all { CharSet::default() } else { CharSet::line_terminators() };
            return Ok(Node::Set(excluded.complement()));
        }
        match self.peek() {
            Some('*' | '+' | '?') => Err(SyntaxError("Nothing to repeat")),
            Some('{') if self.braced_bounds().is_some() => Err(SyntaxError("Nothing to repeat")),
            Some('{' | '}' | ']') if self.is_strict() => Err(SyntaxError("Lone quantifier brackets")),
            _ => {
                let character = self.take_character();
                Ok(self.literal(character))
            }
        }
    }

    fn literal(&self, character: u32) -> Node {
        match self.folding() {
            Some(folding) => Node::set(folding.close(&CharSet::single(character))),
            None => Node::Char(character),
        }
    }

    fn quantifier(&mut self) -> Parsed<Option<Quantifier>> {
        let (min, max) = match self.peek() {
            Some('*') => self.skip_with((0, UNBOUNDED)),
            Some('+') => self.skip_with((1, UNBOUNDED)),
            Some('?') => self.skip_with((0, 1)),
            Some('{') => match self.braced_bounds() {
                Some((min, max)) if min > max => return Err(SyntaxError("numbers out of order in {} quantifier")),
                Some(bounds) => bounds,
                None if self.is_strict() => return Err(SyntaxError("Incomplete quantifier")),
                None => return Ok(None),
            },
            _ => return Ok(None),
        };
        Ok(Some(Quantifier { min, max, greedy: !self.eat("?") }))
    }

    fn braced_bounds(&mut self) -> Option<(u32, u32)> {
        self.attempt(|parser| {
            parser.position += 1;
            let min = parser.number(10)?;
            let max = if parser.eat(",") { parser.number(10).unwrap_or(UNBOUNDED) } else { min };
            parser.eat("}").then_some((min, max))
        })
    }

    fn group(&mut self) -> Parsed<Node> {
        let node = if !self.eat("?") {
            self.capture()?
        } else if let Some((direction, negated)) = self.lookaround_opening() {
            Node::Look { direction, negated, body: Box::new(self.disjunction()?) }
        } else if self.eat("<") {
            self.declare_group_name()?;
            self.capture()?
        } else {
            let outer = self.flags;
            self.modifiers()?;
            let body = self.disjunction()?;
            self.flags = outer;
            body
        };
        if self.eat(")") { Ok(node) } else { Err(SyntaxError("Unterminated group")) }
    }

    fn lookaround_opening(&mut self) -> Option<(Direction, bool)> {
        self.attempt(|parser| {
            let direction = if parser.eat("<") { Direction::Backward } else { Direction::Forward };
            let negated = parser.eat("!");
            (negated || parser.eat("=")).then_some((direction, negated))
        })
    }

    fn capture(&mut self) -> Parsed<Node> {
        let group = self.next_group;
        if group > MAX_GROUPS {
            return Err(SyntaxError("Too many captures"));
        }
        self.next_group += 1;
        Ok(Node::Capture { group, body: Box::new(self.disjunction()?) })
    }

    fn declare_group_name(&mut self) -> Parsed<()> {
        let name = self.group_name()?;
        let namesakes = self.names.entry(name).or_default();
        // The earlier namesakes already exclude the last, so it is enough that this one does too.
        if namesakes.last().is_some_and(|last| !self.rival_groups.iter().any(|rivals| rivals.contains(last))) {
            return Err(SyntaxError("Duplicate capture group name"));
        }
        namesakes.push(self.next_group);
        Ok(())
    }

    /// Reads and applies the `i-m:` of `(?i-m:…)`. A plain `(?:…)` is the case with no letters.
    fn modifiers(&mut self) -> Parsed<()> {
        let mut seen = String::new();
        let mut enable = true;
        loop {
            match self.take() {
                Some(':') if !enable && seen.is_empty() => return Err(SyntaxError("Invalid flag group")),
                Some(':') => return Ok(()),
                Some('-') if !enable => return Err(SyntaxError("Multiple dashes in flag group")),
                Some('-') => enable = false,
                Some(letter) if seen.contains(letter) => return Err(SyntaxError("Repeated flag in flag group")),
                Some(letter @ ('i' | 'm' | 's')) => {
                    seen.push(letter);
                    *self.flags.by_letter(letter).expect("a modifier is a flag") = enable;
                }
                _ => return Err(SyntaxError("Invalid group")),
            }
        }
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MAX_NESTING {
            return Err(SyntaxError("Regular expression too deeply nested"));
        }
        self.depth += 1;
        let result = parse(self);
        self.depth -= 1;
        result
    }

    fn expand_by(&mut self, items: usize) -> Parsed<()> {
        self.expansion += items;
        if self.expansion > MAX_EXPANSION { Err(SyntaxError("Regular expression too large")) } else { Ok(()) }
    }

    fn is_strict(&self) -> bool {
        self.flags.either_unicode()
    }

    fn folding(&self) -> Option<Folding> {
        let folding = if self.flags.either_unicode() { Folding::Unicode } else { Folding::Legacy };
        (self.flags.ignore_case && self.purpose == Purpose::Compile).then_some(folding)
    }

    fn with_case_equivalents(&self, set: CharSet) -> CharSet {
        match self.folding() {
            Some(folding) => folding.close(&set),
            None => set,
        }
    }
}

/// Moving through the text.
impl Parser<'_> {
    fn peek(&self) -> Option<char> {
        self.peek_at(0)
    }

    fn peek_at(&self, offset: usize) -> Option<char> {
        self.pattern.get(self.position + offset).copied().map(syntax_character)
    }

    fn take(&mut self) -> Option<char> {
        self.peek().inspect(|_| self.position += 1)
    }

    /// Takes the literal character that the caller has seen is there.
    fn take_character(&mut self) -> u32 {
        self.take_code_point(self.flags.either_unicode()).expect("the caller has peeked")
    }

    fn take_code_point(&mut self, join_pairs: bool) -> Option<u32> {
        let (character, next) = code_point_at(self.pattern, self.position, join_pairs)?;
        self.position = next;
        Some(character)
    }

    fn skip_with<T>(&mut self, meaning: T) -> T {
        self.position += 1;
        meaning
    }

    #[inline]
    fn sees(&self, text: &str) -> bool {
        text.bytes().enumerate().all(|(offset, byte)| self.pattern.get(self.position + offset) == Some(&byte.into()))
    }

    #[inline]
    fn eat(&mut self, text: &str) -> bool {
        let seen = self.sees(text);
        if seen {
            self.position += text.len();
        }
        seen
    }

    /// Moves on only if `parse` succeeds.
    fn attempt<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.position;
        let result = parse(self);
        if result.is_none() {
            self.position = start;
        }
        result
    }

    fn digit(&mut self, radix: u32) -> Option<u32> {
        self.peek()?.to_digit(radix).inspect(|_| self.position += 1)
    }

    /// Saturates, which makes a huge bound the same as none.
    fn number(&mut self, radix: u32) -> Option<u32> {
        let mut value = self.digit(radix)?;
        while let Some(digit) = self.digit(radix) {
            value = value.saturating_mul(radix).saturating_add(digit);
        }
        Some(value)
    }
}
