//! Source text, and places in it.

use std::sync::{Arc, OnceLock};

/// A long line gets an anchor every so many bytes, so that finding a column in minified code stays cheap.
const ANCHOR_SPACING: usize = 1024;

/// A program's text, and its name.
pub struct Source {
    pub name: String,
    pub text: String,
    /// Library code of ours, whose frames stay out of the user's way.
    pub is_internal: bool,
    /// A loader that knows it by a URL, as Node does an ES module, says so here.
    pub url: OnceLock<String>,
    anchors: OnceLock<Vec<(usize, LineColumn)>>,
}

/// Both count from one, and the column counts UTF-16 units.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LineColumn {
    pub line: u32,
    pub column: u32,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Source> {
        Source::shared(name.into(), text.into(), false)
    }

    pub fn internal(name: impl Into<String>, text: impl Into<String>) -> Arc<Source> {
        Source::shared(name.into(), text.into(), true)
    }

    fn shared(name: String, text: String, is_internal: bool) -> Arc<Source> {
        Arc::new(Source { name, text, is_internal, url: OnceLock::new(), anchors: OnceLock::new() })
    }

    /// What an error's `stack` calls it.
    pub fn url_or_name(&self) -> &str {
        self.url.get().unwrap_or(&self.name)
    }

    pub fn locate(&self, offset: u32) -> LineColumn {
        let offset = self.text.floor_char_boundary(offset as usize);
        let anchors = self.anchors.get_or_init(|| self.find_anchors());
        let (start, place) = anchors[anchors.partition_point(|&(start, _)| start <= offset) - 1];
        LineColumn { column: place.column + self.text[start..offset].encode_utf16().count() as u32, ..place }
    }

    fn find_anchors(&self) -> Vec<(usize, LineColumn)> {
        let mut place = LineColumn { line: 1, column: 1 };
        let (mut anchors, mut anchored) = (vec![(0, place)], 0);
        for (start, character) in self.text.char_indices() {
            let end = start + character.len_utf8();
            let ends_line =
                matches!(character, '\n' | '\r' | '\u{2028}' | '\u{2029}') && !self.text[start..].starts_with("\r\n");
            place.column += character.len_utf16() as u32;
            if ends_line {
                place = LineColumn { line: place.line + 1, column: 1 };
            }
            if ends_line || end - anchored > ANCHOR_SPACING {
                anchors.push((end, place));
                anchored = end;
            }
        }
        anchors
    }
}
