//! Finds what is valid Gherkin but runs less than its author meant, or runs in another way.
//!
//! The lints only read a parsed document, so a tool that runs nothing can use them too.

mod doc_strings;
mod lost;
mod markdown;
mod outlines;
mod policy_tags;
mod problems;
mod prose;
mod warnings;

pub use lost::lost_lines;
pub use policy_tags::unreadable_tags;
pub use warnings::warnings;

use crate::diagnostic::Diagnostic;
use crate::gherkin::ast::Document;

/// Every lint error of a file, in file order. `is_defined` is as for [`lost_lines`].
pub fn errors(document: &Document, is_defined: &dyn Fn(&str) -> bool) -> Vec<Diagnostic> {
    let mut errors = lost_lines(document, is_defined);
    errors.extend(doc_strings::broken_fences(document, is_defined));
    errors.extend(outlines::missing_examples(document));
    errors.extend(policy_tags::unusable_tags(document));
    problems::in_file_order(errors)
}
