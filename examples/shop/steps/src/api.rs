//! A client that remembers its last reply.

use http_body_util::BodyExt;
use hyper::header::CONTENT_TYPE;
use hyper::{Method, Request, StatusCode};
use hyper_util::client::legacy::Client;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::rt::TokioExecutor;
use serde_json::Value;

/// What a step returns when any error may fail it.
pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// A scenario's client for the API under test.
pub struct Api {
    client: Client<HttpConnector, String>,
    base_url: String,
    last_reply: Option<Reply>,
}

/// What the server answered.
pub struct Reply {
    /// The status code.
    pub status: StatusCode,
    /// The body as text.
    pub body: String,
}

impl Api {
    /// A client whose paths are added to this URL.
    #[must_use]
    pub fn new(base_url: String) -> Self {
        Self { client: Client::builder(TokioExecutor::new()).build_http(), base_url, last_reply: None }
    }

    /// Sends a request with a JSON body, which may be empty.
    ///
    /// # Errors
    /// If no reply arrives, or it is not text. A reply of any status is no error.
    pub async fn send(&mut self, method: Method, path: &str, body: String) -> Result<&Reply> {
        tracing::info!(%method, path, %body, "request");
        let request = Request::builder().method(method).uri(format!("{}{path}", self.base_url));
        let response = self.client.request(request.header(CONTENT_TYPE, "application/json").body(body)?).await?;
        let status = response.status();
        let body = String::from_utf8(response.collect().await?.to_bytes().into())?;
        tracing::info!(%status, %body, "reply");
        Ok(self.last_reply.insert(Reply { status, body }))
    }

    /// The reply to the last request.
    ///
    /// # Errors
    /// If there has been none.
    pub fn last_reply(&self) -> Result<&Reply> {
        self.last_reply.as_ref().ok_or_else(|| "no request has been sent".into())
    }
}

impl Reply {
    /// The reply, if its status is a success.
    ///
    /// # Errors
    /// With the status and the body, if it is not.
    pub fn success(&self) -> Result<&Self> {
        if self.status.is_success() { Ok(self) } else { Err(format!("{}: {}", self.status, self.body).into()) }
    }

    /// The body, parsed.
    ///
    /// # Errors
    /// If it is not JSON.
    pub fn json(&self) -> Result<Value> {
        Ok(serde_json::from_str(&self.body)?)
    }
}
