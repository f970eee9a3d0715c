//! The step that is running.

use super::{DocString, Reading, Table};
use crate::source::Text;

/// The step that is running. A function that takes `&Step` accepts any table or doc string.
#[derive(Debug, Clone, PartialEq)]
pub struct Step {
    pub(crate) keyword: &'static str,
    pub(crate) text: Text,
    pub(crate) line: u32,
    pub(crate) arguments: Option<Box<Arguments>>,
}

/// What stands under a step. Most steps have nothing, and so take less room with this apart.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Arguments {
    table: Option<Table>,
    doc_string: Option<DocString>,
}

/// The step on this line of a feature. `keyword` has its trailing space, if the language has one.
pub fn step_at(
    line: u32,
    keyword: &'static str,
    text: Text,
    table: Option<Table>,
    doc_string: Option<DocString>,
) -> Step {
    let arguments = match (table, doc_string) {
        (None, None) => None,
        (table, doc_string) => Some(Box::new(Arguments { table, doc_string })),
    };
    Step { keyword, text, line, arguments }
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

    /// A copy whose table and doc string note whether they are read.
    pub(crate) fn noting(&self, of_table: &Reading, of_doc_string: &Reading) -> Self {
        let table = self.table().map(|table| table.noting(of_table));
        let doc_string = self.doc_string().map(|doc_string| doc_string.noting(of_doc_string));
        step_at(self.line, self.keyword, self.text.clone(), table, doc_string)
    }

    /// The table under the step.
    #[must_use]
    pub fn table(&self) -> Option<&Table> {
        if let Some(arguments) = &self.arguments { arguments.table.as_ref() } else { None }
    }

    /// The doc string under the step.
    #[must_use]
    pub fn doc_string(&self) -> Option<&DocString> {
        if let Some(arguments) = &self.arguments { arguments.doc_string.as_ref() } else { None }
    }
}
