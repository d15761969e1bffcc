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
