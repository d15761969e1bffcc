//! Sizes the threads that VMs run on. The tree walker recurses as the program does, so they need large stacks.

use std::io;

use crate::runtime::Options;

/// For a thread that runs a VM, whatever its options. Only the part that is used takes memory.
pub const THREAD_STACK: usize = 512 << 20;
/// Beyond what the VM may use: for parsing, lowering and dropping the most deeply nested source.
const STACK_MARGIN: usize = 32 << 20;
const STACK_PER_FRAME: usize = 3 << 10;

/// How much of its thread's stack a VM may use.
pub fn vm_stack(options: &Options) -> usize {
    options.max_frames.max(10_000).saturating_mul(STACK_PER_FRAME).min(THREAD_STACK - STACK_MARGIN)
}

/// For each of many threads, which must fit under a cap on address space together.
pub fn thread_stack(options: &Options) -> usize {
    vm_stack(options) + STACK_MARGIN
}

/// A pool whose threads have room for a VM. By default it has one for each core.
pub fn pool(count: Option<usize>, options: &Options) -> io::Result<rayon::ThreadPool> {
    rayon::ThreadPoolBuilder::new()
        .num_threads(count.unwrap_or(0))
        .stack_size(thread_stack(options))
        .build()
        .map_err(io::Error::other)
}
