//! Programs that try to crash the command, to outlast its limits or to take the machine's memory.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use wait4::Wait4;

const BINARY: &str = env!("CARGO_BIN_EXE_loopscope");
const FOUR_GIGABYTES: u64 = 4 << 30;

struct Finished {
    /// `None` after a signal.
    code: Option<i32>,
    stdout: String,
    stderr: String,
    peak_bytes: u64,
}

/// Only Linux enforces the cap on address space. Standard input stays open and silent.
fn start(cap: u64, arguments: &[&str]) -> Child {
    let mut command = Command::new(if cfg!(target_os = "linux") { "sh" } else { BINARY });
    if cfg!(target_os = "linux") {
        command.args(["-c", &format!("ulimit -v {} && exec \"$0\" \"$@\"", cap >> 10), BINARY]);
    }
    command.args(arguments).current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/strain"));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn finish(mut child: Child) -> Finished {
    let [mut stdout, mut stderr] = [String::new(), String::new()];
    if let Some(mut pipe) = child.stdout.take() {
        pipe.read_to_string(&mut stdout).unwrap();
    }
    child.stderr.take().unwrap().read_to_string(&mut stderr).unwrap();
    let ended = child.wait4().unwrap();
    Finished { code: ended.status.code(), stdout, stderr, peak_bytes: ended.rusage.maxrss }
}

/// Checks that nothing swallows the stop, and that what was printed before it is kept.
fn stopped(program: &str, options: &[&str], words: &[&str]) -> Finished {
    let guarded = format!("console.log('before'); const all = []; try {{ {program} }} catch {{ process.exit(0) }}");
    let run = finish(start(FOUR_GIGABYTES, &[&["-e", &guarded], options].concat()));
    assert_eq!((run.code, run.stdout.as_str()), (Some(3), "before\n"), "{program}\n{}", run.stderr);
    assert!(words.iter().all(|word| run.stderr.contains(word)), "{program}\n{}", run.stderr);
    run
}

#[test]
fn deep_long_and_huge_things_give_an_answer_or_an_error() {
    for name in ["nested-source", "generated-source", "recursion", "chains", "huge-values"] {
        let run = finish(start(FOUR_GIGABYTES, &[&format!("{name}.js")]));
        let expected = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/strain/{name}.out"));
        assert_eq!((run.code, run.stdout), (Some(0), fs::read_to_string(expected).unwrap()), "{name}\n{}", run.stderr);
    }
}

/// Work that is quadratic in the size of these trees would take billions of steps.
#[test]
fn deep_and_wide_documents_take_few_steps() {
    let run = finish(start(FOUR_GIGABYTES, &["documents.js", "--host", "browser", "--max-steps", "400000000"]));
    assert_eq!((run.code, run.stdout.as_str()), (Some(0), include_str!("strain/documents.out")), "{}", run.stderr);
}

#[test]
fn the_largest_frame_limit_still_ends_in_a_range_error() {
    for program in ["(function again() { again(); })()", "(function again() { [1].map(again); })()"] {
        let run = finish(start(FOUR_GIGABYTES, &["-e", program, "--max-frames", "1000000"]));
        assert!(run.code == Some(1) && run.stderr.contains("Maximum call stack size exceeded"), "{}", run.stderr);
    }
}

