//! The real file system.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use super::{Change, FileKind, Files, Metadata};

/// It refuses nothing. A program gets it only inside a [`Confined`](super::Confined).
pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        fs::read(path)
    }

    fn link_metadata(&self, path: &Path) -> io::Result<Metadata> {
        let metadata = fs::symlink_metadata(path)?;
        let kind = match metadata.file_type() {
            kind if kind.is_file() => FileKind::File,
            kind if kind.is_dir() => FileKind::Directory,
            kind if kind.is_symlink() => FileKind::Link,
            _ => FileKind::Other,
        };
        let age = metadata.modified()?.duration_since(UNIX_EPOCH).unwrap_or_default();
        Ok(Metadata { kind, size: metadata.len(), modified: age.as_secs_f64() * 1000.0 })
    }

    fn list(&self, path: &Path) -> io::Result<Vec<String>> {
        let names = fs::read_dir(path)?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
        let mut names = names.collect::<io::Result<Vec<_>>>()?;
        names.sort();
        Ok(names)
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        // On Windows the standard library gives `\\?\C:\app`, which no other path starts with.
        dunce::canonicalize(path)
    }

    fn change(&self, path: &Path, change: Change) -> io::Result<()> {
        match change {
            Change::Write(bytes) => fs::write(path, bytes),
            Change::Append(bytes) => fs::File::options().create(true).append(true).open(path)?.write_all(bytes),
            Change::RemoveFile => fs::remove_file(path),
            Change::MakeDirectory => fs::create_dir(path),
            Change::RemoveDirectory => fs::remove_dir(path),
            Change::RenameTo(target) => fs::rename(path, target),
        }
    }
}
