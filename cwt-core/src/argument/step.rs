//! The step that is running.

use super::{DocString, Table};
use crate::source::Text;

/// The step that is running. A function that takes `&Step` accepts any table or doc string.
#[derive(Debug, Clone, PartialEq)]
pub struct Step {
    #[doc(hidden)]
    pub keyword: &'static str,
    #[doc(hidden)]
    pub text: Text,
    #[doc(hidden)]
    pub line: u32,
    #[doc(hidden)]
    pub table: Option<Table>,
    #[doc(hidden)]
    pub doc_string: Option<DocString>,
}

impl Step {
    /// The keyword as it is written, such as `And`.
    #[must_use]
    pub fn keyword(&self) -> &str {
        self.keyword.trim_end()
    }

    /// The text after the keyword, with an outline's placeholders filled in.
    #[must_use]
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The line in the feature file.
    #[must_use]
    pub fn line(&self) -> u32 {
        self.line
    }

    /// The table under the step.
    #[must_use]
    pub fn table(&self) -> Option<&Table> {
        self.table.as_ref()
    }

    /// The doc string under the step.
    #[must_use]
    pub fn doc_string(&self) -> Option<&DocString> {
        self.doc_string.as_ref()
    }

    /// The table and the doc string as lines of Gherkin, without indentation.
    #[doc(hidden)]
    pub fn argument_lines(&self) -> Vec<String> {
        let mut lines = self.table.as_ref().map_or_else(Vec::new, |table| crate::text::aligned(table.raw()));
        if let Some(doc_string) = &self.doc_string {
            let at = if self.doc_string_is_first() { 0 } else { lines.len() };
            lines.splice(at..at, doc_string.fenced());
        }
        lines
    }

    #[doc(hidden)]
    pub fn doc_string_is_first(&self) -> bool {
        matches!((&self.doc_string, &self.table), (Some(doc), Some(table)) if doc.line() < table.line(0, 0))
    }
}
