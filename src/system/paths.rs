//! Paths as a program spells them: with `/` on every system, so that Windows' `C:\app` is `/C:/app`.

use std::path::{Component, Path, PathBuf};

/// In bytes, as on Linux. It also bounds the work of looking at each folder above a path.
pub const LONGEST_PATH: usize = 4096;

pub fn path_to_text(path: &Path) -> String {
    let text = path.to_string_lossy();
    if cfg!(windows) { from_windows(&text) } else { text.into_owned() }
}

pub fn path_from_text(text: &str) -> PathBuf {
    PathBuf::from(if cfg!(windows) { to_windows(text) } else { text })
}

fn from_windows(path: &str) -> String {
    let root = if starts_with_drive(path) { "/" } else { "" };
    root.to_owned() + &path.replace('\\', "/")
}

/// Windows takes either separator.
fn to_windows(path: &str) -> &str {
    path.strip_prefix('/').filter(|rest| starts_with_drive(rest)).unwrap_or(path)
}

fn starts_with_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic())
}

/// Resolves `.` and `..` by their spelling alone, as `path.resolve` does.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => _ = normal.pop(),
            _ => normal.push(component),
        }
    }
    normal
}

#[test]
fn a_drive_is_a_folder_beneath_the_root() {
    assert_eq!(
        [r"C:\app\a.js", r"\\server\share", r"a\b"].map(from_windows),
        ["/C:/app/a.js", "//server/share", "a/b"]
    );
    assert_eq!(["/C:/app", "C:/app", "//server/share"].map(to_windows), ["C:/app", "C:/app", "//server/share"]);
}
