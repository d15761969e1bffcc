//! Runs a program over the input, backtracking through a stack of its own so that no input can overflow the native one.

use std::ops::Range;

use super::guard::{Guard, kind_at};
use super::input::{CodeUnit, holds, match_copy, splits_pair};
use super::program::{Address, Class, ClassId, Instruction, Program, Register};
use super::tree::UNBOUNDED;

const UNSET: u32 = u32::MAX;
const WORK_PER_CHARGE: usize = 4096;
/// This many units are scanned, compared or cleared in about the time of one instruction.
const UNITS_PER_STEP: usize = 8;
/// Checked at each charge, so it leaves room below 128 MB for the entries pushed in between.
const MAX_ENTRIES: usize = (128 << 20) / size_of::<Entry>() - (1 << 17);
/// A stack that has grown past this is given back after the search.
const RETAINED_ENTRIES: usize = 1 << 14;

/// Why a search ended without an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// `charge` returned false.
    Interrupted,
    /// The backtrack stack outgrew its cap.
    TooComplex,
}

/// Scratch space that serves any number of searches with any pattern, and holds the groups of the latest match.
#[derive(Debug, Default)]
pub struct Matcher {
    registers: Vec<u32>,
    stack: Vec<Entry>,
    group_count: usize,
}

/// A choice to come back to, or a change to undo on the way there.
#[derive(Clone, Copy, Debug)]
enum Entry {
    Restore {
        register: Register,
        value: u32,
    },
    Resume {
        address: Address,
        position: u32,
    },
    /// The greedy run at `address` can end earlier than `position`, down to `floor`.
    Shorten {
        address: Address,
        position: u32,
        floor: u32,
    },
    /// The lazy run at `address` can go on from `position`, by up to `spare` characters.
    Lengthen {
        address: Address,
        position: u32,
        spare: u32,
    },
}

impl Matcher {
    /// The code units that a group matched, or `None` if it took no part. Group 0 is the whole match.
    #[inline]
    pub fn group(&self, group: usize) -> Option<Range<usize>> {
        let (start, end) = (self.registers[2 * group], self.registers[2 * group + 1]);
        (start != UNSET && end != UNSET).then_some(start as usize..end as usize)
    }

    pub fn groups(&self) -> impl ExactSizeIterator<Item = Option<Range<usize>>> {
        (0..self.group_count).map(|group| self.group(group))
    }

    pub(super) fn search<U: CodeUnit>(
        &mut self,
        program: &Program,
        input: &[U],
        start: usize,
        sticky: bool,
        charge: &mut dyn FnMut(u32) -> bool,
    ) -> Result<bool, Stop> {
        if input.len() >= UNSET as usize {
            return Err(Stop::TooComplex);
        }
        self.group_count = program.group_count;
        if self.registers.len() < program.register_count {
            self.registers.resize(program.register_count, UNSET);
        }
        let outcome = Search { program, input, state: self, work: 0, charge }.find(start, sticky);
        self.stack.clear();
        self.stack.shrink_to(RETAINED_ENTRIES);
        outcome
    }

    /// With no choice to go back to there is nothing to undo for, so a loop that never hesitates takes no memory.
    #[inline]
    fn set(&mut self, register: Register, value: u32) {
        let value = std::mem::replace(&mut self.registers[register as usize], value);
        if !self.stack.is_empty() {
            self.stack.push(Entry::Restore { register, value });
        }
    }

    #[inline]
    fn get(&self, register: Register) -> u32 {
        self.registers[register as usize]
    }

    /// Drops the choices above `height`. The changes stay undoable, since an earlier choice may yet be resumed.
    fn commit_above(&mut self, height: usize) {
        self.stack.extract_if(height.., |entry| height == 0 || !matches!(entry, Entry::Restore { .. })).for_each(drop);
    }

    fn undo_above(&mut self, height: usize) {
        for entry in self.stack.drain(height..).rev() {
            if let Entry::Restore { register, value } = entry {
                self.registers[register as usize] = value;
            }
        }
    }
}

struct Search<'a, U> {
    program: &'a Program,
    input: &'a [U],
    state: &'a mut Matcher,
    /// Steps taken since the last charge.
    work: usize,
    charge: &'a mut dyn FnMut(u32) -> bool,
}

