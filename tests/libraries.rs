//! Runs real npm libraries, unchanged, and compares with what Node 24 printed.
//!
//! ```text
//! cargo test --test libraries -- --ignored
//! ```
//!
//! The programs and their output are in `libraries/`. The packages that its `package.json` pins go to the target folder.

use std::fs;
use std::path::Path;
use std::process::Command;

#[test]
#[ignore = "installs packages with npm"]
fn libraries_give_what_node_gave() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("libraries");
    fs::create_dir_all(&folder).unwrap();
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/libraries")).unwrap().map(Result::unwrap) {
        fs::copy(entry.path(), folder.join(entry.file_name())).unwrap();
    }
    let npm = if cfg!(windows) { "npm.cmd" } else { "npm" };
    succeed(Command::new(npm).args(["install", "--ignore-scripts", "--no-audit", "--no-fund"]).current_dir(&folder));
    succeed(Command::new(env!("CARGO_BIN_EXE_loopscope")).args(["test", "."]).current_dir(&folder));
}

fn succeed(command: &mut Command) {
    assert!(command.status().is_ok_and(|status| status.success()), "{command:?} failed");
}
