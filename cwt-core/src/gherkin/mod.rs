//! Gherkin, in all its dialects and in Markdown.

pub mod ast;
pub mod policy_tag;

pub(crate) mod line;
pub(crate) mod markdown;
pub(crate) mod near_miss;
pub(crate) mod space;
pub(crate) mod syntax;

mod data_rows;
mod dialect;
mod parser;
mod written;

pub use dialect::{Dialect, Heading, KeywordType};
pub use line::escape_cell;
pub use parser::{parse, parse_tolerantly};
pub use space::is_space;
pub use written::WrittenRow;
