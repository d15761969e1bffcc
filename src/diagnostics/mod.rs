//! Tells a person what went wrong: the message, the source line with a caret, the likely cause, and the frames.

mod advice;
mod limits;
mod render;
mod uncaught;

use std::sync::Arc;

pub use limits::{Limit, describe_limit, describe_stuck_awaits};
pub use uncaught::{
    describe_uncaught, first_failure, note_failure, report_rejection, report_uncaught, throw_syntax_error,
};

use crate::event_loop::Place;
use crate::interpreter::Source;
use crate::stack::{CallSite, Run};

#[derive(Default)]
pub struct Diagnostic {
    pub is_warning: bool,
    pub title: String,
    pub location: Option<Location>,
    /// What stands beside the caret.
    pub label: String,
    pub notes: Vec<String>,
    pub help: Option<String>,
    /// The lines of the stack trace.
    pub frames: Vec<String>,
}

#[derive(Clone)]
pub struct Location {
    pub source: Arc<Source>,
    pub start: u32,
    /// Without one, the caret covers the word at `start`.
    pub end: Option<u32>,
}

impl From<Place> for Location {
    fn from(place: Place) -> Location {
        Location { source: place.source().clone(), start: place.offset, end: None }
    }
}

impl Location {
    /// The innermost call that has source.
    fn of_innermost(runs: &[Run]) -> Option<Location> {
        runs.iter().flat_map(|run| &run.sites).copied().find_map(Location::of_call)
    }

    fn of_call(site: CallSite) -> Option<Location> {
        Some(Location { source: site.source()?, start: site.position, end: None })
    }
}

/// How deep the stack was, before its repetitions were folded.
fn call_count(runs: &[Run]) -> usize {
    runs.iter().map(|run| run.sites.len() * run.count).sum()
}
