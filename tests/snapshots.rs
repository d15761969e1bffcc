//! Pins all that the examples and the diagnostics print. `INSTA_UPDATE=always cargo test` refreshes the snapshots.

use std::fs;
use std::path::Path;
use std::process::Command;

fn pin_programs_in(folder: &str) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files = fs::read_dir(root.join(folder)).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let programs: Vec<_> =
        files.filter(|name| [".js", ".mjs", ".html"].iter().any(|ending| name.ends_with(ending))).collect();
    assert!(!programs.is_empty());
    for name in programs {
        let mut command = Command::new(env!("CARGO_BIN_EXE_loopscope"));
        let output =
            command.current_dir(root.join(folder)).args([&name, "--seed", "0", "--timezone", "UTC"]).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        let report = format!("{stdout}--- standard error\n{stderr}--- exit code {}", output.status.code().unwrap());
        insta::assert_snapshot!(format!("{}-{name}", folder.trim_start_matches("tests/")), report);
    }
}

#[test]
fn examples() {
    pin_programs_in("examples");
}

#[test]
fn diagnostics() {
    pin_programs_in("tests/diagnostics");
}
