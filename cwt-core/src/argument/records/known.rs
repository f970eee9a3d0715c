//! Reads records whose keys are known before the first row: structs that list their fields, and maps.

use std::collections::BTreeMap;

use super::cell::{Content, Guess, Scalar};
use super::error::{Error, Place, Problem};
use super::reader::{Reader, Source, Trial};
use super::row::KeyValue;
use super::{guess, nested};
use crate::argument::{TableError, names};

/// A column, and what the rows so far have shown about its field.
struct Column<'t> {
    key: &'t str,
    /// See [`KeyValue::inner`].
    inner: Option<&'t str>,
    empty: Empty,
    /// Whether the field's type does not say what kind of value it wants.
    needs_guess: bool,
}

/// What becomes of an empty cell. A struct's column moves down this list until its field is content.
#[derive(Clone, Copy, PartialEq)]
enum Empty {
    None,
    /// The cell is left out, so that the field gets its default.
    Default,
    Blank,
}

pub fn read_structs(mut reader: Reader<'_>, fields: &'static [&'static str]) -> Result<(), TableError> {
    let mut columns = Vec::new();
    for column in 0..reader.table.column_count() {
        let (name, inner) = nested::split(reader.heading(column), fields);
        let key = field_for(&mut reader, column, name, fields)?;
        let is_same = |earlier: &Column<'_>| {
            earlier.key == key
                && earlier.inner.zip(inner).is_none_or(|(one, other)| names::fold(one) == names::fold(other))
        };
        if let Some(earlier) = columns.iter().position(is_same) {
            return Err(reader.same_meaning(earlier, column));
        }
        columns.push(Column { key, inner, empty: Empty::None, needs_guess: false });
    }
    read_rows(reader, columns)
}

fn field_for(
    reader: &mut Reader<'_>,
    column: usize,
    heading: &str,
    fields: &[&'static str],
) -> Result<&'static str, TableError> {
    let table = reader.table;
    let example = table.data_rows().first().map_or("", |row| &row[column]);
    let message = match &names::matching(heading, fields)[..] {
        [field, rest @ ..] if rest.iter().all(|other| reader.is_one_field(&[], [field, other], example)) => {
            return Ok(field);
        }
        [] => {
            let is_field = |heading: &String| !names::matching(heading, fields).is_empty();
            let lacks_names = names::nearest(heading, fields).is_none() && !table.header().iter().any(is_field);
            let advice = if lacks_names { "; the table must start with these names" } else { "" };
            format!("{}; {}{advice}", Problem::UnknownField.explain(""), names::choices(heading, "fields", fields))
        }
        several => names::clash(heading, several),
    };
    Err(table.cell_error(0, column, message))
}

pub fn read_maps(reader: Reader<'_>) -> Result<(), TableError> {
    let headings = reader.table.header().iter();
    read_rows(
        reader,
        headings.map(|key| Column { key, inner: None, empty: Empty::Blank, needs_guess: false }).collect(),
    )
}

/// Two headings such as `1` and `01`, or `Red` and `red`, would be one key, and the map would lose a cell.
pub fn read_maps_with_typed_keys(reader: Reader<'_>) -> Result<(), TableError> {
    let mut seen = BTreeMap::new();
    for (column, heading) in reader.table.header().iter().enumerate() {
        let meaning = match Scalar::parse(heading) {
            Some(scalar) => scalar.printed().trim_end_matches(".0").to_owned(),
            None => names::fold(heading),
        };
        if let Some(earlier) = seen.insert(meaning, column) {
            return Err(reader.same_meaning(earlier, column));
        }
    }
    read_maps(reader)
}

fn read_rows<'t>(mut reader: Reader<'t>, mut columns: Vec<Column<'t>>) -> Result<(), TableError> {
    for source in reader.sources() {
        let Err(error) = read_row(&mut reader, source, &mut columns) else { continue };
        let is_about_headings = matches!(
            (&error.problem, error.place),
            (Problem::MissingField(_) | Problem::DuplicateField(_), Place::Row)
                | (Problem::UnknownField, _)
                | (_, Place::Heading(_))
        );
        // It is not the table's fault if a made-up value will not do.
        if is_about_headings || matches!(source, Source::Row(_)) {
            return Err(reader.report(source, error));
        }
    }
    Ok(())
}

/// Tries again for as long as a failure shows something new about a column.
fn read_row<'t>(reader: &mut Reader<'t>, source: Source, columns: &mut [Column<'t>]) -> Trial {
    loop {
        let entries = entries(reader, source, columns)?;
        let Err(error) = reader.keep(source, &entries) else { return Ok(()) };
        if let Error { problem: Problem::Unanswered, place: Place::Cell(at) } = error {
            match &mut columns[at] {
                Column { empty: empty @ Empty::None, .. } if reader.text(source, at).is_empty() => {
                    *empty = Empty::Default;
                }
                Column { needs_guess: needs_guess @ false, .. } => *needs_guess = true,
                _ => return Err(error),
            }
        } else if let Problem::MissingField(field) = error.problem
            && let Some(column) = columns.iter_mut().find(|column| {
                let is_inner = |path: &str| path.split('.').any(|name| names::fold(name) == names::fold(field));
                column.empty == Empty::Default
                    && match error.place {
                        Place::Row => reader.is_one_field(&[], [column.key, field], ""),
                        _ => column.inner.is_some_and(is_inner),
                    }
            })
        {
            column.empty = Empty::Blank;
        } else {
            return Err(error);
        }
    }
}

fn entries<'t>(reader: &mut Reader<'t>, source: Source, columns: &[Column<'t>]) -> Result<Vec<KeyValue<'t>>, Error> {
    let mut entries = Vec::with_capacity(columns.len());
    for (at, column) in columns.iter().enumerate() {
        let content = match (reader.text(source, at), column.empty) {
            ("", Empty::None) => Content::Nothing,
            ("", Empty::Default) => continue,
            ("", Empty::Blank) => source.blank(),
            (text, _) => Content::Text(text),
        };
        let mut entry = KeyValue { inner: column.inner, ..KeyValue::new(at, column.key, content.plain()) };
        if column.needs_guess && content != Content::Nothing {
            // A type that refuses nothing gets the text as it is written.
            entry.value = guess::offer(reader, &[], entry)?.unwrap_or(content.guessed(Guess::Text));
        }
        entries.push(entry);
    }
    nested::group(&mut entries);
    Ok(entries)
}
