//! Finds what is valid Gherkin but runs less than its author meant.

mod lost;
mod lost_rows;
mod near_miss;
mod prose;
mod warnings;

pub use lost::lost_lines;
pub(crate) use near_miss::keyword_advice;
pub use warnings::warnings;
