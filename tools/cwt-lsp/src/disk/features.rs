//! The features that a runner finds when it is given no arguments.

use std::path::{Component, Path, PathBuf};

use cwt_project::features::is_feature_name;
use cwt_project::walk::{Entry, Walk};

use crate::project::FoundFeature;

const DEFAULT_FOLDERS: [&str; 2] = ["features", "tests/features"];

/// `top` is the workspace's folder. `unsaved` are files that only the editor has so far.
pub fn find(package: &Path, top: &Path, paths: &[String], unsaved: &[&Path]) -> Vec<FoundFeature> {
    let mut starts: Vec<_> = paths.iter().flat_map(|path| resolve(package, top, path)).collect();
    if paths.is_empty() {
        starts.extend(DEFAULT_FOLDERS.iter().map(|folder| package.join(folder)).find(|folder| folder.exists()));
    }
    let mut found = Vec::new();
    for start in starts {
        let files = Walk::new(&start).filter_map(|entry| match entry {
            Entry::File(path) if path.is_file() => Some(path),
            _ => None,
        });
        let new = unsaved.iter().filter(|path| path.starts_with(&start)).map(|path| path.to_path_buf());
        for path in files.chain(new) {
            // Editors and macOS leave hidden companions with the same ending.
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if is_feature_name(&name) && !name.starts_with("._") && !name.starts_with(".#") {
                found.push(FoundFeature { shown: way_to(package, &path), path });
            }
        }
    }
    found
}

/// A path or a glob is looked up from the package's folder, and then from those above it.
fn resolve(package: &Path, top: &Path, path: &str) -> Vec<PathBuf> {
    let from = |base: &Path| {
        if base.join(path).exists() {
            return vec![base.join(path)];
        }
        let pattern = Path::new(&glob::Pattern::escape(&base.to_string_lossy())).join(path);
        glob::glob(&pattern.to_string_lossy()).into_iter().flatten().flatten().collect()
    };
    let bases = package.ancestors().take_while(|folder| folder.starts_with(top));
    bases.map(from).find(|found| !found.is_empty()).unwrap_or_default()
}

/// A path as test names have it: from the package's folder, with `/` on every system.
fn way_to(package: &Path, path: &Path) -> String {
    let mut plain = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir { _ = plain.pop() } else { plain.push(component) }
    }
    let Some((ups, rest)) =
        package.ancestors().enumerate().find_map(|(ups, it)| Some((ups, plain.strip_prefix(it).ok()?)))
    else {
        return plain.to_string_lossy().into_owned();
    };
    "../".repeat(ups) + &rest.iter().map(|name| name.to_string_lossy()).collect::<Vec<_>>().join("/")
}
