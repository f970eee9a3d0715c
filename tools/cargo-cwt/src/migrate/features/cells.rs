//! The cells of tables that cucumber-rs read in another way than Gherkin does.

use cwt_core::gherkin::ast::{Document, Row};

use super::lines::Lines;
use crate::migrate::file::Edits;

/// The version of cucumber-rs from which a backslash in a table's cell starts an escape.
const CELL_ESCAPES_SINCE: u64 = 22;

pub(super) fn port(document: &Document, minor_version: Option<u64>, lines: &Lines<'_>, edits: &mut Edits) {
    for row in tables(document) {
        if minor_version.is_some_and(|version| version < CELL_ESCAPES_SINCE) {
            keep_backslashes(row, lines, edits);
        }
        let mut cells = lines.text(row.location.line).split('|').map(|cell| cell.trim_matches([' ', '\t']));
        if cells.any(|cell| cell.trim() != cell) {
            edits.leave_to_user(
                lines.range(row.location.line).start,
                "cwt trims a no-break space or the like from the edge of a cell, and cucumber-rs kept it.\n\
                 If the step needs it, put quotes around the value, and strip them in the step.",
            );
        }
    }
    for examples in document.backgrounds_and_scenarios().flat_map(|scenario| &scenario.examples) {
        for row in examples.body() {
            // Gherkin fills in one column after the other.
            let refilled = row.cells.iter().enumerate().find_map(|(column, cell)| {
                let later = examples.rows[0].cells.iter().skip(column + 1);
                later.map(|heading| format!("<{}>", heading.value)).find(|it| cell.value.contains(it.as_str()))
            });
            if let Some(placeholder) = refilled {
                let message =
                    format!("cwt fills in the `{placeholder}` in this row too, and cucumber-rs left it as text.");
                edits.leave_to_user(lines.range(row.location.line).start, message + "\nRename that column.");
            }
        }
    }
}

fn tables(document: &Document) -> impl Iterator<Item = &Row> {
    document.backgrounds_and_scenarios().flat_map(|scenario| {
        scenario.steps.iter().flat_map(|step| &step.table).chain(scenario.examples.iter().flat_map(|it| &it.rows))
    })
}

/// Gherkin reads `\n`, `\|` and `\\` in a cell as escapes, and the older cucumber-rs passed them on as they were.
fn keep_backslashes(row: &Row, lines: &Lines<'_>, edits: &mut Edits) {
    let range = lines.range(row.location.line);
    let text = lines.text(row.location.line);
    if [r"\n", r"\|", r"\\"].iter().any(|escape| text.contains(escape)) {
        edits.replace(range, text.replace('\\', r"\\"));
    }
}
