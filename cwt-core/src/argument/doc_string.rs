//! The text block under a step.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use super::comparison::Place;
use super::reading::Reading;

/// The text between `"""` or `` ``` `` fences under a step. It dereferences to `str`.
#[derive(Clone)]
pub struct DocString(Arc<Fenced>, Reading);

struct Fenced {
    text: String,
    media_type: String,
    /// The feature file, unless the doc string was made in code.
    path: Option<Arc<str>>,
    line: u32,
}

/// The doc string whose opening fence is on this line of a feature file.
pub fn doc_string_at(text: String, media_type: String, path: Arc<str>, line: u32) -> DocString {
    DocString(Arc::new(Fenced { text, media_type, path: Some(path), line }), Reading::default())
}

impl DocString {
    /// The text, less the indentation of the opening fence, with no line break added at either end.
    #[must_use]
    pub fn text(&self) -> &str {
        self.1.note();
        &self.0.text
    }

    /// The lines of the text.
    pub fn lines(&self) -> std::str::Lines<'_> {
        self.text().lines()
    }

    /// The word after the opening fence, such as `json`.
    #[must_use]
    pub fn media_type(&self) -> Option<&str> {
        Some(self.0.media_type.as_str()).filter(|media_type| !media_type.is_empty())
    }

    /// The line of the opening fence in the feature file, or 0 if the doc string was made in code.
    #[must_use]
    pub fn line(&self) -> u32 {
        self.0.line
    }

    pub(super) fn noting(&self, reading: &Reading) -> Self {
        Self(Arc::clone(&self.0), reading.clone())
    }

    /// `None` means that the doc string was made in code.
    pub(super) fn place(&self) -> Option<Place<'_>> {
        Some((self.0.path.as_deref()?, self.0.line))
    }

    /// Starts a message with the file and line, if there are any.
    pub(super) fn placed(&self, message: impl fmt::Display) -> String {
        match &self.0.path {
            Some(path) => format!("{path}:{}: {message}", self.0.line),
            None => message.to_string(),
        }
    }

    pub(crate) fn write_fenced(&self, write: &mut dyn FnMut(&str)) {
        const FENCE: &str = "\"\"\"";
        let text = if self.0.text.as_bytes().contains(&b'"') {
            &self.0.text.replace(FENCE, r#"\"\"\""#)
        } else {
            &self.0.text
        };
        write(&[FENCE, &self.0.media_type].concat());
        if !text.is_empty() {
            for line in text.split('\n') {
                write(line);
            }
        }
        write(FENCE);
    }
}

/// A doc string for a unit test of a step.
impl From<String> for DocString {
    fn from(text: String) -> Self {
        Self(Arc::new(Fenced { text, media_type: String::new(), path: None, line: 0 }), Reading::default())
    }
}

/// A doc string for a unit test of a step.
impl From<&str> for DocString {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

/// Doc strings are equal when their texts and media types are, wherever they are written.
impl PartialEq for DocString {
    fn eq(&self, other: &Self) -> bool {
        (self.text(), self.media_type()) == (other.text(), other.media_type())
    }
}

impl Eq for DocString {}

impl Deref for DocString {
    type Target = str;

    fn deref(&self) -> &str {
        self.text()
    }
}

impl fmt::Debug for DocString {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DocString").field("text", &self.text()).field("media_type", &self.media_type()).finish()
    }
}

impl fmt::Display for DocString {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.text())
    }
}
