//! A report that goes to a writer of the user's.

use std::fmt;
use std::io::Write;
use std::sync::{Mutex, PoisonError};

use cwt_project::options::ReportKind;

use crate::destination::Destination;
use crate::kinds::report_of;

/// It holds one run alone, since no other process can know where it goes.
pub struct GivenReport {
    kind: ReportKind,
    /// The lock is never taken. It lets a `Runner` be shared between threads, whatever the writer.
    out: Mutex<Box<dyn Write + Send>>,
}

impl GivenReport {
    /// Nothing is written until a run starts.
    pub fn new(kind: ReportKind, out: Box<dyn Write + Send>) -> Self {
        Self { kind, out: Mutex::new(out) }
    }

    pub(crate) fn open(self) -> Destination {
        let out = self.out.into_inner().unwrap_or_else(PoisonError::into_inner);
        Destination::stream("the writer that `main` has given for a report", report_of(self.kind), out)
    }
}

impl fmt::Debug for GivenReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind.fmt(f)
    }
}
