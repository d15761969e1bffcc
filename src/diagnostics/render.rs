//! Turns a diagnostic into text.

use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::{Diagnostic, Location, call_count};
use crate::event_loop::{Event, EventLoop};
use crate::hosts::Environment;
use crate::runtime::Vm;
use crate::stack::{CallSite, Run};
use crate::system::{Stream, abridge};

/// A message may quote a whole pattern or text.
const LONGEST_TITLE: usize = 16 << 10;
const MOST_FRAME_LINES: usize = 20;

impl Diagnostic {
    /// Writes it to standard error, if anyone is still reading that.
    pub fn print(&self, vm: &Vm) {
        let place = self.location.as_ref().map(|location| (&location.source, location.start, location.end));
        EventLoop::of(vm).notify(vm, Event::Reported { title: &self.title, place, is_warning: self.is_warning });
        let environment = Environment::of(vm);
        let renderer = if environment.has_color(Stream::Stderr) { Renderer::styled() } else { Renderer::plain() };
        environment.output.write(Stream::Stderr, self.render(vm, &renderer).as_bytes()).ok();
    }

    fn render(&self, vm: &Vm, renderer: &Renderer) -> String {
        let level = if self.is_warning { Level::WARNING } else { Level::ERROR };
        let title = abridge(self.title.clone(), LONGEST_TITLE);
        let mut group = Group::with_title(level.primary_title(&title));
        if let Some(location) = &self.location {
            group = group.element(location.snippet(vm, &self.label));
        }
        let notes = self.notes.iter().map(|note| Level::NOTE.message(note));
        let group = group.elements(notes.chain(self.help.iter().map(|help| Level::HELP.message(help))));
        let frames = self.frames.iter().map(|frame| format!("    {frame}\n"));
        format!("{}\n{}", renderer.render(&[group]), frames.collect::<String>())
    }

    /// One line, with the place.
    pub fn summary(&self, vm: &Vm) -> String {
        let place = self.location.as_ref().map(|location| format!(" ({})", location.file_and_line(vm)));
        format!("{}{}", self.title.lines().next().unwrap_or_default(), place.unwrap_or_default())
    }
}

impl Location {
    pub fn file_and_line(&self, vm: &Vm) -> String {
        self.file_and_line_from(&Environment::of(vm).settings.current_folder)
    }

    pub fn file_and_line_from(&self, folder: &Path) -> String {
        format!("{}:{}", name_from(folder, &self.source.name), self.source.locate(self.start).line)
    }

    fn snippet<'a>(&'a self, vm: &Vm, label: &'a str) -> Snippet<'a, annotate_snippets::Annotation<'a>> {
        let text = &self.source.text;
        let start = text.floor_char_boundary(self.start as usize);
        let line_start = text[..start].rfind(['\n', '\r']).map_or(0, |newline| newline + 1);
        let rest = text[start..].split(['\n', '\r']).next().unwrap_or_default();
        let length = match self.end {
            Some(end) => rest.floor_char_boundary((end as usize).saturating_sub(start)),
            None => rest.find(|letter: char| !letter.is_alphanumeric() && !"_$".contains(letter)).unwrap_or(rest.len()),
        };
        let caret = AnnotationKind::Primary.span(start - line_start..start - line_start + length);
        Snippet::source(&text[line_start..start + rest.len()])
            .line_start(self.source.locate(start as u32).line as usize)
            .path(short_name(vm, &self.source.name))
            .annotation(if label.is_empty() { caret } else { caret.label(label) })
    }
}

fn short_name(vm: &Vm, name: &str) -> String {
    name_from(&Environment::of(vm).settings.current_folder, name)
}

/// Relative, if the file is beneath the folder.
fn name_from(folder: &Path, name: &str) -> String {
    let relative = Path::new(name).strip_prefix(folder);
    relative.map_or_else(|_| name.to_owned(), |path| path.to_string_lossy().into_owned())
}

/// A line for each call, and one for all the repetitions of a recursion.
pub(super) fn frame_lines(vm: &mut Vm, runs: &[Run]) -> Vec<String> {
    let (mut lines, mut shown) = (Vec::new(), 0);
    for run in runs {
        let sites = &run.sites[..run.sites.len().min(MOST_FRAME_LINES.saturating_sub(lines.len()))];
        lines.extend(sites.iter().map(|site| frame_line(vm, site)));
        if sites.len() < run.sites.len() {
            lines.push(format!("... and {} more", call_count(runs) - shown - sites.len()));
            break;
        }
        shown += sites.len() * run.count;
        match (sites.len(), run.count - 1) {
            (_, 0) => {}
            (1, more) => lines.push(format!("... the same frame {more} more times")),
            (cycle, more) => lines.push(format!("... the same {cycle} frames {more} more times")),
        }
    }
    lines
}

fn frame_line(vm: &mut Vm, site: &CallSite) -> String {
    let location = site.location_with(|source| short_name(vm, &source.name));
    site.title(vm).map_or_else(|| format!("at {location}"), |title| format!("at {title} ({location})"))
}
