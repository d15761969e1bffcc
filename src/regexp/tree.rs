//! A parsed pattern. The flags `i`, `m` and `s` are already worked into its nodes.

use std::borrow::Cow;
use std::ops::Range;

use indexmap::IndexMap;

use super::case::Folding;
use super::char_set::CharSet;

/// Groups in different alternatives may share a name.
pub type GroupNames = IndexMap<String, Vec<usize>>;

pub const UNBOUNDED: u32 = u32::MAX;

pub struct Tree {
    pub root: Node,
    /// Includes group 0, the whole match.
    pub group_count: usize,
    pub names: GroupNames,
}

pub enum Node {
    Char(u32),
    Set(CharSet),
    Sequence(Vec<Node>),
    Alternation(Vec<Node>),
    Capture { group: usize, body: Box<Node> },
    Repeat { body: Box<Node>, quantifier: Quantifier, groups: Range<usize> },
    Assertion(Assertion),
    Look { direction: Direction, negated: bool, body: Box<Node> },
    Backreference { target: GroupReference, folding: Option<Folding> },
}

#[derive(Clone, Copy, Debug)]
pub struct Quantifier {
    pub min: u32,
    pub max: u32,
    pub greedy: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Assertion {
    InputStart,
    InputEnd,
    LineStart,
    LineEnd,
    WordBoundary { negated: bool, folding: Option<Folding> },
}

/// The body of a lookbehind is matched from right to left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Backward,
}

pub enum GroupReference {
    Number(usize),
    Name(String),
}

impl Node {
    pub fn set(set: CharSet) -> Node {
        set.as_single().map_or(Node::Set(set), Node::Char)
    }

    pub fn sequence(terms: Vec<Node>) -> Node {
        <[Node; 1]>::try_from(terms).map_or_else(Node::Sequence, |[only]| only)
    }

    /// `a|b|c` becomes `[abc]`, which leaves nothing to backtrack into.
    pub fn alternation(alternatives: Vec<Node>) -> Node {
        let alternatives = match <[Node; 1]>::try_from(alternatives) {
            Ok([only]) => return only,
            Err(several) => several,
        };
        match alternatives.iter().map(Node::as_set).collect::<Option<Vec<_>>>() {
            Some(sets) => Node::set(CharSet::from_ranges(sets.iter().flat_map(|set| set.ranges()).copied().collect())),
            None => Node::Alternation(alternatives),
        }
    }

    /// The characters that this node matches, if it always matches exactly one.
    pub fn as_set(&self) -> Option<Cow<'_, CharSet>> {
        match self {
            Node::Char(character) => Some(Cow::Owned(CharSet::single(*character))),
            Node::Set(set) => Some(Cow::Borrowed(set)),
            _ => None,
        }
    }

    pub fn can_match_empty(&self) -> bool {
        match self {
            Node::Char(_) | Node::Set(_) => false,
            Node::Sequence(terms) => terms.iter().all(Node::can_match_empty),
            Node::Alternation(alternatives) => alternatives.iter().any(Node::can_match_empty),
            Node::Capture { body, .. } => body.can_match_empty(),
            Node::Repeat { body, quantifier, .. } => quantifier.min == 0 || body.can_match_empty(),
            Node::Assertion(_) | Node::Look { .. } | Node::Backreference { .. } => true,
        }
    }
}
