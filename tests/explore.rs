//! `explore` finds each outcome and no other, and its tokens replay them.

mod command;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use command::{folder_of, run_in};
use fastrand::Rng;
use serde_json::Value;

const ROUTES: &str = r#"{ "routes": [{ "url": "/range", "latency": [20, 80] }, { "url": "*", "latency": 50 }] }"#;

fn folder_with(name: &str, program: &str) -> PathBuf {
    folder_of(name, &[("main.js", program.as_bytes()), ("main.scenario.json", ROUTES.as_bytes())])
}

fn explore(folder: &Path, arguments: &[&str]) -> Value {
    let finished = run_in(folder, &[&["explore", "--format", "json"], arguments].concat(), "");
    serde_json::from_str(&finished.stdout).expect(&finished.stderr)
}

fn field_of_each(report: &Value, field: &str) -> Vec<String> {
    let outcomes = report["outcomes"].as_array().unwrap();
    let texts: BTreeSet<_> = outcomes.iter().map(|outcome| outcome[field].as_str().unwrap().to_owned()).collect();
    texts.into_iter().collect()
}

/// What a complete search finds, once every token has been seen to replay its outcome.
fn outputs(folder: &Path, arguments: &[&str]) -> Vec<String> {
    let report = explore(folder, arguments);
    assert_eq!(report["complete"], true);
    for outcome in report["outcomes"].as_array().unwrap() {
        let replay = run_in(folder, &[arguments, &["--schedule", outcome["schedule"].as_str().unwrap()]].concat(), "");
        assert_eq!((&outcome["stdout"], &outcome["exit"]), (&replay.stdout.into(), &replay.code.into()));
    }
    field_of_each(&report, "stdout")
}

fn orders(name: &str, code: &str) -> Vec<String> {
    let program = format!("const fs = require('fs'), say = (text) => () => process.stdout.write(text);\n{code}");
    outputs(&folder_with(name, &program), &["main.js"])
}

#[test]
fn recorded_programs_give_their_outcomes() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases/explore");
    let names = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let names: Vec<_> = names.filter_map(|name| Some(name.strip_suffix(".outcomes.json")?.to_owned())).collect();
    assert!(!names.is_empty());
    for name in names {
        let expected = fs::read(folder.join(format!("{name}.outcomes.json"))).unwrap();
        let expected: Vec<String> = serde_json::from_slice(&expected).unwrap();
        assert_eq!(outputs(&folder, &[&format!("{name}.js")]), expected, "{name}");
    }
}

#[test]
fn each_example_has_a_race_that_its_fix_ends() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/races");
    for (name, count) in [("stale-search", 2), ("lost-update", 3), ("cache-stampede", 3)] {
        assert_eq!(outputs(&folder, &[&format!("{name}.js")]).len(), count, "{name}");
        assert_eq!(outputs(&folder, &[&format!("{name}-fixed.js")]).len(), 1, "{name}");
    }
}

#[test]
fn the_timing_model_has_its_bounds() {
    let cases: [(&str, &[&str]); 6] = [
        ("setTimeout(say('a'), 10); setTimeout(say('b'), 6); setTimeout(say('c'), 2)", &["bca", "cab", "cba"]),
        ("setTimeout(say('a'), 16); setTimeout(say('b'), 10)", &["ba"]),
        ("setTimeout(say('a')); setTimeout(say('b')); setImmediate(say('i'))", &["abi", "aib", "iab"]),
        ("fetch('http://h/').then(say('r')); setImmediate(say('i'))", &["ir"]),
        ("fetch('http://h/range').then(() => setTimeout(say('a'), 30)); setTimeout(say('b'), 100)", &["ab", "ba"]),
        ("fetch('http://h/range').then(() => setTimeout(say('a'), 10)); setTimeout(say('b'), 100)", &["ab"]),
    ];
    for (code, expected) in cases {
        assert_eq!(orders("explore-model", code), expected, "{code}");
    }
}

#[test]
fn independent_requests_are_not_reordered() {
    let start = "let winner; const all = Array.from({ length: 12 }, async (_, i) => {
        const text = await (await fetch(`http://h/${i}`)).text(); if (i === 3 || i === 7) winner = i; return text; });";
    for (host, end) in [
        ("node", "Promise.all(all).then(() => console.log(winner))"),
        ("node", "process.on('exit', () => console.log(winner))"),
        ("node", "(async () => { for (const one of all) await one; console.log(winner); })()"),
        ("browser", "Promise.all(all).then(() => console.log(winner))"),
    ] {
        let folder = folder_with("explore-twelve", &format!("{start}{end}"));
        assert_eq!(outputs(&folder, &["main.js", "--host", host]), ["3\n", "7\n"]);
        assert!(explore(&folder, &["main.js", "--host", host])["schedules"].as_u64() < Some(100));
    }
}

