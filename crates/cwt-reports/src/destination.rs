//! A report together with the file or stream that it goes to.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use cwt_core::diagnostic::Diagnostic;
use cwt_core::lock;
use cwt_project::options::ReportKind;

use crate::{Output, Report, RunEvent, Summary};
use cwt_plan::Plan;
use cwt_results::ledger::Ledger;

pub const STDOUT: &str = "stdout";

/// By real path, the files that this process's runs have completed, so that a later run adds to them.
static KEPT: Mutex<BTreeMap<PathBuf, Destination>> = Mutex::new(BTreeMap::new());

pub struct Destination {
    name: String,
    report: Box<dyn Report>,
    output: Output,
    file: Option<ReportFile>,
    /// After this, nothing more is written.
    failure: Option<io::Error>,
}

struct ReportFile {
    /// It shares its position with the output.
    handle: File,
    kind: ReportKind,
    /// Its real path, if a later run may add to it.
    shared_as: Option<PathBuf>,
    /// Where the ending starts, once there is one.
    ending: Option<u64>,
    /// What the earlier runs in this file have come to, and what they do together with the current one.
    earlier: Option<Summary>,
    whole: Option<Summary>,
}

impl Destination {
    pub(crate) fn stream(name: &str, report: Box<dyn Report>, stream: Box<dyn Write + Send>) -> Self {
        Self { name: name.to_owned(), report, output: BufWriter::new(stream), file: None, failure: None }
    }

    /// Empties the file.
    pub(crate) fn file(
        name: &str,
        (kind, report): (ReportKind, Box<dyn Report>),
        handle: File,
        shared_as: Option<PathBuf>,
    ) -> io::Result<Self> {
        handle.set_len(0)?;
        let stream = Self::stream(name, report, Box::new(handle.try_clone()?));
        Ok(Self {
            file: Some(ReportFile { handle, kind, shared_as, ending: None, earlier: None, whole: None }),
            ..stream
        })
    }

    /// The report that an earlier run has left at this path, without its ending, if it is still there.
    pub(crate) fn resume(path: &Path, kind: ReportKind) -> Option<Self> {
        let mut destination = lock(&KEPT).remove(path)?;
        let file = destination.file.as_mut().filter(|file| file.kind == kind)?;
        if path.metadata().ok()?.len() != file.handle.stream_position().ok()? {
            return None;
        }
        file.earlier = file.whole.take();
        file.cut_ending().ok().map(|()| destination)
    }

    pub fn keep_for_later_runs(self) {
        if let Some(path) = self.file.as_ref().and_then(|file| file.shared_as.clone()) {
            lock(&KEPT).insert(path, self);
        }
    }

    pub(crate) fn is_file(&self) -> bool {
        self.file.is_some()
    }

    pub(crate) fn is_in_plan_order(&self) -> bool {
        self.report.is_in_plan_order()
    }

    pub(crate) fn is_closed_pipe(&self) -> bool {
        self.name == STDOUT && self.failure.as_ref().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
    }

    pub(crate) fn fail(&mut self, error: io::Error) {
        self.failure.get_or_insert(error);
    }

    /// A fault in one report must cost neither the others nor the run, which waits for them.
    fn attempt(&mut self, write: impl FnOnce(&mut Self) -> io::Result<()>) {
        if self.failure.is_none() {
            let result = catch_unwind(AssertUnwindSafe(|| write(self)));
            self.failure = result.unwrap_or_else(|_| Err(io::Error::other("cwt has panicked"))).err();
        }
    }

    pub(crate) fn handle(&mut self, plan: &Plan, event: &RunEvent) {
        self.attempt(|this| this.report.handle(plan, event, &mut this.output));
    }

    pub(crate) fn pause(&mut self) {
        self.attempt(|this| this.report.pause(&mut this.output));
    }

    /// Writes the ending. In a file it takes the place of an earlier one.
    pub fn complete(&mut self, summary: &Summary) {
        self.attempt(|Self { report, output, file, .. }| {
            let mut summary = summary;
            if let Some(file) = file {
                output.flush()?;
                file.cut_ending()?;
                file.ending = Some(file.handle.stream_position()?);
                let whole =
                    file.earlier.as_ref().map_or_else(|| summary.clone(), |earlier| earlier.followed_by(summary));
                summary = file.whole.insert(whole);
            }
            report.complete(summary, output).and_then(|()| output.flush())
        });
    }

    /// Tells the ledger if writing has failed, and says whether the report is still good.
    pub fn enter_failure(&mut self, ledger: &mut Ledger) -> bool {
        match &self.failure {
            None => return true,
            Some(_) if self.is_closed_pipe() => ledger.is_output_closed = true,
            Some(error) => ledger.problems.push(Diagnostic::error(format!("cannot write to {}: {error}", self.name))),
        }
        false
    }
}

impl ReportFile {
    fn cut_ending(&mut self) -> io::Result<()> {
        let Some(start) = self.ending.take() else { return Ok(()) };
        self.handle.set_len(start)?;
        self.handle.seek(SeekFrom::Start(start)).map(drop)
    }
}
