//! What a scenario's steps were matched with, and which hooks it had. With this, no reader has to match them again.

use cwt_core::plan::{Case, Match, Resolution};
use cwt_core::step_table::{Capture, HookId};
use serde::{Deserialize, Serialize};

/// The definitions and hooks of one scenario, by their numbers in its suite's table.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Glue {
    /// Its before-hooks, in running order.
    pub before: Vec<HookId>,
    /// For each step, the definitions that answer it: none if it is undefined, and several if it is ambiguous.
    pub steps: Vec<Vec<SavedMatch>>,
    /// Its after-hooks, in running order.
    pub after: Vec<HookId>,
    /// The position of each `Then` that is undefined although a `#[given]` or `#[when]` matches, and that definition.
    pub barred: Vec<(usize, u32)>,
}

/// A definition, and the bytes of the step's text that each of its arguments has. `None` means an absent argument.
pub type SavedMatch = (u32, Vec<Option<(u32, u32)>>);

impl Glue {
    /// That of a compiled scenario.
    pub fn of(case: &Case) -> Self {
        let mut glue = Self { before: case.before.clone(), after: case.after.clone(), ..Self::default() };
        for (position, step) in case.steps.iter().enumerate() {
            glue.steps.push(step.resolution.matches().iter().map(save).collect());
            if let Resolution::Undefined { barred: Some(definition) } = step.resolution {
                glue.barred.push((position, definition.0));
            }
        }
        glue
    }
}

fn save(found: &Match) -> SavedMatch {
    let bytes = |capture| match capture {
        Capture::Absent => None,
        Capture::Plain { start, end } | Capture::Quoted { start, end } => Some((start, end)),
    };
    (found.definition.0, found.captures.iter().map(bytes).collect())
}
