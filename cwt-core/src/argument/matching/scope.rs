//! What the names in one expectation stand for.

use std::collections::BTreeMap;

use super::syntax::{self, Mark, Token, Writer};
use super::{Vars, types};

/// A shorter value, such as the id 1, is too often in a text by chance.
const SHORTEST_SPELLED: usize = 2;
/// The same for a variable that the expectation does not use.
const SHORTEST_UNUSED: usize = 4;

pub struct Scope<'v> {
    /// `None` in an exact comparison, where `${` is text like any other.
    vars: Option<&'v Vars>,
    /// The regex of each parameter type that the expectation names.
    regexes: BTreeMap<String, String>,
    /// The type of each name that it captures.
    captures: BTreeMap<String, String>,
    /// The values of the variables that it uses, and of the captures that have been fixed.
    values: BTreeMap<String, String>,
}

impl<'v> Scope<'v> {
    /// Checks the patterns in all the texts of an expectation. An error comes with the position of its text.
    pub fn new<'t>(vars: Option<&'v Vars>, texts: impl Iterator<Item = &'t str>) -> Result<Self, (usize, String)> {
        let mut scope = Self { vars, regexes: BTreeMap::new(), captures: BTreeMap::new(), values: BTreeMap::new() };
        let Some(vars) = vars else { return Ok(scope) };
        let mut used = Vec::new();
        let mut is_empty = true;
        for (position, text) in texts.enumerate() {
            is_empty &= text.is_empty();
            for token in syntax::tokens(text).map_err(|error| (position, error))? {
                match token {
                    Token::Mark(Mark { name, kind: Some(kind), .. }) => {
                        scope.add_typed(name, kind).map_err(|error| (position, error))?;
                    }
                    Token::Mark(Mark { name: Some(name), .. }) => used.push((position, name)),
                    _ => {}
                }
            }
        }
        for (position, name) in used.into_iter().filter(|(_, name)| !scope.captures.contains_key(*name)) {
            let value = vars.require(name).map_err(|error| (position, error))?;
            scope.values.insert(name.to_owned(), value.to_owned());
        }
        // One that is yet to be filled in cannot show which variables it means.
        if is_empty {
            let long = vars.iter().filter(|(_, value)| value.len() >= SHORTEST_UNUSED);
            scope.values.extend(long.map(|(name, value)| (name.clone(), value.clone())));
        }
        Ok(scope)
    }

    fn add_typed(&mut self, name: Option<&str>, kind: &str) -> Result<(), String> {
        if !self.regexes.contains_key(kind) {
            self.regexes.insert(kind.to_owned(), types::regex_of(kind)?);
        }
        if let Some(name) = name {
            self.captures.entry(name.to_owned()).or_insert_with(|| kind.to_owned());
        }
        Ok(())
    }

    pub(super) fn fix(&mut self, captured: BTreeMap<String, String>) {
        self.values.extend(captured);
    }

    pub(super) fn is_exact(&self) -> bool {
        self.vars.is_none()
    }

    pub(super) fn has_values(&self) -> bool {
        !self.values.is_empty()
    }

    pub(super) fn value_of(&self, name: &str) -> Option<&str> {
        self.values.get(name).map(String::as_str)
    }

    /// The regex that a mark's text must match. `None` means any text.
    pub(super) fn regex_of(&self, mark: &Mark<'_>) -> Result<Option<&str>, String> {
        let of_capture = || self.captures.get(mark.name?).map(String::as_str);
        match mark.kind.or_else(of_capture) {
            None if mark.name.is_none() => Ok(None),
            Some("") => Ok(None),
            // The value of a `string` has no quotes, so its later mentions have none.
            Some("string") if mark.kind.is_none() => Ok(None),
            kind => match kind.and_then(|kind| self.regexes.get(kind)) {
                Some(regex) => Ok(Some(regex)),
                None => Err(format!("write `{}` without JSON's escapes", mark.written)),
            },
        }
    }

    /// Actual text as an expectation would have to write it.
    pub(super) fn spelled(&self, text: &str) -> String {
        if self.is_exact() {
            return text.to_owned();
        }
        let mut writer = Writer::default();
        self.spell(text, &mut writer);
        writer.finish()
    }

    /// Writes the name of each variable that the expectation uses, where its value stands as a whole word.
    pub(super) fn spell(&self, text: &str, writer: &mut Writer) {
        let mut at = 0;
        while let Some(next) = text[at..].chars().next() {
            let here = self.values.iter().filter(|(_, value)| {
                value.len() >= SHORTEST_SPELLED
                    && text[at..].starts_with(*value)
                    && !is_inside_word(text, at)
                    && !is_inside_word(text, at + value.len())
            });
            match here.max_by_key(|(_, value)| value.len()) {
                Some((name, value)) => {
                    writer.pattern(&format!("${{{name}}}"));
                    at += value.len();
                }
                None => {
                    writer.text(&text[at..at + next.len_utf8()]);
                    at += next.len_utf8();
                }
            }
        }
    }

    /// The name of a variable that the expectation uses, and that has this value.
    pub(super) fn name_for(&self, value: &str) -> Option<&str> {
        self.values
            .iter()
            .find(|(_, own)| *own == value && own.len() >= SHORTEST_SPELLED)
            .map(|(name, _)| name.as_str())
    }
}

/// A number or a date such as `30.38` or `2024-05-30` is one word.
fn is_inside_word(text: &str, at: usize) -> bool {
    let (before, after) = text.split_at(at);
    let is_digit = |c: char| c.is_ascii_digit();
    let joins = |before: Option<&str>, after: Option<&str>| {
        before.is_some_and(|it| it.ends_with(is_digit)) && after.is_some_and(|it| it.starts_with(is_digit))
    };
    (before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric))
        || joins(before.strip_suffix(['.', ',', '-']), Some(after))
        || joins(Some(before), after.strip_prefix(['.', ',', '-']))
}
