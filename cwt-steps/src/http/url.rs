//! Fills variables into URLs.

use cwt::Vars;
use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, utf8_percent_encode};

/// All that could end a part of a URL, or start another.
const IN_A_VALUE: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
/// What no URL may hold, though people type it.
const IN_A_URL: &AsciiSet =
    &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'`').add(b'{').add(b'}').add(b'|').add(b'\\').add(b'^');

/// Each value is escaped, unless it is the start of the URL, such as a link from a `Location` header, or its host.
pub fn expand(written: &str, vars: &Vars) -> String {
    let has_user =
        written.split_once("://").and_then(|(_, rest)| rest.split('/').next()).is_some_and(|it| it.contains('@'));
    let is_host = |before: &str| {
        before
            .split_once("://")
            .is_some_and(|(_, rest)| !rest.contains(['/', '?']) && (rest.contains('@') || !has_user))
    };
    let url = vars.expand_with(written, |before, value| match before.is_empty() || is_host(before) {
        true => value.to_owned(),
        false => escaped(value),
    });
    utf8_percent_encode(&url, IN_A_URL).to_string()
}

fn escaped(value: &str) -> String {
    utf8_percent_encode(value, IN_A_VALUE).to_string()
}

/// Names and values, as a query or a form has them.
pub fn fields<'f>(pairs: impl Iterator<Item = [&'f str; 2]>, vars: &Vars) -> String {
    pairs.map(|pair| pair.map(|text| escaped(&vars.expand(text))).join("=")).collect::<Vec<_>>().join("&")
}

pub fn is_whole(url: &str) -> bool {
    url.starts_with("http://") || url.starts_with("https://")
}
