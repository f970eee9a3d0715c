//! Finds what is valid Gherkin but runs less than its author meant.

mod lost;
mod near_miss;
mod warnings;

pub use lost::lost_lines;
pub(crate) use near_miss::keyword_advice;
pub use warnings::warnings;
