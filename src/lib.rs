//! A JavaScript interpreter whose call stack, heap and event loop you can watch, test and search.

pub mod builtins;
pub mod diagnostics;
pub mod event_loop;
pub mod explore;
pub mod heap;
pub mod hosts;
pub mod interpreter;
pub mod modules;
pub mod regexp;
mod run;
pub mod runtime;
mod session;
pub mod stack;
pub mod suite;
pub mod system;
pub mod trace;
pub mod viewer;

pub use run::{EXIT_ERROR, EXIT_INTERRUPTED, EXIT_LIMIT, EXIT_USAGE, Ending, Execution, Outcome, run};
pub use session::{Failure, Pending, Session, is_unfinished};
