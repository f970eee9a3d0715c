//! Reads records that do not list their fields: structs with `#[serde(flatten)]`, and enums with `#[serde(tag)]`.
//!
//! serde drops a key that such a record has no field for. So a key counts as a field only if poison under it ends a
//! trial differently than poison under a name that no field has. A record reads its flattened parts in turn, and stops
//! at the first that lacks a field, so a row is built up one column at a time.

use super::cell::{Content, Guess, Offer};
use super::error::{Error, Place, Problem};
use super::guess;
use super::reader::{NO_SUCH_NAME, Reader, Source, Trial};
use super::row::KeyValue;
use crate::argument::{TableError, names};

const UNCHECKABLE: &str = "serde does not show whether this field takes the cell or drops it, as with a flattened \
                           `Option`, an untagged enum or a tag with `#[serde(other)]`; use a plain field";

const UNTAGGED: &str = "a row cannot hold an untagged enum, since serde does not show which cells that drops; use a \
                        struct with `Option` fields, or `#[serde(tag = \"…\")]`";

pub fn read_records(mut reader: Reader<'_>) -> Result<(), TableError> {
    let table = reader.table;
    let mut keys: Vec<_> = table.header().iter().map(|_| None).collect();
    let mut sources = reader.sources().into_iter().peekable();
    while let Some(source) = sources.next() {
        let pending: Vec<_> = (0..table.column_count()).collect();
        let mut search =
            Search { reader: &mut reader, source, keys: &mut keys, pending, given: Vec::new(), omitted: Vec::new() };
        search.read(sources.peek().is_none())?;
    }
    Ok(())
}

/// A column, the key that it is given under, and its value.
struct Given<'t> {
    column: usize,
    key: String,
    value: Offer<'t>,
}

