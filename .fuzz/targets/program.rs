#![no_main]

use loopscope::hosts::HostKind;
use loopscope_fuzz as checks;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let is_page = text.contains("document") || text.contains("window");
    checks::program(text, if is_page { HostKind::Browser } else { HostKind::Node });
});
