//! One request and its response.

use std::io::ErrorKind;
use std::time::Duration;

use ureq::http::{self, HeaderMap};
use ureq::{Agent, Error};

use crate::checks::names_json;
use crate::{MAX_BYTES, Result};

/// What is sent. The agent adds the cookies.
pub type Request = http::Request<Option<String>>;

/// What the server has answered.
#[derive(Debug)]
pub struct Response {
    pub(super) status: http::StatusCode,
    pub(super) headers: HeaderMap,
    body: Vec<u8>,
}

impl Response {
    /// The status code.
    #[must_use]
    pub fn status(&self) -> u16 {
        self.status.as_u16()
    }

    /// A header's value. Several of one name are joined with `, `.
    #[must_use]
    pub fn header(&self, name: &str) -> Option<String> {
        let values: Vec<_> =
            self.headers.get_all(name).iter().map(|it| String::from_utf8_lossy(it.as_bytes())).collect();
        (!values.is_empty()).then(|| values.join(", "))
    }

    /// The body.
    #[must_use]
    pub fn bytes(&self) -> &[u8] {
        &self.body
    }

    /// The body as text.
    ///
    /// # Errors
    /// If it is not UTF-8.
    pub fn text(&self) -> Result<&str> {
        let kind = || self.header("content-type").unwrap_or_else(|| "no content type".to_owned());
        let not_text = |_| format!("the body is not UTF-8 text: it has {} bytes, and {}", self.body.len(), kind());
        Ok(str::from_utf8(&self.body).map_err(not_text)?)
    }

    pub(super) fn is_json(&self) -> bool {
        self.header("content-type").is_some_and(|kind| names_json(&kind))
    }
}

/// It follows no redirect and uses no proxy, so a request goes where its step says and nowhere else.
pub fn agent() -> Agent {
    // Each connection fills its buffers with zeros, which is slow when unoptimized. A response's headers must fit in one.
    const BUFFER_BYTES: usize = 32 << 10;
    let config = Agent::config_builder().http_status_as_error(false).max_redirects(0).proxy(None);
    config
        .allow_non_standard_methods(true)
        .input_buffer_size(BUFFER_BYTES)
        .output_buffer_size(BUFFER_BYTES / 4)
        .build()
        .into()
}

/// The error says what went wrong, and does not name the URL.
pub fn exchange(agent: &Agent, request: &Request, timeout: Duration) -> std::result::Result<Response, String> {
    let (head, body) = request.clone().into_parts();
    let received = match body {
        Some(body) => run(agent, http::Request::from_parts(head, body), timeout),
        None => run(agent, http::Request::from_parts(head, ()), timeout),
    };
    received.map_err(|error| match error {
        Error::Io(error) if error.kind() == ErrorKind::ConnectionRefused => {
            "the connection was refused; is the service running, and on that port?".to_owned()
        }
        Error::Timeout(_) => format!("there was no complete response after {} s", timeout.as_secs_f64()),
        Error::BodyExceedsLimit(_) => format!("the body is larger than {} MiB, which is the limit", MAX_BYTES >> 20),
        Error::TlsRequired => "https needs TLS; turn that on with `cargo add --dev ureq`".to_owned(),
        other => other.to_string(),
    })
}

fn run(
    agent: &Agent,
    request: http::Request<impl ureq::AsSendBody>,
    timeout: Duration,
) -> std::result::Result<Response, Error> {
    // One limit for the whole call would cost a thread for each request, to look up the host.
    let limit = Some(timeout);
    let limited =
        agent.configure_request(request).timeout_connect(limit).timeout_send_request(limit).timeout_send_body(limit);
    let (head, body) = agent.run(limited.timeout_recv_response(limit).timeout_recv_body(limit).build())?.into_parts();
    let body = body.into_with_config().limit(MAX_BYTES as u64).read_to_vec()?;
    Ok(Response { status: head.status, headers: head.headers, body })
}
