//! Writes the file that the user has named.
//!
//! It is written in place, and what it starts with is kept if that is still right. So a program that follows it sees it
//! grow, and adding one scenario to a long stream costs no more than adding it to a short one. If a process is killed
//! while it writes, the parts are still in the store, and the next one writes the file anew.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use cwt_project::store::StoredFile;
use serde::{Deserialize, Serialize};

use super::stamp::Stamp;
use crate::assembly::{Storage, Text};

pub struct ReportFile {
    path: PathBuf,
    /// It holds a [`Written`]. It is missing while the file is being written, and if that was cut short.
    record: StoredFile,
}

/// The file as cwt has left it.
#[derive(Serialize, Deserialize)]
struct Written {
    stamp: Option<Stamp>,
    /// What it starts with.
    body: Text,
}

impl ReportFile {
    pub fn new(path: &Path, record: StoredFile) -> Self {
        Self { path: path.to_owned(), record }
    }

    /// Whether somebody else has deleted or replaced it since cwt wrote it.
    pub fn has_been_replaced(&self) -> bool {
        let stamp = Stamp::of(&self.path);
        stamp.is_none() || self.record.read_packed().is_some_and(|written: Written| written.stamp != stamp)
    }

    /// After this, whoever has the file open writes to one that nobody sees.
    pub fn remove(&self) {
        let _ = fs::remove_file(&self.path);
    }

    /// Leaves only the body in the file, for a run that goes on writing it.
    pub fn write_body(&self, body: &Text, storage: &dyn Storage) -> io::Result<File> {
        self.fill(body, storage, |_| Ok(()))
    }

    /// Writes the body and the end, and then calls `commit`.
    pub fn write(
        &self,
        body: &Text,
        storage: &dyn Storage,
        write_end: impl FnOnce(&mut dyn Write) -> io::Result<()>,
        commit: impl FnOnce() -> io::Result<()>,
    ) -> io::Result<()> {
        // Windows may set the time when the file is closed.
        drop(self.fill(body, storage, write_end)?);
        commit()?;
        // Without this record the next run only has more to write.
        let _ = self.record.write_packed(&Written { stamp: Stamp::of(&self.path), body: body.clone() });
        Ok(())
    }

    /// Leaves nothing in the file that could be taken for a success.
    pub fn empty(&self) {
        let _ = fs::remove_file(&self.record.path);
        let _ = File::create(&self.path);
    }

    fn fill(
        &self,
        body: &Text,
        storage: &dyn Storage,
        write_end: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<File> {
        let written = self.record.read_packed().filter(|written: &Written| written.stamp == Stamp::of(&self.path));
        let kept = written.map_or(0, |written| written.body.common_start(body));
        self.path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let mut file = File::options().write(true).create(true).truncate(false).open(&self.path)?;
        let _ = fs::remove_file(&self.record.path);
        file.seek(SeekFrom::Start(kept))?;
        let mut out = BufWriter::with_capacity(64 << 10, &file);
        body.skip(kept).copy(storage, &mut out)?;
        write_end(&mut out)?;
        let end = out.stream_position()?;
        drop(out);
        file.set_len(end).map(|()| file)
    }
}
