//! What the same arguments and variables select in the workspace's other cwt targets.
//!
//! Only a target's own `main` knows its features, and it records them when it runs. A target with no current record is
//! taken to have all that it could. If that is too many, it finds the selection empty itself when its turn comes.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::atomic::AtomicUsize;

use cwt_core::diagnostic::Diagnostic;
use cwt_os::parallel::in_parallel;
use cwt_project::features::{features_of_package, is_in_memory};
use cwt_project::options::Options;
use cwt_project::records::{RunnerRecord, TargetRecord};
use cwt_project::start::Start;
use cwt_project::store::Store;
use cwt_project::targets::{CwtTarget, cwt_targets};
use cwt_project::workspace::{Workspace, program_name};

use super::declared::Declaration;
use super::find::{Take, find};
use super::read::parse;
use super::select::{Selection, select};
use crate::failed::FailedList;

/// Another target, with the arguments, the variables and its own settings.
pub struct OtherTarget {
    pub target: CwtTarget,
    pub options: Options,
    workspace: Workspace,
    /// `None` if it has not run since it was built.
    record: Option<TargetRecord>,
}

impl OtherTarget {
    /// Leaves out a target whose settings have an error. That is for it to report.
    pub fn all(arguments: &[OsString], own: &Workspace) -> Result<Vec<Self>, Diagnostic> {
        let mut targets = cwt_targets(own)?;
        targets.retain(|target| !(target.folder == own.root && target.program_name() == program_name()));
        let other = |target: CwtTarget| {
            let workspace = Workspace::at(target.folder.clone());
            let options =
                Options::parse(arguments.to_vec(), Vec::new(), Start::Plain).ok()?.with_settings(&workspace).ok()?;
            let record = TargetRecord::read(&Store::of_this_program(), &target.program_name(), &target.folder);
            let record = record.filter(|record| record.is_current(&target.source));
            Some(Self { target, options, workspace, record })
        };
        Ok(targets.into_iter().filter_map(other).collect())
    }

    /// Whether its features are known.
    pub fn is_known(&self) -> bool {
        self.known_runners().is_some()
    }

    /// Whether its `main` is known to start more than one runner.
    pub fn has_several_runners(&self) -> bool {
        self.record.as_ref().is_some_and(|record| record.runners.len() > 1)
    }

    /// Whether its last run was one of `--failed` that had something to run. Its list no longer shows that.
    pub fn has_rerun_failures(&self) -> bool {
        self.record.iter().flat_map(|record| record.runners.values()).any(|runner| runner.has_rerun_failures)
    }

    /// Whether the selection of any of its runners passes a test.
    pub fn has_selection(&self, fits: impl Fn(&Selection) -> bool) -> bool {
        match self.known_runners() {
            Some(mut runners) => runners.any(|(name, runner)| {
                let suites: Vec<_> = runner.suites.iter().map(Declaration::of_record).collect();
                fits(&self.select(&suites, Some(name)))
            }),
            None => fits(&self.select(&[self.all_possible_features()], None)),
        }
    }

    /// Whether it has any of these files among its features, given by their real paths.
    fn has_any_of(&self, files: &[PathBuf]) -> bool {
        let suites: Vec<_> = match self.known_runners() {
            Some(runners) => runners.flat_map(|(_, runner)| &runner.suites).map(Declaration::of_record).collect(),
            None => vec![self.all_possible_features()],
        };
        let found = find(&Options::default(), &suites, &self.workspace, Take::OwnFeatures);
        found.files.iter().any(|it| files.contains(&it.file.real))
    }

    fn known_runners(&self) -> Option<impl Iterator<Item = (&String, &RunnerRecord)>> {
        let runners = &self.record.as_ref()?.runners;
        let mut paths = runners.values().flat_map(|runner| &runner.suites).flat_map(|suite| &suite.features);
        (!runners.values().any(|runner| runner.has_own_arguments) && !paths.any(|path| is_in_memory(path)))
            .then(|| runners.iter())
    }

    /// Those in its package, and those in the workspace that are in no package.
    fn all_possible_features(&self) -> Declaration {
        let files = [&*self.workspace.root, self.workspace.top_folder()].into_iter().flat_map(features_of_package);
        Declaration { paths: files.map(|path| path.to_string_lossy().into_owned()).collect(), ..Declaration::default() }
    }

    fn select(&self, suites: &[Declaration], runner: Option<&str>) -> Selection {
        let options = &self.options;
        let list = FailedList::of_program(&self.target.program_name(), &self.target.folder, runner);
        let listed = options.only_failed.then(|| list.read().unwrap_or_default());
        let mut found = find(options, suites, &self.workspace, Take::OwnFeatures);
        found.drop_excluded(listed.as_ref(), options);
        let steps = AtomicUsize::new(0);
        let parsed =
            in_parallel(found.files.iter(), options.thread_count(), |it| parse(it, suites, options, &steps).ok());
        // What is wrong there is for that target to report.
        let mut is_parsed = parsed.iter().map(Option::is_some);
        found.files.retain(|_| is_parsed.next() == Some(true));
        let files: Vec<_> = parsed.into_iter().flatten().collect();
        select(&files, &found, listed, None, options)
    }
}

/// A note on the other targets that may run these updated files. This process cannot ask them what they expect.
pub fn note_on_sharers(updated: &[PathBuf], own: &Workspace) -> Option<String> {
    let others = OtherTarget::all(&[], own).ok()?;
    let names: Vec<_> = others.iter().filter(|it| it.has_any_of(updated)).map(|it| it.target.to_string()).collect();
    (!names.is_empty()).then(|| {
        format!(
            "what has been updated may also be run by {}, and may have been right there\n\
             `cargo cwt test --workspace --update` writes only what all targets agree on",
            names.join(", ")
        )
    })
}