impl<'a, U: CodeUnit> Search<'a, U> {
    #[inline(always)]
    fn find(&mut self, mut from: usize, sticky: bool) -> Result<bool, Stop> {
        let (program, input) = (self.program, self.input);
        let is_inside_character = |position| program.unicode && splits_pair(input, position);
        if from > input.len() {
            return Ok(false);
        }
        from -= usize::from(is_inside_character(from));
        loop {
            let candidate = if sticky { Some(from) } else { program.scanner.next_candidate(input, from) };
            if program.scanner.floats() {
                self.spend(candidate.unwrap_or(input.len()).saturating_sub(from) / UNITS_PER_STEP)?;
            }
            let Some(start) = candidate else { return Ok(false) };
            from = start + 1;
            if is_inside_character(start) {
                continue;
            }
            if program.group_count > 1 {
                self.state.registers[2..2 * program.group_count].fill(UNSET);
                self.work += program.group_count / UNITS_PER_STEP;
            }
            if let Some(end) = self.attempt(start)? {
                self.state.registers[..2].copy_from_slice(&[start as u32, end as u32]);
                return Ok(true);
            }
            if sticky {
                return Ok(false);
            }
            if let Some(class) = program.opening_run {
                from = from.max(self.class(class).span(input, start, 0, UNBOUNDED).1);
            }
        }
    }

    /// Returns the end of the match that starts at `position`.
    #[inline(always)]
    fn attempt(&mut self, mut position: usize) -> Result<Option<usize>, Stop> {
        let (code, input) = (&self.program.code[..], self.input);
        let mut next: Address = 0;
        loop {
            self.spend(1)?;
            let address = next;
            next += 1;
            // An instruction that succeeds continues the loop. One that fails falls out of the `match`.
            match code[address as usize] {
                Instruction::Unit(unit) => {
                    if input.get(position).is_some_and(|&found| found.into() == u32::from(unit)) {
                        position += 1;
                        continue;
                    }
                }
                Instruction::Units(ref units) => {
                    self.work += units.len() / UNITS_PER_STEP;
                    if let Some(found) = input.get(position..position + units.len())
                        && found.iter().zip(units).all(|(&found, &unit)| found.into() == u32::from(unit))
                    {
                        position += units.len();
                        continue;
                    }
                }
                Instruction::Class(class) => {
                    if let Some(end) = self.class(class).step(input, position) {
                        position = end;
                        continue;
                    }
                }
                Instruction::ClassBehind(class) => {
                    if let Some(start) = self.class(class).step_back(input, position) {
                        position = start;
                        continue;
                    }
                }
                Instruction::Peek { class, negated } => {
                    if self.class(class).step(input, position).is_some() != negated {
                        continue;
                    }
                }
                Instruction::Assert(assertion) => {
                    if holds(assertion, input, position) {
                        continue;
                    }
                }
                Instruction::Backreference { group, direction, folding } => {
                    let original = &input[self.state.group(group as usize).unwrap_or_default()];
                    self.work += original.len();
                    if let Some(end) = match_copy(input, position, original, direction, folding)
                        && !(self.program.unicode && splits_pair(input, end))
                    {
                        position = end;
                        continue;
                    }
                }
                Instruction::PossessiveRun(run) => {
                    if let Some((_, end)) = self.span(self.class(run.class), position, run.min, run.max) {
                        position = end;
                        continue;
                    }
                }
                Instruction::GreedyRun(run, ref follow) => {
                    let class = self.class(run.class);
                    if let Some((floor, longest)) = self.span(class, position, run.min, run.max)
                        && let Some(end) = self.end_greedy_run(address, class, follow, floor, longest)
                    {
                        position = end;
                        continue;
                    }
                }
                Instruction::LazyRun(run, ref follow) => {
                    let class = self.class(run.class);
                    if let Some((_, shortest)) = self.span(class, position, run.min, run.min)
                        && let Some(end) = self.end_lazy_run(address, class, follow, shortest, run.max - run.min)
                    {
                        position = end;
                        continue;
                    }
                }
                Instruction::Jump(target) => {
                    next = target;
                    continue;
                }
                Instruction::Fork(ref paths) => {
                    let [first, second] = &**paths;
                    let kind = kind_at(input, position);
                    if first.guard.admits(kind) {
                        if second.guard.admits(kind) {
                            self.state.stack.push(Entry::Resume { address: second.address, position: position as u32 });
                        }
                        next = first.address;
                        continue;
                    } else if second.guard.admits(kind) {
                        next = second.address;
                        continue;
                    }
                }
                Instruction::Switch(ref targets) => {
                    next = targets[kind_at(input, position)];
                    continue;
                }
                Instruction::SavePosition(register) => {
                    self.state.set(register, position as u32);
                    continue;
                }
                Instruction::ClearRegisters { from, to } => {
                    self.work += (to - from) as usize;
                    for register in from..to {
                        if self.state.get(register) != UNSET {
                            self.state.set(register, UNSET);
                        }
                    }
                    continue;
                }
                Instruction::ResetCount(count) => {
                    self.state.set(count, 0);
                    continue;
                }
                Instruction::CheckCount { count, min, max, exit } => {
                    match self.state.get(count) {
                        rounds if rounds < min => next += 1,
                        rounds if rounds >= max => next = exit,
                        _ => {}
                    }
                    continue;
                }
                Instruction::RequireProgress { start, count, min } => {
                    if self.state.get(start) != position as u32 || self.state.get(count) < min {
                        continue;
                    }
                }
                Instruction::CountRound { count, head } => {
                    self.state.set(count, self.state.get(count) + 1);
                    next = head;
                    continue;
                }
                Instruction::EnterLook(notes) => {
                    // These need no undoing: nothing backtracks into a lookaround once it has been left.
                    self.state.registers[notes as usize] = self.state.stack.len() as u32;
                    self.state.registers[notes as usize + 1] = position as u32;
                    continue;
                }
                Instruction::AcceptLook(notes) => {
                    self.state.commit_above(self.state.get(notes) as usize);
                    position = self.state.get(notes + 1) as usize;
                    continue;
                }
                Instruction::RejectLook(notes) => self.state.undo_above(self.state.get(notes) as usize),
                Instruction::Match => return Ok(Some(position)),
            }
            let Some(resumed) = self.backtrack() else { return Ok(None) };
            (next, position) = resumed;
        }
    }

