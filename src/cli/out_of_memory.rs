//! Ends the process with a message, and with its output, when the system refuses it memory. Rust would abort.
//!
//! The VM asks ahead for what it can foresee. This is for the rest, such as the syntax tree of a huge source.
//!
//! Invariant: every call goes to the system's allocator unchanged, and nothing here allocates.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};

use loopscope::EXIT_LIMIT;

use super::watchdog;

#[global_allocator]
static ALLOCATOR: EndsOnRefusal = EndsOnRefusal;

struct EndsOnRefusal;

#[inline]
fn granted(memory: *mut u8) -> *mut u8 {
    if memory.is_null() {
        watchdog::end(EXIT_LIMIT, "error: stopped short of --max-memory: the system has no more memory to give\n");
    }
    memory
}

unsafe impl GlobalAlloc for EndsOnRefusal {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        granted(unsafe { System.realloc(memory, layout, size) })
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        unsafe { System.dealloc(memory, layout) }
    }
}
