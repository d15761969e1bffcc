//! Pins what the examples, their traces and the diagnostics print. `INSTA_UPDATE=always cargo test` refreshes it.

use std::fs;
use std::path::Path;
use std::process::Command;

fn pin_programs_in(folder: &str, title: &str, arguments: &[&str]) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files = fs::read_dir(root.join(folder)).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let programs: Vec<_> =
        files.filter(|name| [".js", ".mjs", ".html"].iter().any(|ending| name.ends_with(ending))).collect();
    assert!(!programs.is_empty());
    for name in programs {
        let mut command = Command::new(env!("CARGO_BIN_EXE_loopscope"));
        let output = command
            .current_dir(root.join(folder))
            .args(arguments)
            .args([&name, "--seed", "0", "--timezone", "UTC"])
            .output()
            .unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        let report = format!("{stdout}--- standard error\n{stderr}--- exit code {}", output.status.code().unwrap());
        insta::assert_snapshot!(format!("{title}-{name}"), report);
    }
}

#[test]
fn examples() {
    pin_programs_in("examples", "examples", &[]);
}

#[test]
fn traces() {
    pin_programs_in("examples", "trace", &["trace"]);
}

#[test]
fn stages() {
    let code = "function counter(step) { let count = 0\n return () => count += step / 2 }";
    for stage in ["tokens", "ast", "scopes", "tree"] {
        let output =
            Command::new(env!("CARGO_BIN_EXE_loopscope")).args(["inspect", stage, "-e", code]).output().unwrap();
        insta::assert_snapshot!(format!("inspect-{stage}"), String::from_utf8(output.stdout).unwrap());
    }
}

#[test]
fn diagnostics() {
    pin_programs_in("tests/diagnostics", "diagnostics", &[]);
}
