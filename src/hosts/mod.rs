//! The hosts, which give the event loop its phases and the language its globals, and what they share.

pub mod browser;
pub mod console;
mod environment;
pub mod library;
pub mod node;
mod program;
pub mod scenario;
mod settings;
pub mod web;

pub use environment::{Environment, Surface, print, read_input};
pub use program::Program;
pub use settings::{Chosen, HostKind, Settings, parse_duration};
