//! The comparisons that a program's output, a file and a response have in common.

use cwt::{DocString, JsonText, Vars};
use serde_json::Value;

use crate::Result;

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

/// In JSON, the text must not be inside a string either, however that is escaped.
pub fn lacks(text: &str, vars: &Vars, actual: &str) -> Result<bool> {
    let mut scratch = vars.clone();
    let mut names = text.split("${").skip(1).filter_map(|mark| Some(mark.split('}').next()?.split_once(':')?.0));
    if names.any(|name| name != "_") {
        return Err("what is not there cannot be captured; write `${_:type}`".into());
    }
    let mut strings = Vec::new();
    serde_json::from_str(actual).into_iter().for_each(|json| collect_strings(json, &mut strings));
    Ok(!contains(text, &mut scratch, actual) && !strings.iter().any(|string| contains(text, &mut scratch, string)))
}

fn collect_strings(json: Value, strings: &mut Vec<String>) {
    match json {
        Value::String(text) => strings.push(text),
        Value::Array(items) => items.into_iter().for_each(|item| collect_strings(item, strings)),
        Value::Object(members) => members.into_iter().for_each(|(_, value)| collect_strings(value, strings)),
        _ => {}
    }
}