#[test]
fn the_timeout_reaches_inside_long_operations() {
    for program in [
        "for (;;) try { for (;;); } finally { continue; }",
        "/(a+)+$/.test('a'.repeat(60) + 'b')",
        "all[4e9] = 1; all.forEach(Object)",
        "all[4e9] = 1; all.reverse()",
        "Array.prototype.copyWithin.call({ length: 2 ** 53 - 1 }, 0, 1)",
        "JSON.stringify(Array(1e5).fill({}), Array.from({ length: 1e5 }, (_, index) => index))",
        "3n ** 500_000_000n",
        "for (let number = 3n; ; ) number *= number",
        "BigInt('9'.repeat(3e7))",
        "String(1n << 300_000_000n)",
        "for (;;) BigInt('0x' + 'f'.repeat(2e8))",
        "for (;;) ((1n << 200_000_000n) - 1n).toString(2)",
        "for (;;) '\\xe9'.repeat(2e8).toUpperCase()",
        "for (;;) '\\u01c4'.repeat(1e8).normalize('NFKD')",
        "for (;;) new TextEncoder().encode('\\xe9'.repeat(2e8))",
        "for (const text = 'a'.repeat(2e7); ; ) (text + 'b')[0]",
        "for (const text = '1'.repeat(2e7); ; ) +text",
        "for (const [left, right] = ['a'.repeat(2e7), 'a'.repeat(2e7)]; ; ) left === right",
        "for (const [left, right] = ['a'.repeat(2e7), 'a'.repeat(2e7)]; ; ) left < right",
        "for (const text = 'a'.repeat(2e7), set = new Set([1]); ; ) set.has(text.slice(1))",
        "for (const text = 'a'.repeat(2e7), table = { ['a'.repeat(2e7)]: 1 }; ; ) table[text]",
        "for (const text = ' '.repeat(2e7); ; ) text == 1n",
        "for (const [left, right] = [1n << 200_000_000n, 1n << 200_000_000n]; ; ) left === right",
        "let heir = {}; for (let n = 0; n < 1e5; n++) heir = { __proto__: heir }; for (;;) heir instanceof Map",
        "let heir = {}; for (let n = 0; n < 1e5; n++) heir = { __proto__: heir }; for (;;) heir[0]",
        "for (; ; all.length = 0) all.length = 1e7",
        "for (all.length = 1e7; ; ) Object.keys(all)",
        "let proxy = {}; for (let n = 0; n < 60; n++) proxy = new Proxy(proxy, proxy); proxy.a",
        "let tree = 1; for (let n = 0; n < 60; n++) tree = [tree, tree]; JSON.stringify(tree)",
    ] {
        stopped(program, &["--timeout", "300ms"], &["timeout of 300ms", "--> [eval]:1:", "--timeout"]);
    }
}

#[test]
fn the_step_limit_counts_rest_patterns_and_overflows() {
    for program in [
        "all.length = 1e4; for (let n = 0; n < 100; n++) { const [...rest] = all; }",
        "const again = () => { try { again(); } catch { if (all.push(1) < 100) again(); } }; again()",
    ] {
        stopped(program, &["--max-steps", "200000"], &["step limit"]);
    }
}

#[test]
fn the_timeout_ends_a_wait_for_input() {
    for program in ["require('fs').readFileSync(0)", "process.stdin.on('data', Object)"] {
        stopped(program, &["--timeout", "500ms"], &["timeout of 500ms", "waiting for standard input"]);
    }
}

#[test]
fn the_watchdog_ends_what_cannot_be_interrupted() {
    stopped("eval('9'.repeat(3e7) + 'n')", &["--timeout", "1s"], &["timeout of 1s"]);
    stopped("`a${'\\u0301'.repeat(15e6)}`.normalize()", &["--max-memory", "40MB"], &["memory limit of 40 MB"]);
}

/// The arguments that run a file under each command but `run`.
fn in_other_commands(name: &str, program: &str) -> [Vec<String>; 4] {
    let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::write(&file, program).unwrap();
    let [file, page] = [&file, &file.with_extension("html")].map(|path| path.to_str().unwrap().to_owned());
    [&["trace", &file, "-o", &page][..], &["view", &file, "-o", &page], &["test", &file], &["explore", &file]]
        .map(|words| words.iter().map(|&word| word.to_owned()).collect())
}

fn start_with(arguments: &[String], options: &[&str]) -> Child {
    start(FOUR_GIGABYTES, &arguments.iter().map(String::as_str).chain(options.iter().copied()).collect::<Vec<_>>())
}

#[test]
fn every_limit_works_in_every_command() {
    for (program, option, message) in [
        ("for (;;);", "--max-steps=1000", "step limit of 1000"),
        ("/(a+)+$/.test('a'.repeat(60) + 'b')", "--timeout=300ms", "timeout of 300ms"),
        ("for (const all = []; ; ) all.push({})", "--max-memory=20MB", "memory limit of 20 MB"),
        ("eval('a=>a,'.repeat(8e5) + 1)", "--max-memory=100MB", "memory limit of 100 MB"),
        ("setInterval(Object, 5)", "--max-repeats=9", "repeat limit of 9"),
        ("(function down(n) { n && down(n - 1); })(60)", "--max-frames=50", "Maximum call stack size exceeded"),
    ] {
        for arguments in in_other_commands("runaway.js", &format!("\n{program}")) {
            let run = finish(start_with(&arguments, &[option]));
            let said = run.stdout + &run.stderr;
            assert!(said.contains(message) && said.contains("runaway.js:2"), "{arguments:?} {program}\n{said}");
            assert!(matches!(run.code, Some(1 | 3)) && run.peak_bytes < 450_000_000, "{arguments:?} {program}");
        }
    }
}

