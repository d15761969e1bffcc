//! Node 24: its loop's phases, its globals, its module systems and its library.

pub mod errors;
pub mod modules;
