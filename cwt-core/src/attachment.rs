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

/// Something that a step or hook hands to the reports.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Attachment {
    #[doc(hidden)]
    pub content: Content,
    #[doc(hidden)]
    pub media_type: String,
    #[doc(hidden)]
    pub file_name: Option<String>,
}

impl Attachment {
    #[doc(hidden)]
    pub const LOG: &str = "text/x.cucumber.log+plain";
    #[doc(hidden)]
    pub const LINK: &str = "text/uri-list";

    /// Text, with a media type such as `application/json`.
    pub fn text(text: impl Into<String>, media_type: impl Into<String>) -> Self {
        Self { content: Content::Text(text.into()), media_type: media_type.into(), file_name: None }
    }

    /// Bytes, with a media type such as `image/png`.
    pub fn bytes(bytes: impl Into<Vec<u8>>, media_type: impl Into<String>) -> Self {
        Self { content: Content::Bytes(bytes.into()), media_type: media_type.into(), file_name: None }
    }

    /// A link.
    pub fn link(url: impl Into<String>) -> Self {
        Self::text(url, Self::LINK)
    }

    /// Gives the name under which reports offer it for download.
    #[must_use]
    pub fn named(self, file_name: impl Into<String>) -> Self {
        Self { file_name: Some(file_name.into()), ..self }
    }
}
