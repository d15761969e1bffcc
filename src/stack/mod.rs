//! The explicit call stack. Stack traces, the overflow check and the collector all read it.

mod frame;
mod trace;

pub(crate) use frame::Stack;
pub use frame::{Activation, Frame};
pub use trace::{CallSite, Run, fold};
