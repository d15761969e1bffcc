//! What one VM costs: making it, running a ten-line program with a timer and a promise, and dropping it.

use std::alloc::System;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;

use loopscope::hosts::{Program, Settings, Surface};
use loopscope::system::{Captured, Stream};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const RUNS: u32 = 2_000;
const PROGRAM: &str = "
const order = [];
function note(step) {
  order.push(step);
}
setTimeout(() => {
  note('timer');
  console.log(order.join(' '));
}, 100);
Promise.resolve('promise').then(note);
note('script');
";

fn run_once(settings: &Arc<Settings>) {
    let output = Rc::new(Captured::default());
    loopscope::run(Program::from_text("ten-lines.js", PROGRAM), settings.clone(), Surface::new(output.clone()));
    assert_eq!(output.text(Stream::Stdout), "script promise timer\n");
}

fn main() {
    let settings = Arc::new(Settings::default());
    run_once(&settings);
    let region = Region::new(ALLOCATOR);
    let batch = |_| {
        let start = Instant::now();
        (0..RUNS).for_each(|_| run_once(&settings));
        start.elapsed() / RUNS
    };
    let best = (0..5).map(batch).min().unwrap_or_default();
    let change = region.change();
    println!("{best:.1?} for each VM, parsing included (best of 5 batches of {RUNS})");
    println!("{} bytes leaked", change.bytes_allocated as i64 - change.bytes_deallocated as i64);
}
