//! The file to which a worker process adds a [`Mark`] before each action.
//!
//! The parent must know which action a crash was in. Writing to a pipe would wake it for each one. It reads the trail
//! only before it passes on a response, when it looks at the time limits, and after the worker's death.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use cwt_results::record::Attempt;

use super::mark::Mark;
use crate::run::protocol::WorkerId;

/// A mark as the file holds it.
type Bytes = [[u8; 8]; 4];

/// The worker's end. It has no file once that has failed, as on a full disk.
pub struct Writer(Option<File>);

impl Writer {
    pub fn open(path: &Path) -> Self {
        let file = File::options().append(true).open(path).ok();
        let _ = std::fs::remove_file(path);
        Self(file)
    }

    /// Says whether the mark is in the trail. If not, it must go through the pipe.
    pub fn add(&mut self, mark: &Mark) -> bool {
        let bytes: Bytes = mark.encode().map(u64::to_le_bytes);
        let is_added = self.0.as_mut().is_some_and(|file| file.write_all(bytes.as_flattened()).is_ok());
        if !is_added {
            self.0 = None;
        }
        is_added
    }
}

/// The parent's end.
pub struct Reader {
    file: File,
    /// The first `filled` bytes are those of a mark that has been read only in part.
    buffer: Vec<Bytes>,
    filled: usize,
    /// The marks that have been read and not taken.
    marks: VecDeque<Mark>,
}

impl Reader {
    pub fn create(path: &Path) -> io::Result<Self> {
        let file = cwt_os::platform::private(File::options().read(true).write(true).create_new(true)).open(path)?;
        Ok(Self { file, buffer: vec![Bytes::default(); 128], filled: 0, marks: VecDeque::new() })
    }

    /// The progress of each worker, up to the response that follows this many.
    pub fn take(&mut self, responses: u32) -> Vec<(WorkerId, Attempt)> {
        self.read();
        let mut all: Vec<(WorkerId, Attempt)> = Vec::new();
        while let Some(mark) = self.marks.front()
            && mark.responses <= responses
        {
            match all.as_mut_slice() {
                [.., (worker, progress)] if worker.0 == mark.worker.0 => mark.add_to(progress),
                _ => all.push((mark.worker, mark.progress(self.marks.len()))),
            }
            self.marks.pop_front();
        }
        all
    }

    fn read(&mut self) {
        loop {
            let room = &mut self.buffer.as_flattened_mut().as_flattened_mut()[self.filled..];
            let count = self.file.read(room).unwrap_or(0);
            let is_at_end = count < room.len();
            self.filled += count;
            let whole = self.filled / size_of::<Bytes>();
            for bytes in &self.buffer[..whole] {
                self.marks.push_back(Mark::decode(bytes.map(u64::from_le_bytes)));
            }
            self.filled %= size_of::<Bytes>();
            if self.filled > 0 {
                self.buffer.swap(0, whole);
            }
            if is_at_end {
                return;
            }
        }
    }
}
