//! Damaged copies of our own programs, patterns, JSON and dates must end without a panic, within their limits.
//!
//! `MUTATION_SEED=7 MUTATION_ROUNDS=100000 cargo test --test mutations` searches further.

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;
use std::{env, fs, panic, thread};

use fastrand::Rng;
use loopscope::event_loop::Hooks;
use loopscope::hosts::{HostKind, Program, Settings, Surface};
use loopscope::suite::{thread_stack, vm_stack};
use loopscope::system::Captured;
use loopscope::{Ending, Execution, Outcome};
use walkdir::WalkDir;

const MAX_STEPS: u64 = 50_000;
/// A built-in may charge this much at once.
const LARGEST_CHARGE: u64 = 1 << 30;

/// Stand-ins for a name or a number, which leave most programs valid.
const VALUES: &str = "0 -1 -0 NaN 1e21 2**31 2**32 2**53 -Infinity 0.5 1n '' '\\ud800' null undefined this arguments [] \
    [,] ({}) Symbol() Object globalThis (()=>{}) (function*(){}) (class{}) /./gy eval await yield super new.target \
    Object.create(null) Proxy.revocable([],{}).proxy Uint8Array.of(1) Promise.resolve()";
const PUNCTUATION: &str =
    "( ) [ ] { } ; , . ... ?. => = * / ` ${ ' \" \\ # : ? - + ^ $ | é 😀 \u{2028} \0 \\u{ 99999999999";

const PATTERNS: &[&str] = &[
    r"^(?<year>\d{4})-(\d\d?)\k<year>$",
    r"(?<=a|bc)(?!d)[^\W\d-z]+?\b",
    r"[\p{L}--[a-f]\q{ab|c}][[a-z]&&\P{Lu}]",
    r"(?i:é|\u{1F600}){2,5}(a*)*\1\cA\x41\0",
    r"(?:(a)|(?<!(b))c){0,3}.\p{Script=Greek}",
];
const JSON: &[&str] = &[
    r#"{"a": [1, -2.5e+3, true, null], "b": {"__proto__": "\u00e9\n\ud83d"}, "0": []}"#,
    r#"[[{}], "😀", 0.0, 1E400]"#,
];
const DATES: &[&str] = &[
    "2024-02-29T23:59:59.999+05:30",
    "-271821-04-20T00:00:00Z",
    "+275760-09-13",
    "Tue, 31 Dec 1999 11:59:59 PM GMT-0800 (Pacific)",
    "12/25/95 1:02 EST",
];

fn number_from(variable: &str) -> Option<u64> {
    env::var(variable).ok()?.parse().ok()
}

fn is_word(text: &str) -> bool {
    text.starts_with(|first: char| first.is_alphanumeric())
}

/// Words, and single characters between them.
fn pieces(text: &str) -> Vec<&str> {
    let mut starts: Vec<_> = text.char_indices().map(|(index, _)| index).collect();
    starts.retain(|&index| !(is_word(&text[index..]) && text[..index].ends_with(char::is_alphanumeric)));
    starts.push(text.len());
    starts.windows(2).map(|pair| &text[pair[0]..pair[1]]).collect()
}

fn mutate(random: &mut Rng, samples: &[impl AsRef<str>]) -> String {
    let [mut text, other] = [(); 2].map(|()| pieces(random.choice(samples).unwrap().as_ref()));
    let [values, punctuation] = [VALUES, PUNCTUATION].map(|list| list.split(' ').collect::<Vec<_>>());
    for _ in 0..random.usize(1..4) {
        let at = random.usize(..text.len());
        let word = (at..text.len()).find(|&index| is_word(text[index])).unwrap_or(at);
        match random.u8(..10) {
            0 => text[at] = "",
            1 => text.insert(at, random.choice(&punctuation).unwrap()),
            2 => drop(text.splice(at..at, other[random.usize(..other.len())..].iter().copied().take(12))),
            3..6 => text[word] = random.choice(text.clone()).filter(|piece| is_word(piece)).unwrap_or(text[word]),
            _ => {
                let operand = (at.max(1)..text.len()).find(|&index| is_word(text[index]) && text[index - 1] == "(");
                text[operand.unwrap_or(word)] = random.choice(&values).unwrap();
            }
        }
    }
    text.concat()
}

