//! What all scenarios of a run share.

use std::sync::Arc;

use super::shared::{FixtureListener, SharedFixtures};
use super::{Executor, Hosting, Library};
use crate::outcome::{Outcome, Status};

/// The definitions, the executor and the shared fixtures.
pub struct Environment {
    /// The definitions and their functions.
    pub library: Arc<Library>,
    /// Whether the steps after a failed one still run.
    pub continue_on_failure: bool,
    /// Whether a step reports what its table or doc string was compared with, as `--update` needs.
    pub is_updating: bool,
    /// Whether each step that is reached is an event, with a copy of the step.
    pub reports_steps: bool,
    /// Where the handles of hosted fixtures come from.
    pub hosting: Option<Arc<dyn Hosting>>,
    pub(super) executor: &'static dyn Executor,
    pub(super) fixtures: SharedFixtures,
}

impl Environment {
    /// An environment in which nothing has been built.
    pub fn new(library: Arc<Library>, executor: &'static dyn Executor) -> Self {
        Self {
            library,
            continue_on_failure: false,
            is_updating: false,
            reports_steps: true,
            hosting: None,
            executor,
            fixtures: SharedFixtures::default(),
        }
    }

    /// Has the listener told each time that a shared fixture has been built or dropped.
    pub fn listen_to_fixtures(&mut self, listener: FixtureListener) {
        self.fixtures.listener = Some(listener);
    }

    /// Whether the next step is called although a step had this outcome. Nothing goes on after
    /// a time-out or Ctrl-C.
    pub fn goes_on_after(&self, outcome: &Outcome) -> bool {
        let may_go_on = self.continue_on_failure || outcome.has_only_failed_comparisons();
        may_go_on && outcome.status == Status::Failed && !outcome.was_cut_short()
    }
}
