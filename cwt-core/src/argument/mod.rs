//! A step and its arguments, as step functions see them.

mod convert;
mod deserialize;
mod diff;
mod doc_string;
mod step;
mod table;

pub(crate) use convert::convert;
pub use doc_string::{DocString, doc_string_at};
pub use step::Step;
pub use table::{Table, TableError, table_at};
