//! Every output of a run. Each is a [`Report`], which reads the suite's plan and the run's events.

pub mod catalogue;

mod console;
mod describe;
mod destinations;
mod diagnostics;
mod html;
mod hub;
mod json;
mod junit;
mod last_run;
mod libtest;
mod message;
mod nearest;
mod snippet;
mod summary;
mod usage;

use std::io;

use cwt_core::outcome::Status;

pub use self::console::{Palette, Renderer};
pub use self::describe::Label;
pub use self::diagnostics::{print_notes, print_problems};
pub use self::hub::Reports;
pub use self::libtest::listing;
pub use self::snippet::Snippets;
pub use self::summary::{Exit, Summary, Tally};
use crate::record::Attempt;
use crate::suite::{Suite, Test};

/// What happens in a run, in this order. Scenarios come in the suite's order, however they ran.
pub enum RunEvent<'a> {
    Began,
    /// One process's `#[before_all]` hooks; or, after the scenarios, its `#[after_all]` hooks.
    RunHooks(&'a Attempt),
    /// Scenarios are about to start.
    Planned,
    /// A lone worker is about to start a hook or step.
    Progress {
        test: &'a Test,
        earlier: &'a [Attempt],
        attempt: &'a Attempt,
    },
    Scenario(Tried<'a>),
    /// Something that the user should hear now.
    Notice(&'a str),
    /// A moment has passed: what is buffered should be shown.
    Tick,
    Ended(&'a Summary),
}

/// A test and its tries. It has none if it is ignored, or if the run stopped before it.
#[derive(Clone, Copy)]
pub struct Tried<'a> {
    pub test: &'a Test,
    pub attempts: &'a [Attempt],
}

impl Tried<'_> {
    /// Nothing if the run stopped before it.
    pub fn status(&self) -> Option<Status> {
        self.attempts.last().map(|attempt| attempt.status).or(self.test.is_ignored.then_some(Status::Ignored))
    }

    pub fn status_name(&self) -> &'static str {
        self.status().map_or("not run", Status::as_str)
    }

    /// The time of all its tries.
    pub fn duration(&self) -> std::time::Duration {
        self.attempts.iter().map(Attempt::duration).sum()
    }
}

trait Report: Send {
    fn handle(&mut self, suite: &Suite, event: &RunEvent<'_>) -> io::Result<()>;
}

/// Where a report is written.
type Output = io::BufWriter<Box<dyn io::Write + Send>>;
