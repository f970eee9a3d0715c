//! A run that `cargo cwt watch` has started: it runs what the tool asks for, and answers with what it has found.
//!
//! The program does the choosing, since only it knows its features, its filters and its settings.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::time::Duration;

use cwt_core::diagnostic::Diagnostic;
use cwt_core::step_table::StepTable;
use cwt_plan::{FeatureFile, Plan, Test};
use cwt_project::start::Start;
use cwt_project::workspace::Workspace;
use cwt_results::ledger::Ledger;

use cwt_results::saved::watch::{Answer, CANCEL, Key, Request, SeenFeature, SeenScenario};

use crate::failed::FailedList;

pub struct Watched {
    folder: PathBuf,
    request: Request,
    /// For each file, the entries that the arguments select, with their keys.
    selected: Vec<Vec<(usize, Key)>>,
}

impl Watched {
    /// `None`, unless the tool has started this program to watch.
    pub fn of(start: &Start) -> Result<Option<Self>, Diagnostic> {
        let Some(folder) = start.handover().map(|it| it.folder.clone()) else { return Ok(None) };
        let request = Request::find_in(&folder)
            .map_err(|error| Diagnostic::error(format!("cannot read what `cargo cwt watch` asks for: {error}")))?;
        if cfg!(windows) && request.is_some() {
            interrupt_when_there(folder.join(CANCEL));
        }
        Ok(request.map(|request| Self { folder, request, selected: Vec::new() }))
    }

    pub fn is_partial(&self) -> bool {
        matches!(self.request, Request::Part { .. })
    }

    /// Whether anything in the feature at this real path may be asked for.
    pub fn wants(&self, path: &Path) -> bool {
        match &self.request {
            Request::All { .. } => true,
            Request::Part { features, .. } => features.contains(path),
        }
    }

    /// Takes what is not asked for out of `chosen`, which has the selected entries of each file.
    pub fn narrow(&mut self, files: &[FeatureFile], paths: &[PathBuf], chosen: &mut [Vec<usize>], runner: &str) {
        for ((file, path), chosen) in files.iter().zip(paths).zip(chosen) {
            if !self.wants(path) {
                chosen.clear();
            }
            let keys = keys(file, runner);
            self.selected.push(chosen.iter().map(|entry| (*entry, keys[*entry])).collect());
            if let Request::Part { settled, .. } = &self.request {
                chosen.retain(|entry| !settled.contains(&keys[*entry]));
            }
        }
    }

    /// Within each suite, puts first what is most likely to tell something.
    pub fn order(&self, plan: &mut Plan, list: Option<&FailedList>, workspace: &Workspace) {
        let Request::All { edited } = &self.request else { return };
        // A list that cannot be read only costs the order.
        let mut listed = list.and_then(|list| list.read().ok()).unwrap_or_default();
        let failed: Vec<_> = plan.files.iter().map(|file| listed.take_entries(file)).collect();
        let files = definition_files(plan, workspace);
        let edited: BTreeSet<_> =
            files.iter().filter(|(_, real)| edited.contains(*real)).map(|(file, _)| *file).collect();
        let mut tests = std::mem::take(&mut plan.tests);
        let uses_edited = |test: &Test| {
            let case = plan.case(test);
            let table = plan.table(test);
            let matches = case.steps.iter().flat_map(|step| step.resolution.matches());
            let steps = matches.map(|found| table.step(found.definition).function);
            let hooks = case.before.iter().chain(&case.after).map(|hook| table.hook(*hook).function);
            !edited.is_empty() && steps.chain(hooks).any(|function| edited.contains(function.place.file))
        };
        let rank = |test: &Test| {
            let has_failed = failed[test.id.file].contains(&test.id.entry);
            (plan.files[test.id.file].suite, !has_failed, !uses_edited(test))
        };
        tests.sort_by_cached_key(rank);
        plan.tests = tests;
    }

