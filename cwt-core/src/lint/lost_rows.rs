//! Finds the table rows that Markdown's grammar drops: those indented by fewer than two or more
//! than five spaces, and those with a cell of dashes, which it takes for the rule under a header.

use std::sync::Arc;

use crate::diagnostic::Diagnostic;
use crate::gherkin::ast::{Row, Scenario};
use crate::source::{Location, Source};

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
    let indent = source.line(line).chars().take_while(|c| c.is_whitespace()).count() as u32;
    let help = match indent {
        2..=5 => "a cell that holds only dashes marks the rule under a header: write that value another way",
        _ => "in Markdown, indent each row of a Gherkin table by 2 to 5 spaces",
    };
    Some(
        Diagnostic::error("this row is read as prose, and is in no table")
            .at(source, Location { line, column: indent + 1 })
            .help(help),
    )
}
