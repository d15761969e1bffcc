//! Files that nobody changes, so that each question about a path is asked only once.

use std::cell::RefCell;
use std::io;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::{Change, Files, Metadata};

/// A larger file is read again each time.
const LARGEST_KEPT: usize = 1 << 20;
/// A program may ask about any number of paths.
const MOST_ANSWERS: usize = 10_000;

type Answers<T> = RefCell<FxHashMap<PathBuf, Result<T, io::ErrorKind>>>;

pub struct Remembered<F> {
    files: F,
    contents: Answers<Vec<u8>>,
    metadata: Answers<Metadata>,
    real_paths: Answers<PathBuf>,
}

impl<F> Remembered<F> {
    pub fn new(files: F) -> Remembered<F> {
        Remembered { files, contents: Answers::default(), metadata: Answers::default(), real_paths: Answers::default() }
    }
}

fn recall<T: Clone>(answers: &Answers<T>, path: &Path, ask: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    if let Some(answer) = answers.borrow().get(path) {
        return answer.clone().map_err(io::Error::from);
    }
    let answer = ask();
    // Other errors say more than their kind does.
    let is_plain = answer.as_ref().err().is_none_or(|error| error.kind() == io::ErrorKind::NotFound);
    if is_plain && answers.borrow().len() < MOST_ANSWERS {
        answers.borrow_mut().insert(path.to_owned(), answer.as_ref().cloned().map_err(io::Error::kind));
    }
    answer
}

impl<F: Files> Files for Remembered<F> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if self.metadata(path).is_ok_and(|metadata| metadata.size > LARGEST_KEPT as u64) {
            return self.files.read(path);
        }
        recall(&self.contents, path, || self.files.read(path))
    }

    fn link_metadata(&self, path: &Path) -> io::Result<Metadata> {
        recall(&self.metadata, path, || self.files.link_metadata(path))
    }

    fn list(&self, path: &Path) -> io::Result<Vec<String>> {
        self.files.list(path)
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        recall(&self.real_paths, path, || self.files.real_path(path))
    }

    fn change(&self, _: &Path, _: Change) -> io::Result<()> {
        Err(io::ErrorKind::ReadOnlyFilesystem.into())
    }
}
