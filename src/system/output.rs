//! Where printed text goes.

use std::cell::{Cell, RefCell};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::rc::Rc;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Stdout,
    Stderr,
}

/// An error ends the run: quietly if it is a broken pipe.
pub trait Output {
    fn write(&self, stream: Stream, bytes: &[u8]) -> io::Result<()>;

    fn flush(&self) -> io::Result<()> {
        Ok(())
    }

    fn is_terminal(&self, _stream: Stream) -> bool {
        false
    }

    /// Whether what is written stays in memory, and so counts against the limit.
    fn is_kept(&self) -> bool {
        false
    }
}

/// The process's own streams. Standard output is buffered, and flushed before anything goes to standard error.
pub struct StandardStreams {
    stdout_is_terminal: bool,
    stderr_is_terminal: bool,
}

impl Default for StandardStreams {
    fn default() -> StandardStreams {
        StandardStreams {
            stdout_is_terminal: io::stdout().is_terminal(),
            stderr_is_terminal: io::stderr().is_terminal(),
        }
    }
}

/// One for the process, so that any thread that ends it can flush.
static STDOUT: LazyLock<Mutex<BufWriter<io::Stdout>>> =
    LazyLock::new(|| Mutex::new(BufWriter::with_capacity(1 << 16, io::stdout())));

fn buffered_stdout() -> MutexGuard<'static, BufWriter<io::Stdout>> {
    STDOUT.lock().unwrap_or_else(PoisonError::into_inner)
}

impl StandardStreams {
    /// For a thread that is about to end the process. It does not wait for a write that is blocked.
    pub fn write_last_words(results: &str, message: &str) {
        if let Ok(mut stdout) = STDOUT.try_lock() {
            stdout.write_all(results.as_bytes()).and_then(|()| stdout.flush()).ok();
        }
        io::stderr().write_all(message.as_bytes()).ok();
    }
}

impl Output for StandardStreams {
    fn write(&self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        match stream {
            Stream::Stdout => buffered_stdout().write_all(bytes),
            // If standard output has failed, this may be the message that says so.
            Stream::Stderr => self.flush().and(io::stderr().write_all(bytes)),
        }
    }

    fn flush(&self) -> io::Result<()> {
        buffered_stdout().flush()
    }

    fn is_terminal(&self, stream: Stream) -> bool {
        match stream {
            Stream::Stdout => self.stdout_is_terminal,
            Stream::Stderr => self.stderr_is_terminal,
        }
    }
}

impl Output for io::Sink {
    fn write(&self, _: Stream, _: &[u8]) -> io::Result<()> {
        Ok(())
    }
}

/// Keeps what is printed.
#[derive(Default)]
pub struct Captured {
    streams: [RefCell<Vec<u8>>; 2],
}

impl Captured {
    pub fn text(&self, stream: Stream) -> String {
        String::from_utf8_lossy(&self.streams[stream as usize].borrow()).into_owned()
    }
}

impl Output for Captured {
    fn write(&self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        self.streams[stream as usize].borrow_mut().write_all(bytes)
    }

    fn is_kept(&self) -> bool {
        true
    }
}

/// Output that is kept may take one part in this many of the memory limit, since it is copied to be compared.
const KEPT_SHARE: usize = 16;

/// Fails with [`io::ErrorKind::OutOfMemory`] once an output has had its share, so that a loop that prints for ever
/// cannot fill the memory. It still passes everything on, since the last thing written says why the run was stopped.
pub struct Rationed {
    output: Rc<dyn Output>,
    room: Cell<usize>,
}

impl Rationed {
    pub fn if_kept(output: Rc<dyn Output>, max_memory: usize) -> Rc<dyn Output> {
        if output.is_kept() { Rc::new(Rationed { output, room: Cell::new(max_memory / KEPT_SHARE) }) } else { output }
    }

    fn status(&self) -> io::Result<()> {
        if self.room.get() == 0 { Err(io::ErrorKind::OutOfMemory.into()) } else { Ok(()) }
    }
}

impl Output for Rationed {
    fn write(&self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        self.room.update(|room| room.saturating_sub(bytes.len()));
        self.output.write(stream, bytes).and_then(|()| self.status())
    }

    fn flush(&self) -> io::Result<()> {
        self.output.flush().and_then(|()| self.status())
    }
}

/// Leaves out the middle of a text that is longer than `most_bytes`, as a runaway program's output is. Doing it again
/// changes nothing.
pub fn abridge(text: String, most_bytes: usize) -> String {
    const TAIL_BYTES: usize = 2048;
    const NOTE_BYTES: usize = 64;
    if text.len() <= most_bytes {
        return text;
    }
    let head = text.floor_char_boundary(most_bytes.saturating_sub(TAIL_BYTES + NOTE_BYTES));
    let tail = text.ceil_char_boundary(text.len().saturating_sub(TAIL_BYTES));
    format!("{}\n... {} more bytes ...\n{}", &text[..head], tail - head, &text[tail..])
}
