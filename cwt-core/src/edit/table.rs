//! Writes rows in place of a table's, in the layout that its author chose.

use super::Refusal;
use super::lines::Replacement;
use crate::diff::counterparts;
use crate::gherkin::ast::Row;
use crate::gherkin::line::Line;
use crate::gherkin::{WrittenRow, escape_cell, markdown};
use crate::source::Source;
use crate::text::{MAX_PADDED, width};

pub fn values(rows: &[Row]) -> Vec<Vec<String>> {
    rows.iter().map(|row| row.cells.iter().map(|cell| cell.value.clone()).collect()).collect()
}

/// The new rows must have passed [`check`].
pub fn replacements(source: &Source, old: &[Row], rows: &[Vec<String>]) -> Vec<Replacement> {
    let written: Vec<_> = old.iter().map(|row| WrittenRow::of(source.line(row.location.line))).collect();
    let old_rows = values(old);
    let layout = Layout::of(&written, rows);
    let mut replacements: Vec<_> =
        old.iter().map(|row| Replacement { line: row.location.line, with: vec![] }).collect();

    // The row above a Markdown rule is the header, so no other row may take its place.
    let rule = rule_under_header(source, old);
    let header_rows = usize::from(rule.is_some());
    let equal_cells = |old: usize, new: usize| {
        old_rows[header_rows + old].iter().zip(&rows[header_rows + new]).filter(|(one, other)| one == other).count()
    };
    let below = counterparts(&old_rows[header_rows..], &rows[header_rows..], equal_cells);
    let all = (0..header_rows).map(Some).chain(below.into_iter().map(|at| Some(at? + header_rows)));
    let mut rule = rule.map(|line| Replacement { line: line.number, with: vec![layout.rule(line.whole, &written[0])] });

    // A row that is added follows the last one that has been placed, so a comment stays above its own row.
    let mut last_placed = 0;
    for (row, counterpart) in rows.iter().zip(all) {
        last_placed = counterpart.unwrap_or(last_placed);
        let neighbour = &written[last_placed];
        let cells = row.iter().enumerate().map(|(column, value)| {
            let stays = layout.has_same_columns && counterpart.is_some_and(|at| old_rows[at][column] == *value);
            if stays { layout.widened(column, neighbour.cells[column]) } else { layout.new_cell(column, value) }
        });
        let line = join(neighbour.indent, cells, if counterpart.is_some() { neighbour.remark } else { "" });
        match &mut rule {
            Some(rule) if last_placed == 0 && counterpart.is_none() => rule.with.push(line),
            _ => replacements[last_placed].with.push(line),
        }
    }
    replacements.extend(rule);
    replacements
}

/// Refuses rows that no table can hold.
pub fn check(rows: &[Vec<String>], is_markdown: bool) -> Result<(), Refusal> {
    let columns = rows.first().map_or(0, Vec::len);
    if rows.iter().any(|row| row.len() != columns) {
        return Err(Refusal::RaggedTable);
    }
    if columns == 0 {
        return Err(Refusal::EmptyTable);
    }
    for value in rows.iter().flatten() {
        let alone = format!("| {} |", escape_cell(value));
        let line = Line::new(1, &alone);
        if line.row().cells[0].value != *value {
            return Err(Refusal::PaddedCell(value.clone()));
        }
        if is_markdown && markdown::is_separator(&line) {
            return Err(Refusal::DashCell(value.clone()));
        }
    }
    Ok(())
}

fn rule_under_header<'s>(source: &'s Source, rows: &[Row]) -> Option<Line<'s>> {
    let number = rows[0].location.line + 1;
    Some(Line::new(number, source.line(number))).filter(|line| source.is_markdown() && markdown::is_separator(line))
}

fn join(indent: &str, cells: impl Iterator<Item = String>, remark: &str) -> String {
    format!("{indent}|{}{remark}", cells.map(|cell| cell + "|").collect::<String>())
}

/// How the new table is laid out.
struct Layout {
    /// Empty if the old table's bars do not line up. Then no cell is padded.
    columns: Vec<Column>,
    column_count: usize,
    has_same_columns: bool,
    /// What parts a value from the bar on each side.
    margin: &'static str,
}

struct Column {
    /// From bar to bar. It is the old width, unless a new value needs more.
    width: usize,
    is_right_aligned: bool,
}

impl Layout {
    fn of(old: &[WrittenRow<'_>], rows: &[Vec<String>]) -> Self {
        let column_count = rows[0].len();
        let first = &old[0];
        let has_same_columns = first.cells.len() == column_count;
        let is_tight = old.iter().flat_map(|row| &row.cells).all(|cell| !cell.starts_with(' ') || cell.trim() == "");
        let margin = if is_tight && first.cells.iter().any(|cell| cell.trim() != "") { "" } else { " " };
        let column = |at: usize| {
            let needed = rows.iter().map(|row| width(&escape_cell(&row[at]))).filter(|width| *width <= MAX_PADDED);
            let needed = needed.max().unwrap_or_default() + 2 * margin.len();
            if !has_same_columns {
                return Column { width: needed, is_right_aligned: false };
            }
            // A heading often stands on the left above numbers that stand on the right.
            let mut values = old.iter().skip(1).map(|row| row.cells[at]).filter(|cell| cell.trim() != "");
            let is_right_aligned = values.clone().any(|cell| cell.starts_with("  ")) && values.all(ends_at_bar);
            Column { width: needed.max(width(first.cells[at])), is_right_aligned }
        };
        // Some editors line up bars by counting characters, whatever their width.
        let is_aligned_by = |measure: fn(&str) -> usize| {
            old.iter().all(|row| row.cells.iter().zip(&first.cells).all(|(one, other)| measure(one) == measure(other)))
        };
        let is_aligned = is_aligned_by(width) || is_aligned_by(|cell| cell.chars().count());
        let columns = if is_aligned || !has_same_columns { (0..column_count).map(column).collect() } else { vec![] };
        Self { columns, column_count, has_same_columns, margin }
    }

    fn new_cell(&self, column: usize, value: &str) -> String {
        self.widened(column, &[self.margin, &escape_cell(value), self.margin].concat())
    }

    fn widened(&self, column: usize, cell: &str) -> String {
        let Some(column) = self.columns.get(column) else { return cell.to_owned() };
        let padding = " ".repeat(column.width.saturating_sub(width(cell)));
        if column.is_right_aligned && ends_at_bar(cell) { padding + cell } else { cell.to_owned() + &padding }
    }

    /// The rule under a Markdown header. Its dashes are drawn out to the bars, if they have reached them so far.
    fn rule(&self, line: &str, header: &WrittenRow<'_>) -> String {
        let old = WrittenRow::of(line);
        let is_drawn_out = old.cells.iter().map(|cell| cell.len()).eq(header.cells.iter().map(|cell| width(cell)));
        if self.has_same_columns && !is_drawn_out {
            return line.to_owned();
        }
        let cells = (0..self.column_count).map(|at| {
            let cell = if self.has_same_columns { old.cells[at] } else { &[self.margin, "-", self.margin].concat() };
            let missing = self.columns.get(at).map_or(0, |column| column.width.saturating_sub(cell.len()));
            cell.replacen('-', &"-".repeat(missing + 1), 1)
        });
        join(old.indent, cells, old.remark)
    }
}

/// Whether no more than a margin follows the cell's value.
fn ends_at_bar(cell: &str) -> bool {
    !cell.ends_with("  ")
}
