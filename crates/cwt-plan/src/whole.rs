//! What a run is a part of. `cargo cwt report` passes only if its files have results for all of it.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::identity::Identity;

/// All that must have run. That of several runs is the union of theirs, so no merge forgets what is missing.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Whole {
    /// The selection of the run's own runner, and under nextest those of all the others.
    pub selections: BTreeSet<Selection>,
    /// The targets that must each tell their selection, as [`Identity::of_target`] gives them.
    pub targets: BTreeSet<Identity>,
    /// Why the run could not find out all of that, in words for the user.
    pub doubts: BTreeSet<String>,
}

impl Whole {
    /// Adds what another run is a part of.
    pub fn add(&mut self, other: &Self) {
        self.selections.extend(other.selections.iter().cloned());
        self.targets.extend(other.targets.iter().cloned());
        self.doubts.extend(other.doubts.iter().cloned());
    }
}

/// The scenarios that one runner would run without `--shard` and `--failed`. Ignored ones are not among them.
#[derive(Debug, Default, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Selection {
    /// As [`Identity::of_runner`] gives it.
    pub runner: Identity,
    /// A fingerprint of the text of the files that they are in.
    pub features: String,
    /// A fingerprint of their files and lines.
    pub scenarios: String,
    /// How many there are. `None` means that the results are from an earlier cwt or another Cucumber, which did not say.
    pub count: Option<usize>,
    /// The shard that the run was given, and the number of shards.
    pub shard: Option<(usize, usize)>,
    /// The scenarios that run although they are not selected, each as its file's label and its line. `--failed` keeps
    /// some that a setting leaves out, and nextest can run ignored ones. They make up for no missing scenario.
    pub extras: BTreeSet<(String, u32)>,
}
