//! The one trait for file access, module resolution included.

use std::io;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    File,
    Directory,
    Link,
    Other,
}

#[derive(Clone, Copy, Debug)]
pub struct Metadata {
    pub kind: FileKind,
    pub size: u64,
    /// In milliseconds since 1970.
    pub modified: f64,
}

/// What can be done to the file at a path.
#[derive(Clone, Copy)]
pub enum Change<'a> {
    /// Makes the file, or replaces its contents.
    Write(&'a [u8]),
    /// Makes the file, or adds to its end.
    Append(&'a [u8]),
    RemoveFile,
    MakeDirectory,
    RemoveDirectory,
    RenameTo(&'a Path),
}

/// Paths are absolute.
pub trait Files {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// Of the link itself, if the path ends in one.
    fn link_metadata(&self, path: &Path) -> io::Result<Metadata>;

    /// The names in a directory, sorted.
    fn list(&self, path: &Path) -> io::Result<Vec<String>>;

    /// The path with no link and no `..` in it.
    fn real_path(&self, path: &Path) -> io::Result<PathBuf>;

    fn change(&self, path: &Path, change: Change) -> io::Result<()>;

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        self.link_metadata(&self.real_path(path)?)
    }

    /// `None` if there is nothing there that may be read.
    fn kind(&self, path: &Path) -> Option<FileKind> {
        self.metadata(path).ok().map(|metadata| metadata.kind)
    }

    /// The file of the same name with this extension, which may be in capitals. If there is none, where it would be.
    fn beside(&self, path: &Path, extension: &str) -> PathBuf {
        let (inner, last) = extension.split_at(extension.rfind('.').unwrap_or(0));
        let spellings = [extension.to_owned(), inner.to_owned() + &last.to_uppercase(), extension.to_uppercase()];
        let mut candidates = spellings.iter().map(|spelling| path.with_extension(spelling));
        candidates.find(|file| self.link_metadata(file).is_ok()).unwrap_or_else(|| path.with_extension(extension))
    }

    fn read_text(&self, path: &Path) -> io::Result<String> {
        self.read(path).map(|bytes| decode(&bytes))
    }
}

/// UTF-8, unless a byte order mark says otherwise.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}
