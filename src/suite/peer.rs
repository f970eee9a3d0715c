//! Another runner, in this program or in another target, and what the same command selects there.
//!
//! Where there is no current record of a target, it is taken to have every feature that it could. That hides no
//! mistake: the target records the truth when its turn comes, and then judges the selection itself.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicUsize;
use std::time::SystemTime;

use cwt_project::features::is_feature_name;
use cwt_project::options::Options;
use cwt_project::walk::{Entry, Walk};
use cwt_project::workspace::{TestTarget, Workspace, program_name};

use super::discover::FoundFile;
use super::failed::FailedList;
use super::places::Places;
use super::select::{self, Condition};
use super::target_record::{RunnerRecord, SuiteRecord, TargetRecord};
use super::{load, owners};
use crate::runs;
use cwt_project::features::names::is_hidden_or_downloaded;

pub struct Peer {
    root: PathBuf,
    program: String,
    /// Nothing for a guess.
    name: Option<String>,
    record: RunnerRecord,
}

impl Peer {
    /// The runners of a target.
    pub fn all_in(target: &TestTarget, top: &Path) -> Vec<Self> {
        let (root, program) = (&target.folder, target.program_name());
        let TargetRecord { built, runners, mut earlier_runners, .. } = TargetRecord::read(&program, root);
        if is_current(built, target) {
            return Self::recorded(root, &program, runners).collect();
        }
        earlier_runners.extend(runners);
        // A `main` that is no cwt program never leaves a record, and must not stand for all features for ever.
        let is_cwt = std::fs::read_to_string(&target.source).is_ok_and(|source| source.contains("cwt"));
        let folders: &[&Path] = if is_cwt { &[root, top] } else { &[] };
        Self::recorded(root, &program, earlier_runners).chain([Self::guessed(root, &program, folders)]).collect()
    }

    /// The runners of this program that are known, but for the one of this name.
    pub fn recorded_beside(name: &str, workspace: &Workspace) -> Vec<Self> {
        let (root, program) = (&workspace.root, program_name());
        let TargetRecord { runners, mut earlier_runners, .. } = TargetRecord::read(&program, root);
        earlier_runners.extend(runners);
        earlier_runners.remove(name);
        Self::recorded(root, &program, earlier_runners).collect()
    }

    /// Stands for whatever runners this program's `main` has yet to start.
    pub fn yet_to_come(workspace: &Workspace) -> Self {
        Self::guessed(&workspace.root, &program_name(), &[&workspace.root, workspace.top_folder()])
    }

    fn recorded(root: &Path, program: &str, runners: BTreeMap<String, RunnerRecord>) -> impl Iterator<Item = Self> {
        runners.into_iter().map(move |(name, record)| Self {
            root: root.to_owned(),
            program: program.to_owned(),
            name: Some(name),
            record,
        })
    }

    fn guessed(root: &Path, program: &str, folders: &[&Path]) -> Self {
        let features: BTreeSet<_> = folders.iter().flat_map(|folder| features_of_package(folder)).collect();
        let suite = SuiteRecord { features: features.into_iter().collect(), ..SuiteRecord::default() };
        let record = RunnerRecord { arguments: Vec::new(), suites: vec![suite] };
        Self { root: root.to_owned(), program: program.to_owned(), name: None, record }
    }

    /// The conditions that select something there, given that package's settings.
    pub fn meets(&self) -> BTreeSet<Condition> {
        let workspace = Workspace::at(self.root.clone());
        let arguments: Vec<_> = self.record.arguments.iter().map(OsString::from).chain(runs::arguments()).collect();
        let Ok(options) = Options::parse(arguments, Default::default(), |_| Workspace::at(self.root.clone())) else {
            return BTreeSet::new();
        };
        let suites = self.record.declarations();
        let mut found = owners::search(&options, &suites, &workspace);
        let steps = AtomicUsize::new(0);
        let parse =
            |file: &FoundFile| Some(load::parse(file, &steps).ok()?.in_suite(file.suite, &suites[file.suite].name));
        let parsed = load::in_parallel(found.files.iter(), options.thread_count(), parse);
        // What is wrong there is for that target to report.
        let mut is_parsed = parsed.iter().map(Option::is_some);
        found.files.retain(|_| is_parsed.next() == Some(true));
        found.requests.clear();
        let files: Vec<_> = parsed.into_iter().flatten().collect();
        let list = FailedList::of_program(&self.program, &self.root, self.name.as_deref());
        select::select(&files, Some(&list), None, &found, &options).met
    }
}

/// Whether the program that was built at this time had the target's `main` as it is now.
fn is_current(built: Option<SystemTime>, target: &TestTarget) -> bool {
    built.is_some() && built >= target.source.metadata().and_then(|metadata| metadata.modified()).ok()
}

/// What is known to be a target's features. Other targets leave these to it,
/// so with no current record this takes only what the target's source spells out.
pub fn features_of(target: &TestTarget) -> Places {
    let workspace = Workspace::at(target.folder.clone());
    let record = TargetRecord::read(&target.program_name(), &target.folder);
    if !is_current(record.built, target) {
        return features_in_source(target);
    }
    Places::joined(
        record.runners.values().map(|runner| owners::declared_places(&runner.declarations(), &workspace)).collect(),
    )
}

/// The places that the target's source names, or else the default folder.
pub fn features_in_source(target: &TestTarget) -> Places {
    Places::of(&paths_in_source(target), &Workspace::at(target.folder.clone()))
}

/// The plain strings in the calls of `main!` and `features`.
pub fn paths_in_source(target: &TestTarget) -> Vec<String> {
    let source = std::fs::read_to_string(&target.source).unwrap_or_default();
    let code: String = source.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let calls = ["main!(", ".features("].into_iter().flat_map(|opening| code.split(opening).skip(1));
    let arguments = calls.filter_map(|rest| rest.split(')').next());
    arguments.flat_map(|list| list.split('"').skip(1).step_by(2)).map(String::from).collect()
}

/// The feature files under a folder, leaving out other packages and what is built or downloaded.
fn features_of_package(folder: &Path) -> impl Iterator<Item = String> {
    let is_apart = |inner: &Path| is_hidden_or_downloaded(inner) || inner.join("Cargo.toml").exists();
    let files = Walk::leaving_out(folder, is_apart).filter_map(|entry| match entry {
        Entry::File(path) if !is_hidden_or_downloaded(&path) => Some(path.to_string_lossy().into_owned()),
        _ => None,
    });
    files.filter(|path| is_feature_name(path))
}
