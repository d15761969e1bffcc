//! `package.json`: a package's type, and the maps in its `exports` and `imports`.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde_json::{Map, Value as Json};

use crate::builtins::error::ERROR;
use crate::hosts::node::errors::throw_coded;
use crate::hosts::node::fs::read_file;
use crate::runtime::{Completion, Vm};
use crate::system::decode;
use crate::trace_fields;

/// A program may ask for any number of folders that do not exist.
const MOST_REMEMBERED: usize = 10_000;

pub struct Package {
    pub folder: PathBuf,
    manifest: Json,
}

/// By folder.
#[derive(Default)]
struct Packages(RefCell<FxHashMap<PathBuf, Option<Rc<Package>>>>);

trace_fields!(Packages);

/// The package whose manifest is in this very folder.
pub fn at(vm: &mut Vm, folder: &Path) -> Completion<Option<Rc<Package>>> {
    let packages = vm.state::<Packages>();
    if let Some(known) = packages.0.borrow().get(folder) {
        return Ok(known.clone());
    }
    let path = folder.join("package.json");
    let text = read_file(vm, &path)?.ok().map(|bytes| decode(&bytes));
    let manifest = text.map(|text| serde_json::from_str(&text)).transpose().map_err(|error| {
        let message = format_args!("Invalid package config {}: {error}", path.display());
        throw_coded(vm, &ERROR, "ERR_INVALID_PACKAGE_CONFIG", message)
    })?;
    let package = manifest.map(|manifest| Rc::new(Package { folder: folder.to_owned(), manifest }));
    if packages.0.borrow().len() < MOST_REMEMBERED {
        packages.0.borrow_mut().insert(folder.to_owned(), package.clone());
    }
    Ok(package)
}

/// The nearest package at or above a folder.
pub fn enclosing(vm: &mut Vm, folder: &Path) -> Completion<Option<Rc<Package>>> {
    let mut folders = folder.ancestors().take_while(|folder| !folder.ends_with("node_modules"));
    folders.find_map(|folder| at(vm, folder).transpose()).transpose()
}

impl Package {
    pub fn text(&self, field: &str) -> Option<&str> {
        self.manifest[field].as_str()
    }

    pub fn manifest_path(&self) -> PathBuf {
        self.folder.join("package.json")
    }

    /// `None` if it does not say.
    pub fn is_module(&self) -> Option<bool> {
        self.text("type").filter(|kind| ["module", "commonjs"].contains(kind)).map(|kind| kind == "module")
    }

    pub fn has_exports(&self) -> bool {
        !self.manifest["exports"].is_null()
    }

    /// What a subpath such as `.` or `./feature` stands for. `condition` is `require` or `import`.
    pub fn export(&self, subpath: &str, condition: &str) -> Option<String> {
        match &self.manifest["exports"] {
            Json::Object(map) if map.keys().any(|key| key.starts_with('.')) => look_up(map, subpath, condition),
            main if subpath == "." => choose(main, condition)?.map(str::to_owned),
            _ => None,
        }
    }

    /// What a `#name` stands for.
    pub fn import(&self, name: &str, condition: &str) -> Option<String> {
        look_up(self.manifest["imports"].as_object()?, name, condition)
    }
}

/// An exact key wins, and then the pattern with the longest start.
fn look_up(map: &Map<String, Json>, key: &str, condition: &str) -> Option<String> {
    if let Some(target) = map.get(key).filter(|_| !key.contains('*')) {
        return choose(target, condition)?.map(str::to_owned);
    }
    let matches = map.iter().filter_map(|(pattern, target)| {
        let (start, end) = pattern.split_once('*')?;
        let middle = key.strip_prefix(start)?.strip_suffix(end).filter(|middle| !middle.is_empty())?;
        Some(((start.len(), end.len()), middle, target))
    });
    let (_, middle, target) = matches.max_by_key(|(rank, ..)| *rank)?;
    choose(target, condition)?.map(|target| target.replace('*', middle))
}

/// `None` if no condition applies, and `Some(None)` if the one that does hides the path with `null`.
fn choose<'a>(target: &'a Json, condition: &str) -> Option<Option<&'a str>> {
    match target {
        Json::Array(fallbacks) => Some(fallbacks.iter().find_map(|target| choose(target, condition).flatten())),
        Json::Object(branches) => {
            let applies = |name: &str| [condition, "node", "module-sync", "default"].contains(&name);
            branches.iter().filter(|(name, _)| applies(name)).find_map(|(_, target)| choose(target, condition))
        }
        _ => Some(target.as_str()),
    }
}
