//! Tells whether a scenario is the one that it was before its file was saved.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use cwt_core::gherkin::ast::Row;
use cwt_plan::FeatureFile;

use cwt_results::saved::watch::Key;

/// The key of each of a file's scenarios. Lines, layout, comments and descriptions are no part of it.
pub fn keys(file: &FeatureFile, runner: &str) -> Vec<Key> {
    let label = file.label();
    let mut copies: HashMap<u64, u32> = HashMap::new();
    let key = |entry: &cwt_vm::compiler::ScenarioEntry| {
        let (origin, mut hasher) = (entry.origin(file.document()), DefaultHasher::new());
        (runner, &label, &entry.header.name, &entry.header.tags).hash(&mut hasher);
        for step in origin.background_steps().chain(&origin.scenario.steps) {
            (step.keyword, &*step.text).hash(&mut hasher);
            step.doc_string.as_ref().map(|doc| (&doc.media_type, &doc.content)).hash(&mut hasher);
            hash_rows(&step.table, &mut hasher);
        }
        if let Some((examples, row)) = origin.row {
            hash_rows([&examples.rows[0], row], &mut hasher);
        }
        // A scenario that has just been pasted is new, though it equals an old one.
        copies.entry(hasher.finish()).and_modify(|count| *count += 1).or_default().hash(&mut hasher);
        hasher.finish()
    };
    file.entries.iter().map(key).collect()
}

fn hash_rows<'d>(rows: impl IntoIterator<Item = &'d Row>, hasher: &mut DefaultHasher) {
    for row in rows {
        row.cells.len().hash(hasher);
        row.cells.iter().for_each(|cell| cell.value.hash(hasher));
    }
}
