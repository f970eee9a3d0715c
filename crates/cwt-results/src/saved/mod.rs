//! A run as data that outlives its process.
//!
//! It is stored in two ways. A `journal` is private to one command, and holds nothing else. A Messages report is kept
//! by users, and holds these records only where Cucumber's own messages cannot say the same.

pub mod handover;
pub mod journal;
pub mod watch;

mod definitions;
mod glue;
mod records;

use std::collections::BTreeMap;
use std::sync::Arc;

use cwt_core::source::Source;

pub use self::definitions::*;
pub use self::glue::*;
pub use self::records::*;
use crate::record::Attempt;

/// The version of the records, and of the [`Attempt`]s among them. A change that older files do not fit needs a new one.
pub const VERSION: u32 = 2;

/// What has been read from one file.
#[derive(Default)]
pub struct Stream {
    /// What the user knows it as.
    pub name: String,
    /// That of the process that has written it, if it is a journal.
    pub package: Option<String>,
    pub runs: Vec<SavedRun>,
    /// The feature files, by their [`source_id`].
    pub sources: BTreeMap<String, Arc<Source>>,
    /// Nothing if it is cut off.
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
}
