//! The explicit call stack. Stack traces, the overflow check and the collector all read it.

mod frame;

pub(crate) use frame::Stack;
pub use frame::{Activation, Frame};
