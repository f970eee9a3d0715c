//! A step and its arguments, as step functions see them.

mod compare;
mod comparison;
mod convert;
mod doc_string;
mod floats;
mod json;
mod json_layout;
pub(crate) mod misfits;
mod names;
mod reading;
mod records;
mod step;
mod table;
mod updating;

pub use compare::{FailedComparison, failed_comparisons};
pub use comparison::Comparison;
pub(crate) use convert::convert;
pub use doc_string::{DocString, doc_string_at};
pub(crate) use reading::Reading;
pub use records::parameter::{CellPattern, from_cell, read_variant};
pub use step::{Step, step_at};
pub use table::{Table, TableError, table_at};
pub(crate) use updating::Updatable;
