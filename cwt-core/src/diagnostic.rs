//! Problems found before anything runs.

use std::fmt;
use std::sync::Arc;

use crate::source::{Location, Source};

/// Whether a problem fails the run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Severity {
    /// Legal, but probably not what was meant.
    Warning,
    /// The run ends with exit status 2.
    Error,
}

/// A problem, with its place and what to do about it.
#[derive(Debug, Clone)]
pub struct Diagnostic {
    /// Whether it fails the run.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// Where, if it is in a feature file.
    pub place: Option<(Arc<Source>, Location)>,
    /// What to do.
    pub help: Option<String>,
}

impl Diagnostic {
    /// A problem that fails the run.
    pub fn error(message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, message: message.into(), place: None, help: None }
    }

    /// A problem that does not fail the run by default.
    pub fn warning(message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(message) }
    }

    /// Places the problem in a feature file.
    #[must_use]
    pub fn at(self, source: &Arc<Source>, location: Location) -> Self {
        Self { place: Some((Arc::clone(source), location)), ..self }
    }

    /// Says what to do.
    #[must_use]
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Makes it fail the run, as `--deny-warnings` asks.
    pub fn deny(&mut self) {
        self.severity = Severity::Error;
    }

    /// Whether it fails the run.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((source, Location { line, column })) = &self.place {
            write!(f, "{}:{line}:{}: ", source.path, column.max(&1))?;
        }
        f.write_str(&self.message)?;
        self.help.as_ref().map_or(Ok(()), |help| write!(f, " ({help})"))
    }
}

/// Shortens text that a message quotes, since a line may be a megabyte long.
pub fn clip(text: &str) -> String {
    match text.char_indices().nth(100) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
