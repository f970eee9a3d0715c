//! A scenario's client, and its last exchange.

use std::time::Duration;

use cwt::{Scenario, after, fixture};
use ureq::http::header::CONTENT_TYPE;
use ureq::http::{HeaderMap, HeaderName, HeaderValue};
use ureq::{Agent, Cookie};

use super::exchange::{self, Request, Response};
use super::{transcript, url};
use crate::{Port, Result, TIMEOUT};

/// The state of the steps in this module. Each scenario has its own connections and cookies.
#[derive(Debug)]
pub struct Http {
    agent: Agent,
    base_url: Option<String>,
    headers: HeaderMap,
    /// Those that go into the agent's jar with the next request, which says whose they are.
    new_cookies: Vec<String>,
    timeout: Duration,
    request: Option<Request>,
    response: Option<Response>,
}

#[fixture]
fn http(_: &Port) -> Http {
    Http {
        agent: exchange::agent(),
        base_url: None,
        headers: HeaderMap::new(),
        new_cookies: Vec::new(),
        timeout: TIMEOUT,
        request: None,
        response: None,
    }
}

/// A body's content type and text.
pub(super) type Body = (&'static str, String);

impl Http {
    /// What goes before each URL that is only a path. It is taken as it is.
    pub fn set_base_url(&mut self, url: impl Into<String>) {
        self.base_url = Some(url.into());
    }

    /// Sends a header with each later request. The value is taken as it is, and an empty one takes the header away.
    ///
    /// # Errors
    /// If HTTP does not allow the name or the value.
    pub fn set_header(&mut self, name: &str, value: &str) -> Result {
        let name = HeaderName::try_from(name).map_err(|_| format!("`{name}` cannot be the name of a header"))?;
        let value =
            HeaderValue::try_from(value).map_err(|_| format!("the header `{name}` cannot hold a control character"))?;
        _ = if value.is_empty() { self.headers.remove(name) } else { self.headers.insert(name, value) };
        Ok(())
    }

    /// How long a request may wait to connect, to send, for the response, and for its body. The default is 30 seconds.
    pub fn set_timeout(&mut self, timeout: Duration) {
        self.timeout = timeout;
    }

    /// The response to the last request.
    ///
    /// # Errors
    /// If there is none.
    pub fn response(&self) -> Result<&Response> {
        self.response.as_ref().ok_or_else(|| "there is no response; add `When I send` before this step".into())
    }

    pub(super) fn set_cookie(&mut self, name: &str, value: &str) -> Result {
        if name.contains('=') || [name, value].concat().contains(|c: char| c == ';' || c.is_control()) {
            return Err(format!("the cookie `{name}` cannot hold `;` or a control character, nor its name `=`").into());
        }
        self.new_cookies.push(format!("{name}={value}; Path=/"));
        Ok(())
    }

    pub(super) fn send(&mut self, method: &str, url: &str, body: Option<Body>) -> Result {
        let url = match &self.base_url {
            _ if url::is_whole(url) => url.to_owned(),
            Some(base) if url::is_whole(base) => {
                format!("{}/{}", base.trim_end_matches('/'), url.strip_prefix('/').unwrap_or(url))
            }
            Some(_) => return Err("the base URL must start with http:// or https://".into()),
            None => {
                return Err(
                    "there is no base URL; add `Given the base URL is \"http://…\"`, or write a whole URL".into()
                );
            }
        };
        let (content_type, mut text) = body.unzip();
        // These need a length, even if it is 0.
        if ["POST", "PUT", "PATCH"].contains(&method) {
            text.get_or_insert_default();
        }
        let request = ureq::http::Request::builder().method(method).uri(&url).body(text);
        let mut request =
            request.map_err(|error| format!("cannot send {method} {}: {error}", transcript::hidden(&url)))?;
        request.headers_mut().extend(content_type.map(|kind| (CONTENT_TYPE, HeaderValue::from_static(kind))));
        request.headers_mut().extend(self.headers.clone());
        for cookie in std::mem::take(&mut self.new_cookies) {
            self.agent.cookie_jar_lock().insert(Cookie::parse(cookie, request.uri())?, request.uri())?;
        }
        self.exchange(request)
    }

    /// Sends the last request again, unless that could change something.
    pub(super) fn repeat(&mut self) -> Result {
        match self.request.clone() {
            Some(request) if request.method().is_safe() => self.exchange(request),
            Some(request) => {
                Err(format!("a {} is never sent again; send a GET before this step", request.method()).into())
            }
            None => Err("there is no request to repeat; add `When I send GET` before this step".into()),
        }
    }

    fn exchange(&mut self, request: Request) -> Result {
        self.response = None;
        let request = self.request.insert(request);
        let failed = |error| format!("{} has failed: {error}", transcript::request_line(request));
        self.response = Some(exchange::exchange(&self.agent, request, self.timeout).map_err(failed)?);
        Ok(())
    }
}

#[after(name = "show the last request")]
fn show_last_request(scenario: &Scenario, http: Option<&Http>) {
    if let Some(Http { request: Some(request), response, .. }) = http.filter(|_| scenario.status().is_failure()) {
        scenario.log(transcript::of(request, response.as_ref()));
    }
}
