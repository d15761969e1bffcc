//! Every recorded program gives its recorded output and exit code, under collector stress too.

use std::path::Path;
use std::time::Duration;

use loopscope::hosts::{HostKind, Settings};
use loopscope::suite::{find_programs, run_programs};

fn check(host: HostKind, groups: &[&str], stress_collector: bool) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let programs =
        find_programs(&Vec::from_iter(groups.iter().map(|group| root.join("tests/cases").join(group)))).unwrap();
    assert!(!programs.is_empty());
    let mut settings = Settings { host, current_folder: root.to_owned(), ..Settings::default() };
    settings.vm.stress_collector = stress_collector;
    settings.limits.timeout = Some(Duration::from_secs(300));
    let results = run_programs(&programs, &settings).unwrap();
    let failures = results.iter().filter(|result| !result.has_passed());
    let report: String = failures
        .map(|result| format!("{}\n{}{}\n", result.path.display(), result.difference(), result.stderr))
        .collect();
    assert!(report.is_empty(), "{report}");
}

#[test]
fn recorded_programs() {
    check(HostKind::Node, &["node", "reports"], false);
}

#[test]
fn recorded_programs_under_collector_stress() {
    check(HostKind::Node, &["node", "reports"], true);
}

#[test]
fn recorded_pages() {
    check(HostKind::Browser, &["browser"], false);
}

#[test]
fn recorded_pages_under_collector_stress() {
    check(HostKind::Browser, &["browser"], true);
}
