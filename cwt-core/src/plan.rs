//! Scenarios as plain values: outlines expanded, backgrounds inlined, steps resolved.

use std::borrow::Cow;
use std::sync::Arc;

use crate::argument::Step;
use crate::definition::Keyword;
use crate::event::{Action, Status};
use crate::source::Location;
use crate::step_table::{DefinitionId, HookId};

/// What a scenario is called and where it is.
#[derive(Debug, Clone, PartialEq)]
pub struct Header {
    /// The feature file.
    pub path: Arc<str>,
    /// The heading's keyword.
    pub keyword: &'static str,
    /// The name, with placeholders filled in.
    pub name: String,
    /// Where the heading is, or the row of an outline. The line identifies the scenario in its file.
    pub location: Location,
    /// The tags of its feature, rule, heading and examples, in that order.
    pub tags: Vec<Arc<str>>,
}

/// Where an argument is in a step's text, in bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Capture {
    /// The group took no part in the match.
    Absent,
    /// The value is the text as it stands.
    Plain {
        /// The first byte.
        start: u32,
        /// The byte after the last.
        end: u32,
    },
    /// A `{string}`, quotes included.
    Quoted {
        /// The opening quote.
        start: u32,
        /// The byte after the closing quote.
        end: u32,
    },
}

impl Capture {
    /// The argument's value.
    pub fn value(self, text: &str) -> Option<Cow<'_, str>> {
        Some(match self {
            Self::Absent => return None,
            Self::Plain { start, end } => Cow::Borrowed(&text[start as usize..end as usize]),
            Self::Quoted { start, end } => match &text[start as usize + 1..end as usize - 1] {
                inner if inner.as_bytes().contains(&b'\\') => {
                    Cow::Owned(inner.replace("\\\"", "\"").replace("\\'", "'"))
                }
                inner => Cow::Borrowed(inner),
            },
        })
    }
}

/// A definition that matches a step.
#[derive(Debug, Clone, PartialEq)]
pub struct Match {
    /// The definition.
    pub definition: DefinitionId,
    /// Its arguments.
    pub captures: Vec<Capture>,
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
    Ambiguous(Vec<Match>),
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

/// One scenario, or one row of an outline.
#[derive(Debug, Clone)]
pub struct Case {
    /// Its name and place.
    pub header: Arc<Header>,
    /// Its before-hooks, in running order.
    pub before: Vec<HookId>,
    /// Its steps, those of its backgrounds first.
    pub steps: Vec<Arc<PlannedStep>>,
    /// Its after-hooks, in running order.
    pub after: Vec<HookId>,
}

impl Case {
    /// Its hooks and steps, in running order.
    pub fn actions(&self) -> impl Iterator<Item = Action> {
        let steps = (0..self.steps.len() as u32).map(Action::Step);
        self.before.iter().copied().map(Action::Hook).chain(steps).chain(self.after.iter().copied().map(Action::Hook))
    }
}