#[test]
fn failures_are_outcomes() {
    let program = "let first, wake; const woken = new Promise((resolve) => (wake = resolve));
        for (const name of 'abc') fetch('http://h/').then(() => { if ((first ??= name) === 'a') wake(); else if (first === 'b') null.x; });
        (async () => await woken)();";
    let report = explore(&folder_with("explore-failures", program), &["main.js"]);
    assert_eq!(field_of_each(&report, "ending"), ["error", "ok", "stuck"]);
}

#[test]
fn random_numbers_are_searched_by_seed() {
    let program = "for (const name of 'ab') setTimeout(console.log, Math.random() * 1000, name)";
    let folder = folder_with("explore-seeds", program);
    assert_eq!(outputs(&folder, &["main.js"]), ["a\nb\n", "b\na\n"]);
    assert!(run_in(&folder, &["explore", "main.js"], "").stdout.contains("only for the 20 seeds"));
}

#[test]
fn a_search_that_runs_out_says_so_on_any_number_of_cores() {
    let folder =
        folder_with("explore-budget", "let n = 0; for (let i = 0; i < 9; i++) fetch('http://h/').then(() => n++)");
    let [one, three] =
        ["-j1", "-j3"].map(|jobs| run_in(&folder, &["explore", "main.js", "--max-schedules=300", jobs], ""));
    assert_eq!((one.code, &one.stdout), (3, &three.stdout));
    assert!(one.stdout.contains("not complete") && one.stdout.contains("last 30 were random"), "{}", one.stdout);
}

#[test]
fn a_token_fits_only_its_program() {
    let folder = folder_with("explore-token", "setTimeout(console.log, 0, 'a'); setImmediate(console.log, 'b')");
    let report = explore(&folder, &["main.js"]);
    let token = report["outcomes"][1]["schedule"].as_str().unwrap();
    assert!(run_in(&folder, &["trace", "main.js", "--schedule", token], "").stdout.contains('b'));
    for (code, token) in [("0", token), ("setTimeout(Object, 9); setTimeout(Object, 8)", token), ("0", "nonsense")] {
        let replay = run_in(&folder, &["-e", code, "--schedule", token], "");
        assert!(replay.code == 2 && replay.stderr.contains("loopscope explore"), "{}", replay.stderr);
    }
}

/// Users keep tokens in their own tests. These are from the first version, and must never be refreshed.
#[test]
fn stored_tokens_still_replay() {
    let late_reply = "fetch('http://h/range').then(() => setTimeout(say('a'), 30)); setTimeout(say('b'), 100)";
    for (host, code, token, expected) in [
        ("node", "setTimeout(say('a')); setImmediate(say('b'))", "sACi6AEBAKo", "b\na\n"),
        ("node", "setTimeout(say('a'), 10); setTimeout(say('b'), 8)", "sAC3IgHQD-8", "a\nb\n"),
        ("node", late_reply, "sADyIgK4jgOb", "b\na\n"),
        ("node", "for (const name of 'ab') require('fs').stat('.', say(name))", "sACMlwMAAf8", "b\na\n"),
        ("node", "for (const name of 'ab') setTimeout(say(name), Math.random() * 1000)", "sAIAJQ", "a\nb\n"),
        ("browser", "for (const name of 'ab') fetch('http://h/').then(say(name))", "sADJPwAB-g", "b\na\n"),
    ] {
        let folder = folder_with("explore-stored", &format!("const say = (text) => () => console.log(text);\n{code}"));
        let replay = run_in(&folder, &["main.js", "--host", host, "--schedule", token], "");
        assert_eq!((replay.code, replay.stdout.as_str()), (0, expected), "{code}\n{}", replay.stderr);
    }
}

#[test]
fn a_token_that_cannot_be_read_says_why() {
    for (token, reason) in [("sADJPwAB", "only a part"), ("sADJPwAC-g", "not a token"), ("sQDJPwAB2w", "later version")]
    {
        let replay = run_in(&folder_with("explore-unreadable", ""), &["main.js", "--schedule", token], "");
        assert!(replay.code == 2 && replay.stderr.contains(reason), "{}", replay.stderr);
    }
}

