//! The pattern of one line, cell or JSON string.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::sync::Arc;

use regex::Regex;

use super::bindings::Bindings;
use super::scope::Scope;
use super::syntax::{self, GAP, Mark, Token};
use super::types;
use crate::step_table::Capture;

pub struct Pattern<'a> {
    pub written: &'a str,
    pub(super) pieces: Vec<Piece<'a>>,
    /// For the pieces from the first hole to the last.
    regex: OnceCell<Arc<Regex>>,
}

#[derive(Clone, Copy)]
pub enum Piece<'a> {
    Text(&'a str),
    Variable { written: &'a str, value: &'a str },
    Hole(Hole<'a>),
}

/// A mark whose text is not known beforehand.
#[derive(Clone, Copy)]
pub struct Hole<'a> {
    pub mark: Mark<'a>,
    /// `None` means any text.
    pub regex: Option<&'a str>,
    /// The value that an earlier attempt has captured.
    fixed: Option<&'a str>,
}

impl<'a> Piece<'a> {
    const ANY: Self =
        Self::Hole(Hole { mark: Mark { written: "${_}", name: None, kind: None }, regex: None, fixed: None });

    pub fn new(token: Token<'a>, scope: &'a Scope<'_>) -> Result<Self, String> {
        let mark = match token {
            Token::Text(text) => return Ok(Self::Text(text)),
            Token::Mark(mark) => mark,
        };
        if mark.written == GAP {
            return Err(format!("`{GAP}` must be a whole line, row or array item; for a part of one, write `${{_}}`"));
        }
        Ok(match mark.name.and_then(|name| scope.value_of(name)) {
            Some(value) if mark.kind.is_none() => Self::Variable { written: mark.written, value },
            fixed => Self::Hole(Hole { mark, regex: scope.regex_of(&mark)?, fixed }),
        })
    }

    fn needs_regex(&self) -> bool {
        matches!(self, Self::Hole(hole) if hole.regex.is_some() || hole.mark.name.is_some())
    }

    /// `None` for a hole.
    pub fn text(&self) -> Option<&'a str> {
        match self {
            Self::Text(text) | Self::Variable { value: text, .. } => Some(text),
            Self::Hole(_) => None,
        }
    }
}

impl Hole<'_> {
    /// Takes text that matches the regex, unless another value has been fixed. A `string` loses its quotes.
    pub fn bind(&self, text: &str, bindings: &mut Bindings) -> bool {
        let quoted = Capture::Quoted { start: 0, end: text.len() as u32 };
        let unquoted = (self.mark.kind == Some("string")).then(|| quoted.value(text)).flatten();
        self.bind_value(&unquoted.unwrap_or(Cow::Borrowed(text)), bindings)
    }

    pub fn bind_value(&self, value: &str, bindings: &mut Bindings) -> bool {
        let is_taken = self.fixed.is_none_or(|fixed| fixed == value);
        if is_taken {
            bindings.add(&self.mark, value);
        }
        is_taken
    }
}

impl<'a> Pattern<'a> {
    pub fn new(written: &'a str, scope: &'a Scope<'_>) -> Result<Self, String> {
        let pieces = match scope.is_exact() {
            true => vec![Piece::Text(written)],
            false => syntax::tokens(written)?.into_iter().map(|it| Piece::new(it, scope)).collect::<Result<_, _>>()?,
        };
        Ok(Self { written, pieces, regex: OnceCell::new() })
    }

    /// Lets any text come before it.
    pub fn open_start(&mut self) {
        self.pieces.insert(0, Piece::ANY);
    }

    /// Lets any text follow it.
    pub fn open_end(&mut self) {
        // A `${name:}` at the end is to take the rest of the line.
        if !matches!(self.pieces.last(), Some(Piece::Hole(Hole { regex: None, .. }))) {
            self.pieces.push(Piece::ANY);
        }
    }

    /// The only text that fits, if it has no hole.
    pub fn text(&self) -> Option<Cow<'a, str>> {
        match &self.pieces[..] {
            [only] => only.text().map(Cow::Borrowed),
            pieces => pieces.iter().map(Piece::text).collect::<Option<String>>().map(Cow::Owned),
        }
    }

    pub fn fits(&self, actual: &str, bindings: &mut Bindings) -> bool {
        let Some((pieces, actual)) = without_ends(&self.pieces, actual) else { return false };
        match pieces {
            [] => actual.is_empty(),
            _ if !has_texts_in_order(pieces, actual) => false,
            _ if !pieces.iter().any(Piece::needs_regex) => true,
            _ => self.fits_regex(pieces, actual, bindings),
        }
    }

    /// The regex crate never backtracks, so this takes time in proportion to the text.
    fn fits_regex(&self, pieces: &[Piece<'_>], actual: &str, bindings: &mut Bindings) -> bool {
        let regex = self.regex.get_or_init(|| types::compiled(&regex_source(pieces)));
        let Some(found) = regex.captures(actual) else { return false };
        bindings.only_if(|bindings| {
            pieces.iter().enumerate().all(|(at, piece)| match piece {
                Piece::Hole(hole) if hole.mark.name.is_some() => hole.bind(&found[&*format!("p{at}")], bindings),
                _ => true,
            })
        })
    }

    /// How many of its words the text has.
    pub fn likeness(&self, actual: &str) -> usize {
        const WORDS_COMPARED: usize = 20;
        let words =
            self.pieces.iter().filter_map(Piece::text).flat_map(|text| text.split(|c: char| !c.is_alphanumeric()));
        words.filter(|word| !word.is_empty()).take(WORDS_COMPARED).filter(|word| actual.contains(word)).count()
    }
}

/// Takes the fixed texts off both ends. What is left of the pieces starts and ends with a hole.
fn without_ends<'p, 'a, 't>(mut pieces: &'p [Piece<'a>], mut actual: &'t str) -> Option<(&'p [Piece<'a>], &'t str)> {
    while let [Piece::Text(text) | Piece::Variable { value: text, .. }, rest @ ..] = pieces {
        actual = actual.strip_prefix(text)?;
        pieces = rest;
    }
    while let [rest @ .., Piece::Text(text) | Piece::Variable { value: text, .. }] = pieces {
        actual = actual.strip_suffix(text)?;
        pieces = rest;
    }
    Some((pieces, actual))
}

/// This rules out most lines without a regex, and is all that `${_}` needs.
fn has_texts_in_order(pieces: &[Piece<'_>], actual: &str) -> bool {
    let mut runs = pieces.split(|piece| piece.text().is_none()).map(|run| run.iter().filter_map(Piece::text).collect());
    runs.try_fold(actual, |rest, text: String| Some(rest.split_once(&text)?.1)).is_some()
}

fn regex_source(pieces: &[Piece<'_>]) -> String {
    let part = |(at, piece): (usize, &Piece<'_>)| match piece {
        Piece::Hole(hole) => format!("(?P<p{at}>{})", hole.regex.unwrap_or("(?s:.*?)")),
        Piece::Text(text) | Piece::Variable { value: text, .. } => regex::escape(text),
    };
    format!("^{}$", pieces.iter().enumerate().map(part).collect::<String>())
}
