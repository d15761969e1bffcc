//! Numbers the sources of a trace, gives them relative names, and counts their offsets as JavaScript does.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use loopscope_grammar::ast;
use rustc_hash::FxHashMap;

use super::event::Span;
use crate::hosts::node::{path_from_url, url_from_path};
use crate::hosts::{Program, Settings};
use crate::interpreter::Source;
use crate::system::path_to_text;

pub struct Sources {
    folder: PathBuf,
    /// How the folder and the current one begin a URL and a path, each with its relative form.
    prefixes: Vec<(String, String)>,
    known: Vec<Known>,
    /// By address. Holding the source keeps that from being used again.
    ids: FxHashMap<*const Source, (u32, Arc<Source>)>,
}

struct Known {
    source: Arc<Source>,
    /// After each character that is not ASCII: the offset in bytes, and by how much that exceeds the one in units.
    excesses: Vec<(u32, u32)>,
}

impl Sources {
    pub fn new(program: &Program, settings: &Settings) -> Sources {
        let folder = program.path.as_deref().and_then(Path::parent).unwrap_or(&settings.current_folder).to_owned();
        let mut sources =
            Sources { folder: folder.clone(), prefixes: Vec::new(), known: Vec::new(), ids: FxHashMap::default() };
        for base in [&folder, &settings.current_folder].into_iter().filter(|base| base.parent().is_some()) {
            let relative = sources.relative_name(&base.to_string_lossy());
            let relative = if relative.is_empty() { relative } else { relative + "/" };
            let spellings =
                [url_from_path(base) + "/", path_to_text(base) + "/", base.join("").to_string_lossy().into_owned()];
            sources.prefixes.extend(spellings.map(|prefix| (prefix, relative.clone())));
        }
        sources
    }

    /// Also says whether the source has only now been given its id.
    pub fn span(&mut self, source: &Arc<Source>, span: ast::Span) -> (Span, bool) {
        let count = self.known.len();
        let id = self.ids.get(&Arc::as_ptr(source)).map(|&(id, _)| id).unwrap_or_else(|| self.register(source));
        let known = &self.known[id as usize];
        (Span(id, known.in_units(span.start), known.in_units(span.end)), self.known.len() > count)
    }

    fn register(&mut self, source: &Arc<Source>) -> u32 {
        let id = if self.is_part_of_entry(source) { 0 } else { self.known.len() };
        if id == self.known.len() {
            self.known.push(Known::new(source));
        }
        self.ids.insert(Arc::as_ptr(source), (id as u32, source.clone()));
        id as u32
    }

    /// A loader makes its own copy of the entry, and a page's inline script is the page with all before it blanked out.
    fn is_part_of_entry(&self, source: &Source) -> bool {
        self.known.first().is_some_and(|Known { source: entry, .. }| {
            let start = entry.text.get(..source.text.len());
            start.is_some_and(|start| start.ends_with(source.text.trim_start()))
                && self.relative_name(&entry.name) == self.relative_name(&source.name)
        })
    }

    pub fn relative_name(&self, name: &str) -> String {
        let path = path_from_url(name).unwrap_or_else(|| name.into());
        if !path.has_root() {
            return name.to_owned();
        }
        let shared = path.components().zip(self.folder.components()).take_while(|(one, other)| one == other).count();
        let way_up = self.folder.components().skip(shared).map(|_| Component::ParentDir);
        let parts = way_up.chain(path.components().skip(shared)).map(|part| part.as_os_str().to_string_lossy());
        parts.collect::<Vec<_>>().join("/")
    }

    /// Makes the paths in a message relative, if they are beneath the program's folder or the current one.
    pub fn without_folder(&self, text: &str) -> String {
        let mut text = text.to_owned();
        if text.contains(['/', '\\']) {
            for (prefix, relative) in &self.prefixes {
                let is_the_folder = prefix.strip_suffix(['/', '\\']) == Some(&text);
                text = if is_the_folder { format!("{relative}.") } else { text.replace(prefix, relative) };
            }
        }
        text
    }
}

impl Known {
    fn new(source: &Arc<Source>) -> Known {
        let wide = source.text.char_indices().filter(|(_, character)| !character.is_ascii());
        let excesses = wide.scan(0, |excess, (start, character)| {
            *excess += (character.len_utf8() - character.len_utf16()) as u32;
            Some(((start + character.len_utf8()) as u32, *excess))
        });
        Known { source: source.clone(), excesses: excesses.collect() }
    }

    fn in_units(&self, offset: u32) -> u32 {
        let passed = self.excesses.partition_point(|&(end, _)| end <= offset);
        offset - self.excesses[..passed].last().map_or(0, |&(_, excess)| excess)
    }
}
