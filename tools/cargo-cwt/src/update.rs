//! `--update` for a command with several targets: a value is written only if all that run its file want it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use cwt_results::saved::journal;
use cwt_results::update::{Proposal, Proposals, Reason, Updates};

/// What the targets of one command have proposed.
#[derive(Default)]
pub struct Ballot<'a> {
    /// By a file's real path, each run that has it, with its target's name.
    files: BTreeMap<PathBuf, Vec<(&'a str, Option<Proposal>)>>,
    /// A target whose files are not all known.
    silent: Option<&'a str>,
}

impl<'a> Ballot<'a> {
    /// Reads what a target has left in its folder. One that has succeeded may have had nothing to run.
    pub fn add(&mut self, target: &'a str, folder: &Path, has_succeeded: bool) {
        let runs = Proposals::all_in(folder).unwrap_or_default();
        let begun = journal::paths_in(folder, journal::EXTENSION).map(|journals| journals.len()).ok();
        if begun != Some(runs.len()) || (runs.is_empty() && !has_succeeded) {
            self.add_silent(target);
        }
        for (path, proposal) in runs.into_iter().flat_map(|run| run.0) {
            self.files.entry(path).or_default().push((target, proposal));
        }
    }

    /// Enters a target that has not said what it wants, and so may want any file as it is.
    pub fn add_silent(&mut self, target: &'a str) {
        self.silent.get_or_insert(target);
    }

    /// Writes what all have agreed on.
    pub fn carry_out(&self) -> Updates {
        Proposals(self.files.iter().map(|(path, runs)| (path.clone(), self.agreed(runs))).collect()).carry_out()
    }

    fn agreed(&self, runs: &[(&str, Option<Proposal>)]) -> Option<Proposal> {
        let proposals = || runs.iter().filter_map(|(target, proposal)| Some((*target, proposal.as_ref()?)));
        let mut agreed = Proposal { wanted: BTreeMap::new(), ..proposals().next()?.1.clone() };
        agreed.left = proposals().flat_map(|(_, proposal)| proposal.left.clone()).collect();
        let is_one_text = proposals().all(|(_, proposal)| proposal.text == agreed.text);
        for (target, proposal) in proposals() {
            for (line, value) in &proposal.wanted {
                let wants_it = |other: &Proposal| other.wanted.get(line) == Some(value);
                let opponent = runs.iter().find(|(_, other)| !other.as_ref().is_some_and(wants_it));
                let reason = match (self.silent, opponent) {
                    (Some(silent), _) => Reason::TargetIsSilent(silent.to_owned()),
                    _ if !is_one_text => Reason::FileChanged,
                    (None, Some((other, _))) => Reason::TargetsDisagree(target.to_owned(), (*other).to_owned()),
                    (None, None) => {
                        agreed.wanted.insert(*line, value.clone());
                        continue;
                    }
                };
                agreed.left.entry(*line).or_insert(reason);
            }
        }
        Some(agreed)
    }
}
