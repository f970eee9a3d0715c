//! A report together with the file or stream that it goes to.

use std::io::{self, BufWriter, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};

use cwt_core::diagnostic::Diagnostic;
use cwt_plan::Plan;
use cwt_results::ledger::Ledger;

use crate::event::RunEvent;
use crate::report::{Output, Report};
use crate::shared::SharedReport;
use crate::summary::Summary;

pub const STDOUT: &str = "stdout";

/// A report that is being written.
pub struct Destination {
    name: String,
    report: Box<dyn Report>,
    output: Output,
    is_file: bool,
    /// After this, nothing more is written.
    failure: Option<io::Error>,
}

impl Destination {
    pub(crate) fn stream(name: &str, report: Box<dyn Report>, stream: Box<dyn Write + Send>) -> Self {
        Self { name: name.to_owned(), report, output: BufWriter::new(stream), is_file: false, failure: None }
    }

    pub(crate) fn file(name: &str, report: SharedReport) -> Self {
        Self { is_file: true, ..Self::stream(name, Box::new(report), Box::new(io::sink())) }
    }

    pub(crate) fn is_file(&self) -> bool {
        self.is_file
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

    pub(crate) fn handle(&mut self, plan: &Plan, events: &[RunEvent]) {
        self.attempt(|this| this.report.handle_all(plan, events, &mut this.output));
    }

    pub(crate) fn pause(&mut self) {
        self.attempt(|this| this.report.pause(&mut this.output));
    }

    /// Writes the ending. In a file it takes the place of an earlier one.
    pub fn complete(&mut self, summary: &Summary) {
        self.attempt(|this| this.report.complete(summary, &mut this.output).and_then(|()| this.output.flush()));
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
