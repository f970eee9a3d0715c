//! Collects what a program prints, so that it never blocks on a full pipe.

use std::io::{self, PipeReader, Read};
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::MAX_BYTES;

#[derive(Debug)]
pub struct Stream {
    /// `None` once it has ended, or a thread reads it.
    pipe: Option<PipeReader>,
    bytes: Arc<Mutex<Vec<u8>>>,
    /// It is disconnected when that thread has come to the end.
    end: Option<Receiver<()>>,
    /// How many bytes [`next_line`](Self::next_line) has given.
    read: usize,
}

/// Gives `false` at the end, and past the limit. Closing the pipe then ends a program that would print for ever.
fn read_once(pipe: &mut PipeReader, bytes: &Mutex<Vec<u8>>) -> bool {
    let mut buffer = [0; 16 << 10];
    match pipe.read(&mut buffer) {
        Ok(count) => {
            let mut bytes = bytes.lock().unwrap_or_else(PoisonError::into_inner);
            bytes.extend_from_slice(&buffer[..count]);
            count > 0 && bytes.len() <= MAX_BYTES
        }
        Err(error) => error.kind() == io::ErrorKind::Interrupted,
    }
}

/// Reads on this thread until the streams end or fall silent. For a quick program, starting two threads would cost a good
/// part of its time.
#[cfg(unix)]
pub fn read_while_busy(mut streams: [&mut Stream; 2]) {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};

    const SILENCE: Timespec = Timespec { tv_sec: 0, tv_nsec: 20_000_000 };
    // A child that the program has left behind may never fall silent.
    for _ in 0..100 {
        let pipes = streams.iter().filter_map(|stream| stream.pipe.as_ref());
        let mut polled: Vec<_> = pipes.map(|pipe| PollFd::new(pipe, PollFlags::IN)).collect();
        if polled.is_empty() || !matches!(poll(&mut polled, Some(&SILENCE)), Ok(1..)) {
            return;
        }
        let are_ready: Vec<_> = polled.iter().map(|it| !it.revents().is_empty()).collect();
        for (Stream { pipe, bytes, .. }, is_ready) in streams.iter_mut().filter(|it| it.pipe.is_some()).zip(are_ready) {
            pipe.take_if(|pipe| is_ready && !read_once(pipe, bytes));
        }
    }
}

impl Stream {
    pub fn new(pipe: PipeReader) -> Self {
        Self { pipe: Some(pipe), bytes: Arc::default(), end: None, read: 0 }
    }

    /// Has a thread read the rest.
    pub fn read_in_background(&mut self) -> io::Result<()> {
        let Some(mut pipe) = self.pipe.take() else { return Ok(()) };
        let bytes = Arc::clone(&self.bytes);
        let (open, end) = channel();
        self.end = Some(end);
        std::thread::Builder::new().spawn(move || {
            let _open = open;
            while read_once(&mut pipe, &bytes) {}
        })?;
        Ok(())
    }

    pub fn bytes(&self) -> MutexGuard<'_, Vec<u8>> {
        self.bytes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn is_cut_off(&self) -> bool {
        self.bytes().len() > MAX_BYTES
    }

    pub fn wait_for_end(&self, limit: Duration) {
        let _ = self.end.as_ref().map(|end| end.recv_timeout(limit));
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
