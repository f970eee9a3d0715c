//! The result of comparing a table or a doc string.

use serde::{Deserialize, Serialize};

use crate::edit::Value;

/// The file and the first line of an argument.
pub(super) type Place<'a> = (&'a str, u32);

/// A step's own table or doc string has been compared with what really happened.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    /// The argument's first line in the scenario's file.
    pub line: u32,
    /// What the argument would have to hold, or `None` if it has matched.
    pub wanted: Option<Value>,
}
