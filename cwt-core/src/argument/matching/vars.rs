//! The variables of a scenario.

use std::collections::BTreeMap;

use super::syntax::{self, Mark, Token};
use crate::argument::json::Json;
use crate::argument::{misfits, names};

/// Values that one step finds and a later one uses, such as a generated id. Take it as `&Vars` or `&mut Vars`, like any
/// other state.
///
/// A value is always text. If it holds `${`, that is never read as a pattern.
#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub struct Vars(BTreeMap<String, String>);

impl Vars {
    /// Gives `${name}` this value.
    ///
    /// # Panics
    /// If the name has other characters than letters, digits, `_`, `-` and `.`.
    #[track_caller]
    pub fn set(&mut self, name: &str, value: impl ToString) {
        assert!(syntax::is_name(name), "`{name}` cannot name a variable; use letters, digits, `_`, `-` and `.`");
        self.0.insert(name.to_owned(), value.to_string());
    }

    /// The value of `${name}`.
    #[must_use]
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    /// The text with each `${name}` replaced by its value, and `$${` by `${`.
    ///
    /// # Panics
    /// If a variable is not set, or the text has a wildcard.
    #[must_use]
    #[track_caller]
    pub fn expand(&self, text: &str) -> String {
        self.expand_with(text, |_, value| value.to_owned())
    }

    /// As [`expand`](Self::expand), for JSON. Inside a string, a value is escaped. Outside, it goes in as it is if it is
    /// JSON, such as a number, and otherwise as a string.
    ///
    /// # Panics
    /// As [`expand`](Self::expand).
    #[must_use]
    #[track_caller]
    pub fn expand_json(&self, text: &str) -> String {
        let mut quotes = Quotes::default();
        self.expand_with(text, |before, value| {
            if !quotes.are_open_after(before) {
                return Json::of_variable(value).compact();
            }
            let quoted = Json::String(value.to_owned()).compact();
            quoted[1..quoted.len() - 1].to_owned()
        })
    }

    /// As [`expand`](Self::expand), with each value escaped for its place. `escape` gets the result so far, and the value.
    ///
    /// # Panics
    /// As [`expand`](Self::expand).
    #[must_use]
    #[track_caller]
    pub fn expand_with(&self, text: &str, mut escape: impl FnMut(&str, &str) -> String) -> String {
        match self.try_expand(text, &mut escape) {
            Ok(expanded) => expanded,
            Err(message) => misfits::raise(&message),
        }
    }

    fn try_expand(&self, text: &str, escape: &mut dyn FnMut(&str, &str) -> String) -> Result<String, String> {
        let mut expanded = String::new();
        for token in syntax::tokens(text)? {
            match token {
                Token::Text(text) => expanded += text,
                Token::Mark(Mark { name: Some(name), kind: None, .. }) => {
                    expanded += &escape(&expanded, self.require(name)?);
                }
                Token::Mark(Mark { written, .. }) => {
                    return Err(format!(
                        "`{written}` has no value to put here; for that text itself, write `${written}`"
                    ));
                }
            }
        }
        Ok(expanded)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (&String, &String)> {
        self.0.iter()
    }

    pub(super) fn require(&self, name: &str) -> Result<&str, String> {
        self.get(name).ok_or_else(|| {
            let choices = names::choices(name, "variables", &self.0.keys().map(String::as_str).collect::<Vec<_>>());
            format!(
                "`${{{name}}}` is not set; {choices}\n\
                 capture it with a type, as in `${{{name}:word}}`, or write `$${{{name}}}` for that text itself"
            )
        })
    }
}

/// Follows a growing JSON text, to tell whether its end is inside a string.
#[derive(Default)]
pub(super) struct Quotes {
    read: usize,
    are_open: bool,
    is_escaped: bool,
}

impl Quotes {
    pub fn are_open_after(&mut self, text: &str) -> bool {
        for byte in text[self.read..].bytes() {
            self.are_open ^= byte == b'"' && !self.is_escaped;
            self.is_escaped = byte == b'\\' && !self.is_escaped;
        }
        self.read = text.len();
        self.are_open
    }
}
