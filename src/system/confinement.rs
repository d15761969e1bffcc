//! Keeps a program to the files that it was given. Every judgement is made on real paths, so neither a symbolic
//! link nor `..` leads out.

use std::cell::OnceCell;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;
use std::{fmt, io};

use super::{Change, FileKind, Files, LONGEST_PATH, Metadata, normalize};

/// What the user allows beyond the default. Paths are absolute.
#[derive(Clone, Debug, Default)]
pub struct Access {
    pub read: Vec<PathBuf>,
    pub write: Vec<PathBuf>,
    /// A `package.json` here or above does not make all of it readable.
    pub home: Option<PathBuf>,
}

/// The payload of the `io::Error` for a path that is out of bounds.
#[derive(Debug)]
pub struct Refused {
    pub path: PathBuf,
    pub option: &'static str,
}

impl Refused {
    pub fn behind(error: &io::Error) -> Option<&Refused> {
        error.get_ref()?.downcast_ref()
    }
}

impl fmt::Display for Refused {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Access to '{}' is not allowed. Use {} to allow it.", self.path.display(), self.option)
    }
}

impl std::error::Error for Refused {}

pub struct Confined {
    files: Rc<dyn Files>,
    folder: PathBuf,
    access: Access,
    /// Found on first use, since most programs touch no file.
    roots: OnceCell<Roots>,
}

struct Roots {
    /// Readable except for dot-files.
    own: Vec<PathBuf>,
    read: Vec<PathBuf>,
    write: Vec<PathBuf>,
}

/// How a call finds what a path means: [`Confined::locate`] or [`Confined::locate_entry`].
type Locate = fn(&Confined, &Path) -> Option<PathBuf>;

impl Confined {
    /// `folder` is the program's.
    pub fn new(files: Rc<dyn Files>, folder: PathBuf, access: Access) -> Confined {
        Confined { files, folder, access, roots: OnceCell::new() }
    }

    fn roots(&self) -> &Roots {
        self.roots.get_or_init(|| {
            let locate_all = |paths: &[PathBuf]| paths.iter().filter_map(|path| self.locate(path)).collect();
            let folder = self.locate(&self.folder).unwrap_or_else(|| self.folder.clone());
            let home = self.access.home.as_ref().and_then(|home| self.locate(home));
            let is_too_wide = |path: &Path| path.parent().is_none() || home.iter().any(|home| home.starts_with(path));
            let package = folder.ancestors().find(|path| self.files.kind(&path.join("package.json")).is_some());
            let mut own = vec![folder.clone()];
            own.extend(package.filter(|package| !is_too_wide(package)).map(Path::to_owned));
            // A `node_modules` that is a link could lead anywhere, so it counts only if it leads to another of its name.
            let libraries = folder.ancestors().filter_map(|path| self.files.real_path(&path.join("node_modules")).ok());
            own.extend(libraries.filter(|path| path.ends_with("node_modules")));
            Roots { own, read: locate_all(&self.access.read), write: locate_all(&self.access.write) }
        })
    }

    /// The real path, or where it would be if it existed. A link that leads nowhere has none.
    fn locate(&self, path: &Path) -> Option<PathBuf> {
        let (existing, real) = path.ancestors().find_map(|part| Some((part, self.files.real_path(part).ok()?)))?;
        let rest = path.strip_prefix(existing).ok()?;
        let first_missing = rest.components().next().map(|name| real.join(name));
        let is_dangling = first_missing.is_some_and(|path| self.files.link_metadata(&path).is_ok());
        (!is_dangling).then(|| normalize(&real.join(rest)))
    }

    /// For calls that act on a link and not on what it leads to.
    fn locate_entry(&self, path: &Path) -> Option<PathBuf> {
        match path.parent().zip(path.file_name()) {
            Some((parent, name)) if self.files.link_metadata(path).is_ok_and(|own| own.kind == FileKind::Link) => {
                // A trailing slash makes the system follow the link after all.
                let is_followed = !path.as_os_str().as_encoded_bytes().ends_with(name.as_encoded_bytes());
                if is_followed { self.locate(path) } else { Some(self.locate(parent)?.join(name)) }
            }
            _ => self.locate(path),
        }
    }

    fn check_read(&self, path: &Path, locate: Locate) -> io::Result<()> {
        check_length(path)?;
        let roots = self.roots();
        let is_allowed = locate(self, path).is_some_and(|real| {
            roots.own.iter().any(|root| real.strip_prefix(root).is_ok_and(|rest| !is_hidden(rest)))
                || roots.read.iter().chain(&roots.write).any(|root| real.starts_with(root))
        });
        if is_allowed { Ok(()) } else { Err(refuse(path, "--allow-read")) }
    }

    fn check_write(&self, path: &Path, locate: Locate) -> io::Result<()> {
        check_length(path)?;
        let is_allowed =
            locate(self, path).is_some_and(|real| self.roots().write.iter().any(|root| real.starts_with(root)));
        if is_allowed { Ok(()) } else { Err(refuse(path, "--allow-write")) }
    }
}

fn check_length(path: &Path) -> io::Result<()> {
    if path.as_os_str().len() < LONGEST_PATH { Ok(()) } else { Err(io::ErrorKind::InvalidFilename.into()) }
}

fn refuse(path: &Path, option: &'static str) -> io::Error {
    io::Error::new(io::ErrorKind::PermissionDenied, Refused { path: path.to_owned(), option })
}

/// pnpm keeps every package in `node_modules/.pnpm`, so that one is not a secret.
fn is_hidden(path: &Path) -> bool {
    let is_secret = |name: &[u8]| name.starts_with(b".") && name != b".pnpm";
    path.components().any(|part| matches!(part, Component::Normal(name) if is_secret(name.as_encoded_bytes())))
}

impl Files for Confined {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.check_read(path, Confined::locate)?;
        // A device or a pipe may never end.
        if self.files.kind(path) == Some(FileKind::Other) {
            return Err(io::ErrorKind::Unsupported.into());
        }
        self.files.read(path)
    }

    fn link_metadata(&self, path: &Path) -> io::Result<Metadata> {
        self.check_read(path, Confined::locate_entry)?;
        self.files.link_metadata(path)
    }

    fn list(&self, path: &Path) -> io::Result<Vec<String>> {
        self.check_read(path, Confined::locate)?;
        self.files.list(path)
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.check_read(path, Confined::locate)?;
        self.files.real_path(path)
    }

    fn change(&self, path: &Path, change: Change) -> io::Result<()> {
        match change {
            Change::Write(_) | Change::Append(_) => self.check_write(path, Confined::locate)?,
            _ => self.check_write(path, Confined::locate_entry)?,
        }
        if let Change::RenameTo(target) = change {
            self.check_write(target, Confined::locate_entry)?;
        }
        self.files.change(path, change)
    }
}