/// Runs `rounds` programs that `make` writes, every eighth under collector stress.
fn run_all(rounds: u64, host: HostKind, make: impl Fn(&mut Rng) -> String + Sync) -> Vec<(String, Outcome)> {
    let mut settings = Settings { host, ..Settings::default() };
    (settings.vm.max_steps, settings.vm.max_memory, settings.vm.max_frames) = (Some(MAX_STEPS), 50 << 20, 200);
    settings.vm.native_stack = vm_stack(&settings.vm);
    let mut random = Rng::with_seed(number_from("MUTATION_SEED").unwrap_or(0));
    let builder = thread::Builder::new().stack_size(thread_stack(&settings.vm));
    let run_round = |round| {
        let text = make(&mut random);
        settings.vm.stress_collector = round % 8 == 0;
        settings.vm.max_steps = Some(if settings.vm.stress_collector { MAX_STEPS / 50 } else { MAX_STEPS });
        let outcome = panic::catch_unwind(panic::AssertUnwindSafe(|| run(&text, settings.clone())));
        let outcome = outcome.unwrap_or_else(|_| panic!("round {round} panicked on:\n{text}"));
        (text, outcome)
    };
    let rounds = 0..number_from("MUTATION_ROUNDS").unwrap_or(rounds);
    thread::scope(|scope| builder.spawn_scoped(scope, || rounds.map(run_round).collect()).unwrap().join().unwrap())
}

fn run(text: &str, settings: Settings) -> Outcome {
    let (program, surface) = (Program::from_text("mutant.js", text), Surface::new(Rc::new(Captured::default())));
    let mut execution = Execution::new(program, Arc::new(settings), surface, Hooks::default());
    let outcome = execution.run();
    let steps = execution.vm.steps();
    assert!(steps <= MAX_STEPS || outcome.ending == Ending::Limit && steps <= MAX_STEPS + LARGEST_CHARGE);
    outcome
}

fn check_programs(folder: &str, host: HostKind, rounds: u64) {
    let files = WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).sort_by_file_name();
    let paths = files.into_iter().map(|file| file.unwrap().into_path());
    let scripts = paths.filter(|path| path.extension().is_some_and(|extension| extension == "js"));
    let samples: Vec<_> =
        scripts.filter_map(|path| fs::read_to_string(path).ok()).filter(|text| text.len() > 9).collect();
    let runs = run_all(rounds, host, |random| mutate(random, &samples));
    // Mutants that all failed to parse would leave the interpreter untested.
    assert!(runs.iter().filter(|(_, outcome)| outcome.ending == Ending::Ok).count() > runs.len() / 20);
}

/// `check` is the body of a function of `text`. It may throw only a `SyntaxError`.
fn check_texts(samples: &[&str], check: &str) {
    let runs = run_all(200, HostKind::Node, |random| {
        let texts = serde_json::Value::from_iter((0..20).map(|_| mutate(random, samples)));
        format!(
            "const assert = (holds) => {{ if (!holds) throw new Error('it does not hold'); }};
            for (const text of {texts}) try {{ {check} }} catch (error) {{ if (error.name !== 'SyntaxError') throw error; }}"
        )
    });
    for (text, outcome) in runs {
        assert!(outcome.ending != Ending::Error, "{}\n{text}", outcome.message);
    }
}

#[test]
fn examples() {
    check_programs("examples", HostKind::Browser, 200);
}

#[test]
fn node_programs() {
    check_programs("tests/cases/node", HostKind::Node, 600);
}

#[test]
fn browser_programs() {
    check_programs("tests/cases/browser", HostKind::Browser, 200);
}

/// Calls the functions that can be reached from the globals, with odd receivers and arguments and with earlier results.
fn check_built_ins(host: HostKind) {
    let values = VALUES.split(' ').filter(|value| !["await", "yield", "super"].contains(value));
    let values = values.collect::<Vec<_>>().join(", ");
    let runs = run_all(300, host, |random| {
        let numbers: Vec<_> = (0..400).map(|_| random.u16(..)).collect();
        format!("(function () {{ ({})({numbers:?}, [{values}]); }})()", include_str!("odd-calls.js"))
    });
    assert!(runs.iter().filter(|(_, outcome)| outcome.ending == Ending::Ok).count() > runs.len() / 20);
}

#[test]
fn node_built_ins() {
    check_built_ins(HostKind::Node);
}

#[test]
fn browser_built_ins() {
    check_built_ins(HostKind::Browser);
}

#[test]
fn regular_expressions() {
    let check = "for (const flags of ['dy', 'gi', 'giu', 'v']) {
        const pattern = RegExp(text, flags);
        assert(RegExp(pattern.source, flags).source === pattern.source);
        assert(`${text}aabcé😀`.replace(pattern, '$&') === `${text}aabcé😀`);
    }";
    check_texts(PATTERNS, check);
}

#[test]
fn json() {
    check_texts(
        JSON,
        "const once = JSON.stringify(JSON.parse(text)); assert(JSON.stringify(JSON.parse(once)) === once);",
    );
}

#[test]
fn dates() {
    check_texts(DATES, "const date = new Date(text); assert(isNaN(date) || Date.parse(date.toISOString()) === +date);");
}