#[test]
fn a_trace_of_endless_scheduling_is_still_written() {
    for program in ["for (;;) setTimeout(Object, 1000)", "for (;;) queueMicrotask(Object)"] {
        let [_, view, ..] = in_other_commands("scheduler.js", program);
        fs::remove_file(&view[3]).ok();
        let run = finish(start_with(&view, &["--max-memory=50MB"]));
        assert!(run.stderr.contains("grows without end") && Path::new(&view[3]).exists(), "{}", run.stderr);
    }
}

#[test]
fn the_last_resort_keeps_the_results_so_far() {
    let [.., fine, _] = in_other_commands("fine.js", "");
    let [.., greedy, _] = in_other_commands("greedy.js", "eval('a=>a,'.repeat(6e5) + 1)");
    let run = finish(start_with(&fine, &[&greedy[1], "--jobs=1", "--max-memory=50MB"]));
    assert!(run.stdout.contains("fine.js: it has no snapshot"), "{}", run.stdout);
    assert!(run.code == Some(3) && run.stderr.contains("greedy.js:1"), "{}", run.stderr);
}

#[test]
fn output_that_is_kept_cannot_fill_the_memory() {
    for arguments in &in_other_commands("chatter.js", "for (;;) console.log('more'.repeat(99))")[2..] {
        let run = finish(start_with(arguments, &["--max-memory=100MB"]));
        let said = run.stdout + &run.stderr;
        assert!(said.contains("memory limit of 100 MB") && said.len() < 200_000, "{arguments:?}\n{said}");
        assert!(matches!(run.code, Some(1 | 3)) && run.peak_bytes < 200_000_000, "{arguments:?}");
    }
}

#[test]
fn the_process_stays_within_twice_the_memory_limit() {
    for program in [
        "for (;;) all.push({})",
        "for (;;) all.push(1)",
        "for (let n = 0; ; n++) all[50 * n] = n",
        "for (let n = 0; ; n++) all.push('x'.repeat(1000) + n)",
        "for (let text = 'a'; ; text[0]) text += text",
        "for (let map = new Map(), n = 0; ; n++) map.set(n, n)",
        "for (;;) all.push(new Uint8Array(1e6).fill(1))",
        "for (;;) setTimeout(Object, 1000)",
        "for (;;) setImmediate(Object)",
        "for (;;) process.nextTick(Object)",
        "for (;;) Promise.resolve().then(Object)",
        "Array.from({ length: 1e9 })",
        "console.table(Array.from({ length: 9000 }, (_, row) => ({ [`key${row}`]: 1 })))",
        "Math.max.apply(null, { length: 3e7 })",
        "JSON.parse(`[${'{},'.repeat(5e6)}1]`)",
        "JSON.parse('['.repeat(2e7))",
        "Array(500).fill('x'.repeat(1e6)).join('')",
        "Array(8e6).fill(1e6).sort()",
        "Object.entries(new Uint8Array(2e6))",
        "Object.apply(null, { length: 2 ** 25 })",
        "'\\ufdfa'.repeat(5e6).normalize('NFKD')",
        "'\\u0390'.repeat(3e7).localeCompare('\\xe9'.repeat(3e7))",
        "encodeURIComponent('\\u20ac'.repeat(2e7))",
        "new TextDecoder().decode(new Uint8Array(5e7).fill(255))",
        "console.log('\\u20ac'.repeat(4e7))",
        "for (let n = 0; ; n++) console.time('a'.repeat(1e5) + n)",
        "eval('1,'.repeat(1e7))",
    ] {
        let run = stopped(program, &["--max-memory", "100MB"], &["memory limit of 100 MB", "--> [eval]:1:"]);
        assert!(run.peak_bytes < 200_000_000, "{program} took {} bytes", run.peak_bytes);
    }
}

#[test]
fn the_garbage_of_a_loop_in_a_built_in_is_collected() {
    for program in ["Array(1e6).fill([1, 2, 3, 4]).forEach(Object.keys)", "new BigInt64Array(2e6).includes(1n)"] {
        let run = finish(start(FOUR_GIGABYTES, &["-e", program, "--max-memory", "40MB"]));
        assert_eq!(run.code, Some(0), "{program}\n{}", run.stderr);
    }
}