    /// Answers at once, and says so, if a partial run has nothing to run or to object to. It then needs no summary.
    pub fn answer_if_idle(&self, plan: &Plan, paths: &[PathBuf], workspace: &Workspace) -> bool {
        let is_idle = self.is_partial() && plan.tests.is_empty() && !plan.problems.iter().any(Diagnostic::is_error);
        if is_idle {
            self.answer(plan, paths, &Ledger::new(0, Vec::new()), workspace);
        }
        is_idle
    }

    /// Tells the tool how the run has ended. `paths` has the real path of each file that was found.
    pub fn answer(&self, plan: &Plan, paths: &[PathBuf], ledger: &Ledger, workspace: &Workspace) {
        let ids = plan.tests.iter().map(|test| (test.id.file, test.id.entry));
        let statuses: BTreeMap<_, _> = ids.zip(ledger.lines()).collect();
        let errors = ledger.problems.iter().filter(|problem| problem.is_error());
        let faulty: BTreeSet<_> = errors.map(|error| error.place.as_ref().map(|(source, _)| &source.path)).collect();
        let feature = |(number, path): (usize, &PathBuf)| {
            let Some(file) = plan.files.get(number).filter(|_| !plan.is_broken) else {
                return SeenFeature { path: path.clone(), has_error: false, scenarios: Vec::new() };
            };
            let scenario = |&(entry, key): &(usize, Key)| {
                let header = &file.entries[entry].header;
                let name = match plan.suites[file.suite].name.as_str() {
                    "" => header.name.clone(),
                    suite => format!("{suite}::{}", header.name),
                };
                let status = statuses.get(&(number, entry)).and_then(|status| **status);
                let folder = file.source.path_beside("");
                let data_file = header.row_in_file.as_ref().map(|(path, _)| path[folder.len()..].to_owned());
                SeenScenario { key, name, line: header.place().1, data_file, status }
            };
            let has_error = faulty.contains(&Some(&file.source.path));
            SeenFeature {
                path: path.clone(),
                has_error,
                scenarios: self.selected[number].iter().map(scenario).collect(),
            }
        };
        let answer = Answer {
            features: paths.iter().enumerate().filter(|(_, path)| self.wants(path)).map(feature).collect(),
            definition_files: definition_files(plan, workspace).values().cloned().collect(),
            is_broken: plan.is_broken,
            has_fault: !ledger.faults.is_empty() || (faulty.contains(&None) && !plan.is_broken),
        };
        // The tool takes a missing answer for a failure.
        let _ = answer.leave_in(&self.folder);
    }
}

/// The key of each of a file's scenarios. No scenario of another file, suite or runner has the same.
fn keys(file: &FeatureFile, runner: &str) -> Vec<Key> {
    let hasher = BuildHasherDefault::<DefaultHasher>::new();
    let label = file.label();
    file.keys().iter().map(|key| hasher.hash_one((runner, &label, key))).collect()
}

/// The real path for the `file!()` of each step and hook. Cargo starts rustc in the workspace's folder.
fn definition_files(plan: &Plan, workspace: &Workspace) -> BTreeMap<&'static str, PathBuf> {
    fn files(table: &StepTable) -> impl Iterator<Item = &'static str> {
        let hooks = table.hooks.iter().map(|hook| hook.definition.function);
        table.steps.iter().map(|step| step.function).chain(hooks).map(|function| function.place.file)
    }
    let files: BTreeSet<_> = plan.suites.iter().flat_map(|suite| files(&suite.table)).collect();
    files.into_iter().filter_map(|file| Some((file, workspace.top_folder().join(file).canonicalize().ok()?))).collect()
}

/// Windows has no way to send Ctrl-C to one process, so the process sends it to itself.
fn interrupt_when_there(file: PathBuf) {
    static LOOKING: Once = Once::new();
    let look = move || {
        while !file.exists() {
            std::thread::sleep(Duration::from_millis(50));
        }
        let _ = signal_hook::low_level::raise(signal_hook::consts::SIGINT);
    };
    LOOKING.call_once(|| drop(std::thread::spawn(look)));
}
