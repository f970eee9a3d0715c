//! A table and a record type: runs trials and places errors.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::cell::{Content, Guess};
use super::error::{Error, Place, Problem};
use super::row::{Fields, KeyValue, Row};
use crate::argument::{Table, TableError};

/// How a trial ended.
pub type Trial = Result<(), Error>;

/// A name that no field or variant has.
pub const NO_SUCH_NAME: &str = "\0";

/// Calls the record type's `Deserialize`, and keeps the record if the flag says so.
type Read<'t> = &'t mut dyn FnMut(Row<'_>, bool) -> Trial;

pub struct Reader<'t> {
    pub table: &'t Table,
    read: Read<'t>,
    pub fields: Fields,
}

/// The row that is being read.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Row(usize),
    /// A table with no rows is read as one row of empty cells, with a sample for each field that must have a value.
    MadeUp,
}

impl<'t> Reader<'t> {
    pub fn new(table: &'t Table, read: Read<'t>) -> Self {
        Self { table, read, fields: None }
    }

    pub fn sources(&self) -> Vec<Source> {
        match self.table.row_count() {
            0 | 1 => vec![Source::MadeUp],
            count => (1..count).map(Source::Row).collect(),
        }
    }

    pub fn heading(&self, column: usize) -> &'t str {
        &self.table.header()[column]
    }

    pub fn text(&self, source: Source, column: usize) -> &'t str {
        match source {
            Source::Row(row) => &self.table[row][column],
            Source::MadeUp => "",
        }
    }

    /// Reads the entries and throws the record away. A trial may hand the type values that no user wrote, so a panic
    /// is only one more way to refuse them.
    pub fn trial(&mut self, entries: &[KeyValue<'_>]) -> Trial {
        let read = AssertUnwindSafe(|| (self.read)(Row { entries, fields: &mut self.fields }, false));
        catch_unwind(read).unwrap_or_else(|_| Err(Problem::Custom("its `Deserialize` panics".into()).into()))
    }

    /// A trial of the entries `before`, and then of `more`.
    pub fn trial_after(&mut self, before: &[KeyValue<'_>], more: &[KeyValue<'_>]) -> Trial {
        self.trial(&[before, more].concat())
    }

    /// Reads the entries, and keeps the record unless it is made up.
    pub fn keep(&mut self, source: Source, entries: &[KeyValue<'_>]) -> Trial {
        match source {
            Source::Row(_) => (self.read)(Row { entries, fields: &mut self.fields }, true),
            Source::MadeUp => self.trial(entries),
        }
    }

    /// Whether two names are aliases of one field, which then complains that it is given twice. It must first take a
    /// value, and `example` may be one.
    pub fn is_one_field(&mut self, before: &[KeyValue<'_>], [one, other]: [&str; 2], example: &str) -> bool {
        let contents = [Content::Text(example), Content::Text(""), Content::Sample];
        let mut offers = contents.iter().flat_map(|it| [it.guessed(Guess::Text), it.guessed(Guess::NumberOrBoolean)]);
        one == other
            || offers.any(|offer| {
                let trial = self.trial_after(before, &[KeyValue::new(0, one, offer), KeyValue::new(0, other, offer)]);
                matches!(trial, Err(Error { problem: Problem::DuplicateField(_), .. }))
            })
    }

    /// Gives an error its file, line and heading.
    pub fn report(&self, source: Source, Error { problem, place }: Error) -> TableError {
        let table = self.table;
        let noun = self.table.column_noun();
        let row = if let Source::Row(row) = source { row } else { 0 };
        match (&problem, place) {
            (Problem::MissingField(field), Place::Row) => {
                let advice = "add one, or give the field an `Option` or `#[serde(default)]`";
                table.error(0, 0, format_args!("missing field `{field}`: the table has no {noun} for it; {advice}"))
            }
            (Problem::DuplicateField(field), Place::Row) => {
                table.error(0, 0, format_args!("two {noun}s are for the field `{field}`; remove one"))
            }
            (_, Place::Row) => table.error(row, 0, Error::from(problem)),
            (Problem::UnknownField, Place::Cell(column)) | (_, Place::Heading(column)) => {
                table.cell_error(0, column, problem.explain(self.heading(column)))
            }
            (_, Place::Cell(column)) => table.cell_error(row, column, problem.explain(self.text(source, column))),
        }
    }

    /// Says that a column means the same as an earlier one.
    pub fn same_meaning(&self, earlier: usize, column: usize) -> TableError {
        let noun = self.table.column_noun();
        let heading = self.heading(earlier);
        self.table.cell_error(0, column, format_args!("it means the same as the {noun} `{heading}`; remove one"))
    }
}

impl Source {
    /// What an empty cell holds for a field that is no `Option` and has no default.
    pub fn blank(self) -> Content<'static> {
        match self {
            Self::Row(_) => Content::Text(""),
            Self::MadeUp => Content::Sample,
        }
    }
}
