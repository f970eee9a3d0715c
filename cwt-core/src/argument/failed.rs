//! Recognizes a failed comparison in a message. A panic's text is all that is left of one on another thread.

use super::json_diff::{JSON_DIFFERS, NOT_JSON};
use crate::diff::EXPECTED_ACTUAL;

// The opening words of each kind of failure.
pub const ROWS_DIFFER: &str = "the rows differ";
pub const TEXT_DIFFERS: &str = "the text differs";
pub const VALUE_DIFFERS: &str = "the value differs";

/// A comparison whose panic is quoted in a message. It holds the text before the panic's opening words.
pub struct FailedComparison<'m>(&'m str);

/// Finds the comparisons that have led to a failure.
pub fn failed_comparisons(message: &str) -> impl Iterator<Item = FailedComparison<'_>> {
    let found =
        [ROWS_DIFFER, TEXT_DIFFERS, VALUE_DIFFERS, JSON_DIFFERS, NOT_JSON].map(|words| message.match_indices(words));
    // Only cwt's own words are followed by a diff or a reason.
    let is_own = |&(at, words): &(usize, &str)| {
        words == NOT_JSON || message[at + words.len()..].trim_start().starts_with(EXPECTED_ACTUAL)
    };
    found.into_iter().flatten().filter(is_own).map(|(at, _)| FailedComparison(&message[..at]))
}

impl FailedComparison<'_> {
    /// The line of the argument or the step, if it is written in this file.
    pub fn line_in(&self, path: &str) -> Option<u32> {
        let (before, line) = self.0.strip_suffix(": ")?.rsplit_once(':')?;
        line.parse().ok().filter(|_| before.ends_with(path))
    }
}
