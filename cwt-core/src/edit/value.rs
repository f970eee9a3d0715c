//! The content of an argument.

use serde::{Deserialize, Serialize};

/// What a table or a doc string holds.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Value {
    /// All the rows of a table, its header included.
    Rows(Vec<Vec<String>>),
    /// The text of a doc string, a step or a capture.
    Text(String),
}
