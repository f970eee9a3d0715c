//! Scenarios as plain values: outlines expanded, backgrounds inlined, steps resolved.

mod steps;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use self::steps::{CaseSteps, StepPool};
use crate::argument::Step;
use crate::definition::Keyword;
use crate::feature::Feature;
use crate::outcome::Status;
use crate::source::Location;
use crate::step_table::{Captures, DefinitionId, HookId};

/// What a scenario is called and where it is.
#[derive(Debug, Clone, PartialEq)]
pub struct Header {
    /// The feature file.
    pub path: Arc<str>,
    /// The feature that it is in.
    pub feature: Arc<Feature>,
    /// The heading's keyword.
    pub keyword: &'static str,
    /// The name, with placeholders filled in.
    pub name: String,
    /// Where the heading is, or the row of an outline. The line identifies the scenario in its file.
    pub location: Location,
    /// The tags of its feature, rule, heading and examples, in that order.
    pub tags: Vec<Arc<str>>,
}

/// A definition that matches a step.
#[derive(Debug, Clone, PartialEq)]
pub struct Match {
    /// The definition.
    pub definition: DefinitionId,
    /// Its arguments.
    pub captures: Captures,
}

/// What a step's text stands for.
#[derive(Debug, Clone, PartialEq)]
pub enum Resolution {
    /// One function answers it.
    Defined(Match),
    /// None does.
    Undefined {
        /// A `#[given]` or `#[when]` that matches, but may not answer a `Then`.
        barred: Option<DefinitionId>,
    },
    /// Several do.
    Ambiguous(Box<[Match]>),
}

impl Resolution {
    /// The definitions that answer the step.
    pub fn matches(&self) -> &[Match] {
        match self {
            Self::Defined(found) => std::slice::from_ref(found),
            Self::Undefined { .. } => &[],
            Self::Ambiguous(all) => all,
        }
    }

    /// The step's status when its function is not called.
    pub fn status_unrun(&self) -> Status {
        match self {
            Self::Defined(_) => Status::Skipped,
            Self::Undefined { .. } => Status::Undefined,
            Self::Ambiguous(_) => Status::Ambiguous,
        }
    }
}

/// A step, ready to run.
#[derive(Debug, Clone, PartialEq)]
pub struct PlannedStep {
    /// What the step function sees.
    pub step: Step,
    /// The keyword that it has or inherits.
    pub keyword: Option<Keyword>,
    /// What answers it.
    pub resolution: Resolution,
}

impl PlannedStep {
    /// The keyword as it is written, with the space that parts it from the text in most languages.
    pub fn written_keyword(&self) -> &'static str {
        self.step.keyword
    }

    /// Hands `write` the table and the doc string as lines of Gherkin, without indentation.
    pub fn write_arguments(&self, write: &mut dyn FnMut(&str)) {
        let (doc_string, is_first) = (self.step.doc_string(), self.doc_string_is_first());
        if is_first && let Some(doc_string) = doc_string {
            doc_string.write_fenced(write);
        }
        if let Some(table) = self.step.table() {
            crate::text::aligned(table.raw()).iter().for_each(|line| write(line));
        }
        if !is_first && let Some(doc_string) = doc_string {
            doc_string.write_fenced(write);
        }
    }

    /// Whether it has both, and the doc string is written above the table.
    pub fn doc_string_is_first(&self) -> bool {
        matches!((self.step.doc_string(), self.step.table()), (Some(doc), Some(table)) if doc.line() < table.line(0, 0))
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