    /// Undoes everything since the latest choice that has an option left, and returns where that option goes on.
    #[inline(always)]
    fn backtrack(&mut self) -> Option<(Address, usize)> {
        loop {
            let (address, end) = match self.state.stack.pop()? {
                Entry::Restore { register, value } => {
                    self.state.registers[register as usize] = value;
                    continue;
                }
                Entry::Resume { address, position } => return Some((address, position as usize)),
                Entry::Shorten { address, position, floor } => {
                    let (class, follow) = self.run_at(address);
                    (address, self.end_greedy_run(address, class, follow, floor as usize, position as usize - 1))
                }
                Entry::Lengthen { address, position, spare } => {
                    let (class, follow) = self.run_at(address);
                    let longer = class.step(self.input, position as usize);
                    (address, longer.and_then(|end| self.end_lazy_run(address, class, follow, end, spare - 1)))
                }
            };
            if let Some(end) = end {
                return Some((address + 1, end));
            }
        }
    }

    #[inline(always)]
    fn span(&mut self, class: &Class, start: usize, min: u32, max: u32) -> Option<(usize, usize)> {
        let (floor, end) = class.span(self.input, start, min, max);
        self.work += end - start;
        Some((floor?, end))
    }

    /// Picks the last end from `floor` to `longest` that `follow` admits, and remembers that there are earlier ones.
    #[inline(always)]
    fn end_greedy_run(
        &mut self,
        address: Address,
        class: &Class,
        follow: &Guard,
        floor: usize,
        longest: usize,
    ) -> Option<usize> {
        let input = self.input;
        let mut end = longest;
        while !follow.admits(kind_at(input, end)) || (class.joins_pairs::<U>() && splits_pair(input, end)) {
            if end == floor {
                return None;
            }
            end -= 1;
        }
        if end > floor {
            self.state.stack.push(Entry::Shorten { address, position: end as u32, floor: floor as u32 });
        }
        Some(end)
    }

    /// Picks the first end from `end` on that `follow` admits, and remembers that there are later ones.
    #[inline(always)]
    fn end_lazy_run(
        &mut self,
        address: Address,
        class: &Class,
        follow: &Guard,
        mut end: usize,
        mut spare: u32,
    ) -> Option<usize> {
        while !follow.admits(kind_at(self.input, end)) {
            spare = spare.checked_sub(1)?;
            end = class.step(self.input, end)?;
            self.work += 1;
        }
        if spare > 0 {
            self.state.stack.push(Entry::Lengthen { address, position: end as u32, spare });
        }
        Some(end)
    }

    #[inline(always)]
    fn run_at(&self, address: Address) -> (&'a Class, &'a Guard) {
        match &self.program.code[address as usize] {
            Instruction::GreedyRun(run, follow) | Instruction::LazyRun(run, follow) => (self.class(run.class), follow),
            _ => unreachable!("only runs push entries that shorten or lengthen"),
        }
    }

    #[inline(always)]
    fn class(&self, class: ClassId) -> &'a Class {
        &self.program.classes[class as usize]
    }

    #[inline(always)]
    fn spend(&mut self, steps: usize) -> Result<(), Stop> {
        self.work += steps;
        if self.work < WORK_PER_CHARGE {
            return Ok(());
        }
        check_limits(std::mem::take(&mut self.work), self.state.stack.len(), self.charge)
    }
}

#[cold]
fn check_limits(work: usize, entries: usize, charge: &mut dyn FnMut(u32) -> bool) -> Result<(), Stop> {
    if entries > MAX_ENTRIES {
        return Err(Stop::TooComplex);
    }
    if charge(u32::try_from(work).unwrap_or(u32::MAX)) { Ok(()) } else { Err(Stop::Interrupted) }
}
