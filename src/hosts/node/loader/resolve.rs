//! Turns a specifier into a file or a built-in module, for `require` and for `import`.

use std::io;
use std::path::{Path, PathBuf};

use super::package::{self, Package};
use crate::builtins::error::{ERROR, TYPE_ERROR};
use crate::hosts::Environment;
use crate::hosts::node::errors::throw_coded;
use crate::hosts::node::fs::throw_file_error;
use crate::hosts::node::modules::find_builtin;
use crate::runtime::{Completion, Throw, Vm};
use crate::system::{FileKind, Files, LONGEST_PATH, Refused, normalize, path_from_text};

const EXTENSIONS: [&str; 4] = ["", ".js", ".json", ".node"];

pub enum Resolved {
    Builtin(&'static str),
    /// A real path.
    File(PathBuf),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// It tries extensions and folders.
    Require,
    /// A path must be exact.
    Import,
}

/// `None` if nothing is there. `referrer` is the file that asks.
pub fn resolve(vm: &mut Vm, specifier: &str, referrer: &Path, mode: Mode) -> Completion<Option<Resolved>> {
    if specifier.len().max(referrer.as_os_str().len()) >= LONGEST_PATH {
        return Ok(None);
    }
    let mut resolver = Resolver { vm, referrer, mode, refusal: None };
    let resolved = resolver.specifier(specifier, referrer.parent().unwrap_or(referrer))?;
    match resolver.refusal {
        Some((error, path)) if resolved.is_none() => Err(throw_file_error(vm, &error, "open", &[path])),
        _ => Ok(resolved),
    }
}

pub fn is_path(specifier: &str) -> bool {
    matches!(specifier.split('/').next(), Some("." | "..")) || Path::new(specifier).has_root()
}

struct Resolver<'a> {
    vm: &'a mut Vm,
    referrer: &'a Path,
    mode: Mode,
    /// The first place at which it was not allowed to look. It may be why nothing was found.
    refusal: Option<(io::Error, PathBuf)>,
}

