//! What the names in one expectation stand for.

use std::collections::BTreeMap;

use super::syntax::{self, Mark, Token, Writer};
use super::{Vars, kinds};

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
        for (position, text) in texts.enumerate() {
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
        Ok(scope)
    }

    fn add_typed(&mut self, name: Option<&str>, kind: &str) -> Result<(), String> {
        if !self.regexes.contains_key(kind) {
            self.regexes.insert(kind.to_owned(), kinds::regex_of(kind)?);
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
        let is_inside_word =
            |at: usize| text[..at].ends_with(char::is_alphanumeric) && text[at..].starts_with(char::is_alphanumeric);
        let mut at = 0;
        while let Some(next) = text[at..].chars().next() {
            let here = self.values.iter().filter(|(_, value)| {
                !value.is_empty()
                    && text[at..].starts_with(*value)
                    && !is_inside_word(at)
                    && !is_inside_word(at + value.len())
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
        self.values.iter().find(|(_, own)| *own == value).map(|(name, _)| name.as_str())
    }
}

/// The texts that named marks have matched, in order.
#[derive(Default)]
pub struct Bindings(Vec<Binding>);

struct Binding {
    name: String,
    value: String,
    is_capture: bool,
}

impl Bindings {
    pub(super) fn add(&mut self, mark: &Mark<'_>, value: &str) {
        let binding =
            |name: &str| Binding { name: name.to_owned(), value: value.to_owned(), is_capture: mark.kind.is_some() };
        self.0.extend(mark.name.map(binding));
    }

    /// Keeps what `fits` has added only if it gives `true`.
    pub(super) fn only_if(&mut self, fits: impl FnOnce(&mut Self) -> bool) -> bool {
        let before = self.0.len();
        let is_fit = fits(self);
        if !is_fit {
            self.0.truncate(before);
        }
        is_fit
    }

    pub(super) fn first_captures(&self) -> BTreeMap<String, String> {
        let last_first = self.0.iter().rev().filter(|binding| binding.is_capture);
        last_first.map(|binding| (binding.name.clone(), binding.value.clone())).collect()
    }

    pub(super) fn agree_with(&self, values: &BTreeMap<String, String>) -> bool {
        self.0.iter().all(|binding| values.get(&binding.name) == Some(&binding.value))
    }
}
