//! `--baseline`: the scenarios that are known not to pass.
//!
//! Targets may share a file, so each runner has a section of its own, and reads and writes only that.

mod entries;
mod file;

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cwt_core::diagnostic::Diagnostic;
use cwt_core::outcome::Status;
use cwt_core::source::Source;
use cwt_os::whole_file;
use cwt_plan::names::file_of_test;
use cwt_plan::{Baselined, Plan, Policy};
use cwt_project::features;
use cwt_project::options::Options;
use cwt_project::store::{LOCKS, Store};
use cwt_project::workspace::{Workspace, fingerprint, program_name};
use cwt_results::ledger::Ledger;

use self::file::{Contents, Line};
use crate::failed::{Reach, may_exist};
use crate::role::USUAL_NAME;

/// How many entries that name nothing get an error of their own.
const MOST_SHOWN: usize = 10;

pub struct Baseline {
    path: PathBuf,
    source: Arc<Source>,
    section: String,
    /// The entries in that section.
    entries: BTreeMap<String, Line>,
    is_updating: bool,
}

impl Baseline {
    /// `None` in a run without one.
    pub fn read(options: &Options, workspace: &Workspace, runner: &str) -> Result<Option<Self>, Diagnostic> {
        let Some(path) = options.baseline_file(workspace) else { return Ok(None) };
        let shown = workspace.show(&path);
        let is_updating = options.updates_baseline;
        if !is_updating && !path.exists() {
            let message = format!("there is no file {shown}, which {} names", options.origin("baseline"));
            return Err(Diagnostic::error(message).help("to make it from what fails now, add --update-baseline"));
        }
        let source = read(&path, &shown)?;
        let section = section_name(workspace, runner);
        let entries = Contents::parse(&source)?.sections.remove(&section).unwrap_or_default().entries;
        Ok(Some(Self { path, source, section, entries, is_updating }))
    }

    /// Acts on the results of a run, and tells the ledger what the user should know.
    pub fn conclude(&self, plan: &Plan, ledger: &mut Ledger, reach: Reach, workspace: &Workspace) {
        if self.is_updating {
            self.update(plan, ledger, reach, workspace);
        } else if self.entries.is_empty() && ledger.scenarios.failures() > 0 {
            // The package or the target may have been renamed.
            ledger.notes.push(format!("the baseline {} lists nothing under [{}]", self.source.path, self.section));
        }
    }

    /// Says in each test's policy what is expected of it.
    pub fn mark(&self, plan: &mut Plan) {
        let names = self.names_in_listed_files(plan);
        for test in &mut plan.tests {
            let is_listed = names[test.id.file].get(test.id.entry).is_some_and(|it| self.entries.contains_key(it));
            let expected = match () {
                // The tag is the stricter of the two, so it decides.
                () if test.policy.expected_failure.is_some() => Baselined::Unlisted,
                () if self.is_updating => Baselined::Updating,
                () if is_listed => Baselined::Listed,
                () => Baselined::Unlisted,
            };
            let retries = if expected == Baselined::Listed { 0 } else { test.policy.retries };
            test.policy = Arc::new(Policy { baseline: Some(expected), retries, ..Policy::clone(&test.policy) });
        }
    }

    /// For each file, the entry of each scenario. It is empty for a file that has none listed, which spares a parse.
    fn names_in_listed_files(&self, plan: &Plan) -> Vec<Vec<String>> {
        let listed: HashSet<_> = self.entries.keys().filter_map(|entry| file_of_test(entry)).collect();
        plan.files
            .iter()
            .map(|file| if listed.contains(&*file.label()) { entries::of(file) } else { Vec::new() })
            .collect()
    }

    /// The entries that are known to name nothing. A run that has read only some features cannot tell of the others.
    fn stale(&self, plan: &Plan, reach: Reach, workspace: &Workspace) -> Vec<(&String, &Line)> {
        let loaded: HashSet<_> = plan.files.iter().map(|file| file.label()).collect();
        let names: HashSet<_> = self.names_in_listed_files(plan).into_iter().flatten().collect();
        let is_stale = |entry: &String| match file_of_test(entry).unwrap_or_default() {
            label if loaded.contains(label) => !names.contains(entry),
            label => reach >= Reach::AllFeatures || !may_exist(label, workspace),
        };
        self.entries.iter().filter(|(entry, _)| is_stale(entry)).collect()
    }

