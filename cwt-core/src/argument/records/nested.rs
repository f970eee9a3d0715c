//! The cells under headings such as `address.city` and `address.street`, as one serde value.

use serde::de::{DeserializeSeed, Deserializer, Visitor};

use super::cell::Content;
use super::error::{Error, Place, Problem};
use super::row::{Fields, KeyValue, Row};
use crate::argument::names;

/// Reads the entries, which share their key. What is wrong with them as a whole is placed at the first.
pub fn read<'de, S: DeserializeSeed<'de>>(entries: &[KeyValue<'_>], seed: S) -> Result<S::Value, Error> {
    seed.deserialize(Nested(entries)).map_err(|error| match error.place {
        Place::Row => error.at(Place::Heading(entries[0].column)),
        _ => error,
    })
}

/// The field that a heading names, and the path inside it. A whole heading goes before its parts.
pub fn split<'h>(heading: &'h str, fields: &[&str]) -> (&'h str, Option<&'h str>) {
    let parts = names::split_path(heading)
        .filter(|(outer, _)| names::matching(heading, fields).is_empty() && !names::matching(outer, fields).is_empty());
    parts.map_or((heading, None), |(outer, inner)| (outer, Some(inner)))
}

/// Moves the entries of each nested field together.
pub fn group(entries: &mut [KeyValue<'_>]) {
    if entries.iter().any(|entry| entry.inner.is_some()) {
        entries.sort_by_key(|entry| entry.key.content.text());
    }
}

struct Nested<'t>(&'t [KeyValue<'t>]);

impl<'t> Nested<'t> {
    /// The entry as the inner record sees it. A map has no `fields`, and takes the rest of the heading as its key.
    fn entry(outer: &KeyValue<'t>, fields: Fields) -> Result<KeyValue<'t>, Error> {
        let path = outer.inner.unwrap_or_default();
        let Some(fields) = fields else { return Ok(KeyValue::new(outer.column, path, outer.value)) };
        let (name, inner) = split(path, fields);
        let message = match &names::matching(name, fields)[..] {
            [field] => return Ok(KeyValue { inner, ..KeyValue::new(outer.column, field, outer.value) }),
            [] => format!("{}; {}", Problem::UnknownField.explain(""), names::choices(name, "fields", fields)),
            several => names::clash(name, several),
        };
        Err(Error::refused(message).at(Place::Heading(outer.column)))
    }

    fn visit<'de, V: Visitor<'de>>(self, mut fields: Fields, visitor: V) -> Result<V::Value, Error> {
        let mut entries: Vec<_> = self.0.iter().map(|entry| Self::entry(entry, fields)).collect::<Result<_, _>>()?;
        group(&mut entries);
        Row { entries: &entries, fields: &mut fields }.deserialize_any(visitor)
    }
}

impl<'de> Deserializer<'de> for Nested<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.visit(None, visitor).map_err(|error| match error {
            Error { problem: Problem::WrongKind(wanted), place: Place::Row } => {
                Error::refused(format!("the field is {wanted}, and has no fields of its own"))
            }
            other => other,
        })
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.visit(Some(fields), visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let is_empty = |entry: &KeyValue<'_>| matches!(entry.value.content, Content::Nothing | Content::Text(""));
        if self.0.iter().all(is_empty) { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit unit_struct
        seq tuple tuple_struct map enum identifier ignored_any
    }
}
