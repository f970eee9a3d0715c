//! Reads and writes `${…}`.
//!
//! Before a `{`, each pair of dollar signs stands for one, and an odd one starts a pattern. So `$${` is the text `${`,
//! and `$$${price}` is a dollar sign and a variable.

use std::ops::Range;

use crate::diagnostic::clip;

/// Any number of lines, rows or array items.
pub const GAP: &str = "${...}";

#[derive(Clone, Copy)]
pub enum Token<'t> {
    /// What it stands for, with no escapes.
    Text(&'t str),
    Mark(Mark<'t>),
}

/// One `${…}`.
#[derive(Clone, Copy)]
pub struct Mark<'t> {
    pub written: &'t str,
    /// `None` for `_` and for a gap.
    pub name: Option<&'t str>,
    /// The parameter type after the colon.
    pub kind: Option<&'t str>,
}

pub fn tokens(text: &str) -> Result<Vec<Token<'_>>, String> {
    let mut tokens = Vec::new();
    let mut rest = text;
    while let Some(last_dollar) = rest.find("${") {
        let first_dollar = rest[..last_dollar].trim_end_matches('$').len();
        let dollars = last_dollar + 1 - first_dollar;
        tokens.push(Token::Text(&rest[..first_dollar + dollars / 2]));
        if dollars.is_multiple_of(2) {
            rest = &rest[last_dollar + 1..];
        } else {
            let mark = Mark::at_start_of(&rest[last_dollar..])?;
            rest = &rest[last_dollar + mark.written.len()..];
            tokens.push(Token::Mark(mark));
        }
    }
    tokens.push(Token::Text(rest));
    tokens.retain(|token| !matches!(token, Token::Text("")));
    Ok(tokens)
}

/// The bytes of each `${…}` in a text. There are none if one of them is malformed.
pub fn pattern_spans(text: &str) -> Vec<Range<usize>> {
    let span = |token| match token {
        Token::Mark(Mark { written, .. }) => {
            let start = written.as_ptr().addr() - text.as_ptr().addr();
            Some(start..start + written.len())
        }
        Token::Text(_) => None,
    };
    tokens(text).unwrap_or_default().into_iter().filter_map(span).collect()
}

/// Makes each `${name:type}` a `${_:type}`, for a new item that takes the patterns of its neighbour.
pub fn without_captures(text: &str) -> String {
    let mut anonymous = text.to_owned();
    for span in pattern_spans(text).into_iter().rev() {
        if let Some(colon) = text[span.clone()].find(':') {
            anonymous.replace_range(span.start + "${".len()..span.start + colon, "_");
        }
    }
    anonymous
}

impl<'t> Mark<'t> {
    fn at_start_of(text: &'t str) -> Result<Self, String> {
        let end = text.find(['}', '\n']).filter(|end| text[*end..].starts_with('}'));
        let written = end.map_or(text.lines().next().unwrap_or(text), |end| &text[..=end]);
        let inner = &written[2..end.unwrap_or(2)];
        let (name, kind) = inner.split_once(':').map_or((inner, None), |(name, kind)| (name, Some(kind)));
        match name {
            _ if written == GAP => Ok(Self { written, name: None, kind: None }),
            "_" => Ok(Self { written, name: None, kind }),
            _ if is_name(name) => Ok(Self { written, name: Some(name), kind }),
            _ => Err(format!(
                "`{}` is no pattern; write `${{name}}`, `${{name:type}}`, `${{_}}` or `${{...}}`, or `$${{` for the text `${{`",
                clip(written)
            )),
        }
    }
}

pub fn is_name(text: &str) -> bool {
    text != "_"
        && text.starts_with(|c: char| c.is_alphanumeric() || c == '_')
        && text.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c))
}

/// Puts texts and patterns together so that [`tokens`] reads them back.
#[derive(Default)]
pub struct Writer {
    written: String,
    /// The dollar signs at the end, which are doubled if a `{` or a pattern follows.
    dollars: usize,
}

impl Writer {
    pub fn text(&mut self, text: &str) {
        for c in text.chars() {
            if c == '{' {
                self.double_dollars();
            }
            self.dollars = if c == '$' { self.dollars + 1 } else { 0 };
            self.written.push(c);
        }
    }

    pub fn pattern(&mut self, written: &str) {
        self.double_dollars();
        self.written.push_str(written);
    }

    fn double_dollars(&mut self) {
        self.written.extend(std::iter::repeat_n('$', std::mem::take(&mut self.dollars)));
    }

    pub fn finish(self) -> String {
        self.written
    }
}
