//! A request and its response as text for a report, with credentials hidden.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::value::RawValue;
use ureq::http::HeaderMap;

use super::exchange::{Request, Response};
use crate::shorten::shortened;

/// A header, a field or a key whose name has one of these in it holds a credential.
const SECRET_WORDS: [&str; 11] =
    ["auth", "cookie", "credential", "jwt", "key", "pass", "pwd", "secret", "session", "signature", "token"];

pub fn of(request: &Request, response: Option<&Response>) -> String {
    let sent = message(&request_line(request), request.headers(), request.body().as_deref().unwrap_or_default());
    let received = response.map(|response| {
        let body = response.text().map_or_else(|not_text| format!("({not_text})"), String::from);
        message(&response.status.to_string(), &response.headers, &body)
    });
    let sent = sent.lines().map(|line| format!("> {line}"));
    sent.chain(received.iter().flat_map(|it| it.lines()).map(|line| format!("< {line}"))).collect::<Vec<_>>().join("\n")
}

pub fn request_line(request: &Request) -> String {
    format!("{} {}", request.method(), hidden(&request.uri().to_string()))
}

fn message(first_line: &str, headers: &HeaderMap, body: &str) -> String {
    let mut text = first_line.to_owned();
    for (name, value) in headers {
        let value =
            if is_secret(name.as_str()) { "***".into() } else { hidden(&String::from_utf8_lossy(value.as_bytes())) };
        text += &format!("\n{name}: {value}");
    }
    if body.is_empty() { text } else { format!("{text}\n\n{}", hidden(&shortened(body))) }
}

fn is_secret(name: &str) -> bool {
    let name = name.to_lowercase().replace("authori", "auth").replace("author", "");
    SECRET_WORDS.iter().any(|word| name.contains(word))
}

/// Hides the password of a URL, and the secret values of queries, forms and JSON. The text may be cut off anywhere.
pub fn hidden(text: &str) -> String {
    static BEFORE_A_VALUE: LazyLock<Regex> = LazyLock::new(|| {
        let source = r#""(?<key>[^"\n]*)"[ \t]*:[ \t\r\n]*|(?<field>[-_.a-zA-Z0-9%\[\]]+)=|://"#;
        Regex::new(source).expect("this is a valid regex")
    });
    let mut shown = String::new();
    let mut rest = text;
    while let Some(found) = BEFORE_A_VALUE.captures(rest) {
        let (before, after) = rest.split_at(found.get(0).map_or(0, |whole| whole.end()));
        let up_to = |ends: &[char]| after.find(ends).unwrap_or(after.len());
        let length = match found.name("key").or_else(|| found.name("field")) {
            Some(name) if !is_secret(name.as_str()) => 0,
            Some(_) if found.name("key").is_some() || after.starts_with('"') => length_of_json(after),
            Some(_) => up_to(&['&', ' ', '\n', '"']),
            None => after[..up_to(&['/', ' ', '\n', '"'])].rfind('@').unwrap_or(0),
        };
        shown.extend([before, if length > 0 { "***" } else { "" }]);
        rest = &after[length..];
    }
    shown + rest
}

/// A value that is cut off or malformed may reach to the end.
fn length_of_json(text: &str) -> usize {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<&RawValue>();
    if matches!(values.next(), Some(Ok(_))) { values.byte_offset() } else { text.len() }
}
