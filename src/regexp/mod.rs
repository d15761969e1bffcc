//! Regular expressions, with the syntax and the matching order of JavaScript. This module knows no VM and no heap.
//!
//! ```text
//! pattern -> parser -> tree -> compiler -> program -> matcher <- input, Latin-1 or UTF-16
//!                        |                              ^
//!                        +---------> scanner -----------+ positions worth trying
//! ```

mod case;
mod char_set;
mod compiler;
mod flags;
mod guard;
mod input;
mod matcher;
mod parser;
mod program;
mod properties;
mod scanner;
mod tree;

pub use flags::Flags;
pub use input::CodeUnit;
pub use matcher::{Matcher, Stop};
pub use parser::SyntaxError;

use parser::Purpose;

/// Checks a pattern's syntax without building its Unicode sets or compiling it.
pub fn validate(pattern: &[u16], flags: Flags) -> Result<(), SyntaxError> {
    parser::parse(pattern, flags, Purpose::Validate).map(drop)
}

/// A compiled pattern. Searching never changes it, so it can be shared.
#[derive(Debug)]
pub struct Regex {
    names: tree::GroupNames,
    program: program::Program,
}

impl Regex {
    pub fn new(pattern: &[u16], flags: Flags) -> Result<Regex, SyntaxError> {
        let tree = parser::parse(pattern, flags, Purpose::Compile)?;
        let program = compiler::compile(&tree, flags.either_unicode());
        Ok(Regex { names: tree.names, program })
    }

    /// The length of a match array: the capturing groups, plus group 0 for the whole match.
    pub fn group_count(&self) -> usize {
        self.program.group_count
    }

    /// Each name, in order of first appearance, with the groups that bear it. At most one of them is set in a match.
    pub fn group_names(&self) -> impl ExactSizeIterator<Item = (&str, &[usize])> {
        self.names.iter().map(|(name, groups)| (name.as_str(), groups.as_slice()))
    }

    /// Looks for the first match at or after `start`, or only at `start` if `sticky`. The flags `d`, `g` and `y` are
    /// the caller's business. After `Ok(true)`, `matcher` holds the groups.
    ///
    /// `charge` is told of the work done every few thousand steps, and stops the search by returning false.
    pub fn search<U: CodeUnit>(
        &self,
        input: &[U],
        start: usize,
        sticky: bool,
        matcher: &mut Matcher,
        charge: &mut dyn FnMut(u32) -> bool,
    ) -> Result<bool, Stop> {
        matcher.search(&self.program, input, start, sticky, charge)
    }
}