fn entries<'g>(given: &'g [Given<'_>]) -> Vec<KeyValue<'g>> {
    given.iter().map(|given| KeyValue::new(given.column, &given.key, given.value)).collect()
}

/// The search for the fields of one row.
struct Search<'s, 't> {
    reader: &'s mut Reader<'t>,
    source: Source,
    /// For each column, the key that it has had in this row or an earlier one.
    keys: &'s mut [Option<String>],
    /// The columns that have no key yet in this row.
    pending: Vec<usize>,
    given: Vec<Given<'t>>,
    /// The columns whose empty cells are left out, so that their fields get their defaults.
    omitted: Vec<(usize, String)>,
}

impl<'t> Search<'_, 't> {
    fn read(&mut self, is_last_row: bool) -> Result<(), TableError> {
        let mut state = self.reader.trial(&[]);
        // An error from a cell that serde had put aside has no place. It belongs to the column that brought it about.
        let mut culprit = None;
        while let Some(column) = self.advance(&state)? {
            let before = std::mem::replace(&mut state, self.reader.trial(&entries(&self.given)));
            if state != before {
                culprit = Some(column);
            }
            // The type's own complaint may be about the record as a whole, which is not complete yet.
            if !matches!(&state, Ok(()) | Err(Error { problem: Problem::MissingField(_) | Problem::Custom(_), .. })) {
                break;
            }
        }
        let culprit = culprit.filter(|&column| self.is_failure_of(column, &state));
        let missing_field = state.as_ref().err().and_then(Error::missing_field_name);
        match (&state, culprit, missing_field) {
            (Ok(()), ..) => {
                self.check_all_are_known(is_last_row)?;
                self.check_all_are_read()?;
            }
            (Err(_), _, Some(field)) => self.check_for_misspelt(field)?,
            (Err(Error { problem: Problem::Custom(message), .. }), None, _) if message.contains("untagged enum") => {
                return Err(self.reader.table.error(0, 0, UNTAGGED));
            }
            (Err(_), Some(column), _) if self.source == Source::MadeUp => return self.check_without_value_for(column),
            // The record has refused itself as a whole, perhaps for want of a misspelt column.
            (Err(_), None, _) if self.source == Source::MadeUp => return self.check_all_are_known(is_last_row),
            (Err(_), None, _) => self.check_all_are_known(is_last_row)?,
            (Err(_), Some(_), _) => {}
        }
        self.reader.keep(self.source, &entries(&self.given)).map_err(|error| match (error.place, culprit) {
            (Place::Row, Some(column)) => self.reader.report(self.source, error.at(Place::Cell(column))),
            _ => self.reader.report(self.source, error),
        })
    }

    /// Deals with one more column, and returns it.
    fn advance(&mut self, state: &Trial) -> Result<Option<usize>, TableError> {
        let missing = state.as_ref().err().and_then(Error::missing_field_name);
        let before = entries(&self.given);
        let is_missing = |(_, key): &(usize, String)| {
            missing.is_some_and(|field| self.reader.is_one_field(&before, [key, field], ""))
        };
        if let Some(at) = self.omitted.iter().position(is_missing) {
            let (column, key) = self.omitted.remove(at);
            return self.give(column, key, self.source.blank()).map(|()| Some(column));
        }
        let Some(&first) = self.pending.first() else { return Ok(None) };
        let has_catch_all = match self.poisoned(NO_SUCH_NAME) {
            Err(Error { problem: Problem::UnknownField, .. }) => false,
            unknown => unknown != *state,
        };
        let (column, key, may_omit) = match self.next_field(missing, has_catch_all)? {
            Some((column, key)) => (column, key, true),
            // A flattened map takes what no field does, under the heading as it is written.
            None if has_catch_all => (first, self.reader.heading(first).to_owned(), false),
            None => return Ok(None),
        };
        self.check_is_free(column, &key)?;
        self.pending.retain(|pending| *pending != column);
        self.keys[column] = Some(key.clone());
        match self.reader.text(self.source, column) {
            "" if self.takes_none(&key, state) => {
                self.given.push(Given { column, key, value: Content::Nothing.guessed(Guess::Text) });
            }
            "" if may_omit => self.omitted.push((column, key)),
            "" => self.give(column, key, self.source.blank())?,
            text => self.give(column, key, Content::Text(text))?,
        }
        Ok(Some(column))
    }

    /// A pending column that has a field, and that field's name. Exact matches come first.
    fn next_field(
        &mut self,
        missing: Option<&str>,
        has_catch_all: bool,
    ) -> Result<Option<(usize, String)>, TableError> {
        let pending: Vec<_> = self.pending.iter().map(|&column| (column, self.reader.heading(column))).collect();
        for &(column, heading) in &pending {
            let key = self.keys[column].clone().unwrap_or_else(|| heading.to_owned());
            if self.is_field(column, &key, has_catch_all) {
                return Ok(Some((column, key)));
            }
        }
        if let Some(field) = missing
            && let Some(&(column, _)) = pending.iter().find(|(_, heading)| names::fold(heading) == names::fold(field))
        {
            return Ok(Some((column, field.to_owned())));
        }
        for (column, heading) in pending {
            let mut fields = names::spellings(heading);
            fields.retain(|key| self.is_field(column, key, has_catch_all));
            let [field, rest @ ..] = &fields[..] else { continue };
            let before = entries(&self.given);
            let example = self.reader.text(self.source, column);
            if !rest.iter().all(|other| self.reader.is_one_field(&before, [field, other], example)) {
                return Err(self.reader.table.cell_error(0, column, names::clash(heading, &fields)));
            }
            return Ok(Some((column, field.clone())));
        }
        Ok(None)
    }

    /// A trial with a value under `key`, twice: a field that takes the value then fails too.
    fn twice(&mut self, key: &str, value: Offer<'_>) -> Trial {
        self.reader.trial_after(&entries(&self.given), &[KeyValue::new(0, key, value); 2])
    }

    fn poisoned(&mut self, key: &str) -> Trial {
        self.twice(key, Content::Poison.plain())
    }

    fn is_field(&mut self, column: usize, key: &str, has_catch_all: bool) -> bool {
        let content = Content::Text(self.reader.text(self.source, column));
        // A flattened map may refuse poison in the same words as the field. Only the field minds a good value twice.
        let good = [content.guessed(Guess::Text), content.guessed(Guess::NumberOrBoolean)];
        self.poisoned(key) != self.poisoned(NO_SUCH_NAME)
            || has_catch_all && good.into_iter().any(|value| self.twice(key, value) != self.twice(NO_SUCH_NAME, value))
    }

    fn takes_none(&mut self, key: &str, state: &Trial) -> bool {
        let none = KeyValue::new(0, key, Content::Nothing.guessed(Guess::Text));
        let trial = self.reader.trial_after(&entries(&self.given), &[none]);
        trial == *state || trial.err().is_none_or(|error| error.missing_field_name().is_some())
    }

    fn give(&mut self, column: usize, key: String, content: Content<'t>) -> Result<(), TableError> {
        let value = guess::offer(self.reader, &entries(&self.given), KeyValue::new(column, &key, content.plain()))
            .map_err(|error| self.reader.report(self.source, error))?
            .ok_or_else(|| self.reader.table.cell_error(0, column, UNCHECKABLE))?;
        let value = Offer { content, guess: value.guess, is_list: value.is_list };
        self.given.push(Given { column, key, value });
        Ok(())
    }

    /// Refuses a second column for one field, under the same name or an alias.
    fn check_is_free(&mut self, column: usize, key: &str) -> Result<(), TableError> {
        if let Some(earlier) = (0..self.keys.len()).find(|&at| at != column && self.keys[at].as_deref() == Some(key)) {
            return Err(self.reader.same_meaning(earlier, column));
        }
        match self.reader.trial_after(&entries(&self.given), &[KeyValue::new(column, key, Content::Poison.plain())]) {
            Err(error @ Error { problem: Problem::DuplicateField(_), .. }) => {
                Err(self.reader.report(self.source, error))
            }
            _ => Ok(()),
        }
    }

    fn check_all_are_known(&mut self, is_last_row: bool) -> Result<(), TableError> {
        // In a tagged enum, an empty cell may be under a heading that only another row's variant has.
        let is_unknown = |&&column: &&usize| {
            !self.reader.text(self.source, column).is_empty() || (is_last_row && self.keys[column].is_none())
        };
        let Some(&column) = self.pending.iter().find(is_unknown) else { return Ok(()) };
        let nearest = self.nearest_field(column);
        Err(self.unknown(column, nearest.as_deref()))
    }

    /// A later column may have turned an enum into a variant that does not read an earlier one.
    fn check_all_are_read(&mut self) -> Result<(), TableError> {
        let mut entries = entries(&self.given);
        for at in 0..entries.len() {
            let value = std::mem::replace(&mut entries[at].value, Content::Poison.plain());
            if self.reader.trial(&entries).is_ok() {
                return Err(self.reader.table.cell_error(0, entries[at].column, UNCHECKABLE));
            }
            entries[at].value = value;
        }
        Ok(())
    }

    /// Whether the record fails in this column's field. Otherwise it would get as far as to mind the column twice.
    fn is_failure_of(&mut self, column: usize, state: &Trial) -> bool {
        let entries = entries(&self.given);
        let again = entries.iter().find(|entry| entry.column == column);
        state.as_ref().is_err_and(|error| error.missing_field_name().is_none())
            && again.is_some_and(|again| self.reader.trial_after(&entries, &[*again]) == *state)
    }

    /// Blames a heading for a missing field, if one looks like a slip for it.
    fn check_for_misspelt(&self, field: &str) -> Result<(), TableError> {
        let is_slip = |&&column: &&usize| names::nearest(self.reader.heading(column), &[field]).is_some();
        self.pending.iter().find(is_slip).map_or(Ok(()), |&column| Err(self.unknown(column, Some(field))))
    }

    /// The type has refused a made-up value, which matters only if that leaves a heading unchecked.
    fn check_without_value_for(&self, culprit: usize) -> Result<(), TableError> {
        let Some(&column) = self.pending.first() else { return Ok(()) };
        let needed = self.reader.heading(culprit);
        let message = format!(
            "this heading cannot be checked: serde hides the record's fields until it has a value for `{needed}`; \
             add a row, or read a struct without `flatten`"
        );
        Err(self.reader.table.cell_error(0, column, message))
    }

    /// There is no list of fields to search, so this tries each name that is one slip away from the heading.
    fn nearest_field(&mut self, column: usize) -> Option<String> {
        const LONGEST_NAME: usize = 40;
        let name: Vec<_> = names::spellings(self.reader.heading(column)).first()?.chars().take(LONGEST_NAME).collect();
        let mut slips = Vec::new();
        for at in 0..=name.len() {
            let (start, end) = name.split_at(at);
            let rest = end.get(1..).unwrap_or_default();
            slips.push([start, rest].concat());
            if let [one, other, rest @ ..] = end {
                slips.push([start, &[*other, *one], rest].concat());
            }
            slips.extend(('a'..='z').flat_map(|c| [[start, &[c], end].concat(), [start, &[c], rest].concat()]));
        }
        slips.into_iter().map(String::from_iter).find(|key| self.is_field(column, key, false))
    }

    fn unknown(&self, column: usize, nearest: Option<&str>) -> TableError {
        let row = if let (Source::Row(row), Some(_)) = (self.source, &self.keys[column]) { row } else { 0 };
        let help = match nearest {
            Some(field) => format!("did you mean `{field}`?"),
            None => {
                "serde does not list the fields under `flatten` or `tag`, and hides those of a flattened `Option`, \
                     of an untagged enum and of the variants that the row does not name"
                    .into()
            }
        };
        self.reader.table.cell_error(row, column, format_args!("{}; {help}", Problem::UnknownField.explain("")))
    }
}
