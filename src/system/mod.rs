//! The edge: all that a program prints, reads or writes passes through these traits.

mod confinement;
mod disk;
mod files;
mod input;
mod memory;
mod output;
mod paths;
mod remembered;

pub use confinement::{Access, Confined, Refused};
pub use disk::Disk;
pub use files::{Change, FileKind, Files, Metadata, decode};
pub use input::StandardInput;
pub use memory::MemoryFiles;
pub use output::{Captured, Output, Rationed, StandardStreams, Stream, abridge};
pub use paths::{LONGEST_PATH, normalize, path_from_text, path_to_text};
pub use remembered::Remembered;
