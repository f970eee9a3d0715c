//! The list that `--failed` reads: the scenarios that failed when they last ran.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use cwt_core::diagnostic::Diagnostic;
use cwt_core::outcome::Status;
use cwt_plan::{FeatureFile, Plan};
use cwt_project::options::{Ignored, Options};
use cwt_project::workspace::{Workspace, fingerprint, program_name, state_folder};
use serde::{Deserialize, Serialize};

use super::target_record;
use super::unended::{Begun, Intent, Sweep, Unended};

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
    /// By runner, what is left of runs that never ended, until a run has read all the features.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    sweeps: BTreeMap<String, Vec<Sweep>>,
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
        let (header, origin) = (&file.entries[entry].header, file.entries[entry].origin(file.document()));
        let content: Vec<&str> = match origin.row {
            Some((_, row)) => row.cells.iter().map(|cell| cell.value.as_str()).collect(),
            None => origin.scenario.steps.iter().flat_map(|step| step.templates()).map(|(text, _)| text).collect(),
        };
        Self { path: file.label(), name: header.name.clone(), content: fingerprint(&content.join("\n")) }
    }
}

/// What counts as failed for one runner.
#[derive(Default)]
pub struct Listed {
    /// In order. Taking one out would move all those after it, so it is only marked.
    failures: Vec<OnList>,
    sweeps: Vec<Sweep>,
    /// Whether some of it is only presumed to have failed, since its run never ended.
    pub has_unended_run: bool,
}

struct OnList {
    failure: Failure,
    is_taken: bool,
}

impl Listed {
    /// The failures that have not been taken off the list.
    pub fn left(&self) -> impl Iterator<Item = &Failure> {
        self.failures.iter().filter(|listed| !listed.is_taken).map(|listed| &listed.failure)
    }

    /// Gives the entries of a file that count as failed, and takes them off the list.
    pub fn take_entries(&mut self, file: &FeatureFile) -> BTreeSet<usize> {
        let mut entries = take_entries(&mut self.failures, file);
        for sweep in &mut self.sweeps {
            entries.append(&mut sweep.entries_of(file));
            sweep.entered.insert(file.label());
        }
        entries.into_iter().collect()
    }

    /// Whether the file that is shown so may have a scenario that counts as failed, in any suite.
    pub fn may_be_in(&self, shown: &str) -> bool {
        let is_it = |label: &String| paths_in(label).any(|path| path == shown);
        self.left().any(|failure| is_it(&failure.path)) || self.sweeps.iter().any(|sweep| sweep.is_open_for(is_it))
    }
}

/// The path in a file's label, which may or may not start with a suite's name.
fn paths_in(label: &str) -> impl Iterator<Item = &str> {
    [label].into_iter().chain(label.split_once("::").map(|(_, path)| path))
}

/// How much of the runner's features a run has looked at, which decides what it may take off the list.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// Paths, words or `cargo cwt watch` have chosen some.
    Part,
    AllButExcluded,
    AllFeatures,
    /// All features, with no condition but those of the settings.
    Usual,
    /// All features, with no condition at all.
    Whole,
}

impl Reach {
    pub fn of(options: &Options, has_exclusions: bool) -> Self {
        if !options.positional.is_empty() {
            Self::Part
        } else if has_exclusions {
            Self::AllButExcluded
        } else if options.is_unfiltered() {
            Self::Whole
        } else if options.is_narrowed_only_by_settings() {
            Self::Usual
        } else {
            Self::AllFeatures
        }
    }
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

    pub fn read(&self) -> Result<Listed, Diagnostic> {
        // In this order nothing is missed if another process moves a record into the list meanwhile.
        let unended = self.unended();
        self.load().map(|mut stored| self.take_from(&mut stored, &unended)).map_err(|error| {
            let problem = Diagnostic::error(format!("cannot read {}: {error}", self.path.display()));
            problem.help("run everything once without --failed, or delete the file")
        })
    }

    /// Records what the run is about to do, in case it never ends. Gives nothing if no scenario will run, or if the
    /// state folder cannot be written.
    pub fn begin(&self, plan: &Plan, reach: Reach, options: &Options) -> Option<Begun> {
        let mut runnable = plan.tests.iter().filter(|test| !test.is_ignored).peekable();
        runnable.peek()?;
        // Listing the scenarios of whole files one by one would be a good part of a large run's time.
        let has_whole_files = reach == Reach::Part && plan.filtered_out == 0;
        let intent = if has_whole_files || (reach > Reach::Part && options.is_unfiltered_but_for_tags()) {
            Intent::Sweep(Sweep {
                tags: options.tags.iter().map(ToString::to_string).collect(),
                includes_ignored: options.ignored != Ignored::NotRun,
                files: has_whole_files.then(|| plan.files.iter().map(FeatureFile::label).collect()),
                entered: BTreeSet::new(),
            })
        } else {
            Intent::Scenarios(runnable.map(|test| Failure::of(&plan.files[test.id.file], test.id.entry)).collect())
        };
        Begun::record(&self.path, &self.runner, intent).ok()
    }

