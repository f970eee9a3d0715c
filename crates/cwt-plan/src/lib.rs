//! What a run is going to do, as plain data. It is all that the dispatcher and the reports know of a suite.

pub mod names;

mod file;
mod identity;
mod key;
mod policy;
mod whole;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use cwt_core::diagnostic::Diagnostic;
use cwt_core::plan::Case;
use cwt_core::step_table::StepTable;
use cwt_vm::compiler::Origin;
use serde::{Deserialize, Serialize};

pub use self::file::FeatureFile;
pub use self::identity::{Identity, Provenance};
pub use self::key::ScenarioKey;
pub use self::policy::{Baselined, Policy};
pub use self::whole::{Selection, Whole};

/// The features, the definitions and the selected scenarios of one run.
#[derive(Default)]
pub struct Plan {
    /// The name of the package's folder.
    pub title: String,
    /// When the run began, as time since the Unix epoch.
    pub started: Duration,
    /// A plan that has been loaded has at least one.
    pub suites: Vec<PlannedSuite>,
    /// Each feature file, once for each suite that has it.
    pub files: Vec<FeatureFile>,
    /// The selected scenarios, in the order of the reports.
    pub tests: Vec<Test>,
    /// How many scenarios of these files are not selected.
    pub filtered_out: usize,
    /// How many scenarios each lock admits, where that is not one.
    pub lock_limits: BTreeMap<String, usize>,
    /// The errors and warnings that are known before anything runs.
    pub problems: Vec<Diagnostic>,
    /// Whether a problem is such that nothing may run. A lost step fails the run, but the other scenarios still run.
    pub is_broken: bool,
    /// Whether steps are only matched, and none is called.
    pub is_dry_run: bool,
    /// Whether it is no surprise if every scenario is skipped.
    pub is_meant_to_skip: bool,
    /// What the run is a part of. Empty unless its results may end up in a Messages report.
    pub whole: Whole,
}

/// A set of definitions that some of the plan's files are run with.
#[derive(Default)]
pub struct PlannedSuite {
    /// Empty for a runner that has no named suites.
    pub name: String,
    /// The name of its package. Empty outside a package, and in a run that has no report to ask for it.
    pub package: String,
    /// The way from the workspace's root to the folder that its files' paths start from, as `crates/shop`.
    /// Empty at the root.
    pub folder: String,
    /// Its steps, hooks and parameter types.
    pub table: Arc<StepTable>,
    /// Only a run whose results are saved has it.
    pub provenance: Option<Provenance>,
}

/// Where a scenario is in a plan.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct ScenarioId {
    /// Its place in [`Plan::files`].
    pub file: usize,
    /// Its place among all the scenarios of its file.
    pub entry: usize,
    /// Its place among the selected ones.
    pub case: usize,
}

/// One scenario that has been selected.
pub struct Test {
    /// Where it is.
    pub id: ScenarioId,
    /// How it is run.
    pub policy: Arc<Policy>,
    /// Whether it is only counted, and not run.
    pub is_ignored: bool,
}

impl Plan {
    /// How many scenarios may hold this lock at a time.
    pub fn limit_of_lock(&self, name: &str) -> usize {
        self.lock_limits.get(name).copied().unwrap_or(1)
    }

    /// A test's hooks and steps.
    pub fn case(&self, test: &Test) -> &Case {
        &self.files[test.id.file].cases[test.id.case]
    }

    /// The suite that a test is run in.
    pub fn suite_of(&self, test: &Test) -> &PlannedSuite {
        &self.suites[self.files[test.id.file].suite]
    }

    /// The definitions that a test's steps and hooks are numbered by.
    pub fn table(&self, test: &Test) -> &Arc<StepTable> {
        &self.suites[self.files[test.id.file].suite].table
    }

    /// The name of a test's suite, unless the runner has no named suites.
    pub fn suite_name(&self, test: &Test) -> Option<&str> {
        Some(self.suite_of(test).name.as_str()).filter(|name| !name.is_empty())
    }

    /// This may have to parse the test's file again: see [`FeatureFile::document`].
    pub fn origin(&self, test: &Test) -> Origin<'_> {
        let file = &self.files[test.id.file];
        file.entries[test.id.entry].origin(file.document())
    }

    /// `[SUITE::]PATH::SCENARIO NAME`
    pub fn name(&self, test: &Test) -> &str {
        &self.files[test.id.file].names()[test.id.entry]
    }
}

impl PlannedSuite {
    /// `None` unless the run's results are saved.
    pub fn identity(&self) -> Option<&Identity> {
        self.provenance.as_ref().map(|provenance| &provenance.identity)
    }

    /// The path of one of its files from the workspace's root.
    pub fn path_in_workspace(&self, path: &str) -> String {
        names::joined(&self.folder, path)
    }

    /// What goes above a text that is about this suite alone. A suite without a name needs nothing.
    pub fn heading(&self) -> String {
        if self.name.is_empty() { String::new() } else { format!("Suite: {}\n\n", self.name) }
    }
}
