//! Files in memory, alone or as a layer over others that it never changes.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::{Change, FileKind, Files, Metadata, normalize};

#[derive(Clone)]
enum Entry {
    File(Vec<u8>),
    Directory,
    /// Hides whatever the base has there.
    Removed,
}

#[derive(Default)]
pub struct MemoryFiles {
    entries: RefCell<BTreeMap<PathBuf, Entry>>,
    base: Option<Rc<dyn Files>>,
}

impl MemoryFiles {
    pub fn over(base: Rc<dyn Files>) -> MemoryFiles {
        MemoryFiles { base: Some(base), ..MemoryFiles::default() }
    }

    /// Adds a file, and the directories above it.
    pub fn add(&self, path: impl AsRef<Path>, contents: impl Into<Vec<u8>>) {
        let mut entries = self.entries.borrow_mut();
        entries.extend(path.as_ref().ancestors().map(|directory| (directory.to_owned(), Entry::Directory)));
        entries.insert(path.as_ref().to_owned(), Entry::File(contents.into()));
    }

    fn base(&self) -> io::Result<&dyn Files> {
        self.base.as_deref().ok_or(ErrorKind::NotFound.into())
    }

    /// The real path of the directory, joined to the last name, which need not exist.
    fn key(&self, path: &Path) -> PathBuf {
        let Some((parent, name)) = path.parent().zip(path.file_name()) else { return normalize(path) };
        self.base().and_then(|base| base.real_path(parent)).unwrap_or_else(|_| normalize(parent)).join(name)
    }

    /// What this layer has at a key. `None` leaves it to the base.
    fn own_metadata(&self, key: &Path) -> Option<io::Result<Metadata>> {
        let (kind, size) = match self.entries.borrow().get(key)? {
            Entry::File(bytes) => (FileKind::File, bytes.len() as u64),
            Entry::Directory => (FileKind::Directory, 0),
            Entry::Removed => return Some(Err(ErrorKind::NotFound.into())),
        };
        Some(Ok(Metadata { kind, size, modified: 0.0 }))
    }

    fn require_directory(&self, path: &Path) -> io::Result<()> {
        if self.metadata(path)?.kind == FileKind::Directory { Ok(()) } else { Err(ErrorKind::NotADirectory.into()) }
    }

    fn move_entry(&self, from: &Path, to: &Path) -> io::Result<()> {
        if self.link_metadata(from)?.kind != FileKind::Directory {
            self.change(to, Change::Write(&self.read(from)?))?;
        } else if to.starts_with(from) {
            return Err(ErrorKind::InvalidInput.into());
        } else {
            self.change(to, Change::RemoveDirectory).ok();
            self.change(to, Change::MakeDirectory)?;
            self.list(from)?.iter().try_for_each(|name| self.move_entry(&from.join(name), &to.join(name)))?;
        }
        self.entries.borrow_mut().insert(from.to_owned(), Entry::Removed);
        Ok(())
    }
}

impl Files for MemoryFiles {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let path = self.real_path(path)?;
        match self.entries.borrow().get(&path) {
            Some(Entry::File(bytes)) => Ok(bytes.clone()),
            Some(_) => Err(ErrorKind::IsADirectory.into()),
            None => self.base()?.read(&path),
        }
    }

    fn link_metadata(&self, path: &Path) -> io::Result<Metadata> {
        self.own_metadata(&self.key(path)).unwrap_or_else(|| self.base()?.link_metadata(path))
    }

    fn list(&self, path: &Path) -> io::Result<Vec<String>> {
        self.require_directory(path)?;
        let path = self.real_path(path)?;
        let mut names = BTreeSet::from_iter(self.base().and_then(|base| base.list(&path)).unwrap_or_default());
        for (child, entry) in self.entries.borrow().iter().filter(|(child, _)| child.parent() == Some(&path)) {
            let name = child.file_name().unwrap_or_default().to_string_lossy().into_owned();
            match entry {
                Entry::Removed => names.remove(&name),
                _ => names.insert(name),
            };
        }
        Ok(names.into_iter().collect())
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        let key = self.key(path);
        let real = if self.own_metadata(&key).is_some() { key } else { self.base()?.real_path(path)? };
        self.own_metadata(&real).transpose().map(|_| real)
    }

    fn change(&self, path: &Path, change: Change) -> io::Result<()> {
        let mut key = self.key(path);
        self.require_directory(key.parent().unwrap_or(&key))?;
        let existing = self.link_metadata(&key).map(|metadata| metadata.kind == FileKind::Directory);
        let entry = match (change, existing) {
            (Change::Write(_) | Change::Append(_) | Change::RemoveFile, Ok(true)) => Err(ErrorKind::IsADirectory)?,
            (Change::Write(bytes) | Change::Append(bytes), _) => {
                key = self.real_path(&key).unwrap_or(key);
                if let (Change::Append(_), Some(Entry::File(old))) = (change, self.entries.borrow_mut().get_mut(&key)) {
                    old.extend(bytes);
                    return Ok(());
                }
                let old = matches!(change, Change::Append(_)).then(|| self.read(&key).ok()).flatten();
                Entry::File([&old.unwrap_or_default(), bytes].concat())
            }
            (Change::MakeDirectory, Ok(_)) => Err(ErrorKind::AlreadyExists)?,
            (Change::MakeDirectory, Err(_)) => Entry::Directory,
            (_, Err(error)) => Err(error)?,
            (Change::RemoveDirectory, _) if !self.list(&key)?.is_empty() => Err(ErrorKind::DirectoryNotEmpty)?,
            (Change::RemoveFile | Change::RemoveDirectory, _) => Entry::Removed,
            (Change::RenameTo(target), _) if self.key(target) == key => return Ok(()),
            (Change::RenameTo(target), _) => return self.move_entry(&key, &self.key(target)),
        };
        self.entries.borrow_mut().insert(key, entry);
        Ok(())
    }
}
