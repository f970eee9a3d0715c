//! How much of a suite with a baseline passes.

use std::fmt;

use cwt_core::outcome::Status;
use cwt_plan::Plan;
use cwt_results::ledger::Tally;
use serde::{Deserialize, Serialize};

/// It counts the scenarios that have passed or failed, as expected or not.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct PassRate {
    passed: usize,
    tried: usize,
}

impl PassRate {
    /// `None` in a run without a baseline, and in one that has tried nothing.
    pub(crate) fn of(plan: &Plan, scenarios: &Tally) -> Option<Self> {
        let rate = Self { passed: scenarios.count(Status::Passed), tried: scenarios.total() - scenarios.skips() };
        (rate.tried > 0 && !plan.is_dry_run && plan.tests.iter().any(|test| test.policy.baseline.is_some()))
            .then_some(rate)
    }

    /// That of two runs together.
    pub(crate) fn sum(one: Option<Self>, other: Option<Self>) -> Option<Self> {
        let add = |one: Self, other: Self| Self { passed: one.passed + other.passed, tried: one.tried + other.tried };
        one.into_iter().chain(other).reduce(add)
    }
}

impl fmt::Display for PassRate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // It is rounded down, so that 100.0% means all.
        let tenths = self.passed * 1000 / self.tried.max(1);
        write!(f, "Pass rate: {}.{}% ({} of {})", tenths / 10, tenths % 10, self.passed, self.tried)
    }
}
