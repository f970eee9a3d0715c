//! The names of tests, which the runner and the editor must agree on.

use std::collections::HashMap;

use cwt_core::text::one_line;

use crate::compiler::ScenarioEntry;

/// The second scenario of a name gets ` #2`, unless another is really called that.
pub fn unique_names(label: &str, entries: &[ScenarioEntry]) -> Vec<String> {
    let plain = |entry: &ScenarioEntry| {
        let name = one_line(entry.header.name.trim());
        format!("{}::{}", one_line(label), if name.is_empty() { "(unnamed)" } else { &name })
    };
    let names: Vec<_> = entries.iter().map(plain).collect();
    let mut counts: HashMap<_, usize> = HashMap::new();
    for name in &names {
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
