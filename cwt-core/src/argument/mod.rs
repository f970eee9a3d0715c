//! The values that step functions and hooks can ask for.

mod convert;
mod deserialize;
mod diff;
mod doc_string;
mod scenario;
mod step;
mod table;

pub(crate) use convert::convert;
pub use doc_string::DocString;
pub use scenario::Scenario;
pub use step::Step;
pub use table::{Table, TableError};
