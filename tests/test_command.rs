//! `loopscope test`: snapshots, `node:test` files, the filter, JUnit and `--explore`.

mod command;

use std::fs;

use command::{folder_of, run_in};

#[test]
fn update_records_a_named_program_and_follows_its_changes() {
    let folder = folder_of("test-update", &[("a.js", b"console.log('one'); process.exitCode = 4")]);
    let unnamed = run_in(&folder, &["test", ".", "--update"], "");
    assert!(unnamed.code == 2 && unnamed.stderr.contains("found no program"));
    assert_eq!(run_in(&folder, &["test", "a.js", "--update"], "").code, 0);
    assert_eq!(fs::read_to_string(folder.join("a.exit")).unwrap(), "4\n");

    fs::write(folder.join("a.js"), "console.log('two')").unwrap();
    let failed = run_in(&folder, &["test", "."], "");
    assert!(failed.code == 1 && failed.stdout.contains("-one\n+two\n-exit code 4\n"), "{}", failed.stdout);
    assert_eq!(run_in(&folder, &["test", ".", "--update"], "").code, 0);
    assert_eq!(fs::read_to_string(folder.join("a.out")).unwrap(), "two\n");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn a_hung_program_fails_alone_and_is_never_recorded() {
    let folder =
        folder_of("test-hung", &[("hung.js", b"\nfor (;;);"), ("hung.out", b"<"), ("ok.js", b""), ("ok.out", b"")]);
    let finished = run_in(&folder, &["test", ".", "--max-steps=100000", "--update", "--junit", "junit.xml"], "");
    assert!(finished.stdout.contains("hung.js:2") && finished.stdout.ends_with("1 passed, 1 failed\n"));
    let junit = fs::read_to_string(folder.join("junit.xml")).unwrap();
    assert!(junit.contains(r#"tests="2" failures="1""#) && junit.contains("-&lt;"), "{junit}");
    assert_eq!(run_in(&folder, &["test", ".", "--filter", "ok"], "").stdout, "1 passed, 0 failed\n");
    assert_eq!(run_in(&folder, &["test", ".", "--filter", "absent"], "").code, 2);
}

#[test]
fn exploring_names_the_test_that_timing_can_fail() {
    let program = b"const test = require('node:test'), assert = require('assert'), fs = require('fs/promises');
        test('steady', () => fs.stat(__filename));
        test('flaky', async () => {
            let isDone = false;
            fs.stat(__filename).then(() => (isDone = true));
            await new Promise((resolve) => setTimeout(resolve, 20));
            assert.ok(isDone);
        });";
    let folder = folder_of("test-flaky", &[("a.test.js", program)]);
    assert_eq!(run_in(&folder, &["test", "."], "").stdout, "1 passed, 0 failed\n");
    for arguments in [&["test", ".", "--explore"][..], &["explore", "a.test.js"]] {
        let finished = run_in(&folder, arguments, "");
        assert!(finished.code == 1 && finished.stdout.contains(r#"test "flaky" failed"#), "{}", finished.stdout);
    }
}

#[test]
fn blanks_that_an_editor_changed_are_named() {
    let folder = folder_of("test-blanks", &[("a.js", b"process.stdout.write('one \\ntwo')"), ("a.out", b"one\ntwo\n")]);
    let finished = run_in(&folder, &["test", "."], "");
    assert!(finished.code == 1 && finished.stdout.contains("only in blanks"), "{}", finished.stdout);
}
