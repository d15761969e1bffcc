//! The edge: all that a program prints, reads or writes passes through these traits.

mod confinement;
mod disk;
mod files;
mod memory;
mod output;
mod remembered;

pub use confinement::{Access, Confined, Refused};
pub use disk::Disk;
pub use files::{Change, FileKind, Files, Metadata, decode, normalize};
pub use memory::MemoryFiles;
pub use output::{Captured, Output, StandardStreams, Stream};
pub use remembered::Remembered;
