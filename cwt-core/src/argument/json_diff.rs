//! Says how the actual JSON differs from the expected.

use std::collections::HashMap;

use super::json::Json;
use super::matching::json::{bare, is_gap, with_bare_quoted, with_bare_unquoted};
use super::matching::pattern_spans;
use crate::diagnostic::clip;
use crate::diff::{self, EXPECTED_ACTUAL};

pub const JSON_DIFFERS: &str = "the JSON differs";
pub const NOT_JSON: &str = "the doc string is not valid JSON";

const MAX_PATHS: usize = 10;

/// `respelled` is the actual value, with the patterns of `written` that fit.
pub fn describe(written: &str, respelled: &str, has_patterns: bool) -> String {
    let parse = |text: &str| if has_patterns { Json::parse(&with_bare_quoted(text)) } else { Json::parse(text) };
    let (expected, actual) = match (parse(written), parse(respelled)) {
        (Ok(expected), Ok(actual)) => (expected, actual),
        (Err(reason), _) | (_, Err(reason)) => {
            return format!("{NOT_JSON}: {reason}\nthe actual value is:\n{respelled}");
        }
    };
    let mut differences = Vec::new();
    find_differences("$", Some(&expected), Some(&actual), &mut differences);
    let [expected, actual] = [&expected, &actual].map(|json| with_bare_unquoted(&json.to_string()));
    let mut message = format!("{JSON_DIFFERS} {EXPECTED_ACTUAL}\n{}", diff::of_json(&expected, &actual));
    let paths: Vec<_> = differences.iter().take(MAX_PATHS).map(|it| clip(&it.path)).collect();
    if paths != ["$"] {
        let more = if differences.len() > MAX_PATHS { ", …" } else { "" };
        message += &format!("\nat {}{more}", paths.join(", "));
    }
    message.extend(differences.iter().find_map(|it| it.advice(has_patterns)).map(|advice| format!("\n{advice}")));
    message
}

struct Difference<'j> {
    path: String,
    expected: Option<&'j Json>,
    actual: Option<&'j Json>,
}

fn find_differences<'j>(
    path: &str,
    expected: Option<&'j Json>,
    actual: Option<&'j Json>,
    found: &mut Vec<Difference<'j>>,
) {
    match (expected, actual) {
        _ if expected == actual || found.len() > MAX_PATHS => {}
        (Some(Json::Array(own)), Some(Json::Array(others))) if own.len() == others.len() => {
            // Behind a gap, the position in the expectation is not that in the actual array.
            let first_gap = own.iter().position(is_gap).unwrap_or(own.len());
            for (at, (own, other)) in own.iter().zip(others).enumerate() {
                let index = if at < first_gap { at.to_string() } else { "*".to_owned() };
                find_differences(&format!("{path}[{index}]"), Some(own), Some(other), found);
            }
        }
        (Some(Json::Object(own)), Some(Json::Object(others))) => {
            let mut by_key: HashMap<_, _> = others.iter().map(|(key, value)| (key, value)).collect();
            for (key, value) in own {
                find_differences(&member(path, key), Some(value), by_key.remove(key), found);
            }
            for (key, value) in others.iter().filter(|(key, _)| by_key.contains_key(key)) {
                find_differences(&member(path, key), None, Some(value), found);
            }
        }
        _ => found.push(Difference { path: path.to_owned(), expected, actual }),
    }
}

fn member(path: &str, key: &str) -> String {
    let is_plain = key.starts_with(char::is_alphabetic) && key.chars().all(|c| c.is_alphanumeric() || c == '_');
    if is_plain { format!("{path}.{key}") } else { format!("{path}[{key:?}]") }
}

impl Difference<'_> {
    fn advice(&self, has_patterns: bool) -> Option<&'static str> {
        let is_string = |json: &Json| matches!(json, Json::String(text) if bare(text).is_none());
        let is_one_pattern = |text: &str| has_patterns && pattern_spans(text).first() == Some(&(0..text.len()));
        match (self.expected?, self.actual?) {
            (Json::String(own), actual) if is_one_pattern(own) && !is_string(actual) => {
                Some("a pattern in quotes matches only a string; for any other value, leave the quotes out")
            }
            (Json::String(own), actual) if bare(own).is_some() && is_string(actual) => {
                Some("the actual value is a string; to match its text, put the pattern in quotes")
            }
            (_, Json::String(text))
                if self.path == "$" && matches!(Json::parse(text), Ok(Json::Object(_) | Json::Array(_))) =>
            {
                Some("the actual value is a string with JSON in it; pass it as `&cwt::JsonText(text)`")
            }
            _ => None,
        }
    }
}
