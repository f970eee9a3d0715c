//! Parameter types in cells: what `#[param(cell)]` expands to.

use std::fmt::{self, Display};
use std::str::FromStr;
use std::sync::OnceLock;

use regex::Regex;
use serde::de::{self, Deserialize, Deserializer, EnumAccess, VariantAccess, Visitor};

use super::error::empty;
use crate::argument::convert;
use crate::diagnostic::clip;
use crate::overhead::off_the_clock;

/// Reads a field of a table's record with its type's `FromStr`:
/// `#[serde(deserialize_with = "cwt::from_cell")]`.
///
/// This is for a type from another crate, or one whose `Deserialize` is meant for another format. A parameter type
/// of your own needs only `#[param(cell)]`.
///
/// # Errors
/// If the cell does not convert.
pub fn from_cell<'de, D: Deserializer<'de>, T: FromStr<Err: Display> + 'static>(cell: D) -> Result<T, D::Error> {
    convert(&String::deserialize(cell)?, |error: T::Err| error.to_string()).map_err(de::Error::custom)
}

/// A parameter type's regex. Its `FromStr` may count on text that matches, so a cell must match too.
pub struct CellPattern {
    name: &'static str,
    source: &'static str,
    compiled: OnceLock<Result<Regex, regex::Error>>,
}

impl CellPattern {
    /// The pattern of the type `{name}`.
    pub const fn new(name: &'static str, source: &'static str) -> Self {
        Self { name, source, compiled: OnceLock::new() }
    }

    /// Reads a cell that matches.
    pub fn read<'de, D: Deserializer<'de>, T: FromStr + 'static>(
        &self,
        cell: D,
        describe: fn(T::Err) -> String,
    ) -> Result<T, D::Error> {
        let text = String::deserialize(cell)?;
        self.check(&text).and_then(|()| convert(&text, describe)).map_err(de::Error::custom)
    }

    fn check(&self, text: &str) -> Result<(), String> {
        let Self { name, source, compiled } = self;
        let compile = || compiled.get_or_init(|| Regex::new(&format!("^(?:{source})$")));
        match compiled.get().unwrap_or_else(|| off_the_clock(compile)) {
            Ok(regex) if regex.is_match(text) => Ok(()),
            Ok(_) if text.is_empty() => Err(empty(&format!("a {{{name}}}"))),
            Ok(_) => Err(format!("{:?} is not a {{{name}}}, which matches `{source}`", clip(text))),
            Err(error) => Err(error.to_string()),
        }
    }
}

/// Reads a plain enum whose variants are called `words` in step text.
pub fn read_variant<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(
    cell: D,
    words: &'static [&'static str],
) -> Result<T, D::Error> {
    cell.deserialize_enum("", words, Word(words))?.parse().map_err(de::Error::custom)
}

struct Word(&'static [&'static str]);

impl<'de> Visitor<'de> for Word {
    type Value = String;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "one of: {}", self.0.join(", "))
    }

    fn visit_enum<A: EnumAccess<'de>>(self, data: A) -> Result<String, A::Error> {
        let (word, variant): (String, _) = data.variant()?;
        variant.unit_variant()?;
        if self.0.contains(&word.as_str()) { Ok(word) } else { Err(de::Error::unknown_variant(&word, self.0)) }
    }
}
