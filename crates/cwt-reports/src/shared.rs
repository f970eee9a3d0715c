//! One report file for all the processes of a command.
//!
//! Each run keeps a journal in the command's folder, and the reports are merged from those. No process knows whether it
//! is the last, and any may be killed. So while a run is going the reports say that it has not finished, and a run that
//! ends with no other in sight brings them up to date.

use std::collections::BTreeMap;
use std::fs::{File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use cwt_project::options::ReportKind;
use cwt_project::workspace::invocation::Invocation;
use cwt_project::workspace::state_folder;

use cwt_results::merge::merge;
use cwt_results::saved::journal::{self, Heading};
use cwt_results::saved::{SavedEnding, Stream};

/// Its lock is held while a run joins, leaves or merges. It gains a byte for each run that joins.
const TURN: &str = "turn";
/// Each run has a shared lock on it, which the system takes back if the process dies.
const RUNNING: &str = "running";
/// It is there while the reports say that they are not finished.
const UNFINISHED: &str = "unfinished";

/// Up to this many runs, a merge is so quick that each run makes one. A crash then hides no other run's results.
const FEW: u64 = 16;
/// How long nextest is given to start another process, for each run that a merge would have to read, and at most.
const LINGER_PER_RUN: Duration = Duration::from_micros(500);
const MAX_LINGER: Duration = Duration::from_millis(250);

/// When a command's end cannot be seen, its folder is kept for this long.
const KEPT_FOR: Duration = Duration::from_secs(24 * 60 * 60);

/// A run's part in the reports of its command.
pub struct Share {
    folder: PathBuf,
    turn: File,
    running: File,
    /// The files that are merged. The first target of a `cargo test` writes its own, as its scenarios end.
    merged: Vec<PathBuf>,
    is_nextest: bool,
}

impl Share {
    /// Also gives the run's journal.
    pub fn join(invocation: &Invocation, heading: Heading) -> io::Result<(Self, File)> {
        let folder = folder_of(invocation)?;
        let open = |name| File::options().read(true).append(true).create(true).open(folder.join(name));
        let (turn, running) = (open(TURN)?, open(RUNNING)?);
        turn.lock()?;
        running.lock_shared()?;
        (&turn).write_all(b".")?;
        let mut merged: Vec<_> = heading.reports.iter().map(|(_, path)| path.clone()).collect();
        if heading.is_refusal {
            merged.extend(journal::headings(&folder)?.into_iter().flat_map(|it| it.reports).map(|(_, path)| path));
        } else if !invocation.is_nextest {
            let mut others = journal::headings(&folder)?;
            others.retain(|other| other.is_refusal || other.process != heading.process);
            merged.retain(|path| others.iter().any(|other| other.belongs_in(path)));
        }
        let share = Self { folder, turn, running, merged, is_nextest: invocation.is_nextest };
        if share.runs()? == 1 {
            remove_ended_commands(invocation);
        }
        let reports = heading.reports.clone();
        let journal = journal::create(&share.folder, heading)?;
        share.show_as_unfinished(&reports)?;
        share.turn.unlock()?;
        Ok((share, journal))
    }

    pub fn merges(&self, path: &Path) -> bool {
        self.merged.iter().any(|merged| merged == path)
    }

    fn runs(&self) -> io::Result<u64> {
        Ok(self.turn.metadata()?.len())
    }

    fn is_merge_quick(&self) -> io::Result<bool> {
        Ok(!self.is_nextest || self.runs()? <= FEW)
    }

    fn show_as_unfinished(&self, reports: &[(ReportKind, PathBuf)]) -> io::Result<()> {
        if self.is_merge_quick()? {
            return self.write_reports();
        }
        let marks = self.folder.join(UNFINISHED);
        std::fs::create_dir_all(&marks)?;
        for (kind, path) in reports {
            let mark = marks.join(cwt_project::workspace::fingerprint(&path.to_string_lossy()));
            if !mark.exists() {
                let faults =
                    vec!["the run has not finished: it is still going, or its last process has died".to_owned()];
                let notice =
                    Stream { ending: Some(SavedEnding { faults, ..SavedEnding::default() }), ..Stream::default() };
                write_report(*kind, path, &[&notice])?;
                File::create(mark)?;
            }
        }
        Ok(())
    }

    /// The run's journal must be complete.
    pub fn leave(self) -> io::Result<()> {
        self.turn.lock()?;
        self.running.unlock()?;
        if self.is_merge_quick()? || self.is_last()? { self.write_reports() } else { Ok(()) }
    }

    /// Whether no other run is going, or starts soon. Any that does will ask the same when it ends.
    fn is_last(&self) -> io::Result<bool> {
        match self.running.try_lock() {
            Ok(()) => self.running.unlock()?,
            Err(TryLockError::WouldBlock) => return Ok(false),
            Err(TryLockError::Error(error)) => return Err(error),
        }
        if std::env::var("NEXTEST_TEST_THREADS").is_ok_and(|threads| threads == "1") {
            return Ok(true);
        }
        let (runs, since) = (self.runs()?, Instant::now());
        let patience = LINGER_PER_RUN.saturating_mul(runs as u32).min(MAX_LINGER);
        self.turn.unlock()?;
        while since.elapsed() < patience && self.runs()? == runs {
            std::thread::sleep(Duration::from_millis(1));
        }
        self.turn.lock()?;
        Ok(self.runs()? == runs)
    }

    fn write_reports(&self) -> io::Result<()> {
        if self.merged.is_empty() {
            return Ok(());
        }
        let journals = journal::read_all(&self.folder)?;
        // Under nextest the last run writes for all, also for packages whose reports are not its own.
        let wanted = journals.iter().flat_map(|(heading, _)| &heading.reports);
        let files: BTreeMap<_, _> =
            wanted.filter(|(_, path)| self.is_nextest || self.merges(path)).map(|(kind, path)| (path, *kind)).collect();
        for (path, kind) in files {
            let theirs = journals.iter().filter(|(heading, _)| heading.belongs_in(path));
            write_report(kind, path, &theirs.map(|(_, stream)| stream).collect::<Vec<_>>())?;
        }
        match std::fs::remove_dir_all(self.folder.join(UNFINISHED)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            removed => removed,
        }
    }
}

fn commands_folder() -> PathBuf {
    state_folder().join("commands")
}

fn folder_of(invocation: &Invocation) -> io::Result<PathBuf> {
    let make = |folder: PathBuf| std::fs::create_dir_all(&folder).map(|()| folder);
    // The target folder may be read-only.
    make(commands_folder().join(&invocation.id))
        .or_else(|_| make(std::env::temp_dir().join(format!("cwt-command-{}", invocation.id))))
}

fn write_report(kind: ReportKind, path: &Path, streams: &[&Stream]) -> io::Result<()> {
    let merged = merge(streams).map_err(|problem| io::Error::other(problem.message))?;
    crate::replay::Replay(&merged)
        .write_report(kind, path)
        .map_err(|error| io::Error::other(format!("{}: {error}", path.display())))
}

/// What is left over only takes up room, so a failure here is no error.
fn remove_ended_commands(own: &Invocation) {
    for entry in commands_folder().read_dir().into_iter().flatten().flatten() {
        let age = entry.metadata().and_then(|it| it.modified()).ok().and_then(|modified| modified.elapsed().ok());
        let is_over =
            Invocation::has_ended(&entry.file_name().to_string_lossy()) || age.is_some_and(|age| age > KEPT_FOR);
        if is_over && entry.file_name() != *own.id {
            let _ = std::fs::remove_dir_all(entry.path());
        }
    }
}
