//! Ends the process when a VM is too deep in one operation to notice a limit or Ctrl-C.
//!
//! The VM checks between steps, and its message can say much more. This is only the last resort.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use loopscope::diagnostics::{Limit, Location};
use loopscope::event_loop::{Place, Supervisor};
use loopscope::hosts::Settings;
use loopscope::interpreter::Source;
use loopscope::system::StandardStreams;
use loopscope::{EXIT_INTERRUPTED, EXIT_LIMIT};

const PERIOD: Duration = Duration::from_millis(10);

/// How far past its limits a run may go.
#[derive(Clone, Copy)]
pub struct Leeway {
    time: Duration,
    /// Beside the heap, however small the limit is.
    bytes: usize,
}

impl Leeway {
    pub const TIGHT: Leeway = Leeway { time: Duration::from_secs(2), bytes: 64 << 20 };
    /// Where ending the process would lose more than one run: a page, a trace, or other runs.
    pub const WIDE: Leeway = Leeway { time: Duration::from_secs(10), bytes: 256 << 20 };
}

/// What standard output should still be told if the process has to be ended.
static SALVAGE: Mutex<String> = Mutex::new(String::new());

struct Watchdog {
    leeway: Leeway,
    timeout: Option<Duration>,
    max_memory: usize,
    current_folder: PathBuf,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    runs: HashMap<ThreadId, Run>,
    /// The most runs that there have been at once. The system may not take back what the ended ones freed.
    breadth: usize,
    /// The process's size when it was last measured.
    resident_bytes: usize,
}

struct Run {
    started: Instant,
    bytes_at_start: usize,
    last_seen: Location,
}

/// Watches every run that is given these settings.
pub fn start(settings: &mut Settings, leeway: Leeway) {
    let watchdog = Arc::new(Watchdog {
        leeway,
        timeout: settings.limits.timeout,
        max_memory: settings.vm.max_memory,
        current_folder: settings.current_folder.clone(),
        state: Mutex::default(),
    });
    settings.limits.supervisor = Some(watchdog.clone());
    thread::spawn(move || {
        loop {
            thread::sleep(PERIOD);
            watchdog.check();
        }
    });
}

/// Has Ctrl-C ask the runs to stop, so that they can say where they were.
pub fn stop_on_interrupt(settings: &mut Settings) {
    let interrupt = Arc::new(AtomicBool::new(false));
    settings.limits.interrupt = Some(interrupt.clone());
    let on_interrupt = move || {
        interrupt.store(true, Ordering::Relaxed);
        thread::sleep(Leeway::TIGHT.time);
        end(EXIT_INTERRUPTED, "error: interrupted\n");
    };
    ctrlc::set_handler(on_interrupt).ok();
}

pub fn salvage(text: &str) {
    SALVAGE.lock().unwrap_or_else(PoisonError::into_inner).push_str(text);
}

/// It allocates nothing, since memory may have run out.
pub fn end(exit_code: i32, message: &str) -> ! {
    StandardStreams::write_last_words(SALVAGE.try_lock().as_ref().map_or("", |text| text), message);
    std::process::exit(exit_code)
}

impl Watchdog {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn check(&self) {
        let resident_bytes = memory_stats::memory_stats().map_or(0, |usage| usage.physical_mem);
        let mut state = self.state();
        state.resident_bytes = resident_bytes;
        let Some(oldest) = state.runs.values().min_by_key(|run| run.started) else { return };
        if let Some(timeout) = self.timeout.filter(|&timeout| oldest.started.elapsed() > timeout + self.leeway.time) {
            self.end_at(Limit::Timeout(timeout), oldest);
        }
        let bytes_per_run = self.max_memory.saturating_add(self.max_memory.max(self.leeway.bytes));
        if resident_bytes.saturating_sub(oldest.bytes_at_start) > bytes_per_run.saturating_mul(state.breadth) {
            self.end_at(Limit::Memory(self.max_memory), oldest);
        }
    }

    fn end_at(&self, limit: Limit, run: &Run) -> ! {
        let (place, help) = (run.last_seen.file_and_line_from(&self.current_folder), limit.help());
        let cause = "one operation on something huge could not be stopped; the program was last seen here";
        end(EXIT_LIMIT, &format!("error: {limit}\n --> {place}\n  = note: {cause}\n  = help: {help}\n"))
    }
}

impl Supervisor for Watchdog {
    fn note_start(&self, program: &Arc<Source>) {
        let mut state = self.state();
        let last_seen = Location { source: program.clone(), start: 0, end: None };
        let run = Run { started: Instant::now(), bytes_at_start: state.resident_bytes, last_seen };
        state.runs.insert(thread::current().id(), run);
        state.breadth = state.breadth.max(state.runs.len());
    }

    fn note_place(&self, place: Place) {
        self.state().runs.entry(thread::current().id()).and_modify(|run| run.last_seen = place.into());
    }

    fn note_end(&self) {
        self.state().runs.remove(&thread::current().id());
    }
}
