//! The viewer: one web page that replays a trace. Its source is in `page/`, and `docs/viewer.md` describes it.
//!
//! This file folds that source into a single HTML document, which needs no other file and no network.

mod editor;
mod examples;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Map, Value, json};

pub use editor::Editor;

macro_rules! page_files {
    ($($name:literal),* $(,)?) => { [$(($name, include_str!(concat!("page/", $name)))),*] };
}

const STYLES: &[(&str, &str)] = &page_files!["layout.css", "panels.css"];
const MODULES: &[(&str, &str)] = &page_files![
    "console.js",
    "controls.js",
    "document.js",
    "editor.js",
    "elements.js",
    "heap.js",
    "highlight.js",
    "history.js",
    "main.js",
    "motion.js",
    "notice.js",
    "outcomes.js",
    "player.js",
    "queues.js",
    "run.js",
    "runners.js",
    "share.js",
    "source.js",
    "stack.js",
    "timeline.js",
    "words.js",
];

/// A page that replays a trace, given as JSON lines.
pub fn recording_page(trace: &str) -> String {
    const OPENING: &str = r#"<script id="recording" type="application/jsonl">"#;
    // In JSON a `<` is always inside a string, where this escape means the same and cannot end the element.
    page("recording").replacen(OPENING, &[OPENING, &trace.replace('<', r"\u003c")].concat(), 1)
}

/// A page that posts the requests of an [`Editor`] to its own address.
pub fn editor_page() -> String {
    page("server")
}

fn page(source: &str) -> String {
    // An import map lets the modules stay as they are written, with no bundler.
    let address = |code| format!("data:text/javascript;charset=utf-8;base64,{}", STANDARD.encode(code));
    let imports: Map<String, Value> =
        MODULES.iter().map(|(name, code)| (format!("viewer/{name}"), address(code).into())).collect();
    let html = include_str!("page/index.html")
        .replace(r#"data-source="playground""#, &format!(r#"data-source="{source}""#))
        .replace(r#"{"imports":{"viewer/":"./"}}"#, &json!({ "imports": imports }).to_string());
    STYLES.iter().fold(html, |html, (name, rules)| {
        html.replace(&format!(r#"<link rel="stylesheet" href="{name}">"#), &format!("<style>\n{rules}</style>"))
    })
}
