//! Replaces a user's file.

use std::path::Path;

use cwt_core::diagnostic::Diagnostic;

/// Writes `new`, whole or not at all, if the file still holds `old`.
pub fn replace(path: &Path, shown: &str, old: &str, new: &str) -> Result<(), Diagnostic> {
    cwt_results::update::file::replace_now(path, old, new)
        .map_err(|reason| Diagnostic::error(format!("{shown}: {reason}")))
}
