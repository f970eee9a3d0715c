//! Lines up the bars of a table.

use cwt_core::gherkin::WrittenRow;
use cwt_core::text::{MAX_PADDED, width};

use super::white_space::trim;

/// The rows without their indentation. A cell stays as it is written, so an escape takes two columns.
pub fn aligned<'s>(lines: impl Iterator<Item = &'s str>) -> Vec<String> {
    let rows: Vec<_> = lines.map(WrittenRow::of).collect();
    let mut widths = vec![0; rows.iter().map(|row| row.cells.len()).max().unwrap_or(0)];
    for row in &rows {
        for (widest, cell) in widths.iter_mut().zip(row.unpadded_cells()) {
            *widest = width(cell).min(MAX_PADDED).max(*widest);
        }
    }
    let line = |row: &WrittenRow<'_>| {
        let mut line = String::from("|");
        for (widest, cell) in widths.iter().zip(row.unpadded_cells()) {
            line.extend([" ", cell, &" ".repeat(widest.saturating_sub(width(cell))), " |"]);
        }
        match trim(row.remark) {
            "" => line,
            remark => format!("{line} {remark}"),
        }
    };
    rows.iter().map(line).collect()
}

/// Whether the line is like the `|---|:-:|` under a Markdown table's header.
pub fn is_markdown_rule(line: &str) -> bool {
    let line = trim(line);
    line.starts_with('|') && line.contains('-') && line.chars().all(|c| matches!(c, '|' | '-' | ':' | ' ' | '\t'))
}
