//! The prompt, with its input piped.

mod command;

use std::path::Path;

use command::{Finished, folder_of, run_in};

fn converse(options: &[&str], lines: &[&str]) -> Finished {
    run_in(Path::new(env!("CARGO_TARGET_TMPDIR")), &[&["repl"], options].concat(), &lines.join("\n"))
}

#[track_caller]
fn assert_answers(options: &[&str], lines: &[&str], answers: &[&str]) -> Finished {
    let run = converse(options, lines);
    assert_eq!(run.stdout.lines().collect::<Vec<_>>(), answers, "{options:?}\n{}", run.stderr);
    run
}

const HOSTS: [&[&str]; 2] = [&["--host", "node"], &["--host", "browser"]];

#[test]
fn results_are_printed_as_node_prints_them() {
    let lines = ["'a' + 1", "let x = .5", "_", ".5 + x", "_ * 2", "{ a: [1] }", "{ let y = 2; y }", "path.sep"];
    assert_answers(&[], &lines, &["'a1'", "undefined", "undefined", "1", "2", "{ a: [ 1 ] }", "2", "'/'"]);
    assert_answers(&[], &["var _ = 'mine'", "1", "_"], &["undefined", "1", "'mine'"]);
    let then = ["Promise.resolve(1).then(console.log)"];
    assert_answers(&[], &then, &["Promise { <pending> }", "1"]);
}

#[test]
fn an_unfinished_input_goes_on() {
    let lines = ["function f() {", "  return [1]", "  .map(String)", "}", "f()", "`a", "b`", "{ a: 1,", "b: 2 }"];
    assert_answers(&[], &lines, &["undefined", "[ '1' ]", "'a\\nb'", "{ a: 1, b: 2 }"]);
    assert_answers(&[], &["'a\\", "b'"], &["'ab'"]);
    let run = assert_answers(&[], &["[1,", ".break", "2", "f("], &["2"]);
    assert!(run.stderr.contains("Unexpected end of input"), "{}", run.stderr);
}

#[test]
fn await_moves_the_clock_and_declarations_persist() {
    let lines = [
        "const sleep = (ms, value) => new Promise((wake) => setTimeout(wake, ms, value))",
        "void setTimeout(console.log, 9000, 'last')",
        "const { a } = await sleep(5000, { a: 1 }); let b = await sleep(1000, 2); function c() { return a + b }",
        "for await (const n of [sleep(1, 4)]) b += n",
        "[c(), Math.round(performance.now() / 1000)]",
        "a = 2",
    ];
    for host in HOSTS {
        let run = assert_answers(host, &lines, &["undefined", "undefined", "undefined", "6", "[ 7, 6 ]", "last"]);
        assert!(run.stderr.contains("Assignment to constant variable."), "{}", run.stderr);
    }
}

#[test]
fn no_error_ends_it() {
    for (line, message) in [
        ("missing", "Uncaught ReferenceError: missing is not defined"),
        ("let let", "SyntaxError"),
        ("import fs from 'fs'", "await import("),
        ("await Promise.reject(new RangeError('no'))", "Uncaught RangeError: no"),
        ("await new Promise(Object)", "nothing is left that could settle"),
        ("setTimeout(() => { throw new Error('late'); })", "Uncaught Error: late"),
        ("void Promise.reject(new Error('unheard'))", "Uncaught Error: unheard"),
        ("(function deeper() { deeper(); })()", "Maximum call stack size exceeded"),
    ] {
        for host in HOSTS {
            let run = converse(host, &[line, "6 * 7"]);
            assert!(run.code == 0 && run.stdout.ends_with("42\n") && run.stderr.contains(message), "{line} {host:?}");
        }
    }
}

#[test]
fn a_limit_stops_only_one_input() {
    for (option, amount, line) in [
        ("--max-steps", "100000", "try { for (;;); } finally { console.log('caught'); }"),
        ("--max-steps", "100000", "for (;;) await null"),
        ("--max-steps", "100000", "(function again() { process.nextTick(again); })()"),
        ("--timeout", "200ms", "void setTimeout(() => { for (;;); })"),
        ("--max-memory", "20MB", "{ for (const all = []; ; ) all.push({}); }"),
        ("--max-repeats", "10", "await new Promise(() => setInterval(Object, 5))"),
    ] {
        let run = converse(&[option, amount], &[line, "await new Promise((wake) => setTimeout(wake, 50, 42))"]);
        assert!(run.code == 3 && run.stdout.ends_with("42\n") && !run.stdout.contains("caught"), "{line}");
        assert_eq!(run.stderr.matches(option).count(), 1, "{line}\n{}", run.stderr);
    }
}

#[test]
fn timers_wait_for_the_clock() {
    let lines = [
        "for (const name of 'abcdef') void setTimeout(() => console.log(name), 1000)",
        "void setTimeout(function later() {}, 3000)",
        ".advance 900ms",
        "'not yet'",
        ".advance 100ms",
        ".pending",
        ".run",
        ".clock",
        ".pending",
    ];
    let pending = "in 2000 ms    timeout         function later() {} (REPL2:1)";
    let answers = ["undefined", "undefined", "'not yet'", "a", "b", "c", "d", "e", "f", pending];
    for host in HOSTS {
        assert_answers(host, &lines, &[&answers[..], &["3000 ms", "nothing is pending"]].concat());
    }
}

#[test]
fn it_ends_as_a_program_does() {
    let listening = "void process.on('exit', (code) => console.log('exit', code))";
    assert_eq!(assert_answers(&[], &[listening, "process.exit(4)", "1"], &["undefined", "exit 4"]).code, 4);
    assert_answers(&[], &[listening, "void setInterval(Object, 9)", ".exit"], &["undefined", "undefined", "exit 0"]);
    assert_answers(&["--until", "2s"], &["void setInterval(console.log, 1000, 1)"], &["undefined", "1", "1"]);
}

#[test]
fn files_can_be_loaded_required_and_imported() {
    let files: &[(&str, &[u8])] =
        &[("a.js", b"const a = 1;"), ("b.js", b"exports.b = 2;"), ("c.mjs", b"export const c = 3;")];
    let lines = ".load a.js\n.load d.js\n.nonsense\n[a, require('./b.js').b, (await import('./c.mjs')).c]";
    let run = run_in(&folder_of("repl", files), &["repl"], lines);
    assert_eq!(run.stdout, "undefined\n[ 1, 2, 3 ]\n");
    assert_eq!(run.stderr, "error: there is no file d.js\nerror: there is no command .nonsense; try .help\n");
}

#[cfg(unix)]
#[test]
fn an_interrupt_stops_only_the_running_input() {
    use std::io::{BufRead, BufReader, Write};
    use std::process::{Command, Stdio};

    let mut command = Command::new(env!("CARGO_BIN_EXE_loopscope"));
    let mut child = command.arg("repl").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"let kept = 42; console.log('looping'); for (;;);\nkept").unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), "looping");
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success());
    assert_eq!(lines.collect::<Vec<_>>(), ["42"]);
    assert!(child.wait().unwrap().success());
}
