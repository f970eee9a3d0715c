//! Finds what is dropped under a step or an Examples heading: rows, doc strings, and the rest of a step's text.

use super::tags::{is_blank_or_well_formed, is_tag_line};
use crate::diagnostic::Diagnostic;
use crate::gherkin::ast::{Document, Row, Scenario};
use crate::gherkin::line::Line;
use crate::gherkin::markdown::{self, after_hashes};
use crate::gherkin::near_miss::near_heading;
use crate::lint::problems::{LOST_ROW, error_at};
use crate::lint::prose::{Marker, split_marker};

/// Lines of a scenario that the grammar has read.
#[derive(Clone, Copy)]
struct Part {
    kind: Kind,
    first_line: u32,
    last_line: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Step,
    DocString,
    ExamplesHeading,
    FirstRow,
    LaterRow,
}

impl Part {
    fn is_row(self) -> bool {
        matches!(self.kind, Kind::FirstRow | Kind::LaterRow)
    }
}

pub fn dropped_arguments(document: &Document) -> Vec<Diagnostic> {
    let end_of_file = document.source.text.lines().count() as u32 + 1;
    let mut errors = Vec::new();
    for scenario in document.backgrounds_and_scenarios() {
        let tables = scenario.steps.iter().map(|step| &step.table).chain(scenario.examples.iter().map(|it| &it.rows));
        errors.extend(tables.filter_map(|rows| unclosed_row(document, rows)));
        let parts = parts_of(scenario);
        for (index, &above) in parts.iter().enumerate() {
            let below = parts.get(index + 1);
            let end = below.map_or(end_of_file, |below| below.first_line);
            if above.last_line + 1 < end {
                let gap = Gap { document, above, end, ends_at_row: below.is_some_and(|below| below.is_row()) };
                errors.extend(gap.lost_examples_heading().or_else(|| gap.first_dropped_line()));
            }
        }
    }
    errors
}

/// Markdown shows the last cell of a row that lacks its last `|`, but the grammar drops it.
fn unclosed_row(document: &Document, rows: &[Row]) -> Option<Diagnostic> {
    let row = rows.iter().find(|row| row.has_trailing_text)?;
    Some(error_at(document, row.location, "this row has no last `|`, so its last cell is dropped", "end it with `|`"))
}

/// The steps, arguments and Examples of a scenario, in file order.
fn parts_of(scenario: &Scenario) -> Vec<Part> {
    let one_line = |kind, line| Part { kind, first_line: line, last_line: line };
    let row = |(index, row): (usize, &Row)| {
        one_line(if index == 0 { Kind::FirstRow } else { Kind::LaterRow }, row.location.line)
    };
    let mut parts = Vec::new();
    for step in &scenario.steps {
        parts.push(one_line(Kind::Step, step.location.line));
        parts.extend(step.table.iter().enumerate().map(row));
        if let Some(doc) = &step.doc_string {
            parts.push(Part { kind: Kind::DocString, first_line: doc.location.line, last_line: doc.last_line });
        }
    }
    for examples in &scenario.examples {
        parts.push(one_line(Kind::ExamplesHeading, examples.title.location.line));
        parts.extend(examples.rows.iter().enumerate().map(row));
    }
    parts.sort_by_key(|part| part.first_line);
    parts
}

/// The lines that the grammar has passed over under one part.
struct Gap<'d> {
    document: &'d Document,
    above: Part,
    /// The first line of the scenario's next part, or else the line after the file's last.
    end: u32,
    ends_at_row: bool,
}

