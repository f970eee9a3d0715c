//! Finds a line of a file by its number.

use std::ops::Range;

/// A file's lines by their numbers, without their line ends.
pub struct Lines<'t> {
    whole: &'t str,
    starts: Vec<usize>,
}

impl<'t> Lines<'t> {
    pub fn of(whole: &'t str) -> Self {
        Self { whole, starts: [0].into_iter().chain(whole.match_indices('\n').map(|(at, _)| at + 1)).collect() }
    }

    pub fn text(&self, line: u32) -> &'t str {
        self.whole[self.starts[line as usize - 1]..].lines().next().unwrap_or_default()
    }

    pub fn range(&self, line: u32) -> Range<usize> {
        let start = self.starts[line as usize - 1];
        start..start + self.text(line).len()
    }
}
