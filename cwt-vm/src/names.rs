//! The names of tests, which the runner and the editor must agree on.

use std::borrow::Cow;
use std::collections::HashMap;

use cwt_core::text::one_line;

use crate::compiler::ScenarioEntry;

/// `LABEL::SCENARIO NAME` for each entry, and no two alike.
pub fn unique_names(label: &str, entries: &[ScenarioEntry]) -> Vec<String> {
    let names: Vec<_> = entries.iter().map(|entry| format!("{}::{}", one_line(label), scenario_name(entry))).collect();
    numbered(&names)
}

/// On one line, and never empty.
pub fn scenario_name(entry: &ScenarioEntry) -> Cow<'_, str> {
    let name = entry.header.name.trim();
    one_line(if name.is_empty() { "(unnamed)" } else { name })
}

/// The second of a name gets ` #2`, unless another is really called that.
pub fn numbered(names: &[String]) -> Vec<String> {
    let mut counts: HashMap<_, usize> = HashMap::new();
    for name in names {
        counts.insert(name.as_str(), 0);
    }
    let unique = |name: &String| loop {
        let count = counts.get_mut(name.as_str()).expect("every name has been entered");
        *count += 1;
        if *count == 1 {
            return name.clone();
        }
        let numbered = format!("{name} #{count}");
        if !counts.contains_key(numbered.as_str()) {
            return numbered;
        }
    };
    names.iter().map(unique).collect()
}
