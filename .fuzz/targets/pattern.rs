#![no_main]

use loopscope_fuzz as checks;

libfuzzer_sys::fuzz_target!(|text: &str| {
    checks::pattern(text);
});