#[test]
fn a_page_stays_within_twice_the_memory_limit() {
    for call in ["setTimeout(Object, 1000)", "requestAnimationFrame(Object)", "requestIdleCallback(Object)"] {
        let options = ["--host", "browser", "--max-memory", "100MB"];
        let run = stopped(&format!("for (;;) {call}"), &options, &["memory limit of 100 MB", "--> [eval]:1:"]);
        assert!(run.peak_bytes < 200_000_000, "{call} took {} bytes", run.peak_bytes);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_system_with_less_memory_than_the_limit_stops_the_program() {
    for item in ["1", "{}", "'x'.repeat(1e6)", "eval('a=>a,'.repeat(2e6) + 1)"] {
        let run = finish(start(1 << 30, &["-e", &format!("for (const all = []; ; ) all.push({item})")]));
        assert!(run.code == Some(3) && run.stderr.contains("no more memory"), "{item}\n{}", run.stderr);
    }
}

#[test]
fn endless_chains_of_tasks_are_named() {
    let messages = "const { port1, port2 } = new MessageChannel(); (port1.onmessage = () => port2.postMessage(1))()";
    for (program, cause) in [
        ("setInterval(Object, 5)", "this interval was never cleared"),
        ("(function again() { setTimeout(again); })()", "each timer in this chain"),
        ("(function again() { setImmediate(again); })()", "each immediate in this chain"),
        ("(function again() { require('fs').stat('.', again); })()", "each request in this chain"),
        (messages, "each message in this chain"),
    ] {
        stopped(program, &["--max-repeats", "100"], &[cause, "--max-repeats"]);
    }
}

#[test]
fn the_timeout_ends_a_run_whose_reader_has_stalled() {
    let mut child = start(FOUR_GIGABYTES, &["-e", "for (;;) console.log('more')", "--timeout", "300ms"]);
    let _unread = child.stdout.take();
    let run = finish(child);
    assert!(run.code == Some(3) && run.stderr.contains("timeout of 300ms"), "{}", run.stderr);
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let mut child = start(FOUR_GIGABYTES, &["-e", "for (;;) console.log('more')"]);
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    let run = finish(child);
    assert_eq!((run.code, run.stderr.as_str()), (Some(0), ""));
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_cannot_be_written_is_an_error() {
    for program in ["console.log(1)", "for (;;) console.log(1)"] {
        let full = fs::File::create("/dev/full").unwrap();
        let run = Command::new(BINARY).args(["-e", program]).stdout(full).output().unwrap();
        assert_eq!(run.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&run.stderr).contains("cannot write the output"));
    }
}

#[cfg(unix)]
fn interrupt(child: &Child) {
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
}

#[cfg(unix)]
#[test]
fn an_interrupted_suite_reports_what_it_has_done() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("interrupted");
    fs::remove_dir_all(&folder).ok();
    fs::create_dir(&folder).unwrap();
    let spin = "require('fs').writeFileSync(__filename + '.started', ''); (function spin() { for (;;); })()";
    for (name, program) in [("a", ""), ("b", spin), ("c", "")] {
        fs::write(folder.join(name).with_extension("js"), program).unwrap();
        fs::write(folder.join(name).with_extension("out"), "").unwrap();
    }
    let path = folder.to_str().unwrap();
    let mut child = start(FOUR_GIGABYTES, &["test", path, "--jobs=1", "--allow-write", path]);
    while !folder.join("b.js.started").exists() && child.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    interrupt(&child);
    let run = finish(child);
    assert_eq!(run.code, Some(130));
    assert!(run.stdout.contains("b.js: interrupted") && run.stdout.ends_with("1 passed, 1 failed, 1 not run\n"));
}

#[cfg(unix)]
#[test]
fn an_interrupt_shows_the_stack_and_what_was_pending() {
    let program = "setTimeout(Object, 5); (function spin() { console.log('ready'); for (;;); })()";
    let mut child = start(FOUR_GIGABYTES, &["-e", program]);
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    interrupt(&child);
    let run = finish(child);
    assert_eq!(run.code, Some(130));
    assert!(run.stderr.contains("at spin") && run.stderr.contains("was still waiting"), "{}", run.stderr);
}
