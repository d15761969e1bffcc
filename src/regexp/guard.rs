//! Predicts the next code unit, so that the matcher need not try, or remember, a path that must fail at once.

use std::ops::{BitOr, RangeInclusive};

use super::char_set::{CharSet, MAX_LATIN1};
use super::input::CodeUnit;
use super::tree::{Assertion, Direction, Node};

/// What can come next in the input falls into one of these kinds: each Latin-1 character, anything wider, or the end.
pub const KINDS: usize = END + 1;
const WIDE: usize = 256;
const END: usize = 257;

#[inline]
pub fn kind_at<U: CodeUnit>(input: &[U], position: usize) -> usize {
    input.get(position).map_or(END, |&unit| (unit.into() as usize).min(WIDE))
}

/// One bit for each kind with which a path might succeed. It may admit too much, but never too little.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Guard([u64; KINDS.div_ceil(64)]);

impl Guard {
    pub const NOTHING: Guard = Guard([0; _]);
    pub const ANYTHING: Guard = Guard([u64::MAX, u64::MAX, u64::MAX, u64::MAX, 0b11]);

    /// The guard of the path that matches `node` forwards and then goes on to a path guarded by `follow`.
    pub fn before(node: &Node, follow: Guard) -> Guard {
        let (own, defers) = Guard::opening(node);
        if defers { own | follow } else { own }
    }

    /// What `node` itself can start with, and whether it can leave the next unit for its successor to judge.
    fn opening(node: &Node) -> (Guard, bool) {
        match node {
            Node::Char(character) => {
                let kind = (*character as usize).min(WIDE);
                (Guard::NOTHING.with(kind..=kind), false)
            }
            Node::Set(set) => (Guard::of_set(set), false),
            Node::Sequence(terms) => {
                let mut guard = Guard::NOTHING;
                for (own, defers) in terms.iter().map(Guard::opening) {
                    guard = guard | own;
                    if !defers {
                        return (guard, false);
                    }
                }
                (guard, true)
            }
            Node::Alternation(alternatives) => {
                alternatives.iter().map(Guard::opening).fold((Guard::NOTHING, false), |a, b| (a.0 | b.0, a.1 || b.1))
            }
            Node::Capture { body, .. } => Guard::opening(body),
            Node::Repeat { body, quantifier, .. } => {
                let (own, defers) = Guard::opening(body);
                (own, defers || quantifier.min == 0)
            }
            Node::Assertion(Assertion::InputEnd) => (Guard::NOTHING.with(END..=END), false),
            Node::Assertion(Assertion::LineEnd) => (Guard::of_set(&CharSet::line_terminators()).with(END..=END), false),
            Node::Look { direction: Direction::Forward, negated: false, body } => Guard::opening(body),
            Node::Assertion(_) | Node::Look { .. } => (Guard::NOTHING, true),
            Node::Backreference { .. } => (Guard::ANYTHING, true),
        }
    }

    pub fn of_set(set: &CharSet) -> Guard {
        let wide = set.exceeds(MAX_LATIN1).then_some(WIDE..=WIDE);
        set.latin1_ranges().chain(wide).fold(Guard::NOTHING, Guard::with)
    }

    fn with(mut self, kinds: RangeInclusive<usize>) -> Guard {
        let (first, last) = kinds.into_inner();
        for word in first / 64..=last / 64 {
            let (low, high) = (first.saturating_sub(word * 64), (last - word * 64).min(63));
            self.0[word] |= (u64::MAX << low) & (u64::MAX >> (63 - high));
        }
        self
    }

    #[inline]
    pub fn admits(&self, kind: usize) -> bool {
        self.0[kind / 64] >> (kind % 64) & 1 != 0
    }

    pub fn overlaps(self, other: Guard) -> bool {
        self.0.iter().zip(other.0).any(|(ours, theirs)| ours & theirs != 0)
    }

    /// The kinds that this guard admits and `other` does not.
    pub fn kinds_beyond(self, other: Guard) -> impl Iterator<Item = usize> {
        (0..self.0.len()).flat_map(move |word| {
            let nonzero = |bits: u64| (bits != 0).then_some(bits);
            std::iter::successors(nonzero(self.0[word] & !other.0[word]), move |bits| nonzero(bits & (bits - 1)))
                .map(move |bits| word * 64 + bits.trailing_zeros() as usize)
        })
    }
}

impl BitOr for Guard {
    type Output = Guard;

    fn bitor(self, other: Guard) -> Guard {
        Guard(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}
