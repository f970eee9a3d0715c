//! The steps that send requests.

use cwt::{DocString, Table, Vars, given, when};

use super::state::Http;
use super::url;
use crate::Result;

cwt::parameter!(
    String,
    name = "http method",
    regex = "GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS",
    description = "An HTTP method, such as GET"
);

/// `Given the base URL is "URL"`. It goes before each URL that is only a path.
#[given("the base URL is {string}")]
pub fn set_base_url(http: &mut Http, vars: &Vars, url: &str) {
    http.set_base_url(url::expand(url, vars));
}

/// `Given the request header "NAME" is "VALUE"`, in each later request. With `""`, it is no longer sent.
#[given("the request header {string} is {string}")]
pub fn set_header(http: &mut Http, vars: &Vars, name: &str, value: &str) -> Result {
    http.set_header(name, &vars.expand(value))
}

/// `Given the cookie "NAME" is "VALUE"`, for the host of the next request. Those that a response sets are kept too.
#[given("the cookie {string} is {string}")]
pub fn set_cookie(http: &mut Http, vars: &Vars, name: &str, value: &str) -> Result {
    http.set_cookie(name, &vars.expand(value))
}

/// `When I send GET "URL"`. A response of any status passes this step.
#[when("I send {http method} {string}")]
pub fn send(http: &mut Http, vars: &Vars, method: &str, url: &str) -> Result {
    http.send(method, &url::expand(url, vars), None)
}

/// `When I send POST "URL" with JSON:`. The body is not checked, so it may be wrong on purpose.
#[when("I send {http method} {string} with JSON:")]
pub fn send_json(http: &mut Http, vars: &Vars, method: &str, url: &str, body: &DocString) -> Result {
    http.send(method, &url::expand(url, vars), Some(("application/json", vars.expand_json(body))))
}

/// `When I send POST "URL" with text:`. For another content type, set that header.
#[when("I send {http method} {string} with text:")]
pub fn send_text(http: &mut Http, vars: &Vars, method: &str, url: &str, body: &DocString) -> Result {
    http.send(method, &url::expand(url, vars), Some(("text/plain; charset=utf-8", vars.expand(body))))
}

/// `When I send POST "URL" with the form:`, which is a table of names and values.
#[when("I send {http method} {string} with the form:")]
pub fn send_form(http: &mut Http, vars: &Vars, method: &str, url: &str, form: &Table) -> Result {
    http.send(method, &url::expand(url, vars), Some(("application/x-www-form-urlencoded", fields(form, vars)?)))
}

/// `When I send GET "URL" with the query:`, which is a table of names and values.
#[when("I send {http method} {string} with the query:")]
pub fn send_query(http: &mut Http, vars: &Vars, method: &str, url: &str, query: &Table) -> Result {
    let url = url::expand(url, vars);
    let separator = if url.contains('?') { '&' } else { '?' };
    http.send(method, &format!("{url}{separator}{}", fields(query, vars)?), None)
}

fn fields(table: &Table, vars: &Vars) -> Result<String> {
    if table.column_count() != 2 {
        return Err(format!("expected 2 columns, names and values, but found {}", table.column_count()).into());
    }
    Ok(url::fields(table.raw().iter().map(|row| [row[0].as_str(), row[1].as_str()]), vars))
}
