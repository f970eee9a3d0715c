//! Table rows as serde records.
//!
//! serde does not describe a type: it only reads one. What a table needs to know, such as whether a field has a
//! default, is found out by handing the type a few entries and seeing how it fails. That is a *trial*.

mod cell;
mod error;
mod guess;
mod hidden;
mod known;
mod nested;
pub mod parameter;
mod reader;
mod row;

use serde::de::DeserializeOwned;

use self::cell::Content;
pub(super) use self::cell::items as list_items;
use self::error::{Error, Place, Problem};
use self::reader::{NO_SUCH_NAME, Reader};
use self::row::KeyValue;
use super::{Table, TableError};

impl Table {
    /// Reads each row below the header as a struct or a map.
    ///
    /// A heading matches its field, and a cell its enum variant, whatever their case, spaces, `-`, `_` or `.`.
    /// `address.city` is a field of a field. A cell may be a comma-separated list, or a boolean such as `Yes`.
    /// An empty cell is `None` in an `Option`, and otherwise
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
        read_all(Reader::new(self, &mut read))?;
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

/// Finds out what kind of type the record is, and reads the rows accordingly.
fn read_all(mut reader: Reader<'_>) -> Result<(), TableError> {
    let probe = KeyValue { key: Content::Text(NO_SUCH_NAME).plain(), ..KeyValue::new(0, "", Content::Poison.plain()) };
    match (reader.trial(&[probe]), reader.fields) {
        (_, Some(fields)) => known::read_structs(reader, fields),
        // A map asks for keys of its key type. A type that hides its fields asks for a name, or for anything.
        (Err(Error { problem: Problem::Unanswered, place: Place::Heading(_) }), _) => hidden::read_records(reader),
        (Err(Error { problem: Problem::WrongKind(wanted), place: Place::Row }), _) => {
            let advice = "use a struct, a map, or an enum with `#[serde(tag = \"…\")]`";
            Err(reader.table.error(0, 0, format_args!("a row cannot be read as {wanted}; {advice}")))
        }
        (Err(Error { place: Place::Heading(_), .. }), _) => known::read_maps_with_typed_keys(reader),
        _ => known::read_maps(reader),
    }
}
