//! Files in memory, alone or as a layer over others that it never changes.
//!
//! The layer has no links. It follows those of its base, but refuses to move, replace or remove one: the base would
//! go on following it, to files that a [`Confined`](super::Confined) above does not expect there.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use super::{Change, FileKind, Files, Metadata};

/// Beyond this the disk is full, so that a program that writes for ever cannot fill the memory.
const CAPACITY: usize = 256 << 20;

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
    /// How much of [`CAPACITY`] changes have taken.
    used: Cell<usize>,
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
    fn key(&self, path: &Path) -> io::Result<PathBuf> {
        match path.parent().zip(path.file_name()) {
            Some((parent, name)) => Ok(self.real_path(parent)?.join(name)),
            None => self.real_path(path),
        }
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

    /// Whether there is a directory at a key, rather than a file.
    fn is_directory(&self, key: &Path) -> io::Result<bool> {
        Ok(self.link_metadata(key)?.kind == FileKind::Directory)
    }

    fn refuse_link(&self, key: &Path) -> io::Result<()> {
        let is_link = self.link_metadata(key).is_ok_and(|metadata| metadata.kind == FileKind::Link);
        if is_link { Err(ErrorKind::Unsupported.into()) } else { Ok(()) }
    }

    fn take_room(&self, bytes: usize) -> io::Result<()> {
        if self.used.get() + bytes > CAPACITY {
            return Err(ErrorKind::StorageFull.into());
        }
        self.used.update(|used| used + bytes);
        Ok(())
    }

    fn store(&self, key: PathBuf, entry: Entry) -> io::Result<()> {
        let key_size = key.as_os_str().len() + size_of::<(PathBuf, Entry)>();
        let size_of = |entry: &Entry| key_size + if let Entry::File(bytes) = entry { bytes.len() } else { 0 };
        self.take_room(size_of(&entry))?;
        let freed = self.entries.borrow_mut().insert(key, entry).as_ref().map_or(0, size_of);
        self.used.update(|used| used.saturating_sub(freed));
        Ok(())
    }

    fn append(&self, key: PathBuf, bytes: &[u8]) -> io::Result<()> {
        if let Some(Entry::File(old)) = self.entries.borrow_mut().get_mut(&key) {
            return self.take_room(bytes.len()).map(|()| old.extend(bytes));
        }
        let old = if self.kind(&key) == Some(FileKind::File) { self.read(&key)? } else { Vec::new() };
        self.store(key, Entry::File([&old, bytes].concat()))
    }

    fn move_entry(&self, from: &Path, to: &Path) -> io::Result<()> {
        self.refuse_link(to)?;
        match self.link_metadata(from)?.kind {
            FileKind::Link | FileKind::Other => return Err(ErrorKind::Unsupported.into()),
            _ if from == to => return Ok(()),
            FileKind::File => self.change(to, Change::Write(&self.read(from)?))?,
            FileKind::Directory if to.starts_with(from) => return Err(ErrorKind::InvalidInput.into()),
            FileKind::Directory => {
                if self.link_metadata(to).is_ok() {
                    self.change(to, Change::RemoveDirectory)?;
                }
                self.change(to, Change::MakeDirectory)?;
                self.list(from)?.iter().try_for_each(|name| self.move_entry(&from.join(name), &to.join(name)))?;
            }
        }
        self.store(from.to_owned(), Entry::Removed)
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
        let key = self.key(path)?;
        self.own_metadata(&key).unwrap_or_else(|| self.base()?.link_metadata(&key))
    }

    fn list(&self, path: &Path) -> io::Result<Vec<String>> {
        self.require_directory(path)?;
        let path = self.real_path(path)?;
        let mut names = BTreeSet::from_iter(self.base().and_then(|base| base.list(&path)).unwrap_or_default());
        let entries = self.entries.borrow();
        let beneath = entries.range(path.clone()..).take_while(|(child, _)| child.starts_with(&path));
        for (child, entry) in beneath.filter(|(child, _)| child.parent() == Some(&path)) {
            let name = child.file_name().unwrap_or_default().to_string_lossy().into_owned();
            match entry {
                Entry::Removed => names.remove(&name),
                _ => names.insert(name),
            };
        }
        Ok(names.into_iter().collect())
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        let mut real = PathBuf::new();
        for component in path.components() {
            match component {
                Component::ParentDir => _ = real.pop(),
                Component::Normal(name) => {
                    real.push(name);
                    if self.own_metadata(&real).is_none() {
                        real = self.base()?.real_path(&real)?;
                    }
                    self.own_metadata(&real).transpose()?;
                }
                root => real.push(root),
            }
        }
        Ok(real)
    }

    fn change(&self, path: &Path, change: Change) -> io::Result<()> {
        let mut key = self.key(path)?;
        self.require_directory(key.parent().unwrap_or(&key))?;
        if let Change::Write(_) | Change::Append(_) = change {
            key = self.real_path(&key).unwrap_or(key);
        }
        match (change, self.is_directory(&key)) {
            (Change::Write(_) | Change::Append(_) | Change::RemoveFile, Ok(true)) => Err(ErrorKind::IsADirectory)?,
            (Change::Write(bytes), _) => self.store(key, Entry::File(bytes.to_vec())),
            (Change::Append(bytes), _) => self.append(key, bytes),
            (Change::MakeDirectory, Ok(_)) => Err(ErrorKind::AlreadyExists)?,
            (Change::MakeDirectory, Err(_)) => self.store(key, Entry::Directory),
            (_, Err(error)) => Err(error),
            (Change::RemoveDirectory, Ok(false)) => Err(ErrorKind::NotADirectory)?,
            (Change::RemoveDirectory, _) if !self.list(&key)?.is_empty() => Err(ErrorKind::DirectoryNotEmpty)?,
            (Change::RemoveFile | Change::RemoveDirectory, _) => {
                self.refuse_link(&key)?;
                self.store(key, Entry::Removed)
            }
            (Change::RenameTo(target), _) => self.move_entry(&key, &self.key(target)?),
        }
    }
}
