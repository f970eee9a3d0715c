//! The text of a feature file, and places in it.

use std::sync::{Arc, OnceLock};

/// A line and a column, both counted from 1. Columns count characters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Location {
    /// The line.
    pub line: u32,
    /// The column; 0 at the end of the file, where there is none.
    pub column: u32,
}

/// A feature file's name and text.
#[derive(Debug)]
pub struct Source {
    /// The path as it is shown to the user.
    pub path: Arc<str>,
    /// The text, without a byte-order mark.
    pub text: String,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    /// Wraps the text of the file at `path`.
    pub fn new(path: &str, mut text: String) -> Arc<Self> {
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        Arc::new(Self { path: path.into(), text, line_starts: OnceLock::new() })
    }

    /// Whether this is Markdown with Gherkin in it.
    pub fn is_markdown(&self) -> bool {
        self.path.rsplit('.').next().is_some_and(|extension| extension.eq_ignore_ascii_case("md"))
    }

    /// The line with this number, or nothing past the end.
    pub fn line(&self, number: u32) -> &str {
        let starts = self
            .line_starts
            .get_or_init(|| [0].into_iter().chain(self.text.match_indices('\n').map(|(at, _)| at + 1)).collect());
        let start = starts.get(number as usize - 1).copied().unwrap_or(self.text.len());
        self.text[start..].lines().next().unwrap_or_default()
    }
}
