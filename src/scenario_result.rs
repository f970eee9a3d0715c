//! What `Runner::on_result` is shown.

use std::time::Duration;

use cwt_core::exec::scenario_of;
use cwt_plan::{Plan, Test};
use cwt_results::record::{Attempt, status_after};

use crate::{Scenario, Status};

/// How a scenario has ended; see [`Runner::on_result`](crate::Runner::on_result).
#[derive(Debug)]
pub struct ScenarioResult {
    scenario: Scenario,
    suite: Option<String>,
    tries: usize,
    duration: Duration,
}

impl ScenarioResult {
    /// `None` if the run has stopped before the scenario.
    pub(crate) fn of(plan: &Plan, test: &Test, attempts: &[Attempt]) -> Option<Self> {
        let outcomes = attempts.last().into_iter().flat_map(|last| &last.actions).map(|result| &result.outcome);
        Some(Self {
            scenario: scenario_of(plan.case(test), status_after(test, attempts)?, outcomes),
            suite: plan.suite_name(test).map(str::to_owned),
            tries: attempts.len(),
            duration: attempts.iter().map(Attempt::duration).sum(),
        })
    }

    /// Its name, place, tags and steps, and the [`failure`](Scenario::failure) of its last try.
    #[must_use]
    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    /// Its final status.
    #[must_use]
    pub fn status(&self) -> Status {
        self.scenario.status()
    }

    /// The name of its suite, if the runner has suites.
    #[must_use]
    pub fn suite(&self) -> Option<&str> {
        self.suite.as_deref()
    }

    /// How often it was tried: more than once after a retry, and never if it has `@ignore`.
    #[must_use]
    pub fn tries(&self) -> usize {
        self.tries
    }

    /// The time of all its tries.
    #[must_use]
    pub fn duration(&self) -> Duration {
        self.duration
    }
}
