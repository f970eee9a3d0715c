//! Finds the feature files to format.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::anyhow;
use cwt_core::diagnostic::Diagnostic;
use cwt_project::features::is_feature;

use crate::targets::{ask, cargo};
use crate::walk::{show, walker};

pub struct Feature {
    pub path: PathBuf,
    /// What messages call it.
    pub shown: String,
}

/// The features that the paths name, or else the workspace's, each once; and what was wrong with the paths.
pub fn find(paths: &[PathBuf]) -> anyhow::Result<(Vec<Feature>, Vec<Diagnostic>)> {
    let paths = if paths.is_empty() { &[workspace_root()?] } else { paths };
    let mut found = Vec::new();
    let mut problems = Vec::new();
    for path in paths {
        let known = (found.len(), problems.len());
        match path.metadata() {
            Err(error) => problems.push(Diagnostic::error(format!("cannot read {}: {error}", show(path)))),
            Ok(metadata) if metadata.is_dir() => walk(path, &mut found, &mut problems),
            Ok(_) if is_feature(path) => found.push(path.clone()),
            Ok(_) => {}
        }
        if (found.len(), problems.len()) == known {
            let what = if path.is_dir() { "holds no feature file that is not ignored" } else { "is no feature file" };
            let error = Diagnostic::error(format!("{} {what}", show(path)));
            problems.push(error.help("the name of a feature file ends in `.feature` or `.feature.md`"));
        }
    }
    let mut seen = HashSet::new();
    found.retain(|path| seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())));
    Ok((found.into_iter().map(|path| Feature { shown: show(&path), path }).collect(), problems))
}

fn workspace_root() -> anyhow::Result<PathBuf> {
    let help = "name the files or folders to format, as in `cargo cwt fmt features`";
    let manifest = ask(cargo().args(["locate-project", "--workspace", "--message-format", "plain"]));
    Ok(Path::new(manifest.map_err(|error| anyhow!("{error:#}\n{help}"))?.stdout.trim_end()).with_file_name(""))
}

fn walk(folder: &Path, found: &mut Vec<PathBuf>, problems: &mut Vec<Diagnostic>) {
    for entry in walker(folder).build() {
        match entry {
            Ok(entry) if is_feature(entry.path()) && !entry.path().is_dir() => found.push(entry.into_path()),
            Err(error) if may_hide_a_feature(&error) => {
                problems.push(Diagnostic::error(format!("cannot read {error}")))
            }
            _ => {}
        }
    }
}

/// A loop leads back to what is walked already, and a dead link matters only if it has a feature's name.
fn may_hide_a_feature(error: &ignore::Error) -> bool {
    match error {
        ignore::Error::WithDepth { err, .. } => may_hide_a_feature(err),
        ignore::Error::WithPath { path, .. } => is_feature(path) || path.is_dir(),
        other => other.is_io(),
    }
}
