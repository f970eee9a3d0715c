//! The steps that check the last response.

use cwt::{DocString, Vars, then};

use super::exchange::Response;
use super::state::Http;
use crate::Result;
use crate::checks::{self, Format};

/// `Then the status is 201`
#[then("the status is {int}")]
pub fn status_is(http: &Http, status: u16) -> Result {
    let actual = http.response()?.status;
    assert!(actual == status, "the status is {actual}, and not {status}");
    Ok(())
}

/// `Then the response header "NAME" is "VALUE"`. With `""`, it is empty or not there.
#[then("the response header {string} is {string}", unchecked(name))]
pub fn header_is(http: &Http, vars: &mut Vars, name: &str, value: &str) -> Result {
    let actual = http.response()?.header(name);
    assert!(actual.is_some() || value.is_empty(), "the response has no header `{name}`");
    DocString::from(value).matching(vars).assert_text(&actual.unwrap_or_default());
    Ok(())
}

/// `Then the response is:`. It is compared as JSON if its content type or the doc string says `json`.
#[then("the response is:")]
pub fn is(http: &Http, vars: &mut Vars, expected: &DocString) -> Result {
    let response = http.response()?;
    checks::is(expected, format_of(response, expected), vars, response.text()?);
    Ok(())
}

/// `Then the response includes:`. In JSON, the actual objects may have more keys. Other text must contain these lines.
#[then("the response includes:")]
pub fn includes(http: &Http, vars: &mut Vars, expected: &DocString) -> Result {
    let response = http.response()?;
    checks::includes(expected, format_of(response, expected), vars, response.text()?);
    Ok(())
}

fn format_of(response: &Response, expected: &DocString) -> Format {
    if response.is_json() { Format::Json } else { Format::of(expected) }
}

/// `Then the response contains "TEXT"`
#[then("the response contains {string}")]
pub fn contains(http: &Http, vars: &mut Vars, text: &str) -> Result {
    if text.is_empty() {
        return Err("every response contains the empty text, so this would check nothing".into());
    }
    // The message of `assert_text_includes` would show the body, with its credentials.
    assert!(checks::contains(text, vars, http.response()?.text()?), "the response does not contain {text:?}");
    Ok(())
}

/// `Then the response does not contain "TEXT"`
#[then("the response does not contain {string}")]
pub fn does_not_contain(http: &Http, vars: &Vars, text: &str) -> Result {
    assert!(checks::lacks(text, vars, http.response()?.text()?)?, "the response contains {text:?}");
    Ok(())
}

/// `Then the status is eventually 200` sends the last GET again and again, for up to 10 seconds.
///
/// The function sends it once. For another limit, call it from a step that has `within`.
#[then("the status is eventually {int}", within = 10)]
pub fn status_is_eventually(http: &mut Http, status: u16) -> Result {
    http.repeat()?;
    status_is(http, status)
}

/// `Then the response eventually includes:`, in the way of [`status_is_eventually`].
#[then("the response eventually includes:", within = 10)]
pub fn eventually_includes(http: &mut Http, vars: &mut Vars, expected: &DocString) -> Result {
    http.repeat()?;
    includes(http, vars, expected)
}
