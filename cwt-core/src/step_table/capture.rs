//! The arguments that a pattern finds in a step's text.

use std::borrow::Cow;

/// Where an argument is in a step's text, in bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Capture {
    /// The group took no part in the match.
    Absent,
    /// The value is the text as it stands.
    Plain {
        /// The first byte.
        start: u32,
        /// The byte after the last.
        end: u32,
    },
    /// A `{string}`, quotes included.
    Quoted {
        /// The opening quote.
        start: u32,
        /// The byte after the closing quote.
        end: u32,
    },
}

impl Capture {
    /// The argument's value.
    pub fn value(self, text: &str) -> Option<Cow<'_, str>> {
        Some(match self {
            Self::Absent => return None,
            Self::Plain { start, end } => Cow::Borrowed(&text[start as usize..end as usize]),
            Self::Quoted { start, end } => match &text[start as usize + 1..end as usize - 1] {
                inner if inner.as_bytes().contains(&b'\\') => {
                    Cow::Owned(inner.replace("\\\"", "\"").replace("\\'", "'"))
                }
                inner => Cow::Borrowed(inner),
            },
        })
    }
}
