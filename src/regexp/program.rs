//! The instructions that the compiler writes and the matcher runs.

use super::case::Folding;
use super::char_set::{CharSet, MAX_CODE_POINT};
use super::guard::{Guard, KINDS};
use super::input::{CodeUnit, SURROGATES, code_point_at, code_point_before};
use super::scanner::Scanner;
use super::tree::{Assertion, Direction};

/// An index into [`Program::code`].
pub type Address = u32;
/// Group `n` starts at register `2n` and ends at `2n + 1`. Those of loops and lookarounds come after.
pub type Register = u32;
/// An index into [`Program::classes`].
pub type ClassId = u32;

#[derive(Debug)]
pub struct Program {
    pub code: Vec<Instruction>,
    pub classes: Vec<Class>,
    pub scanner: Scanner,
    /// The class of an unbounded run that opens the pattern. If a match fails from the start of such a run, it fails
    /// from anywhere inside it, so `/\s+$/` takes linear time.
    pub opening_run: Option<ClassId>,
    pub group_count: usize,
    pub register_count: usize,
    pub unicode: bool,
}

/// Each instruction either succeeds and goes on, or fails, which sends the matcher back to its latest choice.
#[derive(Debug)]
pub enum Instruction {
    Unit(u16),
    Units(Box<[u16]>),
    Class(ClassId),
    ClassBehind(ClassId),
    /// A lookahead for one character.
    Peek {
        class: ClassId,
        negated: bool,
    },
    Assert(Assertion),
    Backreference {
        group: u32,
        direction: Direction,
        folding: Option<Folding>,
    },

    /// A greedy run that need never give a character back, since what follows cannot start with one.
    PossessiveRun(Run),
    /// Takes all it can, and gives back only as far as positions that the guard admits.
    GreedyRun(Run, Box<Guard>),
    LazyRun(Run, Box<Guard>),

    Jump(Address),
    /// Takes the first path that its guard admits, and remembers the second if it is admitted too.
    Fork(Box<[Path; 2]>),
    /// Jumps to the first alternative that can start with the next unit.
    Switch(Box<[Address; KINDS]>),

    SavePosition(Register),
    ClearRegisters {
        from: Register,
        to: Register,
    },

    ResetCount(Register),
    /// Skips the fork that follows it while rounds are owed, and goes to `exit` when none are left.
    CheckCount {
        count: Register,
        min: u32,
        max: u32,
        exit: Address,
    },
    /// Fails if a round that was not owed matched nothing, as it would go round for ever.
    RequireProgress {
        start: Register,
        count: Register,
        min: u32,
    },
    CountRound {
        count: Register,
        head: Address,
    },

    /// Notes the height of the backtrack stack in one register and the position in the next.
    EnterLook(Register),
    /// The body of a positive lookaround matched: go back to the noted position and forget the body's choices.
    AcceptLook(Register),
    /// The body of a negative lookaround matched: undo all that it did, and fail.
    RejectLook(Register),

    Match,
}

/// A repeat of a single character, which takes one entry of the backtrack stack however long it is.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    pub class: ClassId,
    pub min: u32,
    pub max: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Path {
    pub address: Address,
    pub guard: Guard,
}

/// A set of characters, laid out for fast tests.
#[derive(Debug)]
pub struct Class {
    latin1: [bool; 256],
    set: CharSet,
    /// False if the class can be matched unit by unit, even under `u`, because it holds no part of any pair.
    join_pairs: bool,
}

impl Class {
    pub fn new(set: CharSet, unicode: bool) -> Class {
        let mut latin1 = [false; _];
        set.latin1_ranges().for_each(|range| latin1[range].fill(true));
        let join_pairs = unicode && (set.overlaps(SURROGATES) || set.overlaps(0x10000..=MAX_CODE_POINT));
        Class { latin1, set, join_pairs }
    }

    #[inline]
    fn contains(&self, character: u32) -> bool {
        self.latin1.get(character as usize).copied().unwrap_or_else(|| self.set.contains(character))
    }

    #[inline]
    pub fn joins_pairs<U: CodeUnit>(&self) -> bool {
        U::IS_WIDE && self.join_pairs
    }

    /// The position after one member.
    #[inline]
    pub fn step<U: CodeUnit>(&self, input: &[U], position: usize) -> Option<usize> {
        let (character, next) = code_point_at(input, position, self.join_pairs)?;
        self.contains(character).then_some(next)
    }

    pub fn step_back<U: CodeUnit>(&self, input: &[U], position: usize) -> Option<usize> {
        let (character, next) = code_point_before(input, position, self.join_pairs)?;
        self.contains(character).then_some(next)
    }

    /// The positions after `min` members and after as many as possible up to `max`. If there are fewer than `min`,
    /// the first is `None`.
    #[inline(always)]
    pub fn span<U: CodeUnit>(&self, input: &[U], start: usize, min: u32, max: u32) -> (Option<usize>, usize) {
        if self.joins_pairs::<U>() {
            return self.span_of_code_points(input, start, min, max);
        }
        let rest = &input[start..];
        let rest = &rest[..rest.len().min(max as usize)];
        let length = rest.iter().position(|&unit| !self.contains(unit.into())).unwrap_or(rest.len());
        ((length >= min as usize).then(|| start + min as usize), start + length)
    }

    #[inline(never)]
    fn span_of_code_points<U: CodeUnit>(
        &self,
        input: &[U],
        start: usize,
        min: u32,
        max: u32,
    ) -> (Option<usize>, usize) {
        let stops = std::iter::successors(Some(start), |&position| self.step(input, position));
        (0..=max)
            .zip(stops)
            .fold((None, start), |(floor, _), (count, stop)| (if count == min { Some(stop) } else { floor }, stop))
    }
}
