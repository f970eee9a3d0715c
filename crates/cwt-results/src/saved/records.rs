//! A run's plan and its ending, as they are stored.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use cwt_core::diagnostic::{Diagnostic, Kind};
use cwt_core::source::{Location, Source};
use cwt_plan::{Plan, PlannedSuite, Policy, Provenance, Test, Whole};
use cwt_project::workspace::fingerprint;
use serde::{Deserialize, Serialize};

use super::glue::Glue;
use crate::checks::Checks;

/// A [`Plan`] without its features' text and its definitions, which are stored beside it.
#[derive(Default, Serialize, Deserialize)]
pub struct SavedPlan {
    /// The name of the package's folder.
    pub title: String,
    /// As time since the Unix epoch.
    pub started: Duration,
    /// In the order of the plan.
    pub suites: Vec<SavedSuite>,
    /// The suite and the source id of each file.
    pub files: Vec<(usize, String)>,
    /// The selected scenarios, in the order of the reports.
    pub tests: Vec<SavedTest>,
    /// Those that were known before anything ran.
    pub problems: Vec<SavedProblem>,
    /// Whether a problem has kept everything from running.
    pub is_broken: bool,
    /// Whether steps were only matched.
    pub is_dry_run: bool,
    /// Whether it is no surprise if every scenario is skipped.
    pub is_meant_to_skip: bool,
    /// What the run is a part of.
    #[serde(default)]
    pub whole: Whole,
}

/// A [`PlannedSuite`] without its definitions.
#[derive(Default, Serialize, Deserialize)]
pub struct SavedSuite {
    /// The way from the workspace's root to the folder that its files' paths start from.
    pub folder: String,
    /// Which suite it is, and how it was started.
    pub provenance: Provenance,
}

/// A selected scenario.
#[derive(Serialize, Deserialize)]
pub struct SavedTest {
    /// Its place in [`SavedPlan::files`].
    pub file: usize,
    /// The line of its heading or its row.
    pub line: u32,
    /// Its position among the file's scenarios, where rows from data files may put that out of line order. Older records have 0.
    #[serde(default)]
    pub entry: usize,
    /// Whether it was only counted.
    pub is_ignored: bool,
    /// `None` means the default, which most have.
    pub policy: Option<Policy>,
    /// `None` in older records, which leave this to the `testCase` message.
    #[serde(default)]
    pub glue: Option<Glue>,
}

/// A [`Diagnostic`].
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SavedProblem {
    /// Whether it fails the run.
    pub is_error: bool,
    /// What it is about.
    #[serde(default)]
    pub kind: Kind,
    /// What is wrong.
    pub message: String,
    /// What to do.
    pub help: Option<String>,
    /// A source id, a line and a column.
    pub place: Option<(String, u32, u32)>,
}

/// How a run has ended.
#[derive(Default, Clone, Serialize, Deserialize)]
pub struct SavedEnding {
    /// As time since the Unix epoch.
    pub ended: Duration,
    /// Whether its exit status was 0.
    pub is_success: bool,
    /// Whether a signal has ended it.
    pub is_interrupted: bool,
    /// What has failed the run, and is neither a problem nor the result of a scenario or a run hook.
    pub faults: Vec<String>,
    /// Whether it is a merge that has failed for lack of proof. That is not among the faults.
    #[serde(default)]
    pub has_gaps: bool,
    /// Those of the plans may be among them.
    pub problems: Vec<SavedProblem>,
    /// The paths and lines that `--update` has changed.
    #[serde(default)]
    pub updated: Vec<(String, u32)>,
    /// What `--mutate` has found out.
    #[serde(default)]
    pub checks: Option<Checks>,
}

impl SavedPlan {
    /// What there is to store of a plan.
    pub fn of(plan: &Plan) -> Self {
        let suite = |suite: &PlannedSuite| SavedSuite {
            folder: suite.folder.clone(),
            provenance: suite.provenance.clone().unwrap_or_default(),
        };
        let test = |test: &Test| SavedTest {
            file: test.id.file,
            line: plan.case(test).header.location.line,
            entry: test.id.entry,
            is_ignored: test.is_ignored,
            policy: (*test.policy != Policy::default()).then(|| Policy::clone(&test.policy)),
            glue: Some(Glue::of(plan.case(test))),
        };
        Self {
            title: plan.title.clone(),
            started: plan.started,
            suites: plan.suites.iter().map(suite).collect(),
            files: plan.files.iter().map(|file| (file.suite, source_id(&file.source))).collect(),
            tests: plan.tests.iter().map(test).collect(),
            problems: SavedProblem::all(&plan.problems),
            is_broken: plan.is_broken,
            is_dry_run: plan.is_dry_run,
            is_meant_to_skip: plan.is_meant_to_skip,
            whole: plan.whole.clone(),
        }
    }
}

impl SavedProblem {
    /// What there is to store of each.
    pub fn all(problems: &[Diagnostic]) -> Vec<Self> {
        // A large file may have a problem on each line.
        let mut ids = BTreeMap::new();
        let saved = |problem: &Diagnostic| Self {
            is_error: problem.is_error(),
            kind: problem.kind,
            message: problem.message.clone(),
            help: problem.help.clone(),
            place: problem.place.as_ref().map(|(source, Location { line, column })| {
                (ids.entry(Arc::as_ptr(source)).or_insert_with(|| source_id(source)).clone(), *line, *column)
            }),
        };
        problems.iter().map(saved).collect()
    }

    /// `sources` has the feature files by their [`source_id`].
    pub fn restore(&self, sources: &BTreeMap<String, Arc<Source>>) -> Diagnostic {
        let place = self.place.as_ref().filter(|(_, line, _)| *line > 0).and_then(|(id, line, column)| {
            Some((Arc::clone(sources.get(id)?), Location { line: *line, column: *column }))
        });
        let plain = if self.is_error { Diagnostic::error(&self.message) } else { Diagnostic::warning(&self.message) };
        Diagnostic { kind: self.kind, place, help: self.help.clone(), ..plain }
    }
}

/// A name for a feature file that depends only on its path and text, so it is the same in every shard.
pub fn source_id(source: &Source) -> String {
    fingerprint(&format!("{}\n{}", source.path, source.saved()))
}
