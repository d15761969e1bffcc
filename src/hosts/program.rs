//! What is run: the entry's text, and every script that has been compiled for it.

use std::io;
use std::mem::{Discriminant, discriminant};
use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock};

use loopscope_grammar::SyntaxError;
use rustc_hash::FxHashMap;

use crate::interpreter::{Script, ScriptKind, Source};
use crate::system::Files;

type Key = (String, usize, Discriminant<ScriptKind>, usize);
type Compiled = (Arc<Source>, Result<Arc<Script>, SyntaxError>);

/// Any number of runs, on any thread, can share one, and then each file is parsed once.
pub struct Program {
    /// Real and absolute. Code from `-e` or standard input has none.
    pub path: Option<PathBuf>,
    pub source: Arc<Source>,
    scripts: RwLock<FxHashMap<Key, Compiled>>,
}

impl Program {
    pub fn from_file(path: PathBuf, text: impl Into<String>) -> Arc<Program> {
        let source = Source::new(path.to_string_lossy(), text);
        Arc::new(Program { path: Some(path), source, scripts: RwLock::default() })
    }

    pub fn read(files: &dyn Files, path: &Path) -> io::Result<Arc<Program>> {
        // A pipe, such as a shell's `<(...)`, can be read but has no real path.
        let text = files.read_text(path)?;
        Ok(match files.real_path(path) {
            Ok(real) => Program::from_file(real, text),
            Err(_) => Program::from_text(&path.to_string_lossy(), text),
        })
    }

    /// `name` is for stack traces, as `[eval]` is.
    pub fn from_text(name: &str, text: impl Into<String>) -> Arc<Program> {
        Arc::new(Program { path: None, source: Source::new(name, text), scripts: RwLock::default() })
    }

    /// [`Script::compile`], unless a source of this name and text has been compiled as this kind before.
    pub(super) fn compile(
        &self,
        source: &Arc<Source>,
        kind: ScriptKind,
        max_depth: usize,
    ) -> Result<Arc<Script>, SyntaxError> {
        // The length tells apart the inline scripts of a page.
        let key = (source.name.clone(), source.text.len(), discriminant(&kind), max_depth);
        if let Some((known, result)) = self.scripts.read().unwrap_or_else(PoisonError::into_inner).get(&key)
            && (Arc::ptr_eq(known, source) || known.text == source.text)
        {
            return result.clone();
        }
        let result = Script::compile(source.clone(), kind, max_depth);
        self.scripts.write().unwrap_or_else(PoisonError::into_inner).insert(key, (source.clone(), result.clone()));
        result
    }
}
