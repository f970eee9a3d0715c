//! Doc strings. cucumber-rs took all that is between the fences, and removed the indentation that its lines share.
//! Gherkin removes the indentation of the opening fence, and the line breaks at both ends.

use cwt_core::gherkin::ast::DocString;

use super::lines::Lines;
use super::steps::WrittenStep;
use crate::migrate::file::Edits;

/// What is unusual among the doc strings that reach a function.
#[derive(Clone, Copy)]
pub struct DocStringForms {
    pub has_media_type: bool,
    /// Whether one has no line at all between its fences.
    pub has_empty: bool,
}

impl DocStringForms {
    pub fn of<'s>(steps: impl Iterator<Item = &'s WrittenStep>) -> Self {
        let all: Vec<_> = steps.filter_map(|step| step.step.doc_string.as_ref()).collect();
        Self {
            has_media_type: all.iter().any(|it| !it.media_type.is_empty()),
            has_empty: all.iter().any(|it| it.last_line == it.location.line + 1),
        }
    }
}

/// Lines the text up with its fence, so that Gherkin's rule gives what cucumber-rs's gave.
pub(super) fn port(doc_string: &DocString, lines: &Lines<'_>, edits: &mut Edits) {
    let fence = doc_string.location.line;
    let body = doc_string.location.line + 1..doc_string.last_line;
    let margin = indentation(lines.text(fence));
    let written = || body.clone().map(|line| lines.text(line)).filter(|text| !text.trim().is_empty());
    let shared = written().map(indentation).reduce(common_start).unwrap_or_default();
    if written().any(|text| text.contains(r#"\"\"\""#)) && doc_string.delimiter == r#"""""# {
        let message = r#"cwt passes `\"\"\"` in this doc string on as `"""`, and cucumber-rs kept the backslashes."#;
        edits.leave_to_user(
            lines.range(fence).start,
            format!("{message}\nIf the step needs them, fence the text with ```."),
        );
    }
    if !doc_string.media_type.is_empty() {
        // The type is the first line of cucumber-rs's text, so there was no shared indentation to remove.
        return;
    }
    for line in body.clone() {
        let text = lines.text(line);
        if !text.trim().is_empty() {
            edits.replace(lines.range(line), format!("{margin}{}", &text[shared.len()..]));
        } else if text.chars().count() > margin.chars().count() {
            edits.replace(lines.range(line), "");
        }
    }
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

fn common_start<'t>(one: &'t str, other: &str) -> &'t str {
    &one[..one.chars().zip(other.chars()).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()]
}
