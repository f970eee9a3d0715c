//! Making and ordering the errors of the lints.

use crate::diagnostic::Diagnostic;
use crate::gherkin::ast::Document;
use crate::limits::MAX_ERRORS_PER_FILE;
use crate::source::Location;

pub const LOST_ROW: &str = "this row is read as prose, and is in no table";

/// Sorts the errors, and keeps only the first where two lints object to the same place.
pub fn in_file_order(mut errors: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let location = |error: &Diagnostic| error.place.as_ref().map(|(_, location)| *location);
    errors.sort_by_key(location);
    errors.dedup_by_key(|error| location(error));
    errors.truncate(MAX_ERRORS_PER_FILE);
    errors
}

pub fn error_at(
    document: &Document,
    location: Location,
    message: impl Into<String>,
    help: impl Into<String>,
) -> Diagnostic {
    Diagnostic::error(message).at(&document.source, location).help(help)
}
