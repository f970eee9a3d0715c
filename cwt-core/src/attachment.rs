//! What steps and hooks hand to the reports.

use serde::{Deserialize, Serialize};

/// Text or bytes to attach.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Content {
    /// Text.
    Text(String),
    /// Bytes.
    Bytes(#[serde(with = "serde_bytes")] Vec<u8>),
}

/// An attachment as the reports read it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Attached {
    /// The text or the bytes.
    pub content: Content,
    /// Such as `image/png`.
    pub media_type: String,
    /// The name under which it is offered for download.
    pub file_name: Option<String>,
}

/// The media type of a line of log.
pub const LOG: &str = "text/x.cucumber.log+plain";
/// The media type of a link.
pub const LINK: &str = "text/uri-list";

impl From<Attachment> for Attached {
    fn from(attachment: Attachment) -> Self {
        attachment.0
    }
}

/// Something that a step or hook hands to the reports.
#[derive(Debug, Clone, PartialEq)]
pub struct Attachment(Attached);

impl Attachment {
    /// Text, with a media type such as `application/json`.
    pub fn text(text: impl Into<String>, media_type: impl Into<String>) -> Self {
        Self(Attached { content: Content::Text(text.into()), media_type: media_type.into(), file_name: None })
    }

    /// Bytes, with a media type such as `image/png`.
    pub fn bytes(bytes: impl Into<Vec<u8>>, media_type: impl Into<String>) -> Self {
        Self(Attached { content: Content::Bytes(bytes.into()), media_type: media_type.into(), file_name: None })
    }

    /// A link.
    pub fn link(url: impl Into<String>) -> Self {
        Self::text(url, LINK)
    }

    /// Gives the name under which reports offer it for download.
    #[must_use]
    pub fn named(self, file_name: impl Into<String>) -> Self {
        Self(Attached { file_name: Some(file_name.into()), ..self.0 })
    }
}
