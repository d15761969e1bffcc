//! The hosts, which give the event loop its phases and the language its globals, and what they share.

pub mod console;
mod environment;
pub mod node;
mod program;
mod settings;

pub use environment::{Environment, Surface, print};
pub use program::Program;
pub use settings::{HostKind, Settings};
