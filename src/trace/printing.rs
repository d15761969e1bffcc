//! Writes what the program prints, and our own diagnostics, for as long as the trace has room for them.

use std::sync::Arc;

use encoding_rs::{Decoder, UTF_8};
use loopscope_grammar::ast;

use super::event::{Event, Problem};
use super::recorder::Recorder;
use crate::interpreter::Source;
use crate::system::Stream;

/// About what an `output` event takes besides its text.
const EVENT_BYTES: usize = 64;
const NO_ROOM: &str = "The program prints more than a page can hold, so the rest of its output is left out.";

pub struct Printing {
    /// Whether the next output is a diagnostic of ours.
    pub awaits_diagnostic: bool,
    program_bytes: usize,
    /// Counted apart, so that a program which has printed too much is still told why it was stopped.
    diagnostic_bytes: usize,
    /// One for each stream, since a write may end in the middle of a character.
    decoders: [Decoder; 2],
}

impl Printing {
    pub fn new() -> Printing {
        let decoders = std::array::from_fn(|_| UTF_8.new_decoder_without_bom_handling());
        Printing { awaits_diagnostic: false, program_bytes: 0, diagnostic_bytes: 0, decoders }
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
        self.printing.awaits_diagnostic = true;
        if self.printing.diagnostic_bytes <= self.folding.output {
            let place = place.filter(|(source, ..)| !source.is_internal);
            let at =
                place.map(|(source, start, end)| self.span(source, ast::Span { start, end: end.unwrap_or(start) }));
            self.emit(Event::Problem(Problem { text: &self.sources.without_folder(title), at, warning }));
        }
    }

    pub fn print(&mut self, stream: Stream, bytes: &[u8]) {
        let Printing { awaits_diagnostic, program_bytes, diagnostic_bytes, .. } = &mut self.printing;
        let is_diagnostic = std::mem::take(awaits_diagnostic);
        let written = if is_diagnostic { diagnostic_bytes } else { program_bytes };
        let Some(room) = self.folding.output.checked_sub(*written) else { return };
        *written = written.saturating_add(bytes.len() + EVENT_BYTES);

        let mut text = self.printing.decode(stream, &bytes[..bytes.len().min(room)], false);
        if is_diagnostic {
            text = self.sources.without_folder(&text);
        }
        self.announce_task();
        self.emit_output(stream, &text);
        if bytes.len() + EVENT_BYTES > room {
            self.emit(Event::Problem(Problem { text: NO_ROOM, at: None, warning: true }));
            self.emit_output(Stream::Stderr, &format!("\n{NO_ROOM}\n"));
        }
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
