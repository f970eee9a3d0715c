//! The list that `--failed` reads: the scenarios that failed when they last ran.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;

use cwt_core::diagnostic::Diagnostic;
use cwt_core::outcome::Status;
use cwt_plan::{FeatureFile, Plan};
use cwt_project::options::{Ignored, Options};
use cwt_project::store::{self, Store, StoredFile};
use cwt_project::workspace::{Workspace, program_name};
use serde::{Deserialize, Serialize};

use super::failure::Failure;
use super::listed::{Listed, may_exist};
use super::unended::{Begun, Intent, Presumed, Unended};

/// Version 1 had only `failed`, one list for the whole program.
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
    #[serde(default, rename = "sweeps", skip_serializing_if = "BTreeMap::is_empty")]
    presumed: BTreeMap<String, Vec<Presumed>>,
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

/// One runner's list.
pub struct FailedList {
    file: StoredFile,
    /// `None` reads the lists of all the program's runners as one.
    runner: Option<String>,
}

impl FailedList {
    pub fn of(workspace: &Workspace, runner: &str) -> Self {
        Self::of_program(&program_name(), &workspace.root, Some(runner))
    }

    pub fn of_program(program: &str, root: &Path, runner: Option<&str>) -> Self {
        let file = Store::of_this_program().file_of_target(program, root, store::FAILED);
        Self { file, runner: runner.map(String::from) }
    }

    pub fn read(&self) -> Result<Listed, Diagnostic> {
        // In this order nothing is missed if another process moves a record into the list meanwhile.
        let unended = self.unended();
        self.load().map(|mut stored| self.take_from(&mut stored, &unended)).map_err(|error| {
            let problem = Diagnostic::error(format!("cannot read {}: {error}", self.file.path.display()));
            problem.help("run everything once without --failed, or delete the file")
        })
    }

    /// Records what the run is about to do, in case it never ends. `None` if no scenario will run, or if the
    /// target folder cannot be written.
    pub fn begin(&self, plan: &Plan, reach: Reach, options: &Options) -> Option<Begun> {
        let mut runnable = plan.tests.iter().filter(|test| !test.is_ignored).peekable();
        runnable.peek()?;
        // Listing the scenarios of whole files one by one would be a good part of a large run's time.
        let has_whole_files = reach == Reach::Part && plan.filtered_out == 0;
        let intent = if has_whole_files || (reach > Reach::Part && options.is_unfiltered_but_for_tags()) {
            Intent::Tagged(Presumed {
                tags: options.tags.iter().map(ToString::to_string).collect(),
                includes_ignored: options.ignored != Ignored::NotRun,
                files: has_whole_files.then(|| plan.files.iter().map(FeatureFile::label).collect()),
                entered: BTreeSet::new(),
            })
        } else {
            Intent::Scenarios(runnable.map(|test| Failure::of(&plan.files[test.id.file], test.id.entry)).collect())
        };
        Begun::record(&self.file.path, self.runner.as_ref()?, intent).ok()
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
            && !self.file.path.exists()
        {
            return Ok(());
        }
        let runner = self.runner.clone().unwrap_or_default();
        // nextest runs many processes at once.
        let _turn = self.file.lock()?;
        let has_seen_all = reach == Reach::Whole && statuses.iter().all(Option::is_some);
        let mut stored = if has_seen_all { self.load().unwrap_or_default() } else { self.load()? };
        let unended = self.unended();
        if has_seen_all {
            // What was only presumed to have failed has a result of its own now, even if that is a skip.
            stored.presumed.remove(&runner);
        }
        let mut listed = self.take_from(&mut stored, if has_seen_all { &[] } else { &unended });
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
        let mut list: Vec<_> = listed.left().cloned().collect();
        let mut presumed = listed.presumed;
        presumed.retain(|it| it.files.is_none() || it.is_open_for(|_| true));
        if reach >= Reach::Usual {
            list.clear();
        } else if reach > Reach::Part && !list.is_empty() {
            let loaded: BTreeSet<_> = plan.files.iter().map(FeatureFile::label).collect();
            list.retain(|it| !loaded.contains(&it.path) && may_exist(&it.path, workspace));
        }
        if reach < Reach::AllFeatures && !presumed.is_empty() {
            stored.presumed.insert(runner.clone(), presumed);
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
        stored.version = self.file.version;
        stored.runners.insert(runner, list.into_iter().collect());
        self.file.write_bytes(&serde_json::to_vec(&stored)?)?;
        unended.iter().try_for_each(|run| std::fs::remove_file(&run.path))
    }

    fn unended(&self) -> Vec<Unended> {
        let mut runs = Unended::all_of(&self.file.path);
        runs.retain(|run| self.runner.as_ref().is_none_or(|runner| *runner == run.runner));
        runs
    }

    fn load(&self) -> io::Result<Stored> {
        let stored: Stored = match std::fs::read(&self.file.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Stored::default()),
            bytes => serde_json::from_slice(&bytes?)?,
        };
        match stored.version {
            version if (1..=self.file.version).contains(&version) => Ok(stored),
            version => Err(io::Error::other(format!("its format is version {version}"))),
        }
    }

    fn take_from(&self, stored: &mut Stored, unended: &[Unended]) -> Listed {
        let mut failures = BTreeSet::new();
        let mut presumed = Vec::new();
        if let Some(runner) = &self.runner {
            // Earlier releases did not put the thread's name first. That list is only copied, since it may be `main`'s.
            let without_thread = runner.rsplit(' ').next().unwrap_or(runner);
            let own = stored.runners.remove(runner).or_else(|| stored.runners.get(without_thread).cloned());
            failures = own.or_else(|| stored.failed.take()).unwrap_or_default();
            presumed = stored.presumed.remove(runner).unwrap_or_default();
        } else {
            failures.extend(stored.runners.values().chain(&stored.failed).flatten().cloned());
            presumed.extend(stored.presumed.values().flatten().cloned());
        }
        let has_unended_run = !unended.is_empty() || !presumed.is_empty();
        for run in unended {
            match &run.intent {
                Intent::Tagged(tagged) => presumed.push(tagged.clone()),
                Intent::Scenarios(scenarios) => failures.extend(scenarios.iter().cloned()),
            }
        }
        Listed::new(failures, presumed, has_unended_run)
    }
}
