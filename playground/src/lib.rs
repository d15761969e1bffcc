//! The viewer's editor as WebAssembly. `src/viewer/page/worker.js` is the other side.
//!
//! Naming an import or an export is `unsafe` to Rust, which is why this is a crate of its own.
#![cfg(target_family = "wasm")]

use std::cell::RefCell;
use std::io::{self, Write};

use loopscope::hosts::Settings;
use loopscope::trace;
use loopscope::viewer::Editor;

/// A call takes room on the browser's own stack too, which WebAssembly cannot measure.
const MAX_FRAMES: usize = 512;
/// Of the stack in linear memory, whose size `build` sets.
const NATIVE_STACK: usize = 1 << 20;
/// There is no real clock to time a run by, so an endless loop is stopped by counting.
const MAX_STEPS: u64 = 20_000_000;
const MAX_MEMORY: usize = 256 << 20;

thread_local! {
    static REQUEST: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// Only copies the bytes.
    safe fn post(address: *const u8, length: usize);
}

/// Gives the place for the worker to put its request.
#[unsafe(no_mangle)]
pub extern "C" fn reserve(length: usize) -> *mut u8 {
    REQUEST.with_borrow_mut(|request| {
        request.resize(length, 0);
        request.as_mut_ptr()
    })
}

/// Writes the answer and gives true, or else writes what is wrong with the request.
#[unsafe(no_mangle)]
pub extern "C" fn answer() -> bool {
    let mut settings = Settings::default();
    settings.limits.max_repeats = trace::MAX_REPEATS;
    settings.vm.max_frames = MAX_FRAMES;
    settings.vm.native_stack = NATIVE_STACK;
    settings.vm.max_steps = Some(MAX_STEPS);
    settings.vm.max_memory = MAX_MEMORY;
    let result = Editor { settings, program: None }.answer(&REQUEST.take(), Page);
    result.inspect_err(|problem| post(problem.as_ptr(), problem.len())).is_ok()
}

struct Page;

impl Write for Page {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        post(bytes.as_ptr(), bytes.len());
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
