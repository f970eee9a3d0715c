//! Table rows as serde records.
//!
//! serde does not describe a type: it only reads one. What a table needs to know, such as whether a field has a
//! default, is found out by handing the type a few entries and seeing how it fails. That is a *trial*.

mod cell;
mod error;
mod guess;
mod hidden;
mod known;
pub mod parameter;
mod reader;
mod row;

use serde::de::DeserializeOwned;

use self::reader::Reader;
use super::{Table, TableError};

impl Table {
    /// Reads each row below the header as a struct or a map.
    ///
    /// A heading matches its field, and a cell its enum variant, whatever their case, spaces, `-` or `_`. A cell may
    /// be a comma-separated list, or a boolean such as `Yes`. An empty cell is `None` in an `Option`, and otherwise
    /// the field's `#[serde(default)]`.
    ///
    /// To learn about the type, this calls its `Deserialize` more often than there are rows.
    ///
    /// # Errors
    /// If a cell does not convert, a field has no column, or a column has no field: a misspelt
    /// heading must not pass for a missing value. Headings are checked also when there are no rows.
    pub fn deserialize<Row: DeserializeOwned>(&self) -> Result<Vec<Row>, TableError> {
        self.check_headings()?;
        let mut records = Vec::with_capacity(self.data_rows().len());
        // All the rest works through this one closure, so that each record type adds little to a user's build.
        let mut read = |row: row::Row<'_>, is_kept: bool| {
            let record = Row::deserialize(row)?;
            if is_kept {
                records.push(record);
            }
            Ok(())
        };
        Reader::new(self, &mut read).read_all()?;
        Ok(records)
    }

    /// Reads a table of two columns, names and values, as one struct or map, by the rules of
    /// [`deserialize`](Self::deserialize).
    ///
    /// # Errors
    /// As [`deserialize`](Self::deserialize), and if the table has another number of columns.
    pub fn deserialize_vertical<Record: DeserializeOwned>(&self) -> Result<Record, TableError> {
        Ok(self.as_one_record()?.deserialize()?.remove(0))
    }
}
