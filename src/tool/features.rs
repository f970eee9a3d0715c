//! Lets the tool tell, read and write feature files just as a run does.

use std::path::Path;

use cwt_core::diagnostic::Diagnostic;
use cwt_plan::names::is_feature_name;
use cwt_project::options::Options;

use crate::suite::file_names::is_companion;
pub use crate::suite::load::read;

/// Whether a run takes a file of this name for a feature.
pub fn is_feature(path: &Path) -> bool {
    path.file_name().map(|name| name.to_string_lossy()).is_some_and(|it| is_feature_name(&it) && !is_companion(&it))
}

/// Writes `new`, whole or not at all, if the file still holds `old`.
pub fn replace(path: &Path, shown: &str, old: &str, new: &str) -> Result<(), Diagnostic> {
    cwt_results::update::file::replace_now(path, old, new)
        .map_err(|reason| Diagnostic::error(format!("{shown}: {reason}")))
}

/// Prints the problems on stderr, each with its line of the feature.
pub fn print_problems(problems: &[Diagnostic]) {
    cwt_reports::print_problems(problems, &Options::default());
}
