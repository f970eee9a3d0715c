//! What `--failed` asks for among the files that were found.

use std::collections::BTreeSet;

use cwt_core::diagnostic::Diagnostic;
use cwt_plan::FeatureFile;
use cwt_project::options::Options;

use super::failed::{FailedList, Listed};
use super::select::{Emptiness, Selection};

pub struct LastFailures {
    /// For each file, the positions of the entries that failed when they last ran.
    entries: Vec<BTreeSet<usize>>,
    /// How many more are in files that have not been asked for.
    elsewhere: usize,
    /// Whether the list could be read, and all on it that is wanted is still there.
    pub is_sound: bool,
}

impl LastFailures {
    /// Tells the selection what is wrong with the list.
    pub fn read(
        files: &[FeatureFile],
        list: Option<&FailedList>,
        options: &Options,
        selection: &mut Selection,
    ) -> Self {
        let mut listed = match list.map_or(Ok(Listed::default()), FailedList::read) {
            Ok(listed) => listed,
            Err(problem) => {
                selection.errors.push(problem);
                return Self { entries: vec![BTreeSet::new(); files.len()], elsewhere: 0, is_sound: false };
            }
        };
        if listed.has_unended_run {
            selection.notes.push("an earlier run never ended, so all that it had selected counts as failed".to_owned());
        }
        let entries: Vec<_> = files.iter().map(|file| listed.take_entries(file)).collect();
        // A failure outside the paths that were asked for is not stale, only not wanted now.
        let wants_all = options.positional.is_empty() && options.exclude.is_empty();
        let loaded: BTreeSet<_> = files.iter().map(FeatureFile::label).collect();
        let (stale, elsewhere): (Vec<_>, Vec<_>) =
            listed.left().partition(|failure| wants_all || loaded.contains(&failure.path));
        for stale in &stale {
            let problem = Diagnostic::error(format!(
                "`{}::{}` failed last time, and is not among these features now",
                stale.path, stale.name
            ));
            let problem = problem.help("pass the path that it was run with, or run everything once to renew the list");
            selection.emptiness.push(Emptiness { condition: None, problem });
        }
        Self { entries, elsewhere: elsewhere.len(), is_sound: stale.is_empty() }
    }

    pub fn has(&self, file: usize, entry: usize) -> bool {
        self.entries[file].contains(&entry)
    }

    /// Says how many failures are not among the chosen entries, which must all be failures.
    pub fn note_on_left_out(&self, chosen: &[Vec<usize>]) -> Option<String> {
        let all = self.elsewhere + self.entries.iter().map(|entries| entries.len()).sum::<usize>();
        let left_out = all - chosen.iter().map(Vec::len).sum::<usize>();
        (left_out > 0).then(|| format!("this selection leaves out {left_out} of the {all} on the list of failures"))
    }
}
