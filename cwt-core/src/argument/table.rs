//! The table under a step.

use std::any::TypeId;
use std::collections::HashMap;
use std::fmt::{self, Display};
use std::ops::Index;
use std::str::FromStr;
use std::sync::Arc;

use super::comparison::Place;
use super::convert::{boolean, convert};
use super::misfits;
use super::names;
use super::reading::Reading;

/// The table under a step. `table[row][column]` is a cell; row 0 is the header, if it has one.
#[derive(Clone)]
pub struct Table(Arc<Cells>, Reading);

struct Cells {
    rows: Vec<Vec<String>>,
    /// The feature file, unless the table was made in code.
    path: Option<Arc<str>>,
    /// The line of each row as it is written.
    lines: Vec<u32>,
    is_transposed: bool,
}

/// The table whose rows are on these lines of a feature file.
pub fn table_at(rows: Vec<Vec<String>>, path: Arc<str>, lines: Vec<u32>) -> Table {
    Table(Arc::new(Cells { rows, path: Some(path), lines, is_transposed: false }), Reading::default())
}

pub(super) fn to_text(rows: impl IntoIterator<Item: IntoIterator<Item: ToString>>) -> Vec<Vec<String>> {
    rows.into_iter().map(|row| row.into_iter().map(|cell| cell.to_string()).collect()).collect()
}

fn transposed(rows: &[Vec<String>]) -> Vec<Vec<String>> {
    let columns = rows.first().map_or(0, Vec::len);
    (0..columns).map(|column| rows.iter().map(|row| row[column].clone()).collect()).collect()
}

/// A table that does not hold what a step needs. The message starts with the cell's file and line.
#[derive(Clone, PartialEq, Eq)]
pub struct TableError(String);

impl Table {
    /// A table for a unit test of a step. Its errors name a row, counted from 1, in place of a file and line.
    ///
    /// # Panics
    /// If the rows are not all of one length.
    #[track_caller]
    pub fn from_rows(rows: impl IntoIterator<Item: IntoIterator<Item: ToString>>) -> Self {
        let rows = to_text(rows);
        if let Some(row) = rows.iter().position(|row| row.len() != rows[0].len()) {
            panic!("row {} has {} cells, but the first row has {}", row + 1, rows[row].len(), rows[0].len());
        }
        let lines: Vec<_> = (1..).take(rows.len()).collect();
        Self(Arc::new(Cells { rows, path: None, lines, is_transposed: false }), Reading::default())
    }

    /// Every row, the first included.
    // In cucumber-rs `rows` includes the first row, so a search for that name must end here.
    #[doc(alias = "rows")]
    #[must_use]
    pub fn raw(&self) -> &[Vec<String>] {
        self.1.note();
        &self.0.rows
    }

    /// The first row.
    #[must_use]
    pub fn header(&self) -> &[String] {
        self.raw().first().map_or(&[], Vec::as_slice)
    }

    /// The rows below the header.
    #[must_use]
    pub fn data_rows(&self) -> &[Vec<String>] {
        self.raw().get(1..).unwrap_or_default()
    }

    /// The number of rows, the first included.
    #[must_use]
    pub fn row_count(&self) -> usize {
        self.raw().len()
    }

    /// The number of columns.
    #[must_use]
    pub fn column_count(&self) -> usize {
        self.header().len()
    }

    /// Each row below the header, as a map from heading to cell.
    ///
    /// # Panics
    /// If two columns have the same heading, since one would be lost.
    #[must_use]
    #[track_caller]
    pub fn hashes(&self) -> Vec<HashMap<String, String>> {
        if let Err(error) = self.check_headings() {
            panic!("{error}");
        }
        self.data_rows().iter().map(|row| self.header().iter().cloned().zip(row.iter().cloned()).collect()).collect()
    }

    /// A table of two columns, as a map from the first to the second.
    ///
    /// # Panics
    /// If the table has another number of columns, or a key twice.
    #[must_use]
    #[track_caller]
    pub fn rows_hash(&self) -> HashMap<String, String> {
        match self.as_one_record() {
            Ok(record) => record.hashes().remove(0),
            Err(error) => panic!("{error}"),
        }
    }

    /// The table with its rows as columns.
    #[must_use]
    pub fn transpose(&self) -> Self {
        let Cells { path, lines, is_transposed, .. } = &*self.0;
        let rows = transposed(self.raw());
        Self(
            Arc::new(Cells { rows, path: path.clone(), lines: lines.clone(), is_transposed: !is_transposed }),
            Reading::default(),
        )
    }