    /// An error for each entry that names nothing, unless this run is going to remove those.
    pub fn problems(&self, plan: &Plan, reach: Reach, workspace: &Workspace) -> Vec<Diagnostic> {
        let stale = if self.is_updating { Vec::new() } else { self.stale(plan, reach, workspace) };
        let error = |(_, line): &(_, &Line)| {
            Diagnostic::error("this entry of the baseline names no scenario")
                .at(&self.source, self.source.start_of(line.number))
        };
        let mut errors: Vec<_> = stale.iter().take(MOST_SHOWN).map(error).collect();
        errors.extend(
            (stale.len() > MOST_SHOWN).then(|| Diagnostic::error(format!("nor do {} more", stale.len() - MOST_SHOWN))),
        );
        let last = errors
            .pop()
            .map(|last| last.help("--update-baseline removes such entries; a comment needs a line of its own"));
        errors.into_iter().chain(last).collect()
    }

    /// Writes what this run has found out.
    fn update(&self, plan: &Plan, ledger: &mut Ledger, reach: Reach, workspace: &Workspace) {
        // A crash or a signal also fails scenarios that have done nothing wrong.
        if !ledger.faults.is_empty() {
            return ledger
                .notes
                .push(format!("{} is left as it was, since the run itself has failed", self.source.path));
        }
        let names: Vec<_> = plan.files.iter().map(entries::of).collect();
        let mut failing = Vec::new();
        let mut gone: Vec<_> = self.stale(plan, reach, workspace).into_iter().map(|(entry, _)| entry).collect();
        for (test, status) in plan.tests.iter().zip(ledger.lines()) {
            let name = &names[test.id.file][test.id.entry];
            match status {
                Some(Status::FailedAsExpected) if test.policy.expected_failure.is_none() => failing.push(name),
                Some(Status::Passed | Status::FailedAsExpected) => gone.push(name),
                // It has not been tried to its end, so what was known of it stands.
                _ => {}
            }
        }
        match self.write(&failing, &gone) {
            Ok(note) => ledger.notes.push(note),
            Err(problem) => ledger.problems.push(problem),
        }
    }

    /// Gives a note on what has changed.
    fn write(&self, failing: &[&String], gone: &[&String]) -> Result<String, Diagnostic> {
        let shown = &self.source.path;
        let path = self.path.canonicalize().unwrap_or_else(|_| self.path.clone());
        // Shards may run side by side, so the file is read again under a lock. A read-only target folder has to do without.
        let _turn = Store::of_this_program().file(LOCKS, fingerprint("baseline")).lock();
        let source = read(&path, shown)?;
        let mut contents = Contents::parse(&source)?;
        let entries = &mut contents.sections.entry(self.section.clone()).or_default().entries;
        let removed = gone.iter().filter(|entry| entries.remove(**entry).is_some()).count();
        let before = entries.len();
        failing.iter().for_each(|entry| _ = entries.entry((*entry).clone()).or_default());
        let note = format!(
            "the baseline {shown} has gained {}, lost {removed}, and now has {} under [{}]",
            entries.len() - before,
            entries.len(),
            self.section
        );
        let text = contents.text().replace('\n', if source.text.contains("\r\n") { "\r\n" } else { "\n" });
        let written = match path.exists() {
            true if text == **source.text => Ok(()),
            true => whole_file::edit(&path, text.as_bytes()),
            false => path
                .parent()
                .map_or(Ok(()), std::fs::create_dir_all)
                .and_then(|()| whole_file::write(&path, text.as_bytes())),
        };
        written.map(|()| note).map_err(|error| Diagnostic::error(format!("cannot write to {shown}: {error}")))
    }
}

/// A file that is not there yet is empty.
fn read(path: &Path, shown: &str) -> Result<Arc<Source>, Diagnostic> {
    Ok(Source::new(shown, if path.exists() { features::read(path, shown)? } else { String::new() }))
}

/// `PACKAGE/TARGET`, and then the runner's name unless it is the usual one.
fn section_name(workspace: &Workspace, runner: &str) -> String {
    let target = format!("{}/{}", workspace.package_and_folder().0, program_name());
    format!("{} {}", target.trim_start_matches('/'), if runner == USUAL_NAME { "" } else { runner })
        .trim_end()
        .to_owned()
}
