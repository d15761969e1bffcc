//! The `loopscope` command as a person meets it: exit codes, diagnostics, limits and confinement.

mod command;

use std::path::Path;

use command::{Finished, folder_of, run_in};

fn eval(code: &str, options: &[&str]) -> Finished {
    run_in(Path::new(env!("CARGO_TARGET_TMPDIR")), &[&["-e", code], options].concat(), "")
}

#[test]
fn a_failure_names_its_place_and_its_likely_cause() {
    let starving = "setTimeout(Object); (function again() { Promise.resolve().then(again); })()";
    let failures: &[(&str, &[&str], i32, &str)] = &[
        ("Console.log('hi')", &[], 1, "did you mean `console`?"),
        ("const total = 1; totl", &[], 1, "did you mean `total`?"),
        ("document.title", &[], 1, "--host browser"),
        ("Temporal.Now", &[], 1, "leaves `Temporal` out"),
        ("require('http')", &[], 1, "'node:http' is part of Node"),
        ("let count: number = 1", &[], 1, "TypeScript"),
        ("throw 'text'", &[], 1, "Uncaught 'text'"),
        ("(function deeper() { deeper(); })()", &["--max-frames", "100"], 1, "the same frame 98 more times"),
        ("(async () => { await new Promise(Object); })()", &[], 0, "this await never finished"),
        ("try { for (;;); } finally { process.exit(0); }", &["--max-steps", "5000"], 3, "raise --max-steps"),
        ("for (;;);", &["--timeout", "50ms"], 3, "raise --timeout"),
        ("for (const all = []; ; ) all.push({})", &["--max-memory", "20MB"], 3, "raise --max-memory"),
        ("setInterval(Object, 5)", &["--max-repeats", "10"], 3, "this interval was never cleared"),
        (starving, &["--max-steps", "50000"], 3, "microtasks keep queueing microtasks"),
    ];
    for &(program, options, code, advice) in failures {
        let run = eval(program, options);
        assert_eq!((run.code, run.stdout.as_str()), (code, ""), "{program}");
        assert!(run.stderr.contains(advice) && run.stderr.contains("--> [eval]:1:"), "{program}\n{}", run.stderr);
    }
}

#[test]
fn a_wrong_command_exits_with_two() {
    let folder = folder_of("wrong", &[("inner/empty.js", b"")]);
    for arguments in [&["absent.js"][..], &["inner"], &["inner/empty.js", "--until", "soon"], &["test", "inner"]] {
        let run = run_in(&folder, arguments, "");
        assert!(run.code == 2 && run.stdout.is_empty() && run.stderr.starts_with("error: "), "{arguments:?}");
    }
}

#[test]
fn options_fix_the_date_the_end_and_the_random_numbers() {
    let ticking = "setInterval(() => console.log(new Date()), 1000); process.on('exit', console.log)";
    let run = eval(ticking, &["--until", "2s", "--now", "2030-01-01", "--timezone", "UTC", "--max-repeats", "1"]);
    assert_eq!((run.code, run.stdout.as_str()), (0, "2030-01-01T00:00:01.000Z\n2030-01-01T00:00:02.000Z\n0\n"));
    let seeded = |seed| eval("console.log(Math.random(), Date.now())", &["--seed", seed]).stdout;
    assert!(seeded("1") == seeded("1") && seeded("1") != seeded("2"));
}

#[test]
fn a_program_sees_only_what_it_is_given() {
    let program = "console.log(process.env, process.argv.slice(1))";
    assert_eq!(eval(program, &[]).stdout, "{} []\n");
    let run = eval(program, &["--env", "SAMPLE", "--env", "A=1", "--", "--flag"]);
    assert_eq!(run.stdout, "{ SAMPLE: 'ours', A: '1' } [ '--flag' ]\n");
}

#[test]
fn a_program_may_come_from_standard_input_or_read_it() {
    let folder =
        folder_of("input", &[("echo.mjs", b"for await (const chunk of process.stdin) console.log(`${chunk}`)")]);
    assert_eq!(run_in(&folder, &["-"], "console.log(1 + 1)").stdout, "2\n");
    assert_eq!(run_in(&folder, &["echo.mjs"], "typed").stdout, "typed\n");
}

#[test]
fn a_byte_order_mark_names_the_encoding() {
    let wide: Vec<u8> = "\u{feff}console.log('é')".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let folder = folder_of("encodings", &[("wide.js", &wide), ("wide.out", "\u{feff}é\r\n".as_bytes())]);
    assert_eq!(run_in(&folder, &["test", "."], "").stdout, "1 passed, 0 failed\n");
}

#[cfg(unix)]
#[test]
fn neither_links_nor_parents_lead_out_of_bounds() {
    let program = "const fs = require('fs'), [, , verb, path] = process.argv;
        const actions = { read: fs.readFileSync, write: (path) => fs.writeFileSync(path, ''), require };
        try { actions[verb](`${__dirname}/${path}`); console.log('allowed'); } catch (error) { console.log(error.message); }";
    let files: &[(&str, &[u8])] = &[
        ("app/main.js", program.as_bytes()),
        ("app/package.json", b"{}"),
        ("app/.env", b""),
        ("app/out/old", b""),
        ("other/secret.js", b""),
    ];
    let folder = folder_of("confinement", files);
    for (target, link) in
        [("../../other", "app/out/away"), ("../../other/new", "app/out/dangling"), (".env", "app/alias")]
    {
        std::os::unix::fs::symlink(target, folder.join(link)).unwrap();
    }
    let attempt = |option: &str, place: &str, verb: &str, path: &str| {
        run_in(&folder, &["app/main.js", option, place, "--", verb, path], "").stdout
    };
    for path in [".env", "alias", "../other/secret.js", "out/away/secret.js", "out/away/../other/secret.js"] {
        assert!(attempt("--allow-write", "app/out", "read", path).contains("--allow-read"), "{path}");
        assert_eq!(attempt("--allow-read", ".", "read", path), "allowed\n", "{path}");
    }
    assert!(attempt("--allow-write", "app/out", "require", "out/away/secret").contains("--allow-read"));
    for path in ["new", "out/../new", "out/away/new", "out/dangling"] {
        assert!(attempt("--allow-write", "app/out", "write", path).contains("--allow-write"), "{path}");
    }
    assert_eq!(attempt("--allow-write", "app/out", "write", "out/new"), "allowed\n");
    assert!(!folder.join("other/new").exists());
}

#[test]
fn completions_know_the_commands_and_their_options() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = run_in(Path::new("."), &["completions", shell], "").stdout;
        assert!(script.contains("repl") && script.contains("max-frames"), "{shell}");
    }
}

#[test]
fn a_stack_names_a_module_by_its_url_and_a_diagnostic_by_its_path() {
    let program = b"console.log(new Error().stack.includes(`at ${import.meta.url}:1:13`));\nnull.name;";
    let run = run_in(&folder_of("url", &[("my module.mjs", program)]), &["my module.mjs"], "");
    assert_eq!(run.stdout, "true\n");
    assert!(run.stderr.contains("at my module.mjs:2:6"), "{}", run.stderr);
}
