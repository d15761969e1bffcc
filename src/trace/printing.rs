//! Writes what the program prints, and our own diagnostics.

use std::sync::Arc;

use encoding_rs::{Decoder, UTF_8};
use loopscope_grammar::ast;

use super::event::{Event, Problem};
use super::recorder::Recorder;
use crate::interpreter::Source;
use crate::system::Stream;

pub struct Printing {
    /// Whether the next output is a diagnostic of ours.
    pub awaits_diagnostic: bool,
    /// One for each stream, since a write may end in the middle of a character.
    decoders: [Decoder; 2],
}

impl Printing {
    pub fn new() -> Printing {
        let decoders = std::array::from_fn(|_| UTF_8.new_decoder_without_bom_handling());
        Printing { awaits_diagnostic: false, decoders }
    }

    fn decode(&mut self, stream: Stream, bytes: &[u8], is_last: bool) -> String {
        let decoder = &mut self.decoders[stream as usize];
        let mut text = String::with_capacity(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
        _ = decoder.decode_to_string(bytes, &mut text, is_last);
        text
    }
}

impl Recorder {
    pub(super) fn report(&mut self, title: &str, place: Option<(&Arc<Source>, u32, Option<u32>)>, warning: bool) {
        let place = place.filter(|(source, ..)| !source.is_internal);
        let at = place.map(|(source, start, end)| self.span(source, ast::Span { start, end: end.unwrap_or(start) }));
        self.emit(Event::Problem(Problem { text: &self.sources.without_folder(title), at, warning }));
        self.printing.awaits_diagnostic = true;
    }

    pub fn print(&mut self, stream: Stream, bytes: &[u8]) {
        let mut text = self.printing.decode(stream, bytes, false);
        if std::mem::take(&mut self.printing.awaits_diagnostic) {
            text = self.sources.without_folder(&text);
        }
        self.announce_task();
        self.emit_output(stream, &text);
    }

    /// Writes any character that was begun and never completed.
    pub(super) fn finish_printing(&mut self) {
        for stream in [Stream::Stdout, Stream::Stderr] {
            let text = self.printing.decode(stream, &[], true);
            self.emit_output(stream, &text);
        }
    }

    fn emit_output(&mut self, stream: Stream, text: &str) {
        if !text.is_empty() {
            self.emit(Event::Output { stream: if stream == Stream::Stdout { "stdout" } else { "stderr" }, text });
        }
    }
}
