//! Finds what is valid Gherkin but runs less than its author meant, or runs in another way.
//!
//! The lints only read a parsed document, so a tool that runs nothing can use them too.

mod doc_strings;
mod lost;
mod markdown;
mod outlines;
mod policy_tags;
mod prose;
mod warnings;

pub use lost::lost_lines;
pub use policy_tags::unreadable_tags;
pub use warnings::warnings;

use crate::diagnostic::Diagnostic;
use crate::gherkin::ast::Document;
use crate::limits::MAX_ERRORS_PER_FILE;
use crate::source::Location;

const LOST_ROW: &str = "this row is read as prose, and is in no table";

/// Every lint error of a file, in file order. `is_defined` is as for [`lost_lines`].
pub fn errors(document: &Document, is_defined: &dyn Fn(&str) -> bool) -> Vec<Diagnostic> {
    let mut errors = lost_lines(document, is_defined);
    errors.extend(doc_strings::broken_fences(document, is_defined));
    errors.extend(outlines::missing_examples(document));
    errors.extend(policy_tags::unusable_tags(document));
    in_file_order(errors)
}

/// Sorts the errors, and keeps only the first where two lints object to the same place.
fn in_file_order(mut errors: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let location = |error: &Diagnostic| error.place.as_ref().map(|(_, location)| *location);
    errors.sort_by_key(location);
    errors.dedup_by_key(|error| location(error));
    errors.truncate(MAX_ERRORS_PER_FILE);
    errors
}

fn error_at(
    document: &Document,
    location: Location,
    message: impl Into<String>,
    help: impl Into<String>,
) -> Diagnostic {
    Diagnostic::error(message).at(&document.source, location).help(help)
}
