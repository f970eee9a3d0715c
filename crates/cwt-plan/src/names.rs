//! Test names: `[SUITE::]PATH::SCENARIO NAME`, on one line, unique, and free of line numbers.

use cwt_project::features::{is_feature_name, is_in_memory};
pub use cwt_vm::names::unique_names;

/// `[SUITE::]PATH`. A suite without a name adds nothing.
pub fn label(suite: &str, path: &str) -> String {
    if suite.is_empty() { path.to_owned() } else { format!("{suite}::{path}") }
}

/// The PATH of `PATH::SCENARIO NAME`.
pub fn file_of_test(name: &str) -> Option<&str> {
    name.match_indices("::").map(|(at, _)| &name[..at]).find(|path| is_feature_name(path))
}

/// A path that starts from `folder`, as one that starts where `folder` does.
pub fn joined(folder: &str, path: &str) -> String {
    if folder.is_empty() || is_in_memory(path) || std::path::Path::new(path).has_root() {
        return path.to_owned();
    }
    let (mut above, mut rest): (Vec<_>, _) = (folder.split('/').collect::<Vec<_>>(), path);
    while let Some(inner) = rest.strip_prefix("../")
        && above.pop_if(|name| *name != "..").is_some()
    {
        rest = inner;
    }
    above.push(rest);
    above.join("/")
}

/// IntelliJ splits a name at every `::`, drops what comes before ` - `, and misreads every escape in JSON, which for `"`
/// loses the test. So libtest's JSON has look-alikes in their place. Filters accept both spellings.
pub fn name_for_ide(name: &str) -> String {
    let path = file_of_test(name).unwrap_or_default();
    let scenario = name[path.len()..].trim_start_matches("::");
    let name = format!("{path}::{}", scenario.replace("::", "∷"));
    name.replace(" - ", " – ").replace('"', "″").replace('\\', "∖").replace('\t', "⇥")
}

/// Whether it has one of the look-alikes of [`name_for_ide`].
pub fn has_ide_spelling(word: &str) -> bool {
    word.contains(['∷', '–', '″', '∖', '⇥'])
}
