//! Files as people save and paste them: each gives the same result, or a message that names the cause and the place.

mod command;

use command::{folder_of, run_in};

const SCRIPT: &str =
    "const text = `é\nb`;\nfetch('/a').then((reply) => reply.text()).then((body) => console.log(text.length, body));\n";
const SCENARIO: &str = "{\n  \"routes\": [{ \"url\": \"/a\", \"method\": \"get\", \"body\": \"naïve\" }]\n}\n";
const OUTPUT: &str = "3 naïve\n";

fn with_mark(text: &str) -> String {
    format!("\u{feff}{}", text.replace('\n', "\r\n"))
}

const SAVERS: [fn(&str) -> Vec<u8>; 5] = [
    |text| text.into(),
    |text| text.replace('\n', "\r\n").into(),
    |text| with_mark(text).into(),
    |text| with_mark(text).encode_utf16().flat_map(u16::to_le_bytes).collect(),
    |text| with_mark(text).encode_utf16().flat_map(u16::to_be_bytes).collect(),
];

#[test]
fn encodings_line_ends_and_names_change_nothing() {
    let page = format!("<!doctype html>\n<script>\n{SCRIPT}</script>\n");
    let executable = format!("#!/usr/bin/env loopscope\n{SCRIPT}");
    let module = format!("{SCRIPT}export {{}};");
    let programs = [
        ("js", executable.as_str(), "node"),
        ("JS", SCRIPT, "browser"),
        ("MJS", &module, "node"),
        ("MJS", &module, "browser"),
        ("HTML", &page, "browser"),
    ];
    for (index, save) in SAVERS.into_iter().enumerate() {
        for (extension, text, host) in programs {
            let text = if host == "node" { text.replace("'/a'", "'http://localhost/a'") } else { text.to_owned() };
            let program = format!("mes élèves/café 1.{extension}");
            let files: &[(&str, &[u8])] = &[
                (&program, &save(&text)),
                ("mes élèves/café 1.scenario.json", &save(SCENARIO)),
                ("mes élèves/café 1.out", &save(OUTPUT)),
                ("mes élèves/café 1.exit", &save("0\n")),
            ];
            let folder = folder_of("saved", files);
            let run = run_in(&folder, &[&program, "--host", host], "");
            assert_eq!((run.code, run.stdout.as_str()), (0, OUTPUT), "{index} {program} {host}: {}", run.stderr);
            let test = run_in(&folder, &["test", ".", "--host", host], "");
            assert!(test.code == 0 && test.stdout.contains("1 passed"), "{index} {program} {host}: {}", test.stdout);
        }
    }
}

#[test]
fn pasted_code_is_explained() {
    for (name, text, cause, place) in [
        ("a.js", "```js\nconsole.log(1)\n```\n", "Markdown fence", "a.js:1:"),
        ("a.js", "```\nconsole.log(1)\n```", "Markdown fence", "a.js:1:"),
        ("a.js", "// From the tutorial\n```js\nconsole.log(1)\n```", "Markdown fence", "a.js:2:"),
        ("a.js", "```js\nconst name = 1;\nconsole.log(`${name}`)\n```", "Markdown fence", "a.js:3:"),
        ("a.js", "```js\nconsole.log(1)\n", "Markdown fence", "a.js:1:"),
        ("a.js", "\nconsole.log(“hi”)", "curly quote", "a.js:2:13"),
        ("a.js", "console.log('hi’)", "curly quote", "a.js:1:13"),
        ("a.js", "let a = 5 – 3", "U+2013", "a.js:1:11"),
        ("a.js", "let a;\u{200b}", "U+200B", "a.js:1:7"),
        ("a.js", "const add = (a: number) => a", "TypeScript", "a.js:1:15"),
        ("a.js", "import type { A } from './a'", "TypeScript", "a.js:1:13"),
        ("a.js", "render(<App />)", "JSX", "a.js:1:8"),
        ("a.html", "<p>\n<script>alert(‘hi’)</script>", "curly quote", "a.html:2:15"),
        ("a.html", "<script src=“b.js”></script>", "curly quotes", "a.html:1:1"),
        ("a.html", "<p>\n<button class='a' id=“b”>", "curly quotes", "a.html:2:1"),
        ("a.html", "<p>\n<script src=absent.js></script>", "cannot load /absent.js", "a.html:2:13"),
    ] {
        let run = run_in(&folder_of("pasted-code", &[(name, text.as_bytes())]), &[name], "");
        assert!(run.stderr.contains(cause) && run.stderr.contains(place), "{text}\n{}", run.stderr);
    }
}

#[test]
fn no_break_spaces_are_white_space() {
    let folder = folder_of("no-break", &[("a.js", "\u{a0}const\u{a0}a = 1; console.log(a)".as_bytes())]);
    assert_eq!(run_in(&folder, &["a.js"], "").stdout, "1\n");
}

#[test]
fn a_pasted_scenario_is_explained() {
    for (text, cause, place) in [
        ("```json\n{}\n```", "Markdown fence", "line 1 column 1"),
        ("{\n  “routes”: []\n}", "curly quote", "line 2 column 3"),
        ("{\"answers\": [\"é\", “no”]}", "curly quote", "line 1"),
        ("{\n\u{a0}\"routes\": []\n}", "no-break space", "line 2 column 1"),
        ("{ 'routes': [] }", "double quotes", "line 1 column 3"),
        ("{\n// none yet\n}", "no comments", "line 2 column 1"),
        ("{\"routes\": [],\n}", "trailing comma", "line 2"),
        ("{\"routes\": [{\"url\": \"/\", \"staus\": 404}]}", "did you mean \"status\"", "routes[0]"),
        ("", "the file is empty", "line 1"),
    ] {
        let folder = folder_of("pasted-scenario", &[("a.js", b""), ("a.scenario.json", text.as_bytes())]);
        let run = run_in(&folder, &["a.js"], "");
        let is_explained = [cause, place, "a.scenario.json"].iter().all(|part| run.stderr.contains(part));
        assert!(run.code == 2 && is_explained, "{text}\n{}", run.stderr);
    }
}

#[test]
fn a_folder_or_a_missing_file_is_named() {
    let folder = folder_of("misnamed", &[("lesson/a.js", b"")]);
    for (arguments, message) in [
        (&["lesson"][..], "lesson is a folder"),
        (&["trace", "lesson"], "lesson is a folder"),
        (&["b.js"], "there is no file b.js"),
        (&["lesson/a.js", "--scenario", "lesson"], "the scenario lesson is a folder"),
        (&["lesson/a.js", "--scenario", "b.json"], "there is no scenario file b.json"),
    ] {
        let run = run_in(&folder, arguments, "");
        assert!(run.code == 2 && run.stderr.contains(message), "{arguments:?}\n{}", run.stderr);
    }
}

#[test]
fn the_files_beside_a_program_may_have_extensions_in_capitals() {
    let files: [(&str, &[u8]); 4] = [
        ("A.JS", b"fetch('http://a.test/').then((reply) => { console.log(reply.status); process.exitCode = 4; })"),
        ("A.SCENARIO.JSON", br#"{ "routes": [{ "url": "*", "status": 201 }] }"#),
        ("A.OUT", b"201\n"),
        ("A.EXIT", b"4"),
    ];
    assert_eq!(run_in(&folder_of("capitals-beside", &files), &["test", "."], "").stdout, "1 passed, 0 failed\n");
}