impl Resolver<'_> {
    fn specifier(&mut self, specifier: &str, folder: &Path) -> Completion<Option<Resolved>> {
        if is_path(specifier) {
            Ok(self.path(folder, specifier)?.map(Resolved::File))
        } else if specifier.starts_with('#') {
            self.package_import(specifier, folder)
        } else {
            self.bare_name(specifier, folder)
        }
    }

    fn bare_name(&mut self, specifier: &str, folder: &Path) -> Completion<Option<Resolved>> {
        if let Some(name) = find_builtin(specifier) {
            return Ok(Some(Resolved::Builtin(name)));
        }
        if specifier.starts_with("node:") {
            return Err(self.fail("ERR_UNKNOWN_BUILTIN_MODULE", format!("No such built-in module: {specifier}")));
        }
        let slash = specifier.match_indices('/').nth(usize::from(specifier.starts_with('@')));
        let (name, rest) = specifier.split_at(slash.map_or(specifier.len(), |(index, _)| index));
        let own = package::enclosing(self.vm, folder)?;
        if let Some(own) = own.filter(|own| own.text("name") == Some(name) && own.has_exports()) {
            return self.package_export(&own, rest);
        }
        let environment = Environment::of(self.vm);
        for libraries in library_folders(folder).filter(|path| environment.files.kind(path).is_some()) {
            let root = libraries.join(name);
            let found = match package::at(self.vm, &root)? {
                Some(package) if package.has_exports() => return self.package_export(&package, rest),
                _ if rest.is_empty() && self.mode == Mode::Import => self.folder(&root)?,
                _ => self.path(&libraries, specifier)?,
            };
            if found.is_some() {
                return Ok(found.map(Resolved::File));
            }
        }
        Ok(None)
    }

    fn package_export(&mut self, package: &Package, rest: &str) -> Completion<Option<Resolved>> {
        if let Some(target) = package.export(&format!(".{rest}"), self.condition()) {
            return self.target(package, &target);
        }
        let manifest = package.manifest_path();
        let message = match rest {
            "" => format!("No \"exports\" main defined in {}", manifest.display()),
            _ => format!("Package subpath '.{rest}' is not defined by \"exports\" in {}", manifest.display()),
        };
        Err(self.fail("ERR_PACKAGE_PATH_NOT_EXPORTED", message + &self.imported_from()))
    }

    fn package_import(&mut self, name: &str, folder: &Path) -> Completion<Option<Resolved>> {
        let Some(package) = package::enclosing(self.vm, folder)? else { return Ok(None) };
        match package.import(name, self.condition()) {
            Some(target) if is_path(&target) => self.target(&package, &target),
            Some(target) => self.bare_name(&target, &package.folder),
            None => {
                let message = format!(
                    "Package import specifier \"{name}\" is not defined in package {} imported from {}",
                    package.manifest_path().display(),
                    self.referrer.display()
                );
                Err(throw_coded(self.vm, &TYPE_ERROR, "ERR_PACKAGE_IMPORT_NOT_DEFINED", message))
            }
        }
    }

    /// What a package's map gives must be a file inside that package.
    fn target(&mut self, package: &Package, target: &str) -> Completion<Option<Resolved>> {
        if !target.starts_with("./") || target.split(['/', '\\']).any(|name| name == ".." || name == "node_modules") {
            let manifest = package.manifest_path();
            let message = format!("Invalid target \"{target}\" defined in the package config {}", manifest.display());
            return Err(self.fail("ERR_INVALID_PACKAGE_TARGET", message));
        }
        Ok(self.file(&normalize(&package.folder.join(target))).map(Resolved::File))
    }

    fn path(&mut self, base: &Path, relative: &str) -> Completion<Option<PathBuf>> {
        let path = normalize(&base.join(path_from_text(relative)));
        if self.mode == Mode::Require {
            let names_folder = matches!(relative.rsplit('/').next(), Some("" | "." | ".."));
            let file = if names_folder { None } else { self.file_with_extension(&path) };
            return if file.is_some() { Ok(file) } else { self.folder(&path) };
        }
        if Environment::of(self.vm).files.kind(&path) == Some(FileKind::Directory) {
            let message = format!("Directory import '{}' is not supported resolving ES modules", path.display());
            return Err(self.fail("ERR_UNSUPPORTED_DIR_IMPORT", message + &self.imported_from()));
        }
        Ok(self.file(&path))
    }

    /// Its package's `main`, or its index.
    fn folder(&mut self, folder: &Path) -> Completion<Option<PathBuf>> {
        let main =
            package::at(self.vm, folder)?.and_then(|package| Some(normalize(&folder.join(package.text("main")?))));
        let candidates = main.into_iter().flat_map(|main| [main.clone(), main.join("index")]);
        Ok(candidates.chain([folder.join("index")]).find_map(|candidate| self.file_with_extension(&candidate)))
    }

    fn file_with_extension(&mut self, path: &Path) -> Option<PathBuf> {
        EXTENSIONS.iter().find_map(|extension| {
            let mut path = path.as_os_str().to_owned();
            path.push(extension);
            self.file(path.as_ref())
        })
    }

    fn file(&mut self, path: &Path) -> Option<PathBuf> {
        let files = &Environment::of(self.vm).files;
        match files.real_path(path) {
            Ok(real) => return (files.link_metadata(&real).ok()?.kind == FileKind::File).then_some(real),
            Err(error) if Refused::behind(&error).is_some() => _ = self.refusal.get_or_insert((error, path.to_owned())),
            Err(_) => {}
        }
        None
    }

    fn condition(&self) -> &'static str {
        if self.mode == Mode::Require { "require" } else { "import" }
    }

    fn imported_from(&self) -> String {
        if self.mode == Mode::Import { format!(" imported from {}", self.referrer.display()) } else { String::new() }
    }

    fn fail(&mut self, code: &'static str, message: String) -> Throw {
        throw_coded(self.vm, &ERROR, code, message)
    }
}

/// Where a package may be, nearest first.
pub fn library_folders(folder: &Path) -> impl Iterator<Item = PathBuf> {
    folder.ancestors().filter(|folder| !folder.ends_with("node_modules")).map(|folder| folder.join("node_modules"))
}
