//! The list that `--failed` reads: the scenarios that failed when they last ran.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use cwt_core::diagnostic::Diagnostic;
use cwt_core::outcome::Status;
use serde::{Deserialize, Serialize};

use super::target_record;
use crate::plan::{FeatureFile, Plan};
use crate::workspace::{Workspace, fingerprint, program_name, state_folder};

/// Version 1 had only `failed`, one list for the whole program.
const VERSION: u32 = 2;

/// No runner has this name.
const ALL_RUNNERS: &str = "*";

#[derive(Default, Serialize, Deserialize)]
struct Stored {
    version: u32,
    /// A list for each runner of the program, by the runner's name.
    #[serde(default)]
    runners: BTreeMap<String, BTreeSet<Failure>>,
    /// A list of version 1. The first runner that has none of its own takes it over.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    failed: Option<BTreeSet<Failure>>,
}

/// A scenario, known by what it is and not by where: rows and scenarios of one name come and go.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Failure {
    /// The label of its file, which tells suites apart.
    pub path: String,
    pub name: String,
    /// A fingerprint of its row, or else of its steps.
    content: String,
}

impl Failure {
    pub fn of(file: &FeatureFile, entry: usize) -> Self {
        let (header, origin) = (&file.entries[entry].header, file.entries[entry].origin(&file.document));
        let content: Vec<&str> = match origin.row {
            Some((_, row)) => row.cells.iter().map(|cell| cell.value.as_str()).collect(),
            None => origin.scenario.steps.iter().flat_map(|step| step.templates()).map(|(text, _)| text).collect(),
        };
        Self { path: file.label(), name: header.name.clone(), content: fingerprint(&content.join("\n")) }
    }
}

/// Gives the entries of a file that are on the list, and takes their failures off it. A failure
/// whose scenario has been edited stands for all of that name; one whose name is gone stays.
pub fn take_entries(list: &mut BTreeSet<Failure>, file: &FeatureFile) -> BTreeSet<usize> {
    let path = file.label();
    let first = Failure { path: path.clone(), name: String::new(), content: String::new() };
    let listed: Vec<_> = list.range(first..).take_while(|failure| failure.path == path).cloned().collect();
    let mut present: HashMap<String, HashMap<String, Vec<usize>>> = HashMap::new();
    for entry in (0..file.entries.len()).filter(|_| !listed.is_empty()) {
        let Failure { name, content, .. } = Failure::of(file, entry);
        present.entry(name).or_default().entry(content).or_default().push(entry);
    }
    let mut entries = BTreeSet::new();
    for failure in listed {
        let Some(namesakes) = present.get_mut(&failure.name) else { continue };
        match namesakes.get(&failure.content) {
            Some(same) => entries.extend(same),
            None => entries.extend(namesakes.drain().flat_map(|(_, edited)| edited)),
        }
        list.remove(&failure);
    }
    entries
}

/// One runner's list.
pub struct FailedList {
    path: PathBuf,
    runner: String,
}

impl FailedList {
    pub fn of(workspace: &Workspace, runner: &str) -> Self {
        Self::of_program(&program_name(), &workspace.root, Some(runner))
    }

    /// With no runner's name, it reads as the lists of all the program's runners together.
    pub fn of_program(program: &str, root: &Path, runner: Option<&str>) -> Self {
        Self {
            path: target_record::path(program, root, "failed.json"),
            runner: runner.unwrap_or(ALL_RUNNERS).to_owned(),
        }
    }

    pub fn read(&self) -> Result<BTreeSet<Failure>, Diagnostic> {
        self.load().map(|mut stored| self.take_from(&mut stored)).map_err(|error| {
            let problem = Diagnostic::error(format!("cannot read {}: {error}", self.path.display()));
            problem.help("run everything once without --failed, or delete the file")
        })
    }

    /// Enters the status of each of a plan's tests. A scenario leaves the list only by passing, or
    /// when a run of everything has not met it, so a partial run forgets no failure.
    pub fn renew(&self, plan: &Plan, statuses: &[Option<Status>], is_whole: bool) -> io::Result<()> {
        if !self.path.exists() && !statuses.iter().flatten().any(|status| status.is_failure()) {
            return Ok(());
        }
        std::fs::create_dir_all(state_folder())?;
        // nextest runs many processes at once. The list itself cannot hold the lock, since it is replaced.
        let turn = File::create(self.path.with_extension("lock"))?;
        turn.lock()?;
        let has_seen_all = is_whole && statuses.iter().all(Option::is_some);
        let mut stored = if has_seen_all { self.load().unwrap_or_default() } else { self.load()? };
        let mut list = self.take_from(&mut stored);
        if has_seen_all {
            list.clear();
        }
        let mut failing: Vec<_> = plan.files.iter().map(|file| take_entries(&mut list, file)).collect();
        for (test, status) in plan.tests.iter().zip(statuses) {
            match status {
                Some(Status::Passed | Status::FailedAsExpected) => _ = failing[test.id.file].remove(&test.id.entry),
                Some(status) if status.is_failure() => _ = failing[test.id.file].insert(test.id.entry),
                _ => {}
            }
        }
        for (file, entries) in plan.files.iter().zip(failing) {
            list.extend(entries.into_iter().map(|entry| Failure::of(file, entry)));
        }
        stored.version = VERSION;
        stored.runners.insert(self.runner.clone(), list);
        let unfinished = self.path.with_extension("new");
        std::fs::write(&unfinished, serde_json::to_vec(&stored)?)?;
        std::fs::rename(unfinished, &self.path)
    }

    fn load(&self) -> io::Result<Stored> {
        let stored: Stored = match std::fs::read(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Stored::default()),
            bytes => serde_json::from_slice(&bytes?)?,
        };
        match stored.version {
            1 | VERSION => Ok(stored),
            version => Err(io::Error::other(format!("its format is version {version}"))),
        }
    }

    fn take_from(&self, stored: &mut Stored) -> BTreeSet<Failure> {
        if self.runner == ALL_RUNNERS {
            return stored.runners.values().chain(&stored.failed).flatten().cloned().collect();
        }
        stored.runners.remove(&self.runner).or_else(|| stored.failed.take()).unwrap_or_default()
    }
}
