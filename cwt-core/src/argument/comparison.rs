//! The result of comparing a table, a doc string or a capture.

use serde::{Deserialize, Serialize};

use crate::edit::{Refusal, Value};

/// The file and the first line of an argument.
pub(super) type Place<'a> = (&'a str, u32);

/// A step's own table, doc string or capture has been compared with what really happened.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    /// The first line of the table or doc string in the scenario's file, or the line of a capture's step.
    pub line: u32,
    /// The position of a capture among those of its step.
    pub capture: Option<usize>,
    /// What it would have to hold.
    pub wanted: Wanted,
}

/// What an expectation would have to hold for its step to pass.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Wanted {
    /// It has matched.
    Same,
    /// This.
    Value(Value),
    /// No such value is known.
    Refused(Refusal),
}
