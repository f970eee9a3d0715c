//! Which parts a report has, and when one is dropped.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::folder::{Folder, Texts};
use super::owner::Owner;
use super::stamp::Input;
use crate::assembly::{Contents, Ending, Part, Span};

const FILE: &str = "index";

#[derive(Serialize, Deserialize)]
pub struct Index {
    /// The report's kind, and the version of cwt that has rendered its parts.
    format: String,
    /// `None` under plain cargo.
    pub nextest_run: Option<String>,
    /// When its first run began, as time since the Unix epoch.
    pub started: Duration,
    /// The scenarios that nextest is done with. They are added up as they end, so the index grows only with the files.
    pub settled: Contents,
    /// All other runs, in the order of their starts.
    pub runs: Vec<StoredRun>,
    /// By slot, what the report says in place of a part that was dropped as outdated.
    outdated: BTreeMap<String, String>,
}

/// One run.
#[derive(Serialize, Deserialize)]
pub struct StoredRun {
    /// These six are as in its [`Owner`].
    pub id: u64,
    pub process: u64,
    pub slot: String,
    pub target: String,
    pub runner_number: u32,
    pub inputs: Vec<Input>,
    pub part: Part,
    pub ending: Ending,
    /// Its tries, if nextest is to make another attempt.
    pub tries: Option<Span>,
}

impl StoredRun {
    pub fn unfinished(owner: &Owner) -> Self {
        Self {
            id: owner.id,
            process: owner.process,
            slot: owner.slot.clone(),
            target: owner.target().to_owned(),
            runner_number: owner.runner.number,
            inputs: owner.inputs.clone(),
            part: Part::default(),
            ending: Ending::unfinished(&owner.name, &owner.runner.package, owner.started),
            tries: None,
        }
    }
}

impl Index {
    pub fn new(format: &str, owner: &Owner) -> Self {
        Self {
            format: format.to_owned(),
            nextest_run: owner.nextest_run.clone(),
            started: owner.started,
            settled: Contents::default(),
            runs: Vec::new(),
            outdated: BTreeMap::new(),
        }
    }

    pub fn read(folder: &Folder) -> Option<Self> {
        folder.file(FILE).read_packed()
    }

    pub fn is_in(folder: &Folder) -> bool {
        folder.file(FILE).path.exists()
    }

    /// Copies the index of a folder, if it has one, and its parts to a folder that has none.
    pub fn copy(from: &Folder, to: &Folder) -> io::Result<()> {
        let _lock = to.lock()?;
        // Another run may have been quicker.
        let Some(index) = Self::read(from).filter(|_| !Self::is_in(to)) else { return Ok(()) };
        to.make()?;
        from.copy_files_but(FILE, to)?;
        index.write(to)
    }

    pub fn write(&self, folder: &Folder) -> io::Result<()> {
        folder.file(FILE).write_packed(self)
    }

    /// Whether this run belongs in one report with those that are here.
    pub fn suits(&self, format: &str, owner: &Owner) -> bool {
        self.format == format && self.nextest_run == owner.nextest_run
    }

    /// Drops the parts that this run replaces, and says if there were any.
    pub fn drop_replaced(&mut self, owner: &Owner) -> bool {
        // A later attempt of nextest's does not undo a crash, and takes over a failure only when it ends.
        let is_replaced =
            |run: &mut StoredRun| run.process != owner.process && run.slot == owner.slot && owner.test.is_none();
        self.runs.extract_if(.., is_replaced).count() > 0
    }

    /// Drops the parts whose program or features have changed. Gives what the report says of them from now on.
    pub fn drop_outdated(&mut self, owner: &Owner) -> Vec<String> {
        let is_outdated =
            |run: &mut StoredRun| run.process != owner.process && run.inputs.iter().any(Input::has_changed);
        let dropped: Vec<_> = self.runs.extract_if(.., is_outdated).collect();
        let note = |StoredRun { slot, target, .. }: &StoredRun| {
            let has_failed = dropped.iter().any(|run| run.target == *target && !run.ending.is_success);
            let results = if has_failed { "FAILED results" } else { "results" };
            let note = format!(
                "the report has dropped the {results} of {target} as outdated: its program or features have changed"
            );
            self.outdated.insert(slot.clone(), note.clone());
            note
        };
        dropped.iter().map(note).collect()
    }

    /// Another process may have dropped the run while it was going. Its results count all the same.
    pub fn put(&mut self, run: StoredRun) {
        self.outdated.remove(&run.slot);
        match self.runs.iter_mut().find(|known| known.id == run.id) {
            Some(known) => *known = run,
            None => self.runs.push(run),
        }
    }

    pub fn remove(&mut self, id: u64) -> Option<StoredRun> {
        Some(self.runs.remove(self.runs.iter().position(|run| run.id == id)?))
    }

    /// Puts a run among the settled ones.
    pub fn settle(&mut self, id: u64, part: &Part, ending: &Ending, texts: &Texts) -> io::Result<()> {
        self.remove(id);
        self.settled.add_moved(part, ending, &mut |span, text| texts.copy_to_end(span, text))
    }

    /// Enters what has gone wrong in a run after its results were put here.
    pub fn amend(&mut self, owner: &Owner, ending: Ending) {
        match self.runs.iter_mut().find(|run| run.id == owner.id) {
            Some(run) => run.ending.add_verdict(&ending),
            None if owner.test.is_some() => {
                self.settled.ending.get_or_insert_with(|| ending.clone()).add_verdict(&ending);
            }
            // Its part has been dropped meanwhile. As a part again, the fault goes with the target's next run.
            None => self.runs.push(StoredRun { ending, ..StoredRun::unfinished(owner) }),
        }
    }

    pub fn contents(&self) -> Contents {
        let mut contents = self.settled.clone();
        self.runs.iter().for_each(|run| contents.add(&run.part, &run.ending));
        if let Some(ending) = &mut contents.ending {
            for note in BTreeSet::from_iter(self.outdated.values()) {
                ending.partial.push(note.clone());
                ending.warnings.push(note.clone());
            }
        }
        contents
    }

    /// The files of text that are still needed.
    pub fn files(&self) -> Vec<u64> {
        let settled = self.settled.texts().flat_map(|text| text.spans()).map(|span| span.file);
        settled.chain(self.runs.iter().map(|run| run.id)).collect()
    }
}

#[cfg(test)]
mod tests {
    use cwt_project::start::Start;

    use super::*;

    #[test]
    fn a_late_fault_of_a_dropped_run_goes_with_the_next_run() {
        let [dropped, mut next] = [(); 2].map(|()| Owner::of_next_run(&Start::Plain, "a".into(), "a".as_ref(), &[]));
        next.process += 1;
        let mut index = Index::new("junit", &dropped);
        index.amend(&dropped, Ending::unfinished("late", "a", Duration::ZERO));
        assert!(index.contents().ending.is_some_and(|ending| !ending.is_success));
        index.drop_replaced(&next);
        assert!(index.contents().ending.is_none());
    }
}
