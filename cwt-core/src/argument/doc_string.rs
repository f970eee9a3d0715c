//! The text block under a step.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

/// The text between `"""` or `` ``` `` fences under a step. It dereferences to `str`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DocString(Arc<Fenced>);

#[derive(Debug, PartialEq, Eq)]
struct Fenced {
    text: String,
    media_type: String,
    line: u32,
}

impl DocString {
    #[doc(hidden)]
    pub fn new(text: String, media_type: String, line: u32) -> Self {
        Self(Arc::new(Fenced { text, media_type, line }))
    }

    /// The text, less the indentation of the opening fence, with no line break added at either end.
    #[must_use]
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// The lines of the text.
    pub fn lines(&self) -> std::str::Lines<'_> {
        self.0.text.lines()
    }

    /// The word after the opening fence, such as `json`.
    #[must_use]
    pub fn media_type(&self) -> Option<&str> {
        Some(self.0.media_type.as_str()).filter(|media_type| !media_type.is_empty())
    }

    /// The line of the opening fence in the feature file.
    #[must_use]
    pub fn line(&self) -> u32 {
        self.0.line
    }

    pub(super) fn fenced(&self) -> Vec<String> {
        const FENCE: &str = "\"\"\"";
        let text = if self.0.text.as_bytes().contains(&b'"') {
            &self.0.text.replace(FENCE, r#"\"\"\""#)
        } else {
            &self.0.text
        };
        let lines = text.split('\n').filter(|_| !text.is_empty()).map(String::from);
        [format!("{FENCE}{}", self.0.media_type)].into_iter().chain(lines).chain([FENCE.to_owned()]).collect()
    }
}

impl Deref for DocString {
    type Target = str;

    fn deref(&self) -> &str {
        self.text()
    }
}

impl fmt::Display for DocString {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.text())
    }
}
