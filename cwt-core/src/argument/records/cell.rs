//! One cell, heading or list item as a serde value.

use std::cell::Cell as Flag;
use std::fmt::Display;
use std::str::FromStr;

use serde::de::{DeserializeSeed, Deserializer, IntoDeserializer, SeqAccess, Visitor};

use super::error::{Error, Problem, empty};
use crate::argument::convert::{boolean, convert};
use crate::argument::names;

/// What a field is handed.
#[derive(Clone, Copy)]
pub struct Offer<'t> {
    pub content: Content<'t>,
    /// What the text is, for a type that does not ask for anything in particular.
    pub guess: Option<Guess>,
    /// Whether such a type is handed a list, whose items are what `guess` says.
    pub is_list: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Content<'t> {
    Text(&'t str),
    /// `None`, which only an `Option` takes.
    Nothing,
    /// A made-up value that most types take. It stands in for the rows of a table that has none.
    Sample,
    /// Bytes that are not text. Nearly every type refuses them, and so shows that it has read them.
    Poison,
}

/// A kind of value. Text that is not of the kind stays text.
#[derive(Clone, Copy)]
pub enum Guess {
    Text,
    NumberOrBoolean,
    Boolean,
    Variant(&'static [&'static str]),
}

impl<'t> Content<'t> {
    pub fn text(self) -> &'t str {
        match self {
            Self::Text(text) => text,
            // This is a number, a boolean, a character and a list, too.
            Self::Sample => "1",
            Self::Nothing | Self::Poison => "",
        }
    }

    /// What the feature file has, which is empty for a made-up value.
    fn written(self) -> &'t str {
        if let Self::Text(text) = self { text } else { "" }
    }

    /// The content with no guess about its kind.
    pub fn plain(self) -> Offer<'t> {
        Offer { content: self, guess: None, is_list: false }
    }

    pub fn guessed(self, guess: Guess) -> Offer<'t> {
        Offer { content: self, guess: Some(guess), is_list: false }
    }
}

/// The items of a comma-separated list.
pub fn items(text: &str) -> impl Iterator<Item = &str> {
    text.split(',').map(str::trim).filter(move |_| !text.is_empty())
}

/// Text that reads as something else.
#[derive(Clone, Copy)]
pub enum Scalar {
    Unsigned(u64),
    Signed(i64),
    Float(f64),
    Boolean(bool),
}

impl Scalar {
    pub fn parse(text: &str) -> Option<Self> {
        (text.parse().ok().map(Self::Unsigned))
            .or_else(|| text.parse().ok().map(Self::Signed))
            .or_else(|| convert(text, |_| String::new()).ok().map(Self::Float))
            .or_else(|| boolean(text).ok().map(Self::Boolean))
    }

    /// The value as Rust prints it.
    pub fn printed(self) -> String {
        match self {
            Self::Unsigned(number) => number.to_string(),
            Self::Signed(number) => number.to_string(),
            Self::Float(number) => format!("{number:?}"),
            Self::Boolean(value) => value.to_string(),
        }
    }
}

/// Where a cell stands.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// Under a heading that is known to be a field's, so the type may ignore it on purpose.
    Field,
    /// Under any other heading, or as a heading.
    Unchecked,
    ListItem,
}

#[derive(Clone, Copy)]
pub struct Cell<'t> {
    offer: Offer<'t>,
    role: Role,
    /// Set when the offer has no answer to what the type asks. An error alone would not do: the type may swallow it.
    is_unanswered: &'t Flag<bool>,
}

/// Reads the offer with `seed`.
pub fn read<'de, S: DeserializeSeed<'de>>(offer: Offer<'_>, role: Role, seed: S) -> Result<S::Value, Error> {
    let is_unanswered = Flag::new(false);
    let value = seed.deserialize(Cell { offer, role, is_unanswered: &is_unanswered });
    if is_unanswered.get() { Err(Problem::Unanswered.into()) } else { value }
}

impl<'t> Cell<'t> {
    fn unanswered(self) -> Error {
        self.is_unanswered.set(true);
        Problem::Unanswered.into()
    }

