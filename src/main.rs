//! The `loopscope` command.

mod cli;

use std::thread;

use loopscope::threads::THREAD_STACK;

fn main() -> std::io::Result<()> {
    // The tree walker recurses as the program does, so it needs far more stack than a main thread has.
    let command = thread::Builder::new().stack_size(THREAD_STACK).spawn(|| std::process::exit(cli::main()))?;
    command.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
