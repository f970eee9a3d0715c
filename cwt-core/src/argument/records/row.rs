//! One row as a serde map.

use serde::de::{DeserializeSeed, Deserializer, MapAccess, Visitor};

use super::cell::{self, Content, Guess, Offer, Role};
use super::error::{Error, Place, Problem};
use super::nested;

/// A key and its value, and the column that they come from.
#[derive(Clone, Copy)]
pub struct KeyValue<'t> {
    pub column: usize,
    pub key: Offer<'t>,
    /// For a heading such as `address.city`, the path inside the key's field. Such entries of one key stand together.
    pub inner: Option<&'t str>,
    pub value: Offer<'t>,
}

impl<'t> KeyValue<'t> {
    pub fn new(column: usize, key: &'t str, value: Offer<'t>) -> Self {
        Self { column, key: Content::Text(key).guessed(Guess::Text), inner: None, value }
    }

    pub fn with(self, value: Offer<'t>) -> Self {
        Self { value, ..self }
    }
}

/// The names of a struct's fields and their aliases, if the type has told them.
pub type Fields = Option<&'static [&'static str]>;

pub struct Row<'t> {
    /// Those that the type has not read yet.
    pub entries: &'t [KeyValue<'t>],
    pub fields: &'t mut Fields,
}

impl<'de> Deserializer<'de> for Row<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value, Error> {
        let record = visitor.visit_map(&mut self)?;
        match self.entries {
            [] => Ok(record),
            [unread, ..] => Err(Error::from(Problem::UnknownField).at(Place::Heading(unread.column))),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        *self.fields = Some(fields);
        self.deserialize_any(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option unit unit_struct
        seq tuple tuple_struct map enum identifier ignored_any
    }
}

impl<'de> MapAccess<'de> for Row<'_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        let [entry, ..] = self.entries else { return Ok(None) };
        cell::read(entry.key, Role::Unchecked, seed).map(Some).map_err(|error| error.at(Place::Heading(entry.column)))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        let [entry, rest @ ..] = self.entries else { return Err(Error::refused("the type reads a value with no key")) };
        if entry.inner.is_some() {
            let is_sibling = |other: &&KeyValue<'_>| other.inner.is_some() && other.key.content == entry.key.content;
            let (siblings, rest) = self.entries.split_at(self.entries.iter().take_while(is_sibling).count());
            self.entries = rest;
            return nested::read(siblings, seed);
        }
        self.entries = rest;
        let role = if self.fields.is_some() { Role::Field } else { Role::Unchecked };
        cell::read(entry.value, role, seed).map_err(|error| error.at(Place::Cell(entry.column)))
    }
}
