//! Finds the scenarios of a list of failures in the features as they are now.

use std::collections::{BTreeSet, HashMap};

use cwt_plan::FeatureFile;
use cwt_project::features;
use cwt_project::workspace::Workspace;

use super::failure::Failure;
use super::unended::Presumed;

/// What counts as failed for one runner.
#[derive(Default)]
pub struct Listed {
    /// In order. Taking one out would move all those after it, so it is only marked.
    failures: Vec<OnList>,
    pub(super) presumed: Vec<Presumed>,
    /// Whether some of it is only presumed to have failed, since its run never ended.
    pub has_unended_run: bool,
}

struct OnList {
    failure: Failure,
    is_taken: bool,
}

impl Listed {
    pub(super) fn new(failures: BTreeSet<Failure>, presumed: Vec<Presumed>, has_unended_run: bool) -> Self {
        let failures = failures.into_iter().map(|failure| OnList { failure, is_taken: false }).collect();
        Self { failures, presumed, has_unended_run }
    }

    /// The failures that have not been taken off the list.
    pub fn left(&self) -> impl Iterator<Item = &Failure> {
        self.failures.iter().filter(|listed| !listed.is_taken).map(|listed| &listed.failure)
    }

    /// Gives the entries of a file that count as failed, and takes them off the list.
    pub fn take_entries(&mut self, file: &FeatureFile) -> BTreeSet<usize> {
        let mut entries = take_entries(&mut self.failures, file);
        for presumed in &mut self.presumed {
            entries.append(&mut presumed.entries_of(file));
            presumed.entered.insert(file.label());
        }
        entries.into_iter().collect()
    }

    /// Whether the file that is shown so may have a scenario that counts as failed, in any suite.
    pub fn may_be_in(&self, shown: &str) -> bool {
        let is_it = |label: &String| paths_in(label).any(|path| path == shown);
        self.left().any(|failure| is_it(&failure.path))
            || self.presumed.iter().any(|presumed| presumed.is_open_for(is_it))
    }
}

/// The path in a file's label, which may or may not start with a suite's name.
fn paths_in(label: &str) -> impl Iterator<Item = &str> {
    [label].into_iter().chain(label.split_once("::").map(|(_, path)| path))
}

/// A failure whose scenario has been edited stands for all of that name; one whose name is gone stays.
fn take_entries(list: &mut [OnList], file: &FeatureFile) -> Vec<usize> {
    let path = file.label();
    let start = list.partition_point(|listed| listed.failure.path < path);
    let count = list[start..].iter().take_while(|listed| listed.failure.path == path).count();
    let listed = &mut list[start..start + count];
    let mut present: HashMap<String, HashMap<String, Vec<usize>>> = HashMap::new();
    for entry in (0..file.entries.len()).filter(|_| !listed.is_empty()) {
        let Failure { name, content, .. } = Failure::of(file, entry);
        present.entry(name).or_default().entry(content).or_default().push(entry);
    }
    let mut entries = Vec::new();
    for OnList { failure, is_taken } in listed {
        let Some(namesakes) = present.get_mut(&failure.name).filter(|_| !*is_taken) else { continue };
        *is_taken = true;
        match namesakes.get(&failure.content) {
            Some(same) => entries.extend_from_slice(same),
            None => std::mem::take(namesakes).values().for_each(|edited| entries.extend_from_slice(edited)),
        }
    }
    entries
}

/// Whether the feature with this label may still be there.
pub fn may_exist(label: &str, workspace: &Workspace) -> bool {
    paths_in(label).any(|path| features::may_exist(path, workspace))
}
