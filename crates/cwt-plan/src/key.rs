//! How a scenario is recognised in another version of its file.

use std::collections::HashMap;

use cwt_core::gherkin::ast::Document;
use cwt_project::workspace::fingerprint;
use cwt_vm::compiler::ScenarioEntry;
use serde::{Deserialize, Serialize};

/// A scenario of a file, known by what it is and not by where it is. It stays the same when other scenarios or rows
/// come, go or move, even if they have the same name.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ScenarioKey {
    /// Its name, with placeholders filled in.
    pub name: String,
    /// A fingerprint of its tags, of its own and its backgrounds' steps as they are written, and of its Examples row.
    content: String,
    /// How many exact twins come before it in the file.
    copy: usize,
}

impl ScenarioKey {
    /// The fingerprint that tells it from its namesakes.
    pub fn content(&self) -> &str {
        &self.content
    }
}

/// The key of each entry.
pub(crate) fn keys(document: &Document, entries: &[ScenarioEntry]) -> Vec<ScenarioKey> {
    let mut copies = HashMap::new();
    let key = |entry: &ScenarioEntry| {
        let name = entry.header.name.clone();
        let content = content(document, entry);
        let copy = *copies.entry((name.clone(), content.clone())).and_modify(|copy| *copy += 1).or_insert(0);
        ScenarioKey { name, content, copy }
    };
    entries.iter().map(key).collect()
}

fn content(document: &Document, entry: &ScenarioEntry) -> String {
    let origin = entry.origin(document);
    // The tags that settings add are left out, since another profile runs the same scenario.
    let tags: Vec<_> = origin.tags().into_iter().flatten().map(|tag| &*tag.name).collect();
    let mut lines = vec![tags.join(" ")];
    for step in origin.background_steps().chain(&origin.scenario.steps) {
        let texts: Vec<_> = step.templates().map(|(text, _)| text).collect();
        lines.push(format!("{}{} {}", step.keyword, step.table.len(), texts.join("\0")));
    }
    if let Some((examples, row)) = origin.row {
        let cells = examples.rows[0].cells.iter().zip(&row.cells);
        lines.extend(cells.map(|(heading, cell)| format!("{}\0{}", heading.value, cell.value)));
    }
    fingerprint(&lines.join("\0\n"))
}

#[cfg(test)]
mod tests {
    use cwt_core::source::Source;

    use super::*;

    fn keys_of(body: &str) -> Vec<ScenarioKey> {
        let document = cwt_core::gherkin::parse(&Source::new("a.feature", format!("Feature: F\n{body}"))).unwrap();
        keys(&document, &cwt_vm::compiler::entries(&document).unwrap())
    }

    #[test]
    fn a_row_keeps_its_key_wherever_it_stands() {
        let rows = |rows: &str| keys_of(&format!("Scenario: O\n* <x>\nExamples:\n|x|\n{rows}"));
        let before = rows("|a|\n|b|");
        let after = rows("|new|\n| b |\n|a|\n|a|");
        assert_eq!([&after[2], &after[1]], [&before[0], &before[1]]);
        assert!(!before.contains(&after[0]) && !before.contains(&after[3]));
    }

    #[test]
    fn whatever_changes_what_a_scenario_does_changes_its_key() {
        let bodies = [
            "Scenario: A\n* x",
            "Scenario: B\n* x",
            "Scenario: A\n* y",
            "Scenario: A\nThen x",
            "@tag\nScenario: A\n* x",
            "Background:\n* y\nScenario: A\n* x",
            "Scenario: A\n* x\n|a|b|",
            "Scenario: A\n* x\n|a|\n|b|",
            "Scenario: A\n* x\n```\na\n```",
        ];
        let keys: std::collections::BTreeSet<_> = bodies.into_iter().flat_map(keys_of).collect();
        assert_eq!(keys.len(), bodies.len());
    }
}
