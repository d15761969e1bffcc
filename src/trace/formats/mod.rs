//! The three ways to write events down.

mod chrome;
mod story;

use serde::Serialize;

use super::event::{Event, Header, Moment};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Text,
    JsonLines,
    Chrome,
}

/// It knows nothing but the events, so whatever one format shows, a reader of the JSON lines can show too.
pub trait Encoder {
    fn begin(&mut self, bytes: &mut Vec<u8>, header: &Header);

    fn encode(&mut self, bytes: &mut Vec<u8>, time: Moment, event: Event);
}

impl Format {
    pub(super) fn encoder(self) -> Box<dyn Encoder> {
        match self {
            Format::Text => Box::new(story::Story::default()),
            Format::JsonLines => Box::new(JsonLines),
            Format::Chrome => Box::new(chrome::Chrome::default()),
        }
    }
}

struct JsonLines;

#[derive(Serialize)]
struct Line<'a> {
    #[serde(flatten)]
    event: Event<'a>,
    time: Moment,
}

impl Encoder for JsonLines {
    fn begin(&mut self, bytes: &mut Vec<u8>, header: &Header) {
        append_json(bytes, header);
        bytes.push(b'\n');
    }

    fn encode(&mut self, bytes: &mut Vec<u8>, time: Moment, event: Event) {
        append_json(bytes, &Line { event, time });
        bytes.push(b'\n');
    }
}

fn append_json(bytes: &mut Vec<u8>, value: &impl Serialize) {
    serde_json::to_writer(bytes, value).expect("every key is a string, and a vector takes any bytes");
}
