//! Finds what a Markdown file shows as Gherkin, but the grammar drops.
//!
//! In a plain file a stray line is a parse error. In Markdown every such line is prose, so a slip is silent.

mod arguments;
mod headings;
mod tags;

use crate::diagnostic::Diagnostic;
use crate::gherkin::ast::Document;

/// The errors for dropped headings, tags, table rows and doc strings, in no particular order.
pub fn dropped_lines(document: &Document) -> Vec<Diagnostic> {
    let mut errors = headings::dropped_headings(document);
    errors.extend(tags::dropped_tags(document));
    errors.extend(arguments::dropped_arguments(document));
    errors
}
