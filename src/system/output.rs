//! Where printed text goes.

use std::cell::RefCell;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Stdout,
    Stderr,
}

/// An error means that nobody is reading any more, and ends the run quietly.
pub trait Output {
    fn write(&self, stream: Stream, bytes: &[u8]) -> io::Result<()>;

    fn flush(&self) -> io::Result<()> {
        Ok(())
    }

    fn is_terminal(&self, _stream: Stream) -> bool {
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
    pub fn write_last_words(message: &str) {
        if let Ok(mut stdout) = STDOUT.try_lock() {
            stdout.flush().ok();
        }
        io::stderr().write_all(message.as_bytes()).ok();
    }
}

impl Output for StandardStreams {
    fn write(&self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        match stream {
            Stream::Stdout => buffered_stdout().write_all(bytes),
            Stream::Stderr => self.flush().and_then(|()| io::stderr().write_all(bytes)),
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

/// Beyond this, `Captured` acts as a closed pipe, so that a loop that prints for ever cannot fill the memory.
const MOST_CAPTURED_BYTES: usize = 128 << 20;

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
        let mut kept = self.streams[stream as usize].borrow_mut();
        if kept.len() > MOST_CAPTURED_BYTES { Err(io::ErrorKind::BrokenPipe.into()) } else { kept.write_all(bytes) }
    }
}
