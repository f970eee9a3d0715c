//! The scenario that is running.

use std::sync::Arc;

use super::Notes;
use crate::argument::Step;
use crate::attachment::{Attachment, LOG};
use crate::feature::Feature;
use crate::outcome::{Outcome, Status};
use crate::plan::{Case, CaseSteps, Header};

/// A scenario: the one that is running, one that a filter is asked about, or one that has ended.
#[derive(Debug)]
pub struct Scenario {
    pub(super) header: Arc<Header>,
    pub(super) steps: CaseSteps,
    pub(super) status: Status,
    pub(super) failure: Option<String>,
    pub(super) notes: Arc<Notes>,
}

/// A scenario that is not running, with this status after these outcomes. What is attached to it goes nowhere.
pub fn scenario_of<'a>(case: &Case, status: Status, outcomes: impl Iterator<Item = &'a Outcome>) -> Scenario {
    let Case { header, steps, .. } = case.clone();
    let mut scenario = Scenario { header, steps, status: Status::Passed, failure: None, notes: Arc::default() };
    outcomes.for_each(|outcome| scenario.note(outcome));
    // An expected failure has another status than the worst of its outcomes.
    Scenario { status, ..scenario }
}

impl Scenario {
    /// The name, with an outline's placeholders filled in.
    #[must_use]
    pub fn name(&self) -> &str {
        &self.header.name
    }

    /// The feature file.
    #[must_use]
    pub fn path(&self) -> &str {
        &self.header.path
    }

    /// The line of the heading, or of the row in an outline. Rows from a data file are numbered on from the feature's last
    /// line, so `PATH:LINE` selects those too.
    #[must_use]
    pub fn line(&self) -> u32 {
        self.header.location.line
    }

    /// The feature that it is in.
    #[must_use]
    pub fn feature(&self) -> &Feature {
        &self.header.feature
    }

    /// The name of the rule that it is in.
    #[must_use]
    pub fn rule(&self) -> Option<&str> {
        self.header.rule.as_deref()
    }

    /// All its steps, those of its backgrounds first.
    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.steps.iter().map(|planned| &planned.step)
    }

    /// Its own tags and those it inherits, each with its `@`.
    pub fn tags(&self) -> impl Iterator<Item = &str> {
        self.header.tags.iter().map(|tag| &**tag)
    }

    /// Whether it has or inherits this tag, which may be given with or without its `@`.
    #[must_use]
    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags().any(|own| own == tag || own[1..] == *tag)
    }

    /// The worst status of its hooks and steps so far.
    #[must_use]
    pub fn status(&self) -> Status {
        self.status
    }

    /// The message of its first hook or step that has failed the run, for an after-hook to keep or show.
    #[must_use]
    pub fn failure(&self) -> Option<&str> {
        self.failure.as_deref()
    }

    pub(super) fn note(&mut self, outcome: &Outcome) {
        self.status = self.status.max(outcome.status);
        if outcome.status.is_failure() && self.failure.is_none() {
            let messages: Vec<_> = outcome.details.iter().map(|detail| detail.message.as_str()).collect();
            self.failure =
                Some(if messages.is_empty() { format!("a step is {}", outcome.status) } else { messages.join("\n") });
        }
    }

    /// Attaches something to the step or hook that is running.
    pub fn attach(&self, attachment: Attachment) {
        self.notes.attach(attachment);
    }

    /// Adds a line of text under the step or hook that is running.
    pub fn log(&self, text: impl Into<String>) {
        self.attach(Attachment::text(text, LOG));
    }
}
