//! `file:` URLs, which name ES modules. The `url` crate's own conversions do not exist on WebAssembly.

use std::path::{Path, PathBuf};

use percent_encoding::{percent_decode_str, percent_encode_byte};
use url::Url;

use crate::system::{path_from_text, path_to_text};

/// What Node escapes, beside spaces, controls and all that is not ASCII.
const ESCAPED: &[u8] = br##""#%<>?[\]^`{|}~"##;

pub fn url_from_path(path: &Path) -> String {
    let mut url = "file://".to_owned();
    for byte in path_to_text(path).bytes() {
        match byte.is_ascii_graphic() && !ESCAPED.contains(&byte) {
            true => url.push(byte.into()),
            false => url.push_str(percent_encode_byte(byte)),
        }
    }
    url
}

/// `None` unless it is a local `file:` URL.
pub fn path_from_url(url: &str) -> Option<PathBuf> {
    let url = Url::parse(url).ok().filter(|url| url.scheme() == "file" && url.host().is_none())?;
    Some(path_from_text(&percent_decode_str(url.path()).decode_utf8().ok()?))
}
