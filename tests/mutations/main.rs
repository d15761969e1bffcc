//! Damaged copies of our own programs, patterns, JSON, dates and tokens must pass the `checks`.
//!
//! `MUTATION_SEED=7 MUTATION_ROUNDS=100000 cargo test --test mutations` searches further.

mod checks;

use std::path::Path;
use std::{env, fs, panic};

use fastrand::Rng;
use loopscope::Ending;
use loopscope::event_loop::{Departure, Schedule};
use loopscope::hosts::HostKind;
use walkdir::WalkDir;

/// Stand-ins for a name or a number, which leave most programs valid.
const VALUES: &str = "0 -1 -0 NaN 1e21 2**31 2**32 2**53 -Infinity 0.5 1n '' '\\ud800' null undefined this arguments [] \
    [,] ({}) Symbol() Object globalThis (()=>{}) (function*(){}) (class{}) /./gy eval await yield super new.target \
    Object.create(null) Proxy.revocable([],{}).proxy Uint8Array.of(1) Promise.resolve()";
const PUNCTUATION: &str =
    "( ) [ ] { } ; , . ... ?. => = * / ` ${ ' \" \\ # : ? - + ^ $ | é 😀 \u{2028} \0 \\u{ 99999999999";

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

/// Checks `rounds` texts that `make` writes, and gives the share of them that were valid.
fn check_all(rounds: u64, make: impl Fn(&mut Rng) -> String, check: impl Fn(&str) -> bool) -> f64 {
    let mut random = Rng::with_seed(number_from("MUTATION_SEED").unwrap_or(0));
    let rounds = number_from("MUTATION_ROUNDS").unwrap_or(rounds);
    let is_valid = |round: &u64| {
        let text = make(&mut random);
        panic::catch_unwind(panic::AssertUnwindSafe(|| check(&text)))
            .unwrap_or_else(|_| panic!("round {round} panicked on:\n{text}"))
    };
    (0..rounds).filter(is_valid).count() as f64 / rounds as f64
}

/// Mutants that were all invalid would leave most of the code untested.
const LEAST_VALID: f64 = 0.05;

fn programs_in(folder: &str) -> Vec<String> {
    let files = WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).sort_by_file_name();
    let paths = files.into_iter().map(|file| file.unwrap().into_path());
    let scripts = paths.filter(|path| path.extension().is_some_and(|extension| extension == "js"));
    scripts.filter_map(|path| fs::read_to_string(path).ok()).filter(|text| text.len() > 9).collect()
}

fn check_programs(rounds: u64, host: HostKind, make: impl Fn(&mut Rng) -> String) {
    assert!(check_all(rounds, make, |text| checks::program(text, host) == Ending::Ok) > LEAST_VALID);
}

fn check_mutants_of(folder: &str, host: HostKind, rounds: u64) {
    let samples = programs_in(folder);
    check_programs(rounds, host, |random| mutate(random, &samples));
}

fn check_lines(samples: &str, check: fn(&str) -> bool) {
    let samples: Vec<_> = samples.lines().collect();
    assert!(check_all(2000, |random| mutate(random, &samples), check) > LEAST_VALID);
}

#[test]
fn sources() {
    let samples = programs_in("tests/cases");
    assert!(check_all(500, |random| mutate(random, &samples), checks::source) > LEAST_VALID);
}

#[test]
fn examples() {
    check_mutants_of("examples", HostKind::Browser, 200);
}

#[test]
fn node_programs() {
    check_mutants_of("tests/cases/node", HostKind::Node, 600);
}

#[test]
fn browser_programs() {
    check_mutants_of("tests/cases/browser", HostKind::Browser, 200);
}

/// Calls the functions that can be reached from the globals, with odd receivers and arguments and with earlier results.
fn check_built_ins(host: HostKind) {
    let values = VALUES.split(' ').filter(|value| !["await", "yield", "super"].contains(value));
    let values = values.collect::<Vec<_>>().join(", ");
    check_programs(300, host, |random| {
        let numbers: Vec<_> = (0..400).map(|_| random.u16(..)).collect();
        format!("(function () {{ ({})({numbers:?}, [{values}]); }})()", include_str!("odd-calls.js"))
    });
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
fn patterns() {
    check_lines(include_str!("samples/pattern.txt"), checks::pattern);
}

#[test]
fn json() {
    check_lines(include_str!("samples/json.txt"), checks::json);
}

#[test]
fn dates() {
    check_lines(include_str!("samples/date.txt"), checks::date);
}

/// A token has a checksum, so damage to its text would seldom get as far as a run.
#[test]
fn tokens() {
    let samples: Vec<Schedule> = include_str!("samples/token.txt").lines().map(|line| line.parse().unwrap()).collect();
    let make = |random: &mut Rng| {
        let mut schedule = random.choice(&samples).unwrap().clone();
        for departure in &mut schedule.departures {
            *departure = Departure { question: random.u32(..12), answer: random.u64(..) >> random.u32(..64) };
        }
        schedule.to_string()
    };
    assert!(check_all(500, make, checks::token) > LEAST_VALID);
}
