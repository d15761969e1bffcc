//! `file:` URLs, which name ES modules. The `url` crate's own conversions do not exist on WebAssembly.

use std::path::{Component, Path, PathBuf};

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, percent_encode};
use url::Url;

const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'#').add(b'%').add(b'<').add(b'>').add(b'?').add(b'`');

pub fn url_from_path(path: &Path) -> String {
    let names = path.components().filter(|component| *component != Component::RootDir);
    let names = names.map(|name| percent_encode(name.as_os_str().as_encoded_bytes(), ESCAPED).to_string());
    format!("file:///{}", names.collect::<Vec<_>>().join("/"))
}

/// `None` unless it is a local `file:` URL.
pub fn path_from_url(url: &str) -> Option<PathBuf> {
    let url = Url::parse(url).ok().filter(|url| url.scheme() == "file" && url.host().is_none())?;
    let path = percent_decode_str(url.path()).decode_utf8().ok()?;
    Some(PathBuf::from(if cfg!(windows) { path.trim_start_matches('/') } else { &path }))
}
