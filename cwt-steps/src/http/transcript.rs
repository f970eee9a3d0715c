//! A request and its response as text for a report, with credentials hidden.

use std::sync::LazyLock;

use regex::Regex;
use ureq::http::HeaderMap;

use super::exchange::{Request, Response};
use crate::checks::shortened;

/// A header, a field or a key whose name has one of these in it holds a credential.
const SECRET_NAME: &str =
    "(?i-u:auth(?:\\b|_|oriz|entic)|cookie|credential|key|passw|pwd|secret|session|signature|token)";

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
    static IS_SECRET: LazyLock<Regex> = LazyLock::new(|| Regex::new(SECRET_NAME).expect("this is a valid regex"));
    let mut text = first_line.to_owned();
    for (name, value) in headers {
        let value = if IS_SECRET.is_match(name.as_str()) {
            "***".into()
        } else {
            hidden(&String::from_utf8_lossy(value.as_bytes()))
        };
        text += &format!("\n{name}: {value}");
    }
    if body.is_empty() { text } else { format!("{text}\n\n{}", hidden(&shortened(body))) }
}

/// Hides the password of a URL, and the secret values of queries, forms and JSON. The text may be cut off anywhere.
pub fn hidden(text: &str) -> String {
    static SECRETS: LazyLock<Regex> = LazyLock::new(|| {
        let of_json = format!(r#"("[^"]*{SECRET_NAME}[^"]*"\s*:\s*)(?:"(?:[^"\\\n]|\\.)*"?|[-0-9]+)"#);
        let of_field = format!(r#"({SECRET_NAME}[-_.a-zA-Z0-9%\[\]]*=)[^&\s"]*"#);
        Regex::new(&format!(r#"{of_json}|{of_field}|(://)[^/@\s"]*(@)"#)).expect("this is a valid regex")
    });
    SECRETS.replace_all(text, "${1}${2}${3}***${4}").into_owned()
}
