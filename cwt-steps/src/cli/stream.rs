//! Collects what a program prints, so that it never blocks on a full pipe.

use std::io::{self, Read, Write};
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::MAX_BYTES;

#[derive(Debug)]
pub struct Stream {
    bytes: Sink,
    /// It is disconnected when the stream has ended.
    end: Receiver<()>,
    /// How many bytes [`next_line`](Self::next_line) has given.
    read: usize,
}

#[derive(Debug, Default, Clone)]
struct Sink(Arc<Mutex<Vec<u8>>>);

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Stream {
    /// Past the limit it closes the pipe, which ends a program that would print for ever.
    pub fn collect(pipe: impl Read + Send + 'static) -> io::Result<Self> {
        let bytes = Sink::default();
        let mut sink = bytes.clone();
        let (open, end) = channel();
        std::thread::Builder::new().spawn(move || {
            let _open = open;
            io::copy(&mut pipe.take(MAX_BYTES as u64 + 1), &mut sink)
        })?;
        Ok(Self { bytes, end, read: 0 })
    }

    pub fn bytes(&self) -> MutexGuard<'_, Vec<u8>> {
        self.bytes.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn is_cut_off(&self) -> bool {
        self.bytes().len() > MAX_BYTES
    }

    pub fn wait_for_end(&self, limit: Duration) {
        let _ = self.end.recv_timeout(limit);
    }

    /// The next line that is complete. Once the program has ended, that is also one with no line break.
    pub fn next_line(&mut self, has_ended: bool) -> Option<String> {
        let line = self.bytes()[self.read..].split_inclusive(|byte| *byte == b'\n').next()?.to_vec();
        (has_ended || line.ends_with(b"\n")).then(|| {
            self.read += line.len();
            String::from_utf8_lossy(&line).into_owned()
        })
    }
}
