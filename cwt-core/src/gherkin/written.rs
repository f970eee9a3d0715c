//! Lines as their author wrote them, for the tools that write a feature back.

use super::line::is_cell_padding;
use super::space::is_space;

/// A row's line, cut at its bars.
pub struct WrittenRow<'s> {
    /// What comes before the first bar.
    pub indent: &'s str,
    /// With their padding and their escapes.
    pub cells: Vec<&'s str>,
    /// What follows the last bar.
    pub remark: &'s str,
}

impl<'s> WrittenRow<'s> {
    /// Cuts up a line that starts with `|`, after any indentation.
    pub fn of(line: &'s str) -> Self {
        let (indent, row) = line.split_at(line.len() - line.trim_start_matches(is_space).len());
        let mut is_escaped = false;
        let is_bar = |c: char| {
            let is_bar = c == '|' && !is_escaped;
            is_escaped = c == '\\' && !is_escaped;
            is_bar
        };
        let mut cells: Vec<_> = row[1..].split(is_bar).collect();
        let remark = cells.pop().unwrap_or_default();
        Self { indent, cells, remark }
    }

    /// The cells without their padding, but still with their escapes.
    pub fn unpadded_cells(&self) -> impl Iterator<Item = &'s str> {
        self.cells.iter().map(|cell| cell.trim_matches(is_cell_padding))
    }
}
