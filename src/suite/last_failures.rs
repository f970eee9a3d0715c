//! What `--failed` asks for among the files that were found.

use std::collections::BTreeSet;

use cwt_core::diagnostic::Diagnostic;
use cwt_plan::FeatureFile;
use cwt_project::options::Options;

use crate::failed::{Failure, Listed};

pub struct LastFailures {
    /// For each file, the positions of the entries that failed when they last ran.
    entries: Vec<BTreeSet<usize>>,
    /// How many more are in files that have not been asked for.
    elsewhere: usize,
    /// An error for each failure that is wanted, and is gone from the features.
    pub stale: Vec<Diagnostic>,
    has_unended_run: bool,
}

impl LastFailures {
    pub fn among(files: &[FeatureFile], mut listed: Listed, options: &Options) -> Self {
        let entries = files.iter().map(|file| listed.take_entries(file)).collect();
        // A failure outside the paths that were asked for is not stale, only not wanted now.
        let wants_all =
            options.positional.is_empty() && (options.exclude.is_empty() || options.is_from_settings("exclude"));
        let loaded: BTreeSet<_> = files.iter().map(FeatureFile::label).collect();
        let (stale, elsewhere): (Vec<_>, Vec<_>) =
            listed.left().partition(|failure| wants_all || loaded.contains(&failure.path));
        let error = |Failure { path, name, .. }: &Failure| {
            Diagnostic::error(format!("`{path}::{name}` failed last time, and is not among these features now")).help(
                "if it is renamed or deleted, drop it from the list by one run with no --failed, paths or filters\n\
                 if it is in other features, pass their path",
            )
        };
        let stale = stale.into_iter().map(error).collect();
        Self { entries, elsewhere: elsewhere.len(), stale, has_unended_run: listed.has_unended_run }
    }

    pub fn has(&self, file: usize, entry: usize) -> bool {
        self.entries[file].contains(&entry)
    }

    /// What the user should know of the list. The chosen entries must all be failures.
    pub fn notes(&self, chosen: &[Vec<usize>]) -> impl Iterator<Item = String> {
        let unended = "an earlier run never ended, so all that it had selected counts as failed";
        let all = self.elsewhere + self.entries.iter().map(BTreeSet::len).sum::<usize>();
        let left_out = all - chosen.iter().map(Vec::len).sum::<usize>();
        let narrowed = format!("this selection leaves out {left_out} of the {all} on the list of failures");
        self.has_unended_run.then(|| unended.to_owned()).into_iter().chain((left_out > 0).then_some(narrowed))
    }
}
