//! Gherkin, in all its dialects and in Markdown.

pub mod ast;

pub(crate) mod near_miss;

mod dialect;
mod line;
mod markdown;
mod parser;

pub use dialect::{Dialect, Heading, KeywordType};
pub use line::escape_cell;
pub use parser::parse;
