//! Test names: `[SUITE::]PATH::SCENARIO NAME`, on one line, unique, and free of line numbers.

use std::collections::{HashMap, HashSet};

use cwt_core::text::one_line;
use cwt_vm::compiler::Entry;

/// Whether a file of this name is a feature, in any letter case.
pub fn is_feature_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name.ends_with(".feature") || name.ends_with(".feature.md")
}

/// The PATH of `PATH::SCENARIO NAME`.
pub fn file_of_test(name: &str) -> Option<&str> {
    name.match_indices("::").map(|(at, _)| &name[..at]).find(|path| is_feature_name(path))
}

/// A path that starts from `folder`, as one that starts where `folder` does.
pub fn joined(folder: &str, path: &str) -> String {
    if folder.is_empty() || std::path::Path::new(path).has_root() {
        return path.to_owned();
    }
    let (mut above, mut rest): (Vec<_>, _) = (folder.split('/').collect(), path);
    while let Some(inner) = rest.strip_prefix("../")
        && above.pop().is_some()
    {
        rest = inner;
    }
    above.push(rest);
    above.join("/")
}

/// The second scenario of a name gets ` #2`, unless another is really called that.
pub fn unique_names(label: &str, entries: &[Entry]) -> Vec<String> {
    let plain = |entry: &Entry| {
        let name = one_line(entry.header.name.trim());
        format!("{}::{}", one_line(label), if name.is_empty() { "(unnamed)" } else { &name })
    };
    let names: Vec<_> = entries.iter().map(plain).collect();
    let written: HashSet<_> = names.iter().collect();
    let mut counts = HashMap::new();
    let unique = |name| loop {
        let count = counts.entry(name).or_insert(0);
        *count += 1;
        if *count == 1 {
            return String::clone(name);
        }
        let numbered = format!("{name} #{count}");
        if !written.contains(&numbered) {
            return numbered;
        }
    };
    names.iter().map(unique).collect()
}

/// IntelliJ splits a name at every `::` and drops what comes before ` - `, so libtest's JSON has
/// look-alikes in their place. Filters accept both spellings.
pub fn name_for_ide(name: &str) -> String {
    let path = file_of_test(name).unwrap_or_default();
    let scenario = name[path.len()..].trim_start_matches("::");
    format!("{path}::{}", scenario.replace("::", "∷")).replace(" - ", " – ")
}
