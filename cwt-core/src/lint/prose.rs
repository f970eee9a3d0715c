//! A line that the grammar read as description, and what its shape says about it.

use crate::gherkin::KeywordType;
use crate::gherkin::ast::{Document, Prose};
use crate::gherkin::near_miss::{EMPHASIS, NearStep, Slip, near_steps};
use crate::source::Location;

/// What a line starts with, before its text.
#[derive(Clone, Copy, PartialEq)]
pub enum Marker {
    None,
    /// `-`, `1.` or `- [ ]`; in Markdown also `*`, which elsewhere is a step keyword.
    ListItem,
    /// `#` in Markdown.
    Heading,
    /// `**` or `_` in Markdown, which may stand for a heading or set off a keyword.
    Emphasis,
}

/// A line of prose that is not blank.
pub struct Candidate<'d> {
    pub location: Location,
    pub marker: Marker,
    /// The line without its marker.
    pub text: &'d str,
    pub steps: Vec<NearStep<'d>>,
}

impl<'d> Candidate<'d> {
    pub fn of(prose: &'d Prose, document: &Document) -> Option<Self> {
        let (marker, text) = split_marker(without_colour(prose.text.trim()), document.source.is_markdown());
        let location = Location { line: prose.line, column: indent(&prose.text) + 1 };
        (!text.is_empty()).then(|| Self { location, marker, text, steps: near_steps(document.dialect, text) })
    }

    /// The step that the line would be in another place. `* ` does not count: it also starts a list.
    pub fn exact_step(&self) -> Option<&NearStep<'_>> {
        self.steps.first().filter(|step| step.slip == Slip::None && step.meaning != KeywordType::Unknown)
    }

    pub fn ends_like_a_sentence(&self) -> bool {
        self.text.ends_with(['.', ',', '。'])
    }
}

/// In characters.
pub fn indent(line: &str) -> u32 {
    line.chars().take_while(|c| c.is_whitespace()).count() as u32
}

/// A step that was copied from a coloured log has escape codes around it, such as `\x1b[32m`.
fn without_colour(mut line: &str) -> &str {
    while let Some((_, rest)) = line.strip_prefix("\x1b[").and_then(|code| code.split_once('m')) {
        line = rest;
    }
    line.split('\x1b').next().unwrap_or(line).trim()
}

/// Splits a trimmed line into its marker and its text.
pub fn split_marker(line: &str, is_markdown: bool) -> (Marker, &str) {
    let line = if is_markdown { line.trim_start_matches(|c| is_gap(c) || matches!(c, '>' | '\\')) } else { line };
    let is_decoration = |c: char| is_gap(c) || EMPHASIS.contains(&c);
    if let Some(item) = after_list_marker(line, is_markdown) {
        let item = ["[ ]", "[x]", "[X]"].iter().find_map(|tick_box| item.strip_prefix(tick_box)).unwrap_or(item);
        (Marker::ListItem, item.trim_start_matches(is_decoration))
    } else if is_markdown && line.starts_with('#') {
        let title = line.trim_matches(|c| c == '#' || is_decoration(c));
        (Marker::Heading, after_list_marker(title, is_markdown).unwrap_or(title))
    } else if is_markdown && line.starts_with(['*', '_']) {
        (Marker::Emphasis, line.trim_matches(is_decoration))
    } else {
        (Marker::None, line)
    }
}

fn after_list_marker(line: &str, is_markdown: bool) -> Option<&str> {
    let (first, rest) = line.split_once(is_gap)?;
    let is_number = first.strip_suffix(['.', ')']).is_some_and(|digits| digits.parse::<u8>().is_ok());
    if is_number || matches!(first, "-" | "+" | "•" | "–" | "—") || (is_markdown && first == "*") {
        return Some(rest.trim_start_matches(is_gap));
    }
    // The grammar takes a Markdown bullet that has no space after it.
    line.strip_prefix(['-', '+']).filter(|_| is_markdown)
}

/// White space of any kind, also of no width.
fn is_gap(c: char) -> bool {
    c.is_whitespace() || c == '\u{200b}'
}
