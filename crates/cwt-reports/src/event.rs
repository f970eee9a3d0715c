//! What the reports are told.

use std::sync::Arc;
use std::time::Duration;

use cwt_core::outcome::Status;
use cwt_core::plan::{Action, Case};

use cwt_plan::{Plan, Test};
use cwt_results::record::{ActionResult, Attempt};

/// What happens in a run, in this order. A scenario is known by its position in the plan.
#[derive(Debug, Clone)]
pub enum RunEvent {
    /// The plan is known, and nothing has run.
    Began,
    /// One process's `#[before_all]` hooks; or, after the scenarios, its `#[after_all]` hooks.
    RunHooks {
        /// Its place in the plan.
        suite: usize,
        /// How they went.
        hooks: Attempt,
    },
    /// Scenarios are about to start.
    Planned,
    /// A scenario's first try starts.
    Started(usize),
    /// In lockstep: these actions of the current try have ended, and the next is about to start.
    Progress {
        /// The scenario.
        position: usize,
        /// The actions that have ended since the last such event.
        ended: Arc<[ActionResult]>,
    },
    /// In lockstep: a try has failed, and there is to be another.
    Retrying {
        /// The scenario.
        position: usize,
        /// The try.
        failed: Attempt,
    },
    /// Each scenario has this once. It has no tries if it is ignored, or if the run stopped before it.
    Finished {
        /// The scenario.
        position: usize,
        /// All its tries, the last one last.
        attempts: Arc<Vec<Attempt>>,
    },
    /// It may come at any time.
    Notice(Notice),
}

/// Something that the user should hear at once.
#[derive(Debug, Clone)]
pub enum Notice {
    /// An action has taken long. A run hook has no position.
    Slow {
        /// The place of its suite in the plan.
        suite: usize,
        /// Its scenario.
        position: Option<usize>,
        /// The step, hook or fixture.
        action: Action,
        /// How long it has been running.
        after: Duration,
    },
    /// `--mutate` has got further.
    Mutating {
        /// How many `Then`s are settled.
        done: usize,
        /// How many there are in this suite.
        total: usize,
        /// How many changed scenarios have run.
        trials: usize,
    },
    /// A signal has come, and the run is stopping.
    Interrupted,
}

impl RunEvent {
    /// About how many bytes of memory it takes.
    pub fn weight(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Finished { attempts, .. } => attempts.iter().map(Attempt::weight).sum(),
                _ => 0,
            }
    }

    /// The scenario that has finished, if that is the event.
    pub(crate) fn tried<'a>(&'a self, plan: &'a Plan) -> Option<Tried<'a>> {
        let Self::Finished { position, attempts } = self else { return None };
        let test = &plan.tests[*position];
        Some(Tried { test, case: plan.case(test), attempts })
    }
}

/// A test and its tries.
#[derive(Clone, Copy)]
pub struct Tried<'a> {
    pub test: &'a Test,
    pub case: &'a Case,
    pub attempts: &'a [Attempt],
}

impl Tried<'_> {
    /// `None` if the run stopped before it.
    pub fn status(&self) -> Option<Status> {
        cwt_results::record::status_after(self.test, self.attempts)
    }

    pub fn status_name(&self) -> &'static str {
        self.status().map_or("not run", Status::as_str)
    }

    /// The time of all its tries.
    pub fn duration(&self) -> Duration {
        self.attempts.iter().map(Attempt::duration).sum()
    }
}
