//! Fills an outline's placeholders from a row.
//!
//! Cucumber replaces one column after another, so a value may hold a later column's placeholder.
//! This gives the same text, but visits only the columns that occur.

use std::collections::HashMap;

use cwt_core::diagnostic::Diagnostic;
use cwt_core::gherkin::ast::{Document, Examples, Row, Step};
use cwt_core::limits::MAX_EXPANDED_BYTES;
use cwt_core::placeholder::placeholders;
use cwt_core::source::Location;

/// Filling in has produced more text than the limit.
pub struct TooLarge;

impl TooLarge {
    pub fn at(self, document: &Document, location: Location) -> Diagnostic {
        let message = format!(
            "by here the file's outlines expand to more than {} MiB, which is the limit",
            MAX_EXPANDED_BYTES >> 20
        );
        Diagnostic::error(message).at(&document.source, location).help("split it, or use fewer rows")
    }
}

/// Whether the step might differ from one row to the next.
pub fn may_vary(step: &Step) -> bool {
    step.templates().any(|(text, _)| has_bracket(text))
}

fn has_bracket(text: &str) -> bool {
    text.as_bytes().contains(&b'<')
}

#[derive(Default)]
pub struct Interpolator<'d> {
    row: Option<&'d Row>,
    header: Option<&'d Row>,
    /// The positions of each heading, in order.
    columns: HashMap<&'d str, Vec<usize>>,
    /// Columns whose heading has an angle bracket, which a scan for placeholders would miss.
    odd_columns: Vec<usize>,
    produced: usize,
}

impl<'d> Interpolator<'d> {
    /// Chooses the row to fill from. With none, text is left as it is.
    pub fn select(&mut self, selection: Option<(&'d Examples, &'d Row)>) {
        self.row = selection.map(|(_, row)| row);
        let Some(header) = selection.map(|(examples, _)| &examples.rows[0]) else { return };
        if self.header.replace(header).is_some_and(|earlier| std::ptr::eq(earlier, header)) {
            return;
        }
        (self.columns, self.odd_columns) = Default::default();
        for (column, heading) in header.cells.iter().enumerate() {
            self.columns.entry(&heading.value).or_default().push(column);
            self.odd_columns.extend(heading.value.contains(['<', '>']).then_some(column));
        }
    }

    pub fn has_row(&self) -> bool {
        self.row.is_some()
    }

    pub fn fill(&mut self, template: &str) -> Result<String, TooLarge> {
        let mut text = template.to_owned();
        let (Some(header), Some(row)) = (self.header, self.row) else { return Ok(text) };
        self.charge(text.len())?;
        let mut first_left = 0;
        while has_bracket(&text)
            && let Some(column) = self.next_column(&text, first_left)
        {
            let placeholder = format!("<{}>", header.cells[column].value);
            let value = &row.cells[column].value;
            self.charge(text.len())?;
            let mut filled = String::with_capacity(text.len());
            let mut copied = 0;
            for (start, _) in text.match_indices(&placeholder) {
                self.charge(value.len())?;
                filled.push_str(&text[copied..start]);
                filled.push_str(value);
                copied = start + placeholder.len();
            }
            text = filled + &text[copied..];
            first_left = column + 1;
        }
        Ok(text)
    }

    /// The first column from `first_left` on that may occur in the text.
    fn next_column(&self, text: &str, first_left: usize) -> Option<usize> {
        let lists = placeholders(text).filter_map(|name| self.columns.get(name)).chain([&self.odd_columns]);
        lists.filter_map(|columns| columns.get(columns.partition_point(|column| *column < first_left))).copied().min()
    }

    fn charge(&mut self, bytes: usize) -> Result<(), TooLarge> {
        self.produced = self.produced.saturating_add(bytes);
        if self.produced > MAX_EXPANDED_BYTES { Err(TooLarge) } else { Ok(()) }
    }
}
