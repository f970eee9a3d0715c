//! The small languages inside cwt's attributes: step patterns and tag expressions.
//!
//! The macros read them to reject mistakes at compile time, and the runner reads them to match.
//! This crate is an inner part of `cwt-bdd`, and its API may change with any release.

pub mod alternatives;
pub mod expression;
pub mod parameter;
pub mod regex;
pub mod tags;

mod skeleton;
mod summary;

pub use skeleton::{HOLE, fold};
pub use summary::PatternSummary;

/// Why a pattern or a tag expression cannot be read.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SyntaxError(String);

impl std::fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for SyntaxError {}
