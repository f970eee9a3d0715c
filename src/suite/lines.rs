//! Which scenarios `FILE:LINE` selects.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use cwt_core::gherkin::ast::Title;
use cwt_plan::FeatureFile;
use cwt_vm::compiler::Origin;

/// The lines that select a scenario: its own, its row's, and those of the headings above it.
fn spans(origin: &Origin<'_>) -> impl Iterator<Item = RangeInclusive<u32>> + use<> {
    let heading = |title: &Title| title.first_line()..=title.location.line;
    let scenario = origin.scenario;
    let title = &origin.scenario.title;
    let last_line =
        scenario.steps.last().map(|step| step.last_line()).or(title.description.last().map(|prose| prose.line));
    let spans = [
        Some(heading(&origin.feature.body.title)),
        origin.rule.map(|rule| heading(&rule.title)),
        Some(title.first_line()..=last_line.unwrap_or(title.location.line)),
        origin.row.map(|(examples, _)| examples.title.first_line()..=examples.rows[0].location.line),
        origin.row.map(|(_, row)| row.location.line..=row.location.line),
    ];
    spans.into_iter().flatten()
}

/// Gives the entries that the lines select, and the lines that select none.
pub fn select_lines(file: &FeatureFile, lines: &BTreeSet<u32>) -> (Vec<usize>, BTreeSet<u32>) {
    let mut entries = Vec::new();
    let mut unused = lines.clone();
    for (number, entry) in file.entries.iter().enumerate() {
        let mut is_selected = false;
        for span in spans(&entry.origin(file.document())) {
            for line in lines.range(span.start()..).take_while(|line| span.contains(line)) {
                is_selected = true;
                unused.remove(line);
            }
        }
        entries.extend(is_selected.then_some(number));
    }
    (entries, unused)
}
