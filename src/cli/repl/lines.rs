//! Where the prompt's lines come from: an editor with history on a terminal, or else standard input as it is.

use std::env;
use std::io::{self, IsTerminal};
use std::path::PathBuf;

use rustyline::error::ReadlineError;
use rustyline::{Config, DefaultEditor};

const MOST_HISTORY_ENTRIES: usize = 1000;

pub enum Line {
    Text(String),
    /// Ctrl-C
    Cancel,
    End,
}

pub enum Lines {
    Terminal(Box<DefaultEditor>),
    Piped,
}

impl Lines {
    pub fn open() -> rustyline::Result<Lines> {
        if !io::stdin().is_terminal() {
            return Ok(Lines::Piped);
        }
        let mut editor = DefaultEditor::with_config(Config::builder().max_history_size(MOST_HISTORY_ENTRIES)?.build())?;
        // There is none the first time.
        history_file().and_then(|file| editor.load_history(&file).ok());
        Ok(Lines::Terminal(Box::new(editor)))
    }

    pub fn is_terminal(&self) -> bool {
        matches!(self, Lines::Terminal(_))
    }

    pub fn read(&mut self, prompt: &str) -> rustyline::Result<Line> {
        match self {
            Lines::Terminal(editor) => editor.readline(prompt).map(Line::Text).or_else(|error| match error {
                ReadlineError::Interrupted => Ok(Line::Cancel),
                ReadlineError::Eof => Ok(Line::End),
                error => Err(error),
            }),
            Lines::Piped => Ok(io::stdin().lines().next().transpose()?.map_or(Line::End, Line::Text)),
        }
    }

    /// Saves it at once, since the input may end the process. A history that cannot be written is no reason to stop.
    pub fn remember(&mut self, input: &str) {
        if let Lines::Terminal(editor) = self {
            editor.add_history_entry(input).ok();
            history_file().and_then(|file| editor.append_history(&file).ok());
        }
    }
}

fn history_file() -> Option<PathBuf> {
    match env::var_os("LOOPSCOPE_HISTORY") {
        Some(file) => (!file.is_empty()).then(|| file.into()),
        None => Some(env::home_dir()?.join(".loopscope_history")),
    }
}
