//! Which Backgrounds' tables and doc strings the console has shown. Every scenario has them, and once is enough.

use std::collections::BTreeSet;

use cwt_core::plan::PlannedStep;

use cwt_plan::{Plan, Test};

/// Each step is known by its file and line.
#[derive(Default)]
pub struct Backgrounds(BTreeSet<(usize, u32)>);

impl Backgrounds {
    /// Whether this is a Background's step, and has been asked about before.
    pub fn is_repeat(&mut self, plan: &Plan, test: &Test, planned: &PlannedStep) -> bool {
        let line = planned.step.line();
        line < plan.files[test.id.file].entries[test.id.entry].heading_line && !self.0.insert((test.id.file, line))
    }
}
