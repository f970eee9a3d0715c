//! What a runner tells the tool about its selection. Only the tool can judge that, since it hears from every target.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::journal::{new_path, paths_in};
use super::records::SavedProblem;

const EXTENSION: &str = "selection";

/// What one runner has selected.
#[derive(Default, Serialize, Deserialize)]
pub struct Selected {
    /// Whether it has a scenario, or may have none, as a shard may.
    pub is_enough: bool,
    /// Each path and filter, with its error if it selects nothing here.
    pub arguments: BTreeMap<String, Option<SavedProblem>>,
    /// The errors of the flags that select nothing here.
    pub conditions: Vec<SavedProblem>,
    /// Each pattern of `--exclude`, and whether it has left something out here.
    #[serde(default)]
    pub exclusions: BTreeMap<String, bool>,
    /// The real paths of the files that it has read.
    pub taken: BTreeSet<PathBuf>,
    /// Those of the files that the arguments name, and that are not among its features.
    pub left: BTreeSet<PathBuf>,
}

impl Selected {
    /// Leaves it in the folder that the tool has given the target.
    pub fn leave_in(&self, folder: &Path) -> io::Result<()> {
        std::fs::write(new_path(folder, EXTENSION), serde_json::to_vec(self)?)
    }

    /// What the runners of one target have left.
    pub fn all_in(folder: &Path) -> io::Result<Vec<Self>> {
        paths_in(folder, EXTENSION)?.iter().map(|path| Ok(serde_json::from_slice(&std::fs::read(path)?)?)).collect()
    }
}
