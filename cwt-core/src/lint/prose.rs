//! A line that the grammar read as description, and what its shape says about it.

use crate::gherkin::KeywordType;
use crate::gherkin::ast::{Document, Prose};
use crate::gherkin::near_miss::{NearStep, Slip, near_steps};
use crate::source::Location;

/// What a line starts with, before its text.
#[derive(Clone, Copy, PartialEq)]
pub enum Marker {
    None,
    /// `-`, `1.` or `- [ ]`; in Markdown also `*`, which elsewhere is a step keyword.
    ListItem,
    /// `#` or `**` in Markdown.
    Heading,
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
        let (marker, text) = split_marker(prose.text.trim(), document.source.is_markdown());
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

fn split_marker(line: &str, is_markdown: bool) -> (Marker, &str) {
    if is_markdown && (line.starts_with('#') || line.starts_with("**")) {
        return (Marker::Heading, line.trim_matches(['#', '*', ' ']));
    }
    let Some((first, rest)) = line.split_once(' ') else { return (Marker::None, line) };
    let is_number = first.strip_suffix(['.', ')']).is_some_and(|digits| digits.parse::<u8>().is_ok());
    if is_number || matches!(first, "-" | "+" | "•") || (is_markdown && first == "*") {
        let rest = rest.trim_start();
        return (
            Marker::ListItem,
            ["[ ] ", "[x] ", "**"].iter().find_map(|more| rest.strip_prefix(more)).unwrap_or(rest),
        );
    }
    (Marker::None, line)
}
