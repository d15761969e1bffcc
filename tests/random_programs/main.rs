//! Compares loopscope with Node 24 on random async programs.
//!
//! ```text
//! cargo test --test random_programs                          the first seeds, against Node's recorded output
//! NODE=node cargo test --test random_programs -- --ignored   1,000 seeds of five programs, against Node itself
//! ```
//!
//! The second takes `SEEDS=FIRST..END`, and with `UPDATE_EXPECTED=1` it records the first seeds again.
//! A file that differs is kept in the target folder.

mod generator;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use rayon::prelude::*;

const RECORDING: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/random_programs/recorded.txt");
const RECORDED_SEEDS: Range<u64> = 0..24;
const ALL_SEEDS: Range<u64> = 0..1000;

#[test]
fn the_first_programs_give_what_node_gave() {
    let recording = fs::read_to_string(RECORDING).unwrap();
    let lines: Vec<_> = recording.lines().collect();
    compare("recorded", RECORDED_SEEDS, |seed, _| lines[seed as usize].to_owned());
}

#[test]
#[ignore = "needs Node 24, named by NODE, and takes minutes"]
fn every_program_gives_what_node_gives() {
    let node = env::var("NODE").expect("NODE must name a Node 24 executable");
    if env::var_os("UPDATE_EXPECTED").is_some_and(|value| value == "1") {
        let lines: String = RECORDED_SEEDS.map(|seed| run(&node, &write_file("live", seed)) + "\n").collect();
        fs::write(RECORDING, lines).unwrap();
    }
    let seeds = env::var("SEEDS").map_or(ALL_SEEDS, |text| parse_range(&text).expect("SEEDS must be like 100..200"));
    compare("live", seeds, |_, program| run(&node, program));
}

fn parse_range(text: &str) -> Option<Range<u64>> {
    let (first, end) = text.split_once("..")?;
    Some(first.parse().ok()?..end.parse().ok()?)
}

fn compare(folder: &str, seeds: Range<u64>, expected: impl Fn(u64, &Path) -> String + Sync) {
    let differs = |&seed: &u64| {
        let program = write_file(folder, seed);
        let (expected, actual) = (expected(seed, &program), run(env!("CARGO_BIN_EXE_loopscope"), &program));
        if expected == actual {
            fs::remove_file(program).unwrap();
        } else {
            println!("{}\n  Node:      {expected}\n  loopscope: {actual}", program.display());
        }
        expected != actual
    };
    let different: Vec<_> = seeds.clone().into_par_iter().filter(differs).collect();
    assert!(different.is_empty(), "{} of the seeds {seeds:?} differ: {different:?}", different.len());
}

fn write_file(folder: &str, seed: u64) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("random_programs").join(folder);
    let program = generator::generate(seed);
    let path = folder.join(format!("{seed}.{}", program.extension));
    fs::create_dir_all(folder).and_then(|()| fs::write(&path, program.text)).unwrap();
    path
}

/// The exit code and the output, on one line.
fn run(executable: &str, program: &Path) -> String {
    let output = Command::new(executable).arg(program).output().expect("the executable starts");
    let stdout = String::from_utf8_lossy(&output.stdout);
    assert!(!stdout.is_empty(), "{} did not run: {}", program.display(), String::from_utf8_lossy(&output.stderr));
    format!("{}: {}", output.status.code().unwrap_or(-1), stdout.trim_end().replace('\n', " "))
}
