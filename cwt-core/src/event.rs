//! What an engine says as it runs a scenario. These values belong to neither engine.

use std::sync::Arc;

use crate::argument::Comparison;
use crate::attachment::Attached;
use crate::outcome::Outcome;
use crate::plan::{Action, Header, PlannedStep};
use crate::step_table::HookId;

/// One effect of running a scenario.
#[derive(Debug, Clone, PartialEq)]
pub enum Event {
    /// The scenario begins.
    Entered(Arc<Header>),
    /// The engine has come to a step, and this is what it makes of it.
    Reached(Box<PlannedStep>),
    /// An action begins.
    Started(Action),
    /// A step hook is called.
    StepHook(HookId),
    /// In a scenario that is expected to fail, the step's own function is called, or has returned.
    InStepFunction(bool),
    /// The current action attached something.
    Attached(Attached),
    /// A run fixture attached something. Which scenario builds one is chance.
    AttachedOnce(Attached),
    /// The current action caused these `tracing` events.
    Traced(String),
    /// Under `--update`, the current step has compared its table or doc string.
    Compared(Comparison),
    /// The current action ends.
    Finished(Outcome),
}

impl Event {
    /// Whether it says only what the plan already does. Just a crosscheck has use for these.
    pub fn restates_plan(&self) -> bool {
        matches!(self, Self::Entered(_) | Self::Reached(_) | Self::StepHook(_))
    }
}