    /// The cell at `table[row][column]`, converted. A `bool` may also be written as `Yes`, `off` and the like.
    ///
    /// # Errors
    /// If there is no such cell, or it does not convert.
    pub fn cell<T: FromStr<Err: Display> + 'static>(&self, row: usize, column: usize) -> Result<T, TableError> {
        let Some(text) = self.raw().get(row).and_then(|cells| cells.get(column)) else {
            let rows = self.row_count();
            let columns = self.column_count();
            return Err(self.error(
                0,
                0,
                format_args!("no cell [{row}][{column}] in {rows} rows of {columns} columns"),
            ));
        };
        let parse = |text: &str| convert(text, |error: T::Err| error.to_string());
        let value = if TypeId::of::<T>() == TypeId::of::<bool>() {
            boolean(text).and_then(|value| parse(&value.to_string()))
        } else {
            parse(text)
        };
        value.map_err(|reason| self.cell_error(row, column, reason))
    }

    /// As [`cell`](Self::cell), but an empty cell is `None`.
    ///
    /// # Errors
    /// If there is no such cell, or it does not convert.
    pub fn optional_cell<T: FromStr<Err: Display> + 'static>(
        &self,
        row: usize,
        column: usize,
    ) -> Result<Option<T>, TableError> {
        if self.cell::<String>(row, column)?.is_empty() { Ok(None) } else { self.cell(row, column).map(Some) }
    }

    /// The cells under a heading, converted. Case, spaces, `-` and `_` do not count, but an exact match wins.
    ///
    /// # Errors
    /// If no column or more than one has this heading, or a cell does not convert.
    pub fn column<T: FromStr<Err: Display> + 'static>(&self, heading: &str) -> Result<Vec<T>, TableError> {
        self.check_headings()?;
        let headings: Vec<_> = self.header().iter().map(String::as_str).collect();
        let column = match names::matching(heading, &headings)[..] {
            [found] => headings.iter().take_while(|known| **known != found).count(),
            [] => {
                let choices = names::choices(heading, "headings", &headings);
                return Err(self.error(0, 0, format_args!("no {} `{heading}`; {choices}", self.column_noun())));
            }
            ref several => return Err(self.error(0, 0, names::clash(heading, several))),
        };
        (1..self.row_count()).map(|row| self.cell(row, column)).collect()
    }

    /// A two-column table of names and values, turned into a header and one row.
    pub(super) fn as_one_record(&self) -> Result<Self, TableError> {
        match self.column_count() {
            2 => Ok(self.transpose()),
            columns => Err(self.error(0, 0, format_args!("expected 2 columns, names and values, but found {columns}"))),
        }
    }

    pub(super) fn check_headings(&self) -> Result<(), TableError> {
        let mut seen = std::collections::HashSet::new();
        match self.header().iter().position(|heading| !seen.insert(heading.as_str())) {
            Some(column) => Err(self.error(0, column, format_args!("`{}` is there twice", self[0][column]))),
            None => Ok(()),
        }
    }

    pub(super) fn noting(&self, reading: &Reading) -> Self {
        Self(Arc::clone(&self.0), reading.clone())
    }

    /// The line that a cell is written on.
    pub(crate) fn line(&self, row: usize, column: usize) -> u32 {
        self.0.lines.get(if self.0.is_transposed { column } else { row }).copied().unwrap_or(1)
    }

    /// `None` means that the table was made in code.
    pub(super) fn place(&self) -> Option<Place<'_>> {
        Some((self.0.path.as_deref()?, self.line(0, 0)))
    }

    /// Transposes replacement rows back, if this table is transposed, to match the feature file.
    pub(super) fn as_written(&self, rows: &[Vec<String>]) -> Vec<Vec<String>> {
        let columns = rows.first().map_or(0, Vec::len);
        // Ragged rows cannot be turned, and no table can hold them either way.
        if self.0.is_transposed && rows.iter().all(|row| row.len() == columns) {
            transposed(rows)
        } else {
            rows.to_vec()
        }
    }

    /// Starts a message with the place of a cell.
    pub(super) fn placed(&self, row: usize, column: usize, message: impl Display) -> String {
        let line = self.line(row, column);
        match &self.0.path {
            Some(path) => format!("{path}:{line}: {message}"),
            None => format!("row {line} of the table: {message}"),
        }
    }

    pub(super) fn error(&self, row: usize, column: usize, message: impl Display) -> TableError {
        let message = self.placed(row, column, message);
        // A table that was made in code is no argument.
        if self.0.path.is_some() {
            misfits::remember(&message);
        }
        TableError(message)
    }

    pub(super) fn cell_error(&self, row: usize, column: usize, message: impl Display) -> TableError {
        self.error(row, column, format_args!("{} `{}`: {message}", self.column_noun(), self[0][column]))
    }

    /// What a column is to someone who reads the feature file.
    pub(super) fn column_noun(&self) -> &'static str {
        if self.0.is_transposed { "row" } else { "column" }
    }
}

impl Index<usize> for Table {
    type Output = [String];

    fn index(&self, row: usize) -> &[String] {
        &self.raw()[row]
    }
}

/// Tables are equal when their cells are, wherever they are written.
impl PartialEq for Table {
    fn eq(&self, other: &Self) -> bool {
        self.raw() == other.raw()
    }
}

impl Eq for Table {}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.raw().fmt(f)
    }
}

/// Writes the table as Gherkin, with its bars lined up.
impl Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&crate::text::aligned(self.raw()).join("\n"))
    }
}

impl Display for TableError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The same as `Display`, so that `unwrap` reads well.
impl fmt::Debug for TableError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for TableError {}
