//! A JavaScript interpreter whose call stack, heap and event loop you can watch, test and search.

pub mod builtins;
pub mod event_loop;
pub mod heap;
pub mod hosts;
pub mod interpreter;
pub mod modules;
pub mod regexp;
pub mod runtime;
pub mod stack;
pub mod system;
