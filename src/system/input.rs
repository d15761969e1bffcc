//! Standard input that never blocks for long, so that a program that waits for it can still be stopped.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

const PATIENCE: Duration = Duration::from_millis(20);

/// A read fails with [`io::ErrorKind::Interrupted`] while there is nothing yet.
#[derive(Default)]
pub struct StandardInput {
    /// From the thread that does the blocking. Each reads once, so nothing is taken that was not asked for.
    awaited: Option<Receiver<Vec<u8>>>,
    arrived: VecDeque<u8>,
}

impl Read for StandardInput {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.arrived.is_empty() {
            match self.awaited.get_or_insert_with(|| start_reading(buffer.len())).recv_timeout(PATIENCE) {
                Err(RecvTimeoutError::Timeout) => return Err(io::ErrorKind::Interrupted.into()),
                bytes => (self.arrived, self.awaited) = (bytes.unwrap_or_default().into(), None),
            }
        }
        self.arrived.read(buffer)
    }
}

fn start_reading(most_bytes: usize) -> Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut bytes = vec![0; most_bytes];
        let count = io::stdin().read(&mut bytes).unwrap_or(0);
        bytes.truncate(count);
        sender.send(bytes)
    });
    receiver
}