impl Gap<'_> {
    /// The lines that are neither blank nor tags.
    fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        let lines = (self.above.last_line + 1..self.end).map(|number| Line::at(&self.document.source, number));
        lines.filter(|line| !is_blank_or_well_formed(line))
    }

    /// The rows under a mistyped heading become a step's table, or join the Examples above.
    fn lost_examples_heading(&self) -> Option<Diagnostic> {
        if !self.ends_at_row || self.above.kind == Kind::ExamplesHeading {
            return None;
        }
        let line = self.lines().find(|line| {
            let (marker, text) = split_marker(line.text, true);
            let is_set_out_as_heading = matches!(marker, Marker::Heading | Marker::Emphasis);
            !text.starts_with('|')
                && near_heading(self.document.dialect, text).is_some_and(|near| near.has_colon || is_set_out_as_heading)
        })?;
        let message = "this looks like a heading, but it is read as prose, so the rows under it join what is above it";
        let help = "did you mean `### Examples:`?\nif it is prose, reword it";
        Some(error_at(self.document, line.location(0), message, help))
    }

    fn first_dropped_line(&self) -> Option<Diagnostic> {
        // What stands under another heading is not the scenario's.
        let mut lines = self.lines().take_while(|line| after_hashes(line.text).is_none()).peekable();
        let mut next_line = self.above.last_line + 1;
        if let Some(rule) = lines.next_if(|line| self.above.kind == Kind::FirstRow && is_rule(line.text)) {
            next_line = rule.number + 1;
        }
        lines.enumerate().find_map(|(index, line)| {
            let is_first = index == 0;
            let is_attached = line.number == next_line && !starts_a_block(&line);
            let (message, help) = if is_first && matches!(line.text.get(..3), Some("\"\"\"" | "~~~")) {
                ("this block is read as prose, and is no doc string", "in Markdown, fence a doc string with ```")
            } else if self.is_lost_row(&line, is_first, is_attached) {
                (LOST_ROW, row_advice(&line))
            } else if is_attached && self.above.kind == Kind::Step && self.is_indented_under_step(&line) {
                (
                    "this line continues the step above it, but only a step's first line is read",
                    "write the step on one line\nif it is prose, put a blank line above it",
                )
            } else {
                return None;
            };
            Some(error_at(self.document, line.location(0), message, help))
        })
    }

    fn is_indented_under_step(&self, line: &Line<'_>) -> bool {
        line.indent > Line::at(&self.document.source, self.above.first_line).indent
    }

    /// A table that is not indented, and has prose above it, is the author's own illustration.
    fn is_lost_row(&self, line: &Line<'_>, is_first: bool, is_attached: bool) -> bool {
        if !line.text.contains('|') {
            // Markdown shows any text right under a table as one more row.
            return is_attached && self.above.is_row();
        }
        let is_in_table = line.text.starts_with('|')
            || line.text.trim_end().ends_with('|')
            || is_rule(Line::at(&self.document.source, line.number + 1).text);
        let lacks_table = self.above.kind == Kind::ExamplesHeading && !self.ends_at_row;
        let is_right_above_row = self.ends_at_row && line.number + 1 == self.end;
        is_attached || is_right_above_row || (is_in_table && (is_first || line.indent > 0 || lacks_table))
    }
}

/// Whether the line is the `|---|` under a header, with or without its outer bars.
fn is_rule(text: &str) -> bool {
    text.contains('-') && text.chars().all(|c| c.is_whitespace() || matches!(c, '|' | '-' | ':'))
}

/// Whether Markdown starts something new at this line, even with no blank line above it.
fn starts_a_block(line: &Line<'_>) -> bool {
    matches!(split_marker(line.text, true).0, Marker::ListItem | Marker::Heading)
        || [">", "<!--", "</", "![", "---", "***", "___", "```"].iter().any(|start| line.text.starts_with(start))
        || is_tag_line(line)
        || !markdown::tags(line).is_empty()
}

fn row_advice(line: &Line<'_>) -> &'static str {
    match line.indent {
        _ if !line.text.starts_with('|') => {
            "start and end each row with `|`\nif it is prose, put a blank line above it"
        }
        2..=5 => {
            "a cell that holds only dashes marks the rule under a header: write that value another way\n\
             if this is a second table, give it a step or an Examples heading of its own"
        }
        _ => {
            "in Markdown, indent each row of a Gherkin table by 2 to 5 spaces\n\
             if the table is only for the reader, do not indent it, and put a line of prose above it"
        }
    }
}
