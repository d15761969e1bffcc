//! Finds the programs that count as tests.

use std::io;
use std::path::{Path, PathBuf};

use super::name_in_error;
use crate::system::{Disk, FileKind, Files};

pub(super) fn uses_node_test(text: &str) -> bool {
    ["'node:test'", "\"node:test\""].iter().any(|specifier| text.contains(specifier))
}

/// The files among `paths`, and beneath the folders every program that has a `NAME.out` or uses `node:test`.
pub fn find_programs(paths: &[PathBuf]) -> io::Result<Vec<PathBuf>> {
    let mut programs = Vec::new();
    for path in paths {
        match Disk.metadata(path).map_err(|error| name_in_error(path, &error))?.kind {
            FileKind::Directory => search(path, &mut programs)?,
            _ => programs.push(path.clone()),
        }
    }
    Ok(programs)
}

fn search(folder: &Path, programs: &mut Vec<PathBuf>) -> io::Result<()> {
    for name in Disk.list(folder)?.into_iter().filter(|name| !name.starts_with('.') && name != "node_modules") {
        let path = folder.join(name);
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        if Disk.link_metadata(&path)?.kind == FileKind::Directory {
            search(&path, programs)?;
        } else if ["js", "mjs", "cjs", "html"].iter().any(|own| extension == *own)
            && (Disk.beside(&path, "out").exists()
                || Disk.kind(&path) == Some(FileKind::File)
                    && Disk.read_text(&path).is_ok_and(|text| uses_node_test(&text)))
        {
            programs.push(path);
        }
    }
    Ok(())
}
