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
    // An error's message must count from the start of the pattern.
    parse_by_words(source).or_else(|_| parse_at_once(source))
}

/// The parser is slow when unoptimized, and most words are plain text, so it gets only the others.
fn parse_by_words(source: &str) -> Result<Vec<Piece>, SyntaxError> {
    let bytes = source.as_bytes();
    let mut pieces = Vec::new();
    let mut parsed = 0;
    let mut word = 0;
    let mut at = 0;
    let mut depth = 0_i32;
    let mut is_special = false;
    while at < bytes.len() {
        match bytes[at] {
            b' ' if depth == 0 && !is_special => word = at + 1,
            b' ' if depth == 0 => {
                add(&mut pieces, Piece::Text(source[parsed..word].to_owned()));
                add_word(&mut pieces, &source[word..at])?;
                parsed = at;
                word = at + 1;
                is_special = false;
            }
            b'\\' => (at, is_special) = (at + 1, true),
            b'(' | b'{' => (depth, is_special) = (depth + 1, true),
            b')' | b'}' => (depth, is_special) = ((depth - 1).max(0), true),
            b'/' => is_special = true,
            _ => {}
        }
        at += 1;
    }
    let plain_end = if is_special { word } else { source.len() };
    add(&mut pieces, Piece::Text(source[parsed..plain_end].to_owned()));
    if is_special {
        add_word(&mut pieces, &source[word..])?;
    }
    Ok(pieces)
}

/// Most words that are not plain text are like `{int}` or `fig(s)`, and need no parser either.
fn add_word(pieces: &mut Vec<Piece>, word: &str) -> Result<(), SyntaxError> {
    let letters = word.bytes().take_while(u8::is_ascii_alphanumeric).count();
    let (text, rest) = word.split_at(letters);
    let piece = match rest.as_bytes() {
        [b'{', inside @ .., b'}'] if inside.iter().all(u8::is_ascii_alphanumeric) => Piece::Parameter,
        [b'(', inside @ .., b')'] if inside.iter().all(u8::is_ascii_alphanumeric) && !inside.is_empty() => {
            Piece::Optional
        }
        _ => return add_parsed(pieces, word),
    };
    add(pieces, Piece::Text(text.to_owned()));
    pieces.push(piece(rest[1..rest.len() - 1].to_owned()));
    Ok(())
}

fn parse_at_once(source: &str) -> Result<Vec<Piece>, SyntaxError> {
    let mut pieces = Vec::new();
    add_parsed(&mut pieces, source).map(|()| pieces)
}

fn add_parsed(pieces: &mut Vec<Piece>, source: &str) -> Result<(), SyntaxError> {
    let expression = Expression::parse(source).map_err(|error| SyntaxError(error.to_string()))?;
    for single in &expression.0 {
        let piece = match single {
            SingleExpression::Text(text) | SingleExpression::Whitespaces(text) => Piece::Text(unescape(text)),
            SingleExpression::Optional(optional) => Piece::Optional(unescape(&optional.0)),
            SingleExpression::Parameter(parameter) => Piece::Parameter(unescape(&parameter.input)),
            SingleExpression::Alternation(alternation) => {
                Piece::Alternation(alternation.0.iter().map(|parts| parts.iter().map(alternative).collect()).collect())
            }
        };
        add(pieces, piece);
    }
    Ok(())
}

/// Text joins the text before it.
fn add(pieces: &mut Vec<Piece>, piece: Piece) {
    match (pieces.last_mut(), piece) {
        (Some(Piece::Text(before)), Piece::Text(text)) => before.push_str(&text),
        (_, Piece::Text(text)) if text.is_empty() => {}
        (_, piece) => pieces.push(piece),
    }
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

#[test]
fn parsing_by_words_changes_no_result() {
    let alphabet = ['a', 'é', ' ', '(', ')', '{', '}', '/', '\\'];
    let mut random = 1_u64;
    let mut longer = || {
        random = random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        let parts =
            ["a", "b ", " ", "\t", "(s)", "(a b)", "{Int8}", "{a b}", "/", "x/y", "\\ ", "\\(", "(", ")", "{", "}"];
        (0..8).map(|at| parts[(random >> (32 + 4 * at)) as usize % parts.len()]).collect::<String>()
    };
    let short =
        |length, digits: usize| (0..length).map(|at| alphabet[digits / 9_usize.pow(at) % 9]).collect::<String>();
    let all_short = (0..=5).flat_map(|length| (0..9_usize.pow(length)).map(move |digits| short(length, digits)));
    for source in all_short.chain(std::iter::repeat_with(&mut longer).take(5000)) {
        assert_eq!(parse(&source), parse_at_once(&source), "{source:?}");
    }
}
