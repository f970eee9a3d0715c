//! Finds the table rows that the grammar drops.

use std::sync::Arc;

use super::prose::indent;
use crate::diagnostic::Diagnostic;
use crate::gherkin::ast::{Examples, Row, Scenario};
use crate::source::{Location, Source};

/// A first row that lacks its first `|` is description, and the second becomes the header.
pub fn unopened_row(source: &Arc<Source>, examples: &Examples) -> Option<Diagnostic> {
    let mut lines = examples.title.description.iter().filter(|_| !source.is_markdown());
    let line = lines.find(|line| line.text.trim_end().ends_with('|'))?.line;
    Some(lost(source, line).help("start each row with `|`"))
}

fn lost(source: &Arc<Source>, line: u32) -> Diagnostic {
    Diagnostic::error("this row is read as prose, and is in no table")
        .at(source, Location { line, column: indent(source.line(line)) + 1 })
}

/// Markdown drops the rows that are indented by fewer than two or more than five spaces, and those
/// with a cell of dashes, which it takes for the rule under a header.
pub fn lost_rows(source: &Arc<Source>, scenario: &Scenario) -> impl Iterator<Item = Diagnostic> {
    // A table that is neither indented nor right under a step is the author's own illustration.
    let of_steps = scenario.steps.iter().map(|step| (step.location.line + 1, &step.table));
    let of_examples = scenario.examples.iter().map(|examples| {
        let heading = examples.title.location.line;
        (
            (heading + 1..heading + 4).find(|line| !source.line(*line).trim().is_empty()).unwrap_or(heading),
            &examples.rows,
        )
    });
    of_steps.chain(of_examples).filter_map(|(first_line, rows)| first_lost_row(source, first_line, rows))
}

fn first_lost_row(source: &Arc<Source>, first_line: u32, rows: &[Row]) -> Option<Diagnostic> {
    let is_table = |line: &u32| source.line(*line).trim_start().starts_with('|');
    let inside = rows.first().map_or(first_line, |row| row.location.line);
    let start = (1..inside).rev().take_while(is_table).last().unwrap_or(inside);
    let is_read = |line: u32| rows.binary_search_by_key(&line, |row| row.location.line).is_ok();
    let is_rule = |line: u32| {
        line == start + 1 && source.line(line).chars().all(|c| c.is_whitespace() || matches!(c, '|' | '-' | ':'))
    };
    let line = (start..).take_while(is_table).find(|line| !is_read(*line) && !is_rule(*line))?;
    let help = match indent(source.line(line)) {
        2..=5 => "a cell that holds only dashes marks the rule under a header: write that value another way",
        _ => "in Markdown, indent each row of a Gherkin table by 2 to 5 spaces",
    };
    Some(lost(source, line).help(help))
}
