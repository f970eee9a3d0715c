//! Where the features of a target or a runner really are, with links resolved.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use cwt_project::workspace::Workspace;

use super::folders::{Walked, features_in};
use super::paths::{self, DEFAULT_FOLDERS};

/// The real paths of files and folders.
pub struct Places(BTreeSet<PathBuf>);

impl Places {
    /// What the paths name, or else the default folder, and the features that links in there lead to.
    pub fn of(paths: &[String], workspace: &Workspace) -> Self {
        let named = Self::without_search(paths, workspace);
        let behind_link = |found| match found {
            Walked::Feature(path) => path.canonicalize().ok().filter(|real| *real != path),
            _ => None,
        };
        let linked: Vec<_> = named.iter().flat_map(|place| features_in(place)).filter_map(behind_link).collect();
        Self::joined(vec![named, Self(linked.into_iter().collect())])
    }

    /// As [`of`](Self::of), but without what links inside the folders lead to.
    pub fn without_search(paths: &[String], workspace: &Workspace) -> Self {
        let mut defaults = DEFAULT_FOLDERS.iter().filter(|_| paths.is_empty());
        let default = defaults.find_map(|folder| workspace.root.join(folder).canonicalize().ok());
        let named =
            paths.iter().filter_map(|path| paths::resolve(path, workspace).ok()).flat_map(|target| target.paths);
        Self(named.filter_map(|path| path.canonicalize().ok()).chain(default).collect())
    }

    pub fn joined(all: Vec<Self>) -> Self {
        Self(all.into_iter().flat_map(|places| places.0).collect())
    }

    pub fn iter(&self) -> impl Iterator<Item = &PathBuf> {
        self.0.iter()
    }

    pub fn include(&self, real: &Path) -> bool {
        real.ancestors().any(|place| self.0.contains(place))
    }

    /// Whether a path is inside one of them, or around one.
    pub fn overlap(&self, path: &Path) -> bool {
        let Ok(real) = path.canonicalize() else { return false };
        // What is inside a folder comes right after it.
        let next = self.0.range(real.clone()..).next();
        self.include(&real) || next.is_some_and(|place| place.starts_with(&real))
    }
}
