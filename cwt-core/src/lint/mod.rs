//! Finds what is valid Gherkin but runs less than its author meant.

mod lost;
mod lost_rows;
mod prose;
mod warnings;

pub use lost::lost_lines;
pub use warnings::warnings;
