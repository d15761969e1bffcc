//! Finds the positions where a match could start, much faster than the matcher could reject the others.
//!
//! It knows which code units can stand at each of a match's first few offsets, and slides that window over the input
//! with the shift-and method: one table look-up per unit follows every partial fit at once.

use memchr::memmem::Finder;

use super::char_set::{CharSet, MAX_LATIN1};
use super::input::{CodeUnit, MAX_CODE_UNIT};
use super::tree::{Assertion, Node};

/// A set of offsets from the start of a match, one bit each.
type Offsets = u8;

/// A vector search needs about this much input to make up for starting.
const MIN_VECTOR_SEARCH: usize = 24;

#[derive(Debug)]
pub struct Scanner {
    /// Where each Latin-1 character can stand and, last, where any wider unit can.
    offsets_of: [Offsets; 257],
    /// How many offsets are known. No match is shorter.
    window: u32,
    /// Paths through `^` are left out of the table, since trying position 0 covers them.
    has_anchored_path: bool,
    has_floating_path: bool,
    /// The Latin-1 text that every match in Latin-1 input starts with.
    prefix: Option<Box<Finder<'static>>>,
}

impl Scanner {
    pub fn new(root: &Node, unicode: bool) -> Scanner {
        let mut scanner = Scanner {
            offsets_of: [0; _],
            window: Offsets::BITS,
            has_anchored_path: false,
            has_floating_path: false,
            prefix: None,
        };
        let ends = scanner.trace(root, 1, unicode);
        scanner.give_up_at(ends);
        scanner.has_floating_path = scanner.window == 0 || ends != 0 || scanner.offsets_of != [0; _];
        let prefix: Vec<u8> = (0..scanner.window).map_while(|offset| scanner.only_character_at(offset)).collect();
        scanner.prefix = (!prefix.is_empty()).then(|| Box::new(Finder::new(&prefix).into_owned()));
        scanner
    }

    /// Records what `node` can match when it starts at any of `starts`, and returns where it can end.
    fn trace(&mut self, node: &Node, starts: Offsets, unicode: bool) -> Offsets {
        if starts == 0 {
            return 0;
        }
        match node {
            Node::Char(character) => self.trace_set(&CharSet::single(*character), starts, unicode),
            Node::Set(set) => self.trace_set(set, starts, unicode),
            Node::Sequence(terms) => terms.iter().fold(starts, |starts, term| self.trace(term, starts, unicode)),
            Node::Alternation(options) => options.iter().fold(0, |ends, each| ends | self.trace(each, starts, unicode)),
            Node::Capture { body, .. } => self.trace(body, starts, unicode),
            Node::Repeat { body, quantifier, .. } => {
                // Going round a larger body more than once would take exponential time in nested loops.
                let rounds = if matches!(**body, Node::Char(_) | Node::Set(_)) { Offsets::BITS } else { 1 };
                let (mut reached, mut ends) = (starts, if quantifier.min == 0 { starts } else { 0 });
                for round in 1..=quantifier.max.min(rounds) {
                    reached = self.trace(body, reached, unicode);
                    ends |= if round >= quantifier.min { reached } else { 0 };
                }
                if quantifier.max > rounds {
                    self.give_up_at(reached);
                }
                ends
            }
            Node::Assertion(Assertion::InputStart) => {
                self.has_anchored_path = true;
                0
            }
            Node::Assertion(_) | Node::Look { .. } => starts,
            Node::Backreference { .. } => {
                self.give_up_at(starts);
                0
            }
        }
    }

    fn trace_set(&mut self, set: &CharSet, starts: Offsets, unicode: bool) -> Offsets {
        for range in set.latin1_ranges() {
            self.offsets_of[range].iter_mut().for_each(|offsets| *offsets |= starts);
        }
        let [.., wide] = &mut self.offsets_of;
        if unicode && set.exceeds(MAX_CODE_UNIT) {
            *wide |= starts | starts << 1;
            return starts << 1 | starts << 2;
        }
        if set.exceeds(MAX_LATIN1) {
            *wide |= starts;
        }
        starts << 1
    }

    /// Nothing is known of what comes at these offsets, so the window ends before the first of them.
    fn give_up_at(&mut self, offsets: Offsets) {
        self.window = self.window.min(offsets.trailing_zeros());
    }

    fn only_character_at(&self, offset: u32) -> Option<u8> {
        let mut fitting = (0..=u8::MAX).filter(|&byte| self.offsets_of[usize::from(byte)] >> offset & 1 != 0);
        fitting.next().filter(|_| fitting.next().is_none())
    }

    /// Whether a match can start anywhere but at position 0.
    pub fn floats(&self) -> bool {
        self.has_floating_path
    }

    /// The first position at or after `from` that is worth trying.
    #[inline]
    pub fn next_candidate<U: CodeUnit>(&self, input: &[U], from: usize) -> Option<usize> {
        let rest = input.get(from..)?;
        if self.window == 0 || (from == 0 && self.has_anchored_path) {
            return Some(from);
        }
        if !self.has_floating_path {
            return None;
        }
        if let (Some(prefix), Some(bytes)) = (&self.prefix, U::as_latin1(rest))
            && bytes.len() >= MIN_VECTOR_SEARCH
        {
            return Some(from + prefix.find(bytes)?);
        }
        let full_fit = 1 << (self.window - 1);
        let mut fits = 0_u32;
        let last = rest.iter().position(|&unit| {
            fits = (fits * 2 + 1) & u32::from(self.offsets_of[unit.into().min(MAX_LATIN1 + 1) as usize]);
            fits & full_fit != 0
        })?;
        Some(from + last + 1 - self.window as usize)
    }
}
