//! Tree to instructions.
//!
//! Each node is compiled knowing its `follow`: the guard of everything that comes after it. That is what lets most
//! forks and runs decide on the spot and leave nothing to backtrack into.

use std::collections::HashMap;
use std::ops::Range;

use super::char_set::CharSet;
use super::guard::Guard;
use super::input::SURROGATES;
use super::program::{Address, Class, ClassId, Instruction, Path, Program, Register, Run};
use super::scanner::Scanner;
use super::tree::{Direction, GroupReference, Node, Quantifier, Tree, UNBOUNDED};

/// With fewer alternatives than this, a chain of forks is as fast as a jump table.
const MIN_SWITCH_ALTERNATIVES: usize = 4;

pub fn compile(tree: &Tree, unicode: bool) -> Program {
    let mut compiler = Compiler {
        tree,
        unicode,
        direction: Direction::Forward,
        code: Vec::new(),
        classes: Vec::new(),
        class_ids: HashMap::new(),
        register_count: start_register(tree.group_count),
    };
    compiler.node(&tree.root, Guard::ANYTHING);
    compiler.emit(Instruction::Match);
    Program {
        opening_run: opening_run(&compiler.code),
        code: compiler.code,
        classes: compiler.classes,
        scanner: Scanner::new(&tree.root, unicode),
        group_count: tree.group_count,
        register_count: compiler.register_count as usize,
        unicode,
    }
}

fn start_register(group: usize) -> Register {
    2 * group as Register
}

fn opening_run(code: &[Instruction]) -> Option<ClassId> {
    use Instruction::{Backreference, GreedyRun, LazyRun, PossessiveRun, SavePosition};
    // With a backreference, it matters where the run began.
    if code.iter().any(|instruction| matches!(instruction, Backreference { .. })) {
        return None;
    }
    match code.iter().find(|instruction| !matches!(instruction, SavePosition(_)))? {
        PossessiveRun(run) | GreedyRun(run, _) | LazyRun(run, _) if run.max == UNBOUNDED => Some(run.class),
        _ => None,
    }
}

struct Compiler<'a> {
    tree: &'a Tree,
    unicode: bool,
    direction: Direction,
    code: Vec<Instruction>,
    classes: Vec<Class>,
    class_ids: HashMap<CharSet, ClassId>,
    register_count: Register,
}

