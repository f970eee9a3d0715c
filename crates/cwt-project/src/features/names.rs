//! Files that only look like features, and files that were probably meant to be.

use std::path::Path;

/// Whether a file of this name is a feature, in any letter case.
pub fn is_feature_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name.ends_with(".feature") || name.ends_with(".feature.md")
}

/// Whether a run takes this file for a feature.
pub fn is_feature(path: &Path) -> bool {
    path.file_name().map(|name| name.to_string_lossy()).is_some_and(|it| is_feature_name(&it) && !is_companion(&it))
}

/// Whether `@examples` can name this file.
pub fn is_data_file(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("csv") || ending.eq_ignore_ascii_case("tsv"))
}

/// Whether an editor or macOS has left this file beside a real one.
pub fn is_companion(name: &str) -> bool {
    name.starts_with("._") || name.starts_with(".#")
}

/// Whether a file or folder is hidden or downloaded, and so is more likely a tool's than the user's.
pub fn is_hidden_or_downloaded(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".") || name == "node_modules")
}

/// Whether a name has an ending such as `.json` or `.so.1`, which `shared` and `v1.2` have not.
pub fn is_file_like(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.split('.').skip(1).any(|ending| ending.starts_with(char::is_alphabetic))
}

/// For a name such as `a.features` or `a.feature.txt`, the feature's name that was probably meant. Backups and
/// generated files, such as `a.feature~`, `a.feature.bak` and `a.feature.cs`, give `None`.
pub fn intended_name(name: &str) -> Option<String> {
    let trimmed = name.trim_end_matches([' ', '.']);
    let (rest, last) = trimmed.rsplit_once('.')?;
    let (rest, markdown) = match &*last.to_ascii_lowercase() {
        "txt" | "text" => (rest, ""),
        "md" | "markdown" => (rest, ".md"),
        _ => (trimmed, ""),
    };
    let (stem, extension) = rest.rsplit_once('.')?;
    // A distance of two would also take in `fixture` and `future`.
    let is_near = extension.chars().all(char::is_alphabetic)
        && strsim::osa_distance(&extension.to_ascii_lowercase(), "feature") <= 1;
    (is_near && !stem.is_empty() && !is_feature_name(name)).then(|| format!("{stem}.feature{markdown}"))
}
