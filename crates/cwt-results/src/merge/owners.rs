//! Which package each error and fault of a merged run has come from.

use cwt_core::diagnostic::Diagnostic;

use crate::saved::Stream;

/// Each is paired with its package.
#[derive(Default)]
pub struct Owners {
    pub errors: Vec<(Diagnostic, String)>,
    pub faults: Vec<(String, String)>,
}

impl Owners {
    /// A Messages file may hold many packages, so only a journal has an owner.
    pub(super) fn enter(&mut self, stream: &Stream, faults: &[String]) {
        let Some(package) = &stream.package else { return };
        let errors = stream.problems().filter(|problem| problem.is_error);
        self.errors.extend(errors.map(|error| (error.restore(&stream.sources), package.clone())));
        self.faults.extend(faults.iter().map(|fault| (fault.clone(), package.clone())));
    }
}
