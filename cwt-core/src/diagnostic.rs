//! Problems found before anything runs.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::source::{Location, Source};

/// Whether a problem fails the run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Severity {
    /// Legal, but probably not what was meant.
    Warning,
    /// The run ends with exit status 2.
    Error,
}

/// What a problem is about, where code treats it apart from others. No code goes by the words of a message.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Kind {
    /// Nothing that needs telling apart.
    #[default]
    General,
    /// Every scenario of a run was skipped. That says nothing of a larger run that it is a part of.
    AllSkipped,
    /// `cargo cwt report --partial` has accepted that something is missing.
    Partial,
    /// The product has panicked on a thread of its own. A scenario may have meant it to, so it is never an error.
    ProductPanic,
}

/// A problem, with its place and what to do about it.
#[derive(Debug, Clone)]
pub struct Diagnostic {
    /// Whether it fails the run.
    pub severity: Severity,
    /// What it is about.
    pub kind: Kind,
    /// What is wrong.
    pub message: String,
    /// Where, if it is in a feature file.
    pub place: Option<(Arc<Source>, Location)>,
    /// What to do.
    pub help: Option<String>,
    /// The change that does it, if a tool can make it.
    pub fix: Option<Box<Fix>>,
}

/// A change to the file of a [`Diagnostic`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fix {
    /// The bytes of the file's text to replace.
    pub range: Range<usize>,
    /// What takes their place.
    pub text: String,
}

impl Diagnostic {
    /// A problem that fails the run.
    pub fn error(message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            kind: Kind::General,
            message: message.into(),
            place: None,
            help: None,
            fix: None,
        }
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

    /// Says what it is about.
    #[must_use]
    pub fn of_kind(self, kind: Kind) -> Self {
        Self { kind, ..self }
    }

    /// Says what to do.
    #[must_use]
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Offers to replace the first `old` from the problem's place on. An empty `old` inserts at the place.
    #[must_use]
    pub fn replacing(self, old: &str, new: impl Into<String>) -> Self {
        let start = self.place.as_ref().and_then(|(source, location)| {
            let from = source.offset(*location);
            Some(from + source.text[from..].find(old)?)
        });
        Self { fix: start.map(|start| Box::new(Fix { range: start..start + old.len(), text: new.into() })), ..self }
    }

    /// The bytes of the file's text that are at fault: the tag or the cell at the place, or else the rest of its line.
    pub fn range(&self) -> Option<Range<usize>> {
        let (source, location) = self.place.as_ref()?;
        let start = source.offset(*location);
        let rest = source.text[start..].lines().next().unwrap_or_default();
        let end = match source.line(location.line).trim_start().chars().next() {
            Some('@') => rest.find(char::is_whitespace),
            Some('|') if !rest.starts_with('|') => rest.find('|'),
            _ => None,
        };
        Some(start..start + rest[..end.unwrap_or(rest.len())].trim_end().len())
    }

    /// Makes it fail the run, as `--deny-warnings` asks.
    pub fn deny(&mut self) {
        if self.kind != Kind::ProductPanic {
            self.severity = Severity::Error;
        }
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
