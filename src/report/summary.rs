//! What a run comes to.

use std::time::Duration;

use cwt_core::diagnostic::Diagnostic;
use cwt_core::outcome::Status;
use cwt_core::plan::Action;

use super::Tried;
use crate::record::Attempt;

/// The process's exit status.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Success = 0,
    #[default]
    Failure = 1,
    BadInput = 2,
    /// As a shell reports SIGINT.
    Interrupted = 130,
    /// As a shell reports SIGPIPE.
    PipeClosed = 141,
}

/// How many have each status.
#[derive(Debug, Default, Clone, Copy)]
pub struct Tally([usize; 7]);

impl Tally {
    pub fn count(&self, status: Status) -> usize {
        self.0[status as usize]
    }

    pub fn total(&self) -> usize {
        self.0.iter().sum()
    }

    /// The statuses that occur, worst first.
    pub fn parts(&self) -> impl Iterator<Item = (Status, usize)> {
        use Status::*;
        let all = [Failed, Ambiguous, Undefined, Pending, Skipped, Ignored, Passed];
        all.into_iter().map(|status| (status, self.count(status))).filter(|(_, count)| *count > 0)
    }

    pub fn failures(&self) -> usize {
        self.parts().filter(|(status, _)| status.is_failure()).map(|(_, count)| count).sum()
    }
}

#[derive(Default)]
pub struct Summary {
    pub scenarios: Tally,
    pub steps: Tally,
    pub not_run: usize,
    /// The positions of the tests that failed the run.
    pub failed: Vec<usize>,
    /// The positions of the tests that passed on a retry, and how many tries each took.
    pub flaky: Vec<(usize, usize)>,
    /// Every process's run hooks, and its drop of run fixtures.
    pub run_hooks: Vec<Attempt>,
    /// The suite's problems, and those that arose in the run.
    pub problems: Vec<Diagnostic>,
    pub duration: Duration,
    pub exit: Exit,
}

impl Summary {
    pub(super) fn add(&mut self, position: usize, tried: Tried<'_>) {
        let Some(status) = tried.status() else { return self.not_run += 1 };
        self.scenarios.0[status as usize] += 1;
        if status.is_failure() {
            self.failed.push(position);
        } else if tried.attempts.len() > 1 {
            self.flaky.push((position, tried.attempts.len()));
        }
        if let (Some(last), false) = (tried.attempts.last(), matches!(status, Status::Ignored)) {
            for entry in &last.entries {
                self.steps.0[entry.outcome.status as usize] += usize::from(matches!(entry.action, Action::Step(_)));
            }
        }
    }

    pub fn has_failed_hook(&self) -> bool {
        self.run_hooks.iter().any(|hooks| hooks.status.is_failure())
    }

    pub(super) fn verdict(&self, is_interrupted: bool, is_pipe_closed: bool) -> Exit {
        match () {
            () if is_interrupted => Exit::Interrupted,
            () if self.problems.iter().any(Diagnostic::is_error) => Exit::BadInput,
            () if !self.failed.is_empty() || self.has_failed_hook() => Exit::Failure,
            () if self.not_run == 0 => Exit::Success,
            () if is_pipe_closed => Exit::PipeClosed,
            () => Exit::Failure,
        }
    }
}
