//! What a run's messages have in common: its ids and its clock.

use std::sync::OnceLock;
use std::time::Duration;

use cwt_plan::Test;
use cwt_vm::advice::snippet::Remedies;

use super::gherkin::FileIds;
use super::wire;

/// All the runs in a report make one test run in its stream.
#[derive(Default)]
pub struct Messages {
    /// The id of the test run.
    pub(super) run: String,
    /// Every id of this run's own starts with this, so that the streams of shards can be joined.
    pub(super) prefix: String,
    /// The same for each suite's definitions, which several runs may share.
    pub(super) definition_prefixes: Vec<String>,
    /// When the run began, as time since the Unix epoch.
    pub(super) started: Duration,
    pub(super) files: Vec<FileIds>,
    /// By suite and by definition.
    pub(super) max_groups: Vec<Vec<OnceLock<usize>>>,
    pub(super) run_hooks: usize,
    /// How many errors the note of the plan has told of.
    pub(super) planned_errors: usize,
    /// For the undefined steps, by suite.
    pub(super) remedies: Vec<OnceLock<Remedies>>,
}

impl Messages {
    /// The id of a `testCase`. Those of its steps and attempts start with it.
    pub(super) fn case_id(&self, test: &Test) -> String {
        format!("{}-case-{}-{}", self.prefix, test.id.file, test.id.case)
    }

    pub(super) fn timestamp(&self, since_start: Duration) -> wire::Time {
        (self.started + since_start).into()
    }
}
