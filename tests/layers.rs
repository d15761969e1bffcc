//! Holds the directions in which the modules may depend on each other, as docs/architecture.md gives them.

use std::fs;
use std::path::Path;

use walkdir::WalkDir;

const LANGUAGE: [&str; 7] = ["heap", "stack", "runtime", "interpreter", "builtins", "modules", "regexp"];
const ABOVE_THE_LOOP: [&str; 8] = ["session", "hosts", "diagnostics", "trace", "explore", "viewer", "suite", "cli"];

/// Whether the line has `needle`, other than as the start of a longer name.
fn mentions(line: &str, needle: &str) -> bool {
    line.split(needle).skip(1).any(|rest| !rest.starts_with(|next: char| next.is_alphanumeric() || next == '_'))
}

/// The lines of a module's code that mention any of `needles`.
fn uses(module: &str, needles: &[String]) -> Vec<String> {
    let files =
        WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(module)).into_iter().map(Result::unwrap);
    let mut found = Vec::new();
    for file in files.filter(|file| file.path().extension().is_some_and(|extension| extension == "rs")) {
        let text = fs::read_to_string(file.path()).unwrap();
        let lines = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        let offending = lines.filter(|line| needles.iter().any(|needle| mentions(line, needle)));
        found.extend(offending.map(|line| format!("{}: {line}", file.path().display())));
    }
    found
}

fn paths(modules: &[&str]) -> Vec<String> {
    modules.iter().map(|module| format!("crate::{module}")).collect()
}

#[test]
fn the_language_knows_no_host_file_or_clock() {
    let system = ["fs", "io", "net", "env", "process", "thread"].map(|module| format!("std::{module}"));
    let clocks = ["Instant::now", "SystemTime", "Timestamp::now", "Zoned::now"].map(String::from);
    let forbidden =
        [paths(&ABOVE_THE_LOOP), paths(&["event_loop", "system"]), system.to_vec(), clocks.to_vec()].concat();
    assert_eq!(LANGUAGE.map(|module| uses(module, &forbidden)).concat(), [""; 0]);
}

#[test]
fn the_event_loop_knows_no_particular_host() {
    assert_eq!(uses("event_loop", &paths(&ABOVE_THE_LOOP)), [""; 0]);
}

#[test]
fn unsafe_code_stays_in_the_files_that_define_memory() {
    let allowed = uses("", &["allow(unsafe_code)".to_owned()]);
    let mut names: Vec<_> =
        allowed.iter().map(|line| line.split(".rs").next().unwrap().rsplit(['/', '\\']).next().unwrap()).collect();
    names.sort_unstable();
    assert_eq!(names, ["allocator", "frame", "object_cell", "out_of_memory", "pointer", "string_cell", "value"]);
}
