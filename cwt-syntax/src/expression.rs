//! Cucumber Expressions: parsing, and translation to a regex.

use cucumber_expressions::{Alternative, Expression, SingleExpression};

use crate::SyntaxError;

/// The parser retries alternations at every word, so very long patterns are refused.
pub const MAX_BYTES: usize = 4096;

/// One part of an expression, with its escapes resolved.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Piece {
    /// Text that must be there.
    Text(String),
    /// `(text)`
    Optional(String),
    /// `a/b`: each alternative holds only text and optionals.
    Alternation(Vec<Vec<Piece>>),
    /// `{name}`
    Parameter(String),
}

/// Parses an expression.
pub fn parse(source: &str) -> Result<Vec<Piece>, SyntaxError> {
    if source.len() > MAX_BYTES {
        return Err(SyntaxError(format!("a pattern may be at most {MAX_BYTES} bytes long")));
    }
    let expression = Expression::parse(source).map_err(|error| SyntaxError(error.to_string()))?;
    let mut pieces = Vec::new();
    for single in &expression.0 {
        let piece = match single {
            SingleExpression::Text(text) | SingleExpression::Whitespaces(text) => Piece::Text(unescape(text)),
            SingleExpression::Optional(optional) => Piece::Optional(unescape(&optional.0)),
            SingleExpression::Parameter(parameter) => Piece::Parameter(unescape(&parameter.input)),
            SingleExpression::Alternation(alternation) => {
                Piece::Alternation(alternation.0.iter().map(|parts| parts.iter().map(alternative).collect()).collect())
            }
        };
        match (pieces.last_mut(), piece) {
            (Some(Piece::Text(before)), Piece::Text(text)) => before.push_str(&text),
            (_, piece) => pieces.push(piece),
        }
    }
    Ok(pieces)
}

fn alternative(part: &Alternative<cucumber_expressions::Spanned<'_>>) -> Piece {
    match part {
        Alternative::Text(text) => Piece::Text(unescape(text)),
        Alternative::Optional(optional) => Piece::Optional(unescape(&optional.0)),
    }
}

fn unescape(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut chars = text.chars();
    while let Some(c) = chars.next() {
        plain.push(if c == '\\' { chars.next().unwrap_or(c) } else { c });
    }
    plain
}

/// Writes text so that an expression matches it literally.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if matches!(c, '(' | '{' | '/' | '\\') {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

/// The anchored regex for an expression, with one top-level group for each parameter.
/// `regex_of` gives the regex of a parameter type.
pub fn to_regex(pieces: &[Piece], regex_of: &dyn Fn(&str) -> String) -> String {
    format!("^{}$", sequence(pieces, regex_of))
}

fn sequence(pieces: &[Piece], regex_of: &dyn Fn(&str) -> String) -> String {
    let translate = |piece: &Piece| match piece {
        Piece::Text(text) => regex_syntax::escape(text),
        Piece::Optional(text) => format!("(?:{})?", regex_syntax::escape(text)),
        Piece::Parameter(name) => format!("({})", regex_of(name)),
        Piece::Alternation(alternatives) => {
            let choices: Vec<_> = alternatives.iter().map(|parts| sequence(parts, regex_of)).collect();
            format!("(?:{})", choices.join("|"))
        }
    };
    pieces.iter().map(translate).collect()
}
