//! Picks from actual records the fields that a table's headings name.

use super::actual::Actual;
use super::actual_cell::{ActualCell, Kind};
use super::json::Json;
use super::survey::Survey;
use super::{Table, TableError, names};

/// A row for each record, with a cell for each heading.
pub fn rows_of(table: &Table, records: &[Actual]) -> Result<Vec<Vec<ActualCell>>, TableError> {
    table.check_headings()?;
    let mut rows = vec![Vec::new(); records.len()];
    for (column, heading) in table.header().iter().enumerate() {
        let cells = cells_under(heading, records).map_err(|message| table.cell_error(0, column, message))?;
        rows.iter_mut().zip(cells).for_each(|(row, cell)| row.push(cell));
    }
    Ok(rows)
}

/// A record that lacks the field has an empty cell. If they all lack it, the heading is taken to be misspelt.
fn cells_under(heading: &str, records: &[Actual]) -> Result<Vec<ActualCell>, String> {
    let mut cells = Vec::new();
    let mut path = Vec::new();
    let mut complaint = None;
    let mut is_there = false;
    for Actual { json, survey } in records {
        // Most records have the keys of the one before.
        if path.is_empty() || follow(json, &path).is_none() {
            match find(json, heading, &survey.skipped) {
                Ok(found) => path = found,
                Err(Miss::Unknown(message)) => _ = complaint.get_or_insert(message),
                Err(Miss::Unclear(message)) => return Err(message),
            }
        }
        let value = follow(json, &path).filter(|_| !path.is_empty());
        is_there |= value.is_some();
        cells.push(match (value, path.last()) {
            (Some(value), Some(key)) => cell(value, key, survey),
            _ => ActualCell::of_text(String::new()),
        });
    }
    complaint.filter(|_| !is_there).map_or(Ok(cells), Err)
}

fn follow<'j>(record: &'j Json, path: &[String]) -> Option<&'j Json> {
    path.iter().try_fold(record, |value, key| match value {
        Json::Object(members) => members.iter().find(|(own, _)| own == key).map(|(_, value)| value),
        _ => None,
    })
}

enum Miss {
    /// Another record may have it.
    Unknown(String),
    Unclear(String),
}

/// The keys that lead to the heading's field. `skipped` are the fields that serde has left out.
fn find(record: &Json, heading: &str, skipped: &[&str]) -> Result<Vec<String>, Miss> {
    let Json::Object(members) = record else {
        let found = crate::diagnostic::clip(&record.compact());
        return Err(Miss::Unclear(format!("the actual value {found} has no fields; pass structs or maps")));
    };
    let keys: Vec<_> = members.iter().map(|(key, _)| key.as_str()).chain(skipped.iter().copied()).collect();
    let key_for = |name: &str| match &names::matching(name, &keys)[..] {
        [] => Ok(None),
        [key, others @ ..] if others.iter().all(|other| other == key) => Ok(Some((*key).to_owned())),
        several => Err(Miss::Unclear(names::clash(name, several))),
    };
    if let Some(key) = key_for(heading)? {
        return Ok(vec![key]);
    }
    let (outer, inner) = names::split_path(heading).unwrap_or((heading, ""));
    let Some(key) = key_for(outer)? else {
        return Err(Miss::Unknown(format!(
            "no actual record has this field; {}",
            names::choices(outer, "fields", &keys)
        )));
    };
    let mut path = vec![key];
    match follow(record, &path) {
        // The inner field is not known here, so its name is left as the heading has it.
        None => path.push(inner.to_owned()),
        Some(Json::Literal(null)) if null == "null" => path.push(inner.to_owned()),
        Some(value) => path.extend(find(value, inner, skipped)?),
    }
    Ok(path)
}

fn cell(value: &Json, key: &str, survey: &Survey) -> ActualCell {
    let (text, kind) = match value {
        Json::Literal(text) => match text.as_str() {
            "null" => (String::new(), Kind::Text),
            "true" | "false" => (text.clone(), Kind::Boolean),
            _ => (text.clone(), Kind::Number),
        },
        Json::String(text) => (text.clone(), if survey.is_variant(key, text) { Kind::Variant } else { Kind::Text }),
        Json::Array(items) => {
            let items: Vec<_> = items.iter().map(|item| cell(item, key, survey)).collect();
            let texts: Vec<_> = items.iter().map(|item| item.text.as_str()).collect();
            // With commas between them, such items would pass for other items.
            if texts.iter().any(|text| text.is_empty() || text.contains(',')) {
                (value.compact(), Kind::Text)
            } else {
                (texts.join(", "), Kind::List(items))
            }
        }
        Json::Object(_) => (value.compact(), Kind::Text),
    };
    ActualCell { text, kind }
}
