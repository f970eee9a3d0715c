//! The runs in one journal or Messages file.

use std::collections::BTreeMap;
use std::sync::Arc;

use cwt_core::source::Source;
use cwt_results::record::Attempt;
use cwt_results::saved::{Definitions, SavedEnding, SavedPlan, SavedProblem};

/// What has been read from one file.
#[derive(Default)]
pub struct Stream {
    /// What the user knows it as.
    pub name: String,
    /// That of the process that has written it, if it is a journal.
    pub package: Option<String>,
    pub runs: Vec<SavedRun>,
    /// The feature files, by their [`cwt_results::saved::source_id`].
    pub sources: BTreeMap<String, Arc<Source>>,
    /// `None` means that it is cut off.
    pub ending: Option<SavedEnding>,
}

pub struct SavedRun {
    pub plan: SavedPlan,
    /// Those of each suite.
    pub definitions: Vec<Arc<Definitions>>,
    /// Whether it has come to its scenarios.
    pub has_started: bool,
    pub run_hooks: Vec<RunHooks>,
    /// The tries of each test.
    pub attempts: Vec<Vec<Attempt>>,
}

pub struct RunHooks {
    pub suite: usize,
    pub is_after_scenarios: bool,
    pub hooks: Attempt,
}

impl Stream {
    /// One may come more than once.
    pub fn problems(&self) -> impl Iterator<Item = &SavedProblem> {
        let planned = self.runs.iter().flat_map(|run| &run.plan.problems);
        planned.chain(self.ending.iter().flat_map(|ending| &ending.problems))
    }
}

impl SavedRun {
    pub fn new(plan: SavedPlan, definitions: Vec<Arc<Definitions>>) -> Self {
        let attempts = vec![Vec::new(); plan.tests.len()];
        Self { plan, definitions, has_started: false, run_hooks: Vec::new(), attempts }
    }

    pub fn add_run_hooks(&mut self, suite: usize, hooks: Attempt) {
        self.run_hooks.push(RunHooks { suite, is_after_scenarios: self.has_started, hooks });
    }

    /// Whether its own results are enough to explain a failure.
    pub fn shows_failure(&self) -> bool {
        let mut tests = self.plan.tests.iter().zip(&self.attempts);
        tests.any(|(test, attempts)| attempts.last().map_or(!test.is_ignored, |last| last.status.is_failure()))
            || self.run_hooks.iter().flat_map(|it| &it.hooks.actions).any(|result| result.outcome.status.is_failure())
            || self.plan.problems.iter().any(|problem| problem.is_error)
    }
}
