//! Fills variables into URLs.

use cwt::Vars;
use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, utf8_percent_encode};

/// All that could end a part of a URL, or start another.
const IN_A_VALUE: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
/// What no URL may hold, though people type it.
const IN_A_URL: &AsciiSet =
    &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'`').add(b'{').add(b'}').add(b'|').add(b'\\').add(b'^');

/// Each value is escaped, unless the URL starts with it. There it is a link, such as that of a `Location` header.
pub fn expand(written: &str, vars: &Vars) -> String {
    let url =
        vars.expand_with(written, |before, value| if before.is_empty() { value.to_owned() } else { escaped(value) });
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
