//! Why an argument cannot be given a value.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::diagnostic::clip;

/// Why an argument cannot be given a value. It displays as the reason and what to do.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Refusal {
    /// No argument of the value's kind starts at the line.
    NoSuchArgument,
    /// The argument has this placeholder, which a value would overwrite.
    HasPlaceholder(String),
    /// The value has this text, which the outline would fill in.
    WouldBePlaceholder(String),
    /// The value has a carriage return.
    CarriageReturn,
    /// The value has no row, or no column.
    EmptyTable,
    /// The rows of the value are not all of one length.
    RaggedTable,
    /// This cell starts or ends with white space.
    PaddedCell(String),
    /// This cell would make its row the rule under a Markdown header.
    DashCell(String),
    /// The text has the escaped forms of both fences, so neither fence can hold it.
    EscapedFences,
    /// The file already has a lint error, so it may not mean what it seems to.
    HasLintError,
    /// The new text would get a lint with this message.
    WouldTripLint(String),
    /// The file would be larger than a feature may be.
    TooLarge,
    /// The new text would not read back as it was meant to.
    WouldBeMisread,
    /// The patterns that would stay do not match the value.
    WouldNotMatch,
    /// Something that it expects is gone, and nothing is known to have taken its place.
    WouldCheckLess,
    /// With the value in it, the step would not give it to the same definition.
    WouldBeAnotherStep(String),
    /// The capture is made of several placeholders, or the value differs in the text around its one.
    SpansPlaceholders,
    /// The outline uses this placeholder elsewhere too.
    SharedPlaceholder(String),
    /// The row is in this file, which `@examples` names.
    InDataFile(String),
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const REWORD: &str = "have the step compare it in another form";
        match self {
            Self::NoSuchArgument => write!(f, "no such table or doc string starts here; check the line"),
            Self::HasPlaceholder(name) => write!(f, "it has the placeholder `{}`; edit it by hand", clip(name)),
            Self::WouldBePlaceholder(name) => {
                write!(f, "`{}` in the value would become a placeholder; rename that column", clip(name))
            }
            Self::CarriageReturn => write!(f, "the value has a carriage return; have the step remove it"),
            Self::EmptyTable => write!(f, "a table cannot be empty; use a step that expects nothing"),
            Self::RaggedTable => {
                write!(f, "the rows and any header are not all of one length; mend the header or the step")
            }
            Self::PaddedCell(cell) => {
                write!(
                    f,
                    "a cell cannot start or end with white space, as {:?} does; have the step trim it",
                    clip(cell)
                )
            }
            Self::DashCell(cell) => {
                write!(f, "Markdown would take the cell `{}` for the rule under a header; {REWORD}", clip(cell))
            }
            Self::EscapedFences => write!(f, r#"no doc string can hold both \"\"\" and \`\`\`; {REWORD}"#),
            Self::HasLintError => write!(f, "the file has a lint error, so a step may be lost; mend that first"),
            Self::WouldTripLint(message) => write!(f, "the value would trip a lint ({message}); edit it by hand"),
            Self::TooLarge => write!(f, "the file would be too large for a feature; compare less"),
            Self::WouldBeMisread => write!(f, "the value would not read back as it is; {REWORD}"),
            Self::WouldCheckLess => {
                write!(f, "something that it expects is gone, so an update would only check less; edit it by hand")
            }
            Self::WouldNotMatch => write!(f, "its patterns would not match the new value; edit it by hand"),
            Self::WouldBeAnotherStep(text) => {
                write!(f, "`{}` would not give the value to the same definition; edit it by hand", clip(text))
            }
            Self::SpansPlaceholders => write!(f, "the change is not all in one Examples cell; edit it by hand"),
            Self::SharedPlaceholder(name) => {
                write!(
                    f,
                    "the outline uses `{}` more than once; give the expected value a column of its own",
                    clip(name)
                )
            }
            Self::InDataFile(path) => write!(f, "its row is in {path}; edit that by hand"),
        }
    }
}
