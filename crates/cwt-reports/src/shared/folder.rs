//! One report's folder in the store, and the rendered text in it.

use std::cell::RefCell;
use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use cwt_project::store::{Lock, REPORTS, Store, StoredFile, is_locked};
use cwt_project::workspace::fingerprint;

use super::owner::Owner;
use crate::assembly::{Span, Storage, Text};
use crate::random::random_id;

/// It has the report's path.
const REPORT: &str = "report";
/// Each run that is going has a shared lock on it, which the system lifts if the process dies.
const RUNNING: &str = "running";
/// The extension of the files of text.
const TEXT: &str = "text";

#[derive(Clone)]
pub struct Folder {
    store: Store,
    name: String,
    report: PathBuf,
}

/// While this lives, a run counts as going.
pub struct Presence(File);

impl Drop for Presence {
    fn drop(&mut self) {
        // Closing would not lift the lock while a program that is being started still has a copy of the handle.
        let _ = self.0.unlock();
    }
}

impl Folder {
    /// That of the report with this real path.
    ///
    /// nextest's listings have one of their own. So a run's scenarios start the report afresh, and a `cargo nextest list`
    /// takes no parts from a run that is going.
    pub fn of(store: &Store, report: &Path, owner: &Owner) -> Self {
        let name = fingerprint(&report.to_string_lossy()) + if owner.is_listing { "-listed" } else { "" };
        Self { store: store.clone(), name, report: report.to_owned() }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn file(&self, name: &str) -> StoredFile {
        self.store.file(REPORTS, Path::new(&self.name).join(name))
    }

    /// A file that is there if the report lacks a test of this run of nextest's.
    pub fn gap_of(&self, nextest_run: &str) -> StoredFile {
        self.store.file(REPORTS, format!("{}-{}.gap", self.name, fingerprint(nextest_run)))
    }

    fn path(&self) -> PathBuf {
        self.store.folder(REPORTS).join(&self.name)
    }

    fn text_path(&self, file: u64) -> PathBuf {
        self.path().join(format!("{file:x}.{TEXT}"))
    }

    /// All that reads or changes an index or a report needs it. One serves all folders, so that none is removed in use.
    pub fn lock(&self) -> io::Result<Lock> {
        self.store.file(REPORTS, "all").lock()
    }

    /// Makes the folder if it is new, and then removes those of reports that are gone.
    pub fn make(&self) -> io::Result<()> {
        if self.file(REPORT).path.exists() {
            return Ok(());
        }
        for other in self.store.folder(REPORTS).read_dir()?.flatten().filter(|other| other.path().is_dir()) {
            let other = Self { name: other.file_name().to_string_lossy().into_owned(), ..self.clone() };
            let report = other.file(REPORT).read_packed::<OsString>();
            if !report.is_some_and(|report| Path::new(&report).exists()) && !other.has_running().unwrap_or(true) {
                // What is left over only takes up room.
                let _ = fs::remove_dir_all(other.path());
            }
        }
        self.file(REPORT).write_packed(&self.report.as_os_str())
    }

    fn open_running(&self) -> io::Result<File> {
        File::options().read(true).write(true).create(true).truncate(false).open(self.path().join(RUNNING))
    }

    pub fn enter(&self) -> io::Result<Presence> {
        let file = self.open_running()?;
        file.lock_shared().map(|()| Presence(file))
    }

    /// Whether any run has a [`Presence`] here.
    pub fn has_running(&self) -> io::Result<bool> {
        is_locked(&self.open_running()?)
    }

    pub fn copy_files_but(&self, left_out: &str, to: &Self) -> io::Result<()> {
        for file in self.path().read_dir()?.flatten().filter(|file| file.file_name() != left_out) {
            // `fs::copy` would make the copy of a read-only file read-only. A draft may be gone by now.
            if let Ok(mut original) = File::open(file.path()) {
                io::copy(&mut original, &mut File::create(to.path().join(file.file_name()))?)?;
            }
        }
        Ok(())
    }

    pub fn remove_text(&self, file: u64) {
        let _ = fs::remove_file(self.text_path(file));
    }

    pub fn remove_texts_but(&self, kept: &[u64]) {
        let kept: HashSet<_> = kept.iter().map(|file| self.text_path(*file)).collect();
        for path in self.path().read_dir().into_iter().flatten().flatten().map(|file| file.path()) {
            if path.extension().is_some_and(|extension| extension == TEXT) && !kept.contains(&path) {
                let _ = fs::remove_file(path);
            }
        }
    }
}

/// Adds to one run's file of text, and reads those of all runs.
pub struct Texts {
    folder: Folder,
    own: BufWriter<File>,
    /// All that has been put into the run's own file.
    written: Span,
    /// The file that was read last. The next span is mostly in the same.
    open: RefCell<Option<(u64, File)>>,
}

impl Texts {
    pub fn create(folder: &Folder, file: u64) -> io::Result<Self> {
        let own = BufWriter::with_capacity(64 << 10, File::create(folder.text_path(file))?);
        Ok(Self { folder: folder.clone(), own, written: Span { file, start: 0, end: 0 }, open: RefCell::new(None) })
    }

    pub fn put_bytes(&mut self, bytes: &[u8]) -> io::Result<Span> {
        self.own.write_all(bytes)?;
        let start = self.written.end;
        self.written.end += bytes.len() as u64;
        Ok(Span { start, ..self.written })
    }

    /// What has been put can be read only after this.
    pub fn flush(&mut self) -> io::Result<()> {
        self.own.flush()
    }

    /// Copies a span to the end of a text that has a file to itself, so that the text stays one span however it grows.
    pub fn copy_to_end(&self, span: Span, text: &Text) -> io::Result<Span> {
        let (file, start) = text.spans().last().map_or_else(|| (random_id(), 0), |last| (last.file, last.end));
        let mut out = File::options().write(true).create(true).truncate(false).open(self.folder.text_path(file))?;
        // A process that was killed may have written more than the index knows of.
        out.seek(SeekFrom::Start(start))?;
        self.copy(span, &mut out)?;
        Ok(Span { file, start, end: start + span.len() })
    }
}

impl Storage for Texts {
    fn put(&mut self, text: &str) -> io::Result<Span> {
        self.put_bytes(text.as_bytes())
    }

    fn copy(&self, span: Span, out: &mut dyn Write) -> io::Result<()> {
        let path = || self.folder.text_path(span.file);
        let damaged = |error| {
            let help = "delete the report to start it afresh";
            io::Error::other(format!("cannot read its part in {}: {error}; {help}", path().display()))
        };
        let mut open = self.open.borrow_mut();
        let (_, file) = match open.take().filter(|(file, _)| *file == span.file) {
            Some(same) => open.insert(same),
            None => open.insert((span.file, File::open(path()).map_err(damaged)?)),
        };
        file.seek(SeekFrom::Start(span.start))?;
        // `io::copy` would take 8 KB at a time.
        let mut buffer = vec![0; span.len().min(256 << 10) as usize];
        let mut left = span.len();
        while left > 0 {
            let size = left.min(buffer.len() as u64) as usize;
            file.read_exact(&mut buffer[..size]).map_err(damaged)?;
            out.write_all(&buffer[..size])?;
            left -= size as u64;
        }
        Ok(())
    }
}