impl Compiler<'_> {
    fn node(&mut self, node: &Node, follow: Guard) {
        match node {
            Node::Char(character) => match self.as_unit(node) {
                Some(unit) => self.emit(Instruction::Unit(unit)),
                None => self.one_of(&CharSet::single(*character)),
            },
            Node::Set(set) => self.one_of(set),
            Node::Sequence(terms) => self.sequence(terms, follow),
            Node::Alternation(alternatives) => self.alternation(alternatives, follow),
            Node::Capture { group, body } => self.capture(*group, body, follow),
            Node::Repeat { body, quantifier, groups } => self.repeat(body, *quantifier, groups, follow),
            Node::Assertion(assertion) => self.emit(Instruction::Assert(*assertion)),
            Node::Look { direction, negated, body } => self.lookaround(*direction, *negated, body),
            Node::Backreference { target, folding } => {
                let groups = match target {
                    GroupReference::Number(group) => std::slice::from_ref(group),
                    GroupReference::Name(name) => &self.tree.names[name][..],
                };
                // At most one of the namesakes is set, and a reference to any other matches the empty string.
                for &group in groups {
                    let (group, direction, folding) = (group as u32, self.direction, *folding);
                    self.emit(Instruction::Backreference { group, direction, folding });
                }
            }
        }
    }

    /// The code unit of a literal that a plain comparison can match.
    fn as_unit(&self, node: &Node) -> Option<u16> {
        let &Node::Char(character) = node else { return None };
        let could_split_pair = self.unicode && SURROGATES.contains(&character);
        u16::try_from(character).ok().filter(|_| self.direction == Direction::Forward && !could_split_pair)
    }

    fn one_of(&mut self, set: &CharSet) {
        let class = self.class(set);
        self.emit(match self.direction {
            Direction::Forward => Instruction::Class(class),
            Direction::Backward => Instruction::ClassBehind(class),
        });
    }

    fn sequence(&mut self, terms: &[Node], follow: Guard) {
        if self.direction == Direction::Backward {
            return terms.iter().rev().for_each(|term| self.node(term, Guard::ANYTHING));
        }
        let chunks: Vec<_> = terms.chunk_by(|a, b| self.as_unit(a).and(self.as_unit(b)).is_some()).collect();
        let mut follows = vec![follow; chunks.len()];
        for index in (1..chunks.len()).rev() {
            follows[index - 1] = Guard::before(&chunks[index][0], follows[index]);
        }
        for (chunk, follow) in chunks.into_iter().zip(follows) {
            match chunk {
                [term] => self.node(term, follow),
                _ => self.emit(Instruction::Units(chunk.iter().filter_map(|term| self.as_unit(term)).collect())),
            }
        }
    }

    fn alternation(&mut self, alternatives: &[Node], follow: Guard) {
        let guards: Vec<_> = alternatives.iter().map(|each| self.guard_before(each, follow)).collect();
        let mut later_guards = vec![Guard::NOTHING; guards.len()];
        for index in (1..guards.len()).rev() {
            later_guards[index - 1] = guards[index] | later_guards[index];
        }
        let switch = (alternatives.len() >= MIN_SWITCH_ALTERNATIVES).then(|| self.reserve());
        let (last, others) = alternatives.split_last().expect("an alternation has alternatives");
        let (mut entries, mut exits) = (Vec::new(), Vec::new());
        for ((alternative, &guard), &later) in others.iter().zip(&guards).zip(&later_guards) {
            let fork = self.reserve();
            self.node(alternative, follow);
            exits.push(self.reserve());
            self.fill_fork(fork, [Path { address: fork + 1, guard }, self.path_from_here(later)]);
            entries.push(Path { address: fork, guard });
        }
        if let Some(switch) = switch {
            self.fill_switch(switch, &entries);
        }
        self.node(last, follow);
        exits.into_iter().for_each(|exit| self.fill(exit, Instruction::Jump(self.here())));
    }

    /// What no entry admits goes to the last alternative, which is about to be compiled.
    fn fill_switch(&mut self, switch: Address, entries: &[Path]) {
        let mut table = Box::new([self.here(); _]);
        let mut claimed = Guard::NOTHING;
        for entry in entries {
            entry.guard.kinds_beyond(claimed).for_each(|kind| table[kind] = entry.address);
            claimed = claimed | entry.guard;
        }
        self.fill(switch, Instruction::Switch(table));
    }

    fn capture(&mut self, group: usize, body: &Node, follow: Guard) {
        let start = start_register(group);
        let (near, far) = if self.direction == Direction::Forward { (start, start + 1) } else { (start + 1, start) };
        self.emit(Instruction::SavePosition(near));
        self.node(body, follow);
        self.emit(Instruction::SavePosition(far));
    }

    fn repeat(&mut self, body: &Node, quantifier: Quantifier, groups: &Range<usize>, follow: Guard) {
        if quantifier.max == 0 {
            return;
        }
        if self.direction == Direction::Forward {
            if let Some(set) = body.as_set() {
                return self.run(&set, quantifier, follow);
            }
            if let Node::Capture { body: inner, .. } = body
                && let Some(set) = inner.as_set()
            {
                return self.captured_run(body, &set, quantifier, follow);
            }
        }
        let is_counted = quantifier.min > 1 || !matches!(quantifier.max, 1 | UNBOUNDED);
        if is_counted || body.can_match_empty() {
            self.counted_loop(body, quantifier, groups, follow);
        } else {
            self.plain_loop(body, quantifier, groups, follow);
        }
    }

    fn run(&mut self, set: &CharSet, Quantifier { min, max, greedy }: Quantifier, follow: Guard) {
        let run = Run { class: self.class(set), min, max };
        self.emit(match greedy {
            _ if min == max || !Guard::of_set(set).overlaps(follow) => Instruction::PossessiveRun(run),
            true => Instruction::GreedyRun(run, Box::new(follow)),
            false => Instruction::LazyRun(run, Box::new(follow)),
        });
    }

    /// Only the last round's capture survives, so `(x)+` is compiled as `x*(x)`, which needs no entry for each round.
    fn captured_run(&mut self, capture: &Node, set: &CharSet, quantifier: Quantifier, follow: Guard) {
        let Quantifier { min, max, greedy } = quantifier;
        let skip = (min == 0).then(|| self.reserve());
        let guard = Guard::of_set(set);
        if max > 1 {
            let max = if max == UNBOUNDED { max } else { max - 1 };
            self.run(set, Quantifier { min: min.saturating_sub(1), max, greedy }, guard);
        }
        self.node(capture, follow);
        if let Some(skip) = skip {
            self.fill_loop_fork(skip, Path { address: skip + 1, guard }, follow, quantifier);
        }
    }

    /// `?`, `*` or `+` on a body that always consumes something.
    fn plain_loop(&mut self, body: &Node, quantifier: Quantifier, groups: &Range<usize>, follow: Guard) {
        let skip = (quantifier.min == 0).then(|| self.reserve());
        let enter = self.path_from_here(self.guard_before(body, follow));
        self.round(body, quantifier, groups, enter.guard, follow);
        let again = (quantifier.max > 1).then(|| self.reserve());
        for fork in skip.into_iter().chain(again) {
            self.fill_loop_fork(fork, enter, follow, quantifier);
        }
    }

    fn counted_loop(&mut self, body: &Node, quantifier: Quantifier, groups: &Range<usize>, follow: Guard) {
        let Quantifier { min, max, .. } = quantifier;
        let count = self.allocate_registers(1);
        let start = body.can_match_empty().then(|| self.allocate_registers(1));
        self.emit(Instruction::ResetCount(count));
        let (head, fork) = (self.reserve(), self.reserve());
        let enter = self.path_from_here(self.guard_before(body, follow));
        self.code.extend(start.map(Instruction::SavePosition));
        self.round(body, quantifier, groups, enter.guard, follow);
        self.code.extend(start.map(|start| Instruction::RequireProgress { start, count, min }));
        self.emit(Instruction::CountRound { count, head });
        self.fill(head, Instruction::CheckCount { count, min, max, exit: self.here() });
        self.fill_loop_fork(fork, enter, follow, quantifier);
    }

    fn round(&mut self, body: &Node, quantifier: Quantifier, groups: &Range<usize>, again: Guard, exit: Guard) {
        if quantifier.max == 1 {
            return self.node(body, exit);
        }
        // Each round forgets what the one before it captured.
        if !groups.is_empty() {
            self.emit(Instruction::ClearRegisters {
                from: start_register(groups.start),
                to: start_register(groups.end),
            });
        }
        self.node(body, again | exit);
    }

    /// The choice between another round and leaving the loop, which has just been compiled.
    fn fill_loop_fork(&mut self, fork: Address, enter: Path, follow: Guard, quantifier: Quantifier) {
        let leave = self.path_from_here(follow);
        self.fill_fork(fork, if quantifier.greedy { [enter, leave] } else { [leave, enter] });
    }

    fn lookaround(&mut self, direction: Direction, negated: bool, body: &Node) {
        if direction == Direction::Forward
            && let Some(set) = body.as_set()
        {
            let class = self.class(&set);
            return self.emit(Instruction::Peek { class, negated });
        }
        let outer = std::mem::replace(&mut self.direction, direction);
        let notes = self.allocate_registers(2);
        self.emit(Instruction::EnterLook(notes));
        let fork = negated.then(|| self.reserve());
        self.node(body, Guard::ANYTHING);
        self.emit(if negated { Instruction::RejectLook(notes) } else { Instruction::AcceptLook(notes) });
        if let Some(fork) = fork {
            let attempt = Path { address: fork + 1, guard: self.guard_before(body, Guard::ANYTHING) };
            self.fill_fork(fork, [attempt, self.path_from_here(Guard::ANYTHING)]);
        }
        self.direction = outer;
    }

    /// Guards look at the unit ahead, which says nothing about a path that runs backwards.
    fn guard_before(&self, node: &Node, follow: Guard) -> Guard {
        match self.direction {
            Direction::Forward => Guard::before(node, follow),
            Direction::Backward => Guard::ANYTHING,
        }
    }

    fn class(&mut self, set: &CharSet) -> ClassId {
        *self.class_ids.entry(set.clone()).or_insert_with(|| {
            self.classes.push(Class::new(set.clone(), self.unicode));
            self.classes.len() as ClassId - 1
        })
    }

    fn allocate_registers(&mut self, count: Register) -> Register {
        self.register_count += count;
        self.register_count - count
    }

    fn here(&self) -> Address {
        self.code.len() as Address
    }

    fn path_from_here(&self, guard: Guard) -> Path {
        Path { address: self.here(), guard }
    }

    fn emit(&mut self, instruction: Instruction) {
        self.code.push(instruction);
    }

    /// Leaves room for an instruction whose targets are not known yet.
    fn reserve(&mut self) -> Address {
        self.emit(Instruction::Match);
        self.here() - 1
    }

    fn fill(&mut self, reserved: Address, instruction: Instruction) {
        self.code[reserved as usize] = instruction;
    }

    fn fill_fork(&mut self, reserved: Address, paths: [Path; 2]) {
        self.fill(reserved, Instruction::Fork(Box::new(paths)));
    }
}
