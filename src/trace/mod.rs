//! Tells what the stack, the queues and the clock did. `docs/trace.md` describes what it writes.
//!
//! The `tracer` hears from the interpreter's probes and from the event loop. It hands each report to the `recorder`,
//! which makes an `event` of it, and one of the `formats` turns that into bytes.
//!
//! ```
//! use std::rc::Rc;
//! use loopscope::hosts::{Program, Settings, Surface};
//! use loopscope::system::Captured;
//! use loopscope::trace::{self, Options};
//!
//! let program = Program::from_text("hello.js", "setTimeout(console.log, 100, 'hello')");
//! let surface = Surface::new(Rc::new(Captured::default()));
//! let (outcome, lines) = trace::write(program, Settings::default().into(), surface, Options::for_page(), Vec::new())?;
//! assert_eq!(outcome.exit_code, 0);
//! assert!(String::from_utf8_lossy(&lines).contains(r#""stream":"stdout","text":"hello\n""#));
//! # std::io::Result::Ok(())
//! ```

mod closures;
mod event;
mod folding;
mod formats;
mod frames;
mod items;
mod labels;
mod page;
mod preview;
mod printing;
mod reasons;
mod recorder;
mod sources;
mod tracer;

use std::io::{self, Write};
use std::rc::Rc;
use std::sync::Arc;

pub use folding::Folding;
pub use formats::Format;

use crate::hosts::{Program, Settings, Surface};
use crate::{Execution, Outcome};

/// Where `trace` and `view` stop an interval that never ends, unless they are told otherwise.
pub const MAX_REPEATS: u32 = 10_000;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub format: Format,
    pub folding: Folding,
}

impl Options {
    /// With the folding that suits the format.
    pub fn new(format: Format) -> Options {
        let folding = if format == Format::Text { Folding::STORY } else { Folding::FILE };
        Options { format, folding }
    }

    pub fn for_page() -> Options {
        Options { format: Format::JsonLines, folding: Folding::PAGE }
    }
}

/// Runs a program, writes its trace as it goes, and gives the writer back.
///
/// What the program prints goes only into the trace. Our own diagnostics also go to `surface.output`.
pub fn write<W: Write + 'static>(
    program: Arc<Program>,
    settings: Arc<Settings>,
    surface: Surface,
    options: Options,
    writer: W,
) -> io::Result<(Outcome, W)> {
    // A scenario may set the host and the seed. If it is wrong, the run says so.
    let settings = Settings::clone(&settings).with_scenario(&program, &*surface.files).map_or(settings, Arc::new);
    let recorder = recorder::Recorder::new(&program, &settings, options);
    let tracer = Rc::new(tracer::Tracer::new(recorder, writer, surface.output.clone()));
    let surface = Surface { output: tracer.clone(), ..surface };
    let mut execution = Execution::new(program, settings, surface, tracer.hooks());
    tracer.hear_of_collections(&mut execution.vm);
    let outcome = execution.run();
    tracer.finish(&execution.vm, &outcome).map(|writer| (outcome, writer))
}
