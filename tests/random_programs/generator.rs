//! Writes a file of random async programs from a seed, by filling the holes of templates with other templates.
//!
//! | Hole | Is filled with                                                              |
//! | ---- | --------------------------------------------------------------------------- |
//! | `#`  | A fresh label                                                               |
//! | `%d` | A delay                                                                     |
//! | `%i` | An index from 0 to 2                                                        |
//! | `%v` | A value, which is often a promise or a thenable                             |
//! | `%p` | A promise                                                                   |
//! | `%t` | An async iterable, or a plain one                                           |
//! | `%s` | Statements of the function that the hole is in                              |
//! | `%f` | The body of a plain function, as `%a` is of an async one, `%g` of `async *` |

use fastrand::Rng;

/// Starting Node takes longer than running a program, so several share a process, one after another.
const PROGRAMS_PER_FILE: u32 = 5;
/// After this many templates, only those without holes for further templates are used.
const SIZE: u32 = 45;
const DEEPEST: u32 = 5;

const LISTENERS: &[&str] = &[
    "",
    "process.on('uncaughtException', report);",
    "process.on('uncaughtException', report); process.on('unhandledRejection', (reason) => log('unhandled', reason));",
    "process.on('uncaughtException', report); process.on('unhandledRejection', (reason) => { log(#, reason); queueMicrotask(() => log(#)); process.nextTick(log, #); }); process.on('rejectionHandled', () => log('handled'));",
    "process.on('uncaughtException', report); process.once('unhandledRejection', () => { %f }); process.once('beforeExit', () => { %f });",
];

const STATEMENTS: &[&str] = &[
    "timeout(%d, () => { %f });",
    "timeout(%d, async () => { %a });",
    "interval(%d, 2, () => { %f });",
    "immediate(() => { %f });",
    "immediate(async () => { %a });",
    "process.nextTick(() => { %f });",
    "process.nextTick(async () => { %a });",
    "queueMicrotask(() => { %f });",
    "%p;",
    "%p.then((value) => log(#, value), (error) => log(#, error));",
    "%p.then((value) => { log(#, value); %f });",
    "(async () => { %a })().then((value) => log(#, value), (error) => log(#, error));",
    "kept[%i] = %p;",
    "gates[%i].resolve(%v);",
    "try { %s } catch (error) { log(#, error); } finally { %s }",
    "{ const steps = (async function* () { %g })(); for (const step of [steps.next(#), steps.next(#), steps.return(%v), steps.next()]) step.then((result) => log(#, result), (error) => log(#, error)); }",
    "{ const steps = (async function* () { %g })(); for (const step of [steps.next(), steps.throw(new Error(#)), steps.next()]) step.then((result) => log(#, result), (error) => log(#, error)); }",
];

const LEAF_STATEMENTS: &[&str] = &[
    "ruler(#, 6, queueMicrotask);",
    "ruler(#, 2, process.nextTick);",
    "ruler(#, 2, immediate);",
    "timeout(%d, () => log(#));",
    "process.nextTick(log, #);",
    "clearTimeout(timers.at(-%i));",
    "clearImmediate(immediates.at(-%i));",
    "refresh(-%i);",
    "gates[%i].resolve(#);",
    "gates[%i].reject(new Error(#));",
    "kept[%i].catch((error) => log(#, error));",
];

const AWAITS: &[&str] = &[
    "log(#, await %v);",
    "log(#, await %v, await %p);",
    "try { log(#, await %p); } catch (error) { log(#, error); %s }",
    "for await (const value of %t) { log(#, value); %s }",
    "for await (const value of %t) { log(#, value); break; }",
];

const YIELDS: &[&str] = &["log(#, yield %v);", "log(#, yield* %t);", "try { yield %v; } finally { %s }"];

const PROMISES: &[&str] = &[
    "Promise.resolve(%v)",
    "Subclass.resolve(%v)",
    "new Promise((resolve) => resolve(%v))",
    "new Promise((resolve) => timeout(%d, () => resolve(%v)))",
    "new Promise((resolve) => immediate(() => resolve(%v)))",
    "new Promise((resolve, reject) => process.nextTick(reject, new Error(#)))",
    "(async () => { %a })()",
    "(async () => %v)()",
    "%p.then(() => { %f })",
    "%p.then(async () => { %a })",
    "%p.catch(() => { %f })",
    "%p.finally(() => { %f })",
    "Promise.try(() => { %f })",
    "Promise.all([%v, %v])",
    "Promise.allSettled([%v, %p])",
    "Promise.race([%p, %v])",
    "Promise.any([%p, %p])",
    "Array.fromAsync(%t)",
];

