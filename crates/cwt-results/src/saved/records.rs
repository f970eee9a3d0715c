//! A run's plan and its ending, as they are stored.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use cwt_core::diagnostic::Diagnostic;
use cwt_core::source::{Location, Source};
use serde::{Deserialize, Serialize};

use super::source_id;
use cwt_plan::{Plan, PlannedSuite, Policy, Provenance, Test};

#[derive(Default, Serialize, Deserialize)]
pub struct SavedPlan {
    pub title: String,
    /// As time since the Unix epoch.
    pub started: Duration,
    pub suites: Vec<SavedSuite>,
    /// The suite and the source id of each file.
    pub files: Vec<(usize, String)>,
    pub tests: Vec<SavedTest>,
    pub problems: Vec<SavedProblem>,
    pub is_broken: bool,
    pub is_dry_run: bool,
    pub is_meant_to_skip: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub struct SavedSuite {
    pub folder: String,
    pub provenance: Provenance,
}

#[derive(Serialize, Deserialize)]
pub struct SavedTest {
    pub file: usize,
    pub line: u32,
    pub is_ignored: bool,
    /// Nothing stands for the default, which most have.
    pub policy: Option<Policy>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SavedProblem {
    pub is_error: bool,
    pub message: String,
    pub help: Option<String>,
    /// A source id, a line and a column.
    pub place: Option<(String, u32, u32)>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct SavedEnding {
    /// As time since the Unix epoch.
    pub ended: Duration,
    pub is_success: bool,
    pub is_interrupted: bool,
    /// What has failed the run, and is neither a problem nor the result of a scenario or a run hook.
    pub faults: Vec<String>,
    /// Those of the plans may be among them.
    pub problems: Vec<SavedProblem>,
    /// The paths and lines that `--update` has changed.
    #[serde(default)]
    pub updated: Vec<(String, u32)>,
}

impl SavedPlan {
    pub fn of(plan: &Plan) -> Self {
        let suite = |suite: &PlannedSuite| SavedSuite {
            folder: suite.folder.clone(),
            provenance: suite.provenance.clone().unwrap_or_default(),
        };
        let test = |test: &Test| SavedTest {
            file: test.id.file,
            line: plan.case(test).header.location.line,
            is_ignored: test.is_ignored,
            policy: (*test.policy != Policy::default()).then(|| Policy::clone(&test.policy)),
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
        }
    }
}

impl SavedProblem {
    pub fn all(problems: &[Diagnostic]) -> Vec<Self> {
        // A large file may have a problem on each line.
        let mut ids = BTreeMap::new();
        let saved = |problem: &Diagnostic| Self {
            is_error: problem.is_error(),
            message: problem.message.clone(),
            help: problem.help.clone(),
            place: problem.place.as_ref().map(|(source, Location { line, column })| {
                (ids.entry(Arc::as_ptr(source)).or_insert_with(|| source_id(source)).clone(), *line, *column)
            }),
        };
        problems.iter().map(saved).collect()
    }

    pub fn restore(&self, sources: &BTreeMap<String, Arc<Source>>) -> Diagnostic {
        let place = self.place.as_ref().filter(|(_, line, _)| *line > 0).and_then(|(id, line, column)| {
            Some((Arc::clone(sources.get(id)?), Location { line: *line, column: *column }))
        });
        let plain = if self.is_error { Diagnostic::error(&self.message) } else { Diagnostic::warning(&self.message) };
        Diagnostic { place, help: self.help.clone(), ..plain }
    }
}
