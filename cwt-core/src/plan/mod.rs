//! Scenarios as plain values: outlines expanded, backgrounds inlined, steps resolved.

mod resolved;
mod steps;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use self::resolved::{Match, PlannedStep, Resolution};
pub use self::steps::{CaseSteps, StepPool};
use crate::feature::Feature;
use crate::outcome::Status;
use crate::source::Location;
use crate::step_table::HookId;

/// What a scenario is called and where it is.
#[derive(Debug, Clone, PartialEq)]
pub struct Header {
    /// The feature file.
    pub path: Arc<str>,
    /// The feature that it is in.
    pub feature: Arc<Feature>,
    /// The name of the rule that it is in.
    pub rule: Option<Arc<str>>,
    /// The heading's keyword.
    pub keyword: &'static str,
    /// The name, with placeholders filled in.
    pub name: String,
    /// Where the heading is, or the row of an outline. The line identifies the scenario in its file.
    pub location: Location,
    /// The path and the line of a row that `@examples(FILE)` has brought in. Its `location` is past the feature's end.
    pub row_in_file: Option<(Arc<str>, u32)>,
    /// The tags of its feature, rule, heading and examples, and those that settings add, in that order.
    pub tags: Vec<Arc<str>>,
}

impl Header {
    /// The path and the line at which users find it.
    pub fn place(&self) -> (&str, u32) {
        self.row_in_file.as_ref().map_or((&self.path, self.location.line), |(path, line)| (path, *line))
    }
}

/// A part of a scenario that has an outcome of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Action {
    /// A hook other than a step hook, whose outcome is part of its step's.
    Hook(HookId),
    /// The step at this position, counted from 0.
    Step(u32),
    /// Dropping a scenario's state, or the run fixtures.
    Teardown,
    /// Dropping a feature's fixtures.
    FeatureTeardown,
    /// Running the scenario again on the other engine.
    Crosscheck,
    /// What the runner makes of the scenario as a whole, once it has ended.
    Judgement,
}

/// One scenario, or one row of an outline.
#[derive(Debug, Clone)]
pub struct Case {
    /// Its name and place.
    pub header: Arc<Header>,
    /// Its before-hooks, in running order.
    pub before: Vec<HookId>,
    /// Its steps, those of its backgrounds first.
    pub steps: CaseSteps,
    /// Its after-hooks, in running order.
    pub after: Vec<HookId>,
}

impl Case {
    /// The status of one of its actions when nothing is called.
    pub fn status_unrun(&self, action: Action) -> Status {
        match action {
            Action::Step(position) => self.steps[position as usize].resolution.status_unrun(),
            _ => Status::Skipped,
        }
    }

    /// Its hooks and steps, in running order.
    pub fn actions(&self) -> impl Iterator<Item = Action> {
        let steps = (0..self.steps.len() as u32).map(Action::Step);
        self.before.iter().copied().map(Action::Hook).chain(steps).chain(self.after.iter().copied().map(Action::Hook))
    }
}

#[cfg(all(test, target_pointer_width = "64"))]
mod tests {
    /// These are the largest part of a large run's memory.
    #[test]
    fn a_planned_step_is_eighty_bytes() {
        assert_eq!(size_of::<super::PlannedStep>(), 80);
    }
}
