//! Test results in the JUnit format, which CI services read.

use super::TestResult;

/// One `testcase` for each program. It has no times, so the same results give the same file.
pub fn junit(results: &[TestResult]) -> String {
    let case = |result: &TestResult| {
        let name = escape(&result.path.to_string_lossy());
        if result.has_passed() {
            return format!("    <testcase classname=\"loopscope\" name=\"{name}\"/>\n");
        }
        let details = escape(&without_colour(&format!("{}{}", result.difference(), result.stderr)));
        let failure = format!("<failure message=\"{}\">{details}</failure>", escape(result.complaint()));
        format!("    <testcase classname=\"loopscope\" name=\"{name}\">\n      {failure}\n    </testcase>\n")
    };
    let failures = results.iter().filter(|result| !result.has_passed()).count();
    let counts = format!("tests=\"{}\" failures=\"{failures}\"", results.len());
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {counts}>\n  <testsuite name=\"loopscope\" {counts}>\n{}  \
         </testsuite>\n</testsuites>\n",
        results.iter().map(case).collect::<String>()
    )
}

fn without_colour(text: &str) -> String {
    crate::hosts::console::inspect::strip_escape_sequences(text).to_string()
}

/// XML has no way at all to write most control characters.
fn escape(text: &str) -> String {
    let is_forbidden =
        |letter| matches!(letter, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}');
    let text = text.replace(is_forbidden, "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
