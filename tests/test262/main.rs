//! Runs the part of test262 that `subset.txt` defines, and compares the failures with `expected-failures.txt`.
//!
//! ```text
//! cargo test --test test262                         the whole subset
//! cargo test --test test262 -- built-ins/Map ...    the tests whose paths start so, with the reason for each failure
//! cargo test --test test262 -- --verbose            also names each test as it starts, to find one that aborts
//! ```
//!
//! | Variable             | Effect                                                         |
//! | -------------------- | -------------------------------------------------------------- |
//! | `TEST262_DIR`        | A checkout of the suite. The default is in the cache folder.   |
//! | `UPDATE_EXPECTED=1`  | Rewrites the list of expected failures, for the tests that ran |
//! | `LOOPSCOPE_STRESS=1` | Collects garbage at every chance, and skips the longest tests  |

mod case;
mod host;
mod run;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use case::Case;
use rayon::prelude::*;
use run::{Runner, Verdict};
use walkdir::WalkDir;

const SUITE_COMMIT: &str = "be13516fb6441b950ba8a3df97eb34062c186972";
const EXPECTED_FAILURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/test262/expected-failures.txt");

fn main() -> ExitCode {
    let (flags, prefixes): (Vec<_>, Vec<_>) = env::args().skip(1).partition(|argument| argument.starts_with('-'));
    let suite = suite_folder();
    if !suite.join("harness").is_dir() {
        let suite = suite.display();
        eprintln!("\n*** SKIPPED test262: the suite is not in {suite} ***\nSet TEST262_DIR, or fetch it:");
        eprintln!("  git clone https://github.com/tc39/test262 {suite} && git -C {suite} checkout {SUITE_COMMIT}\n");
        return if env::var_os("TEST262_DIR").is_some() { ExitCode::FAILURE } else { ExitCode::SUCCESS };
    }
    let is_selected = |name: &str| prefixes.is_empty() || prefixes.iter().any(|prefix| name.starts_with(prefix));
    let verdicts = run_suite(&suite, is_selected, flags.iter().any(|flag| flag == "--verbose"));
    let listed = fs::read_to_string(EXPECTED_FAILURES).expect("the list of expected failures");
    let listed: BTreeSet<_> = listed.lines().collect();

    let mut failed = BTreeSet::new();
    for (name, verdict) in &verdicts {
        if let Verdict::Failed(reason) = verdict {
            failed.insert(name.as_str());
            if !listed.contains(name.as_str()) {
                println!("FAIL {name}: {reason}");
            } else if !prefixes.is_empty() {
                println!("known {name}: {reason}");
            }
        }
    }
    let was_judged = |name: &&str| is_selected(name) && verdicts.get(*name) != Some(&Verdict::TooLongForStress);
    let (expected, not_judged): (BTreeSet<_>, BTreeSet<_>) = listed.into_iter().partition(was_judged);
    expected.difference(&failed).for_each(|name| println!("NO LONGER FAILS {name}"));
    print_totals(&verdicts, failed.len());

    if is_on("UPDATE_EXPECTED") {
        let lines: String = failed.union(&not_judged).flat_map(|&name| [name, "\n"]).collect();
        fs::write(EXPECTED_FAILURES, lines).expect("the list of expected failures");
    } else if failed != expected {
        println!("The failures differ from expected-failures.txt. If that is intended, run with UPDATE_EXPECTED=1.");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn is_on(variable: &str) -> bool {
    env::var_os(variable).is_some_and(|value| value == "1")
}

fn suite_folder() -> PathBuf {
    env::var_os("TEST262_DIR").map(PathBuf::from).unwrap_or_else(|| {
        let cache = env::var_os("XDG_CACHE_HOME").map(PathBuf::from);
        cache.unwrap_or_else(|| env::home_dir().unwrap_or_default().join(".cache")).join("loopscope/test262")
    })
}

/// The verdict on each selected test of the subset, by its path below `test/`.
fn run_suite(suite: &Path, is_selected: impl Fn(&str) -> bool, verbose: bool) -> BTreeMap<String, Verdict> {
    let tests = suite.join("test");
    let names: Vec<_> = ["built-ins", "language"]
        .into_iter()
        .flat_map(|folder| WalkDir::new(tests.join(folder)).sort_by_file_name())
        .filter_map(|entry| Some(entry.expect("a readable suite").path().strip_prefix(&tests).ok()?.to_owned()))
        .map(|path| path.to_string_lossy().replace('\\', "/"))
        .filter(|name| name.ends_with(".js") && !name.contains("_FIXTURE") && is_selected(name))
        .collect();
    let runner = Runner::new(suite, is_on("LOOPSCOPE_STRESS"));
    let run_one = |name: String| {
        let case = Case::read(tests.join(&name)).filter(Case::is_in_subset)?;
        if verbose {
            eprintln!("{name}");
        }
        Some((name, runner.judge(&case)))
    };
    let threads = rayon::ThreadPoolBuilder::new().stack_size(run::THREAD_STACK).build().expect("threads");
    threads.install(|| names.into_par_iter().with_max_len(16).filter_map(run_one).collect())
}

fn print_totals(verdicts: &BTreeMap<String, Verdict>, failed: usize) {
    let passed = verdicts.values().filter(|&verdict| *verdict == Verdict::Passed).count();
    let (judged, skipped) = (passed + failed, verdicts.len() - passed - failed);
    let percentage = 100.0 * passed as f64 / judged.max(1) as f64;
    println!("test262: {passed} of {judged} passed ({percentage:.3}%), {failed} failed");
    if skipped > 0 {
        println!("test262: {skipped} more take too many steps to run under collector stress");
    }
}
