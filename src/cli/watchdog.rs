//! Ends the process when the VM is too deep in one operation to notice a limit or Ctrl-C.
//!
//! The VM checks between steps, and its message can say where the program was. This is only the last resort.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use loopscope::hosts::Settings;
use loopscope::system::StandardStreams;
use loopscope::{EXIT_INTERRUPTED, EXIT_LIMIT};

const PERIOD: Duration = Duration::from_millis(10);
/// How long the VM is given to stop by itself.
const GRACE: Duration = Duration::from_secs(2);
/// What the process may take beside the heap, however small the limit is.
const OVERHEAD_BYTES: usize = 64 << 20;

/// Watches until it is dropped.
pub struct Watchdog {
    _alive: Sender<()>,
}

impl Watchdog {
    /// Also has Ctrl-C ask the run to stop.
    pub fn start(settings: &mut Settings) -> Watchdog {
        let interrupt = Arc::new(AtomicBool::new(false));
        settings.limits.interrupt = Some(interrupt.clone());
        let on_interrupt = move || {
            interrupt.store(true, Ordering::Relaxed);
            thread::sleep(GRACE);
            end(EXIT_INTERRUPTED, "interrupted");
        };
        ctrlc::set_handler(on_interrupt).ok();

        let (timeout, max_memory, start) = (settings.limits.timeout, settings.vm.max_memory, Instant::now());
        let most_bytes = max_memory.saturating_add(max_memory.max(OVERHEAD_BYTES));
        let (alive, dropped) = mpsc::channel();
        thread::spawn(move || {
            while dropped.recv_timeout(PERIOD) == Err(RecvTimeoutError::Timeout) {
                if let Some(timeout) = timeout.filter(|&timeout| start.elapsed() > timeout + GRACE) {
                    end_at_limit(&format!("timeout of {timeout:?}"), "--timeout");
                }
                if memory_stats::memory_stats().is_some_and(|usage| usage.physical_mem > most_bytes) {
                    let limit = ByteSize(max_memory as u64).as_mb();
                    end_at_limit(&format!("memory limit of {limit:.0} MB"), "--max-memory");
                }
            }
        });
        Watchdog { _alive: alive }
    }
}

fn end_at_limit(limit: &str, option: &str) -> ! {
    let cause = "note: one operation on something huge could not be stopped, so its place is not known";
    end(
        EXIT_LIMIT,
        &format!("stopped at the {limit}\n  = {cause}\n  = help: if the program needs more, raise {option}"),
    )
}

fn end(exit_code: i32, message: &str) -> ! {
    StandardStreams::write_last_words(&format!("error: {message}\n"));
    std::process::exit(exit_code)
}