const LEAF_PROMISES: &[&str] =
    &["Promise.resolve(#)", "(async () => #)()", "Promise.reject(new Error(#))", "gates[%i].promise", "kept[%i]"];

const VALUES: &[&str] = &[
    "%p",
    "%p",
    "({ then(resolve) { log(#); resolve(%v); } })",
    "({ then(resolve) { process.nextTick(() => resolve(%v)); } })",
    "({ then(resolve, reject) { reject(new Error(#)); resolve(#); } })",
    "({ get then() { log(#); return (resolve) => resolve(#); } })",
    "({ then() { throw new Error(#); } })",
];

const ITERABLES: &[&str] = &[
    "(async function* () { %g })()",
    "(async function* () { yield %v; %g })()",
    "[%v, %v]",
    "(function* () { try { yield %v; yield #; } finally { log(#); } })()",
];

pub struct File {
    pub text: String,
    pub extension: &'static str,
}

/// The first program to run is the file's top level. Only the last may die of an exception, or the rest would not run.
pub fn generate(seed: u64) -> File {
    let mut generator = Generator { random: Rng::with_seed(seed), text: String::new(), labels: 0, size: 0, depth: 0 };
    generator.text += include_str!("prelude.js");
    for position in 2..=PROGRAMS_PER_FILE {
        generator.text += "\nlaterPrograms.push(() => {\n";
        generator.program(if position == PROGRAMS_PER_FILE { LISTENERS } else { &LISTENERS[1..] }, Scope::Plain);
        generator.text += "\n});\n\n";
    }
    let (scope, extension) = if seed.is_multiple_of(2) { (Scope::Async, "mjs") } else { (Scope::Plain, "cjs") };
    generator.program(&LISTENERS[1..], scope);
    File { text: generator.text, extension }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    Plain,
    Async,
    AsyncGenerator,
}

struct Generator {
    random: Rng,
    text: String,
    labels: u32,
    size: u32,
    depth: u32,
}

impl Generator {
    fn program(&mut self, listeners: &[&str], scope: Scope) {
        self.size = 0;
        self.fill_one_of(listeners, Scope::Plain);
        self.size = 0;
        while self.size < SIZE {
            self.statement(scope);
        }
    }

    fn fill(&mut self, template: &str, scope: Scope) {
        let mut characters = template.chars();
        while let Some(character) = characters.next() {
            match character {
                '#' => {
                    self.labels += 1;
                    self.text += &self.labels.to_string();
                }
                '%' => self.fill_hole(characters.next().expect("a hole has a letter"), scope),
                _ => self.text.push(character),
            }
        }
    }

    fn fill_hole(&mut self, letter: char, scope: Scope) {
        match letter {
            'd' => self.fill_one_of(&["0", "0", "1", "2", "3", "undefined"], scope),
            'i' => self.fill_one_of(&["0", "1", "2"], scope),
            'v' => self.nest(VALUES, &["#"], scope),
            'p' => self.nest(PROMISES, LEAF_PROMISES, scope),
            't' => self.nest(ITERABLES, &["[#, #]"], scope),
            's' => (0..self.random.u32(1..=2)).for_each(|_| self.statement(scope)),
            'f' => self.body(Scope::Plain),
            'a' => self.body(Scope::Async),
            'g' => self.body(Scope::AsyncGenerator),
            _ => unreachable!("no hole is called %{letter}"),
        }
    }

    fn body(&mut self, scope: Scope) {
        self.fill("log(#); %s", scope);
        self.fill_one_of(&["", "", "log(#);", "return %v;", "return %v;", "throw new Error(#);"], scope);
    }

    fn statement(&mut self, scope: Scope) {
        self.text += &format!("\n{}", "  ".repeat(self.depth as usize));
        match (scope, self.random.u32(0..3)) {
            (Scope::AsyncGenerator, 1..) => self.nest(YIELDS, &["yield #;"], scope),
            (Scope::Async | Scope::AsyncGenerator, 0) => self.nest(AWAITS, &["log(#, await #);"], scope),
            _ => self.nest(STATEMENTS, LEAF_STATEMENTS, scope),
        }
    }

    fn nest(&mut self, branches: &[&str], leaves: &[&str], scope: Scope) {
        let may_branch = self.size < SIZE && self.depth < DEEPEST && self.random.u32(0..4) > 0;
        self.size += 1;
        self.depth += 1;
        self.fill_one_of(if may_branch { branches } else { leaves }, scope);
        self.depth -= 1;
    }

    fn fill_one_of(&mut self, templates: &[&str], scope: Scope) {
        // A `usize` would give other programs on a 32-bit machine.
        let index = self.random.u32(0..templates.len() as u32);
        self.fill(templates[index as usize], scope);
    }
}