#[test]
fn what_a_built_in_reads_on_its_own_is_in_the_race() {
    const START: &str = "const list = [1], nested = [list], object = {}; let result;
        process.on('exit', () => console.log(result));";
    for (write, read) in [
        ("list.push(2)", "nested.flat()"),
        ("list.push(2)", "[0].flatMap(() => list)"),
        ("list.push(2)", "JSON.stringify(new class { toJSON() { return list; } })"),
        ("list.push(2)", "JSON.stringify({ get key() { return list; } })"),
        ("list.push(2)", "JSON.stringify(0, (key, value) => key ? value : list)"),
        ("list.push(2)", "new Map(nested.values())"),
        ("list.push(2)", "Object.fromEntries(function* () { yield list; }())"),
        ("list.push(2)", "Object.fromEntries({ [Symbol.iterator]: () => nested.values() })"),
        ("object.valueOf = () => 1", "object + 1"),
        ("object.then = (resolve) => resolve(1)", "(await object) === 1"),
    ] {
        let race = format!(
            "fetch('http://h/').then(() => {{ {write} }}); fetch('http://h/').then(async () => {{ result = {read} }})"
        );
        assert_eq!(outputs(&folder_with("explore-reads", &format!("{START}{race}")), &["main.js"]).len(), 2, "{read}");
    }
}

#[test]
fn printing_for_ever_is_a_limit() {
    let program = "const text = 'x'.repeat(1e6); for (;;) console.error(text)";
    let finished = run_in(&folder_with("explore-flood", program), &["explore", "main.js"], "");
    assert!(finished.code == 1 && finished.stdout.contains("It hits a limit: stopped at the memory limit of 2 GiB"));
}

#[test]
fn writes_stay_off_the_disk() {
    let program = "const fs = require('fs'); for (const text of 'ab') fs.appendFile('log', text, () => {});
        process.on('exit', () => console.log(fs.readFileSync('log', 'utf8')))";
    let folder = folder_with("explore-writes", program);
    assert_eq!(field_of_each(&explore(&folder, &["main.js", "--allow-write", "."]), "stdout"), ["ab\n", "ba\n"]);
    assert!(!folder.join("log").exists());
}

/// A callback's body, which may start more work while `budget` lasts.
fn random_body(dice: &mut Rng, budget: &mut u32, is_top: bool) -> String {
    let (value, key) = (dice.u8(..), dice.u8(..2));
    let mut body = match dice.u8(..10) {
        0 => format!("console.log({value});"),
        1 => format!("a = {value};"),
        2 => "b = a;".to_owned(),
        3 => format!("o.key{key} = {value};"),
        4 => format!("map.set({key}, {value});"),
        5 => format!("list.push({value});"),
        6 => "clearTimeout(timer);".to_owned(),
        _ => String::new(),
    };
    while *budget > 0 && (is_top || dice.u8(..3) == 0) {
        *budget -= 1;
        let next = format!("() => {{ {} }}", random_body(dice, budget, false));
        body += &match dice.u8(..8) {
            0 => format!("timer = setTimeout({next}, {});", [0, 2, 30, 60][dice.usize(..4)]),
            1 => format!("setTimeout({next}, {key});"),
            2 => format!("setImmediate({next});"),
            3 => format!("fs.stat(__filename, {next});"),
            4 => format!("fs.readFile(__filename, {next});"),
            5 => format!("Promise.all([get('any'), get('range').then({next})]).then(() => a = {value});"),
            6 => format!("(async (p, q) => {{ await p; await q; b = a; }})(get('any'), get('any').then({next}));"),
            _ => format!("get('{}').then({next});", ["any", "range"][usize::from(key)]),
        };
    }
    body
}

#[test]
fn skipping_loses_no_outcome() {
    const START: &str = "const fs = require('fs'), get = (path) => fetch(`http://h/${path}`);
        let a, b, timer; const o = {}, map = new Map(), list = [];
        process.on('exit', () => console.log(a, b, o, map, list));";
    let mut compared = 0;
    for seed in 0..40 {
        let body = random_body(&mut Rng::with_seed(seed), &mut 3, true);
        let folder = folder_with("explore-random", &format!("{START}\n{body}"));
        let skipping = explore(&folder, &["main.js", "--max-schedules=500"]);
        if skipping["complete"] == true {
            let plain = explore(&folder, &["main.js", "--max-schedules=500", "--no-skipping"]);
            let (found, all) = (field_of_each(&skipping, "stdout"), field_of_each(&plain, "stdout"));
            assert!(all.iter().all(|output| found.contains(output)), "{body}");
            assert!(plain["complete"] == false || found == all, "{body}");
            compared += 1;
        }
    }
    assert!(compared >= 30, "only {compared} searches were complete");
}
