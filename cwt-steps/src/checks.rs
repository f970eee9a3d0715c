//! The comparisons that a program's output, a file and a response have in common.

use cwt::{DocString, JsonText, Vars};

/// How a doc string is compared.
#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Text,
    Json,
}

impl Format {
    /// JSON if the word after the opening fence says so.
    pub fn of(doc_string: &DocString) -> Self {
        if doc_string.media_type().is_some_and(names_json) { Self::Json } else { Self::Text }
    }
}

/// Whether this is `json`, or a content type such as `application/problem+json; charset=utf-8`.
pub fn names_json(media_type: &str) -> bool {
    let essence = media_type.split(';').next().unwrap_or_default().trim();
    essence.rsplit(['/', '+']).next().is_some_and(|last| last.eq_ignore_ascii_case("json"))
}

/// As a doc string can write it: with LF for CRLF, and without the last line's break.
fn as_lines(actual: &str) -> String {
    let mut text = actual.replace("\r\n", "\n");
    text.truncate(text.strip_suffix('\n').unwrap_or(&text).len());
    text
}

#[track_caller]
pub fn is(expected: &DocString, format: Format, vars: &mut Vars, actual: &str) {
    match format {
        Format::Text => expected.matching(vars).assert_text(&as_lines(actual)),
        Format::Json => expected.matching(vars).assert_json(&JsonText(actual)),
    }
}

#[track_caller]
pub fn includes(expected: &DocString, format: Format, vars: &mut Vars, actual: &str) {
    match format {
        Format::Text => expected.matching(vars).assert_text_includes(&as_lines(actual)),
        Format::Json => expected.matching(vars).assert_json_includes(&JsonText(actual)),
    }
}

pub fn contains(expected: &str, vars: &mut Vars, actual: &str) -> bool {
    DocString::from(expected).matching(vars).is_in(&as_lines(actual))
}

/// The start and the end of a long text, for a report.
pub fn shortened(text: &str) -> String {
    const LINES_AT_EACH_END: usize = 20;
    const WIDTH: usize = 500;
    let cut =
        |line: &&str| line.char_indices().nth(WIDTH).map_or((*line).to_owned(), |(at, _)| format!("{}…", &line[..at]));
    let lines: Vec<_> = text.lines().collect();
    let (start, rest) = lines.split_at(lines.len().min(LINES_AT_EACH_END));
    let (middle, end) = rest.split_at(rest.len().saturating_sub(LINES_AT_EACH_END));
    let left_out = (!middle.is_empty()).then(|| format!("… {} more lines", middle.len()));
    start.iter().map(cut).chain(left_out).chain(end.iter().map(cut)).collect::<Vec<_>>().join("\n")
}
