//! What a baseline calls a scenario. It has no line and no position in it, so it outlasts edits around the scenario.

use std::collections::HashMap;

use cwt_core::text::one_line;
use cwt_plan::FeatureFile;
use cwt_vm::compiler::ScenarioEntry;
use cwt_vm::names::{numbered, scenario_name};

/// For each of a file's scenarios: `[SUITE::]PATH::NAME`, then the cells of its row, and for namesakes a fingerprint.
pub fn of(file: &FeatureFile) -> Vec<String> {
    let label = file.label();
    let with_row = |entry: &ScenarioEntry| {
        let mut text = format!("{label}::{}", scenario_name(entry));
        if let Some((_, row)) = entry.origin(file.document()).row {
            text.extend(row.cells.iter().flat_map(|cell| [" | ", &cell.value]));
            text.push_str(" |");
        }
        one_line(&text).into_owned()
    };
    let mut entries: Vec<_> = file.entries.iter().map(with_row).collect();
    let mut counts = HashMap::<_, usize>::new();
    entries.iter().for_each(|entry| *counts.entry(entry.clone()).or_default() += 1);
    if counts.len() == entries.len() {
        return entries;
    }
    for (entry, key) in entries.iter_mut().zip(file.keys()).filter(|(entry, _)| counts[*entry] > 1) {
        entry.push_str(&format!(" ~{}", key.content()));
    }
    // Only exact twins are left.
    numbered(&entries)
}