    /// Enters the status of each of a plan's tests, and takes over the records of runs that never ended. A scenario
    /// leaves the list only by passing or by being gone, so a partial run forgets no failure.
    pub fn renew(
        &self,
        plan: &Plan,
        statuses: &[Option<Status>],
        reach: Reach,
        workspace: &Workspace,
    ) -> io::Result<()> {
        if !statuses.iter().flatten().any(|status| status.is_failure())
            && self.unended().is_empty()
            && !self.path.exists()
        {
            return Ok(());
        }
        std::fs::create_dir_all(state_folder())?;
        // nextest runs many processes at once. The list itself cannot hold the lock, since it is replaced.
        let turn = File::create(self.path.with_extension("lock"))?;
        turn.lock()?;
        let has_seen_all = reach == Reach::Whole && statuses.iter().all(Option::is_some);
        let mut stored = if has_seen_all { self.load().unwrap_or_default() } else { self.load()? };
        let unended = self.unended();
        let mut listed = self.take_from(&mut stored, &unended);
        if has_seen_all {
            listed = Listed::default();
        }
        let mut failing: Vec<_> = plan
            .files
            .iter()
            .map(|file| {
                let mut has_failed = vec![false; file.entries.len()];
                listed.take_entries(file).iter().for_each(|entry| has_failed[*entry] = true);
                has_failed
            })
            .collect();
        // What is left on the list is in none of this run's files.
        let (mut list, mut sweeps) = (listed.left().map(Failure::clone).collect::<Vec<_>>(), listed.sweeps);
        sweeps.retain(|sweep| sweep.files.is_none() || sweep.is_open_for(|_| true));
        if reach >= Reach::Usual {
            list.clear();
        } else if reach > Reach::Part && !list.is_empty() {
            let loaded: BTreeSet<_> = plan.files.iter().map(FeatureFile::label).collect();
            let exists = |label| paths_in(label).any(|path| workspace.path_of_shown(path).exists());
            list =
                list.iter().filter(|it| !loaded.contains(&it.path) && exists(&it.path)).map(Failure::clone).collect();
        }
        if reach < Reach::AllFeatures && !sweeps.is_empty() {
            stored.sweeps.insert(self.runner.clone(), sweeps);
        }
        for (test, status) in plan.tests.iter().zip(statuses) {
            match status {
                Some(Status::Passed | Status::FailedAsExpected) => failing[test.id.file][test.id.entry] = false,
                Some(status) if status.is_failure() => failing[test.id.file][test.id.entry] = true,
                _ => {}
            }
        }
        for (file, has_failed) in plan.files.iter().zip(&failing) {
            list.extend((0..has_failed.len()).filter(|entry| has_failed[*entry]).map(|entry| Failure::of(file, entry)));
        }
        stored.version = VERSION;
        stored.runners.insert(self.runner.clone(), list.into_iter().collect());
        cwt_os::whole_file::write(&self.path, &serde_json::to_vec(&stored)?)?;
        unended.iter().try_for_each(|run| std::fs::remove_file(&run.path))
    }

    fn unended(&self) -> Vec<Unended> {
        let mut runs = Unended::all_of(&self.path);
        runs.retain(|run| self.runner == ALL_RUNNERS || run.runner == self.runner);
        runs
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

    fn take_from(&self, stored: &mut Stored, unended: &[Unended]) -> Listed {
        let (mut failures, mut sweeps): (Vec<_>, Vec<_>) = if self.runner == ALL_RUNNERS {
            let failures: Vec<_> = stored.runners.values().chain(&stored.failed).flatten().cloned().collect();
            (failures, stored.sweeps.values().flatten().cloned().collect())
        } else {
            let failures = stored.runners.remove(&self.runner).or_else(|| stored.failed.take()).unwrap_or_default();
            (failures.into_iter().collect(), stored.sweeps.remove(&self.runner).unwrap_or_default())
        };
        for run in unended {
            match &run.intent {
                Intent::Sweep(sweep) => sweeps.push(sweep.clone()),
                Intent::Scenarios(scenarios) => failures.extend_from_slice(scenarios),
            }
        }
        let failures: Vec<_> =
            BTreeSet::from_iter(failures).into_iter().map(|failure| OnList { failure, is_taken: false }).collect();
        Listed { has_unended_run: !unended.is_empty() || !sweeps.is_empty(), failures, sweeps }
    }
}
