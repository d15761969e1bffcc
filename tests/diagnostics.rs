//! The likely cause that a message gives, where one limit or error has several.

mod command;

use command::{folder_of, run_in};

#[test]
fn the_cause_fits_the_failure() {
    let too_deep = "[".repeat(5000) + &"]".repeat(5000);
    for (text, code, title, cause) in [
        (too_deep.as_str(), 1, "RangeError: Maximum call stack size exceeded", "nested more than 4000 levels"),
        ("eval('['.repeat(50000))", 1, "RangeError: Maximum call stack size exceeded", "nested too deeply"),
        ("/(a+)+b/.test('a'.repeat(60))", 3, "step limit", "a regular expression here backtracks"),
        ("for (const text = 'a'.repeat(9000); ; ) /a*b/.test(text)", 3, "step limit", "a loop here"),
    ] {
        let folder = folder_of("causes", &[("a.js", text.as_bytes())]);
        let run = run_in(&folder, &["a.js", "--max-steps", "1000000"], "");
        let is_explained = [title, cause, "a.js:1:"].iter().all(|part| run.stderr.contains(part));
        assert!(run.code == code && run.stdout.is_empty() && is_explained, "{}", run.stderr);
    }
}

#[test]
fn common_slips_are_explained() {
    let late = "const early = Promise.reject(new Error('b'));\nsetTimeout(() => early.catch(() => {}))";
    for (arguments, text, parts) in [
        ("a.js", late, ["no handler", "a.js:1:"]),
        ("a.js", "\nPromise.reject('oops')", ["no handler", "a.js:2:"]),
        ("a.js", "(async () => {\nthrow 'oops' })()", ["no handler", "a.js:2:"]),
        ("a.js", "function f() {}\nfunction g() {\n  f();\n", ["Unexpected end of input", "the `{` on line 2"]),
        ("a.js", "import './a'", ["Cannot find module", "with its extension"]),
        ("a.js", "require('fs'); await 1", ["require is not defined", "`await` outside any function"]),
        ("a.js", "\nrequire('fs').writeFile('b', '', () => {})", ["--allow-write", "a.js:2:"]),
        ("a.js --host browser", "await 1", ["needs a module", "a.js:1:"]),
        ("a.js --host browser", "fetch('data.json')", ["no route", "does not reach the files"]),
        (
            "a.js --max-steps=9999",
            "//\nconst fib = (n) => n < 2 || fib(n - 1) + fib(n - 2); fib(99)",
            ["a recursion", "--> a.js:2:"],
        ),
        (
            "a.js --max-steps=9999",
            "function help() { for (let n = 0; n < 99; n++); }\nwhile (true) help()",
            ["a loop here", "--> a.js:2:1"],
        ),
        ("a.js --max-steps=9999", "for (let n = 0; n < 9; n++)\nwhile (n === 5);", ["a loop here", "--> a.js:2:1"]),
        (
            "a.js --max-repeats=9",
            "const sleep = () => new Promise((go) => setTimeout(go));\nwhile (true) await sleep()",
            ["each timer", "`await` at a.js:2"],
        ),
        ("a.js", "\nrequire('fs').promises.readFile('absent')", ["ENOENT", "--> a.js:2:"]),
        ("a.js first", "", ["unexpected argument 'first'", "go after `--`"]),
        ("explore a.js", "fetch('https://a.test/x')", ["no route for GET", "a.scenario.json"]),
        ("explore a.js", "console.log(“hi”)", ["curly quote", "a.js:1:13"]),
        ("test b.js", "", ["there is no file", "b.js"]),
    ] {
        let folder = folder_of("slips", &[("a.js", text.as_bytes())]);
        let run = run_in(&folder, &arguments.split(' ').collect::<Vec<_>>(), "");
        assert!(parts.iter().all(|part| run.stderr.contains(part)), "{arguments}: {text}\n{}", run.stderr);
    }
}
