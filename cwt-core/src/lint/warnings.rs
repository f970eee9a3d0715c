//! Warns of what is legal but runs nothing, or less than it seems to.

use std::collections::BTreeSet;

use super::{outlines, policy_tags};
use crate::diagnostic::{Diagnostic, clip};
use crate::gherkin::ast::{Document, Examples, Row, Scenario};
use crate::placeholder::placeholders;
use crate::source::Location;

/// How many unknown placeholders of one outline are compared with its columns.
const MAX_COMPARED: usize = 50;

/// Every warning about a file, in no particular order.
pub fn warnings(document: &Document) -> Vec<Diagnostic> {
    let mut found = Warnings { document, list: policy_tags::likely_typos(document) };
    if document.sections().all(|section| section.scenarios.is_empty()) {
        let location =
            document.sections().next().map_or(Location { line: 1, column: 1 }, |section| section.title.location);
        found.warn(location, "this file has no scenarios".into(), "add one, or delete the file".into());
    }
    for section in document.sections() {
        // These have an error of their own, and to add steps would not mend them.
        let meant_as_examples: BTreeSet<_> =
            outlines::meant_as_examples(section).iter().map(|mistake| mistake.heading.location.line).collect();
        for scenario in &section.scenarios {
            if !scenario.steps.is_empty() || !meant_as_examples.contains(&scenario.title.location.line) {
                found.check_scenario(scenario);
            }
        }
        for scenario in section.background.iter().chain(&section.scenarios) {
            for step in &scenario.steps {
                found.check_table(&step.table);
            }
        }
    }
    found.list
}

struct Warnings<'d> {
    document: &'d Document,
    list: Vec<Diagnostic>,
}

impl Warnings<'_> {
    fn warn(&mut self, location: Location, message: String, help: String) {
        self.list.push(Diagnostic::warning(message).at(&self.document.source, location).help(help));
    }

    fn check_table(&mut self, rows: &[Row]) {
        // In Markdown such a row looks whole when it is rendered, so there it is an error.
        if let Some(row) = rows.iter().find(|row| row.has_trailing_text)
            && !self.document.source.is_markdown()
        {
            let message = "the text after this row's last `|` is in no cell";
            let warning = Diagnostic::warning(message).at(&self.document.source, row.location);
            let written = self.document.source.line(row.location.line).trim();
            self.list.push(warning.help("end the row with `|`").replacing(written, format!("{written} |")));
        }
    }

    fn check_scenario(&mut self, scenario: &Scenario) {
        if scenario.steps.is_empty() {
            let message = "this scenario has no steps, so it counts as skipped";
            self.warn(scenario.title.location, message.into(), "add steps, or tag it `@ignore`".into());
        }
        if scenario.examples.is_empty() {
            return;
        }
        let mut used = BTreeSet::new();
        let first_uses: Vec<_> = scenario
            .templates()
            .flat_map(|(text, location)| placeholders(text).map(move |name| (name, location)))
            .filter(|(name, _)| used.insert(*name))
            .collect();
        for examples in &scenario.examples {
            if examples.file.is_none() {
                self.check_table(&examples.rows);
            }
            if examples.body().is_empty() {
                let message = "these examples have no rows, so they run nothing";
                self.warn(examples.title.location, message.into(), "add a row of values under a header row".into());
            } else {
                self.check_columns(examples, &first_uses, &used);
            }
        }
    }

    fn check_columns(&mut self, examples: &Examples, first_uses: &[(&str, Location)], used: &BTreeSet<&str>) {
        let header = &examples.rows[0].cells;
        let mut columns = BTreeSet::new();
        let repeated = header.iter().filter(|cell| !cell.value.is_empty() && !columns.insert(&*cell.value)).last();
        if let Some(cell) = repeated.filter(|cell| used.contains(&*cell.value)) {
            let message = format!("an earlier column is also named `{}`, so this one is never used", clip(&cell.value));
            self.warn(cell.location, message, "give each column its own name".into());
        }
        // A value may itself hold a placeholder for a later column.
        let values = examples.body().iter().flat_map(|row| &row.cells);
        let nested: BTreeSet<_> = values.flat_map(|cell| placeholders(&cell.value)).collect();
        let is_used = |name: &str| used.contains(name) || nested.contains(name) || name.contains(['<', '>']);
        // A column with a blank heading holds remarks for the reader.
        let mut unused: Vec<_> = header.iter().filter(|cell| !cell.value.is_empty() && !is_used(&cell.value)).collect();
        for (name, location) in first_uses.iter().filter(|(name, _)| !columns.contains(name)).take(MAX_COMPARED) {
            if let Some(column) = header.iter().take(MAX_COMPARED).find(|cell| nearly_equal(name, &cell.value)) {
                let message = format!("no column is named `{name}`, so `<{name}>` stays as it is");
                let meant = format!("<{}>", column.value);
                let warning = Diagnostic::warning(message).at(&self.document.source, *location);
                self.list.push(warning.help(format!("did you mean `{meant}`?")).replacing(&format!("<{name}>"), meant));
                unused.retain(|cell| cell.value != column.value);
            }
        }
        if let Some(first) = unused.first() {
            let names: Vec<_> = unused.iter().map(|cell| format!("`{}`", cell.value)).collect();
            let message = format!(
                "no step uses the column{} {}",
                if names.len() > 1 { "s" } else { "" },
                clip(&names.join(", "))
            );
            self.warn(
                first.location,
                message,
                format!("write `<{}>` in a step or in the outline's name", clip(&first.value)),
            );
        }
    }
}

fn nearly_equal(placeholder: &str, column: &str) -> bool {
    let plain = |name: &str| name.to_lowercase().replace([' ', '_', '-'], "");
    placeholder.len() < 100 && column.len() < 100 && {
        let slack = match column.chars().count() {
            0..=2 => 0,
            3..=7 => 1,
            _ => 2,
        };
        strsim::osa_distance(&plain(placeholder), &plain(column)) <= slack
    }
}
