//! A step and its arguments, as step functions see them.

mod actual;
mod actual_cell;
mod assertions;
mod capture;
mod compare;
mod comparison;
mod convert;
mod doc_string;
mod failed;
mod fields;
mod json;
mod json_diff;
mod json_layout;
mod matching;
pub(crate) mod misfits;
mod names;
mod reading;
mod records;
mod step;
mod survey;
mod table;
mod updating;

pub use actual::JsonText;
pub use assertions::Matching;
pub use capture::{CapturePlace, capture_differed, capture_matched};
pub use comparison::{Comparison, Wanted};
pub(crate) use convert::convert;
pub use doc_string::{DocString, doc_string_at};
pub use failed::{FailedComparison, failed_comparisons};
pub use matching::{Vars, pattern_spans};
pub(crate) use reading::Reading;
pub use records::parameter::{CellPattern, from_cell, read_variant};
pub use step::{Step, step_at};
pub use table::{Table, TableError, table_at};
pub(crate) use updating::Updatable;