    fn text(self) -> Result<&'t str, Error> {
        match self.offer.content {
            Content::Nothing | Content::Poison => Err(self.unanswered()),
            content => Ok(content.text()),
        }
    }

    fn filled(self, type_name: &str) -> Result<&'t str, Error> {
        match self.text()? {
            "" => Err(Error::refused(empty(&format!("a `{type_name}`")))),
            text => Ok(text),
        }
    }

    fn parse<T: FromStr<Err: Display> + 'static>(self) -> Result<T, Error> {
        convert(self.filled(std::any::type_name::<T>())?, |error: T::Err| error.to_string()).map_err(Error::refused)
    }

    /// The variant that the text stands for. Other text is left to the enum, which may have a `#[serde(other)]`.
    fn variant(self, variants: &'static [&'static str]) -> Result<&'t str, Error> {
        let text = self.text()?;
        match (self.offer.content, variants, &names::matching(text, variants)[..]) {
            (Content::Sample, [variant, ..], _) | (_, _, [variant]) => Ok(variant),
            (_, _, []) => Ok(text),
            (_, _, several) => Err(Error::refused(names::clash(text, several))),
        }
    }

    fn list(self) -> Result<Items<'t>, Error> {
        if self.role == Role::ListItem {
            return Err(Error::refused(
                "a cell cannot hold a list of lists; read it as a `Vec<String>`, and split those",
            ));
        }
        let contents = match self.offer.content {
            Content::Text(text) => items(text).map(Content::Text).collect(),
            Content::Nothing => return Err(self.unanswered()),
            made_up => vec![made_up],
        };
        let item = Self { offer: Offer { is_list: false, ..self.offer }, role: Role::ListItem, ..self };
        Ok(Items { item, contents: contents.into_iter() })
    }

    fn visit_list<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let mut items = self.list()?;
        let value = visitor.visit_seq(&mut items)?;
        items.end().map(|()| value)
    }
}

struct Items<'t> {
    item: Cell<'t>,
    contents: std::vec::IntoIter<Content<'t>>,
}

impl Items<'_> {
    /// A tuple or an array stops when it is full, and would drop the rest.
    fn end(self) -> Result<(), Error> {
        match self.contents.len() {
            0 => Ok(()),
            spare => Err(Error::refused(format!("the list has more items than the field holds; remove {spare}"))),
        }
    }
}

impl<'de> SeqAccess<'de> for Items<'_> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        let Some(content) = self.contents.next() else { return Ok(None) };
        seed.deserialize(Cell { offer: Offer { content, ..self.item.offer }, ..self.item }).map(Some)
    }
}

macro_rules! parsed {
    ($($method:ident $visit:ident,)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            visitor.$visit(self.parse()?)
        }
    )*};
}

macro_rules! forwarded {
    ($target:ident: $($method:ident($($unused:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(self, $(_: $unused,)* visitor: V) -> Result<V::Value, Error> {
            self.$target(visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for Cell<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let text = self.offer.content.text();
        let scalar = match (self.offer.content, self.offer.guess) {
            _ if self.offer.is_list => return self.visit_list(visitor),
            (Content::Poison, _) => return visitor.visit_bytes(&[0xff]),
            (_, None) => return Err(self.unanswered()),
            (Content::Nothing, _) => return visitor.visit_none(),
            (_, Some(Guess::Variant(variants))) => return visitor.visit_str(self.variant(variants)?),
            (_, Some(Guess::Text)) => None,
            (_, Some(Guess::NumberOrBoolean)) => Scalar::parse(text),
            (_, Some(Guess::Boolean)) => boolean(text).ok().map(Scalar::Boolean),
        };
        match scalar {
            Some(Scalar::Unsigned(number)) => visitor.visit_u64(number),
            Some(Scalar::Signed(number)) => visitor.visit_i64(number),
            Some(Scalar::Float(number)) => visitor.visit_f64(number),
            Some(Scalar::Boolean(value)) => visitor.visit_bool(value),
            None => visitor.visit_str(text),
        }
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_str(self.text()?)
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_bool(boolean(self.filled("bool")?).map_err(Error::refused)?)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.offer.content {
            Content::Nothing | Content::Text("") => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.offer {
            // The refusal says that the type wants a list.
            Offer { content: Content::Poison, is_list: false, .. } => self.deserialize_any(visitor),
            _ => self.visit_list(visitor),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &'static str, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self).map_err(|error| error.with_advice(name, self.offer.content.written()))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let variant = self.variant(variants)?.into_deserializer();
        visitor.visit_enum(variant).map_err(|error: Error| error.with_advice(name, self.offer.content.written()))
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.role == Role::Unchecked { Err(Problem::UnknownField.into()) } else { visitor.visit_unit() }
    }

    parsed! {
        deserialize_char visit_char, deserialize_f32 visit_f32, deserialize_f64 visit_f64,
        deserialize_i8 visit_i8, deserialize_i16 visit_i16, deserialize_i32 visit_i32,
        deserialize_i64 visit_i64, deserialize_i128 visit_i128,
        deserialize_u8 visit_u8, deserialize_u16 visit_u16, deserialize_u32 visit_u32,
        deserialize_u64 visit_u64, deserialize_u128 visit_u128,
    }

    forwarded!(deserialize_any: deserialize_identifier());
    forwarded!(deserialize_seq: deserialize_tuple(usize) deserialize_tuple_struct(&'static str, usize));
    forwarded! {
        deserialize_str: deserialize_string() deserialize_bytes() deserialize_byte_buf() deserialize_map()
        deserialize_unit() deserialize_unit_struct(&'static str)
        deserialize_struct(&'static str, &'static [&'static str])
    }
}
