//! One line of a feature file, and the pieces that can be cut from it.

use super::ast::{Cell, Row, Tag};
use super::space::{is_space, trim};
use crate::source::{Location, Source};

pub(super) fn is_cell_padding(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\u{b}' | '\u{c}' | '\r' | '\u{85}' | '\u{a0}')
}

/// Writes a value so that a table row reads it back.
pub fn escape_cell(value: &str) -> String {
    value.replace('\\', r"\\").replace('|', r"\|").replace('\n', r"\n")
}

/// A line, split at the end of its indentation.
#[derive(Clone, Copy)]
pub struct Line<'s> {
    pub number: u32,
    pub whole: &'s str,
    /// The line without its indentation.
    pub text: &'s str,
    /// The indentation, in characters.
    pub indent: u32,
}

impl<'s> Line<'s> {
    pub fn at(source: &'s Source, number: u32) -> Self {
        Self::new(number, source.line(number))
    }

    pub fn new(number: u32, whole: &'s str) -> Self {
        // Plain indentation is skipped by byte, which is many times faster when unoptimized.
        let mut rest = whole.as_bytes();
        while let [b' ' | b'\t', after @ ..] = rest {
            rest = after;
        }
        let plain = whole.len() - rest.len();
        let mut text = &whole[plain..];
        let mut indent = plain;
        if !matches!(rest, [] | [b'!'..=b'~', ..]) {
            indent += text.chars().take_while(|c| is_space(*c)).count();
            text = text.trim_start_matches(is_space);
        }
        Self { number, whole, text, indent: indent as u32 }
    }

    /// The place `offset` characters after the indentation.
    pub fn location(&self, offset: usize) -> Location {
        Location { line: self.number, column: self.indent + offset as u32 + 1 }
    }

    /// The line without its first `indent` characters of indentation.
    pub fn dedented(&self, indent: u32) -> &'s str {
        if indent >= self.indent {
            return self.text;
        }
        self.whole.char_indices().nth(indent as usize).map_or("", |(start, _)| &self.whole[start..])
    }

    /// The tags of a line that starts with `@`, or the place of one that has a space in it.
    pub fn tags(&self) -> Result<Vec<Tag>, Location> {
        let comment = self.text.match_indices('#').find(|(at, _)| self.text[..*at].ends_with(is_space));
        let mut tags = Vec::new();
        let mut offset = 0;
        for item in self.text[..comment.map_or(self.text.len(), |(at, _)| at)].split('@').skip(1) {
            let name = item.trim_end_matches(is_space);
            if name.contains(is_space) {
                return Err(self.location(offset));
            }
            if !name.is_empty() {
                tags.push(Tag { location: self.location(offset), name: format!("@{name}").into() });
            }
            offset += item.chars().count() + 1;
        }
        Ok(tags)
    }

    /// The cells of a line that starts with `|`.
    pub fn row(&self) -> Row {
        let bytes = self.text.as_bytes();
        let mut cells = Vec::new();
        let mut start = 1;
        let mut start_offset = 1;
        let mut at = 1;
        let mut offset = 1;
        let mut escaped = false;
        let mut has_escape = false;
        while at < bytes.len() {
            let byte = bytes[at];
            at += 1;
            // Continuation bytes of UTF-8 take no column.
            offset += (byte & 0xc0 != 0x80) as usize;
            if byte == b'|' && !escaped {
                cells.push(self.cell(&self.text[start..at - 1], start_offset, has_escape));
                start = at;
                start_offset = offset;
                has_escape = false;
            }
            escaped = byte == b'\\' && !escaped;
            has_escape |= escaped;
        }
        let trailing = trim(&self.text[start..]);
        Row { location: self.location(0), cells, has_trailing_text: !trailing.is_empty() && !trailing.starts_with('#') }
    }

    fn cell(&self, raw: &str, offset: usize, has_escape: bool) -> Cell {
        let mut rest = raw.as_bytes();
        while let [b' ', after @ ..] = rest {
            rest = after;
        }
        let start = raw.len() - rest.len();
        while let [before @ .., b' '] = rest {
            rest = before;
        }
        let (padding, value) = match rest {
            [] | [b'!'..=b'~'] | [b'!'..=b'~', .., b'!'..=b'~'] => (start, &raw[start..start + rest.len()]),
            _ => (raw.chars().take_while(|c| is_cell_padding(*c)).count(), raw.trim_matches(is_cell_padding)),
        };
        Cell {
            location: self.location(offset + padding),
            value: if has_escape { unescape_cell(value) } else { value.to_owned() },
        }
    }
}

fn unescape_cell(raw: &str) -> String {
    let mut value = String::with_capacity(raw.len());
    let mut chars = raw.chars();
    while let Some(c) = chars.next() {
        match (c, if c == '\\' { chars.next() } else { None }) {
            (_, Some('n')) => value.push('\n'),
            (_, Some(escaped @ ('|' | '\\'))) => value.push(escaped),
            (c, next) => value.extend([c].into_iter().chain(next)),
        }
    }
    value
}
