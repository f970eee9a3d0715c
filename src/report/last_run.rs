//! Keeps the list that `--failed` reads.

use std::io;

use cwt_core::event::Status;

use super::{Report, RunEvent};
use crate::suite::{Suite, failed};

/// A test leaves the list only by passing, so a partial run forgets no failure.
#[derive(Default)]
pub struct LastRun {
    /// For each test so far, whether it passed.
    passed: Vec<bool>,
}

impl Report for LastRun {
    fn handle(&mut self, suite: &Suite, event: &RunEvent<'_>) -> io::Result<()> {
        match event {
            RunEvent::Scenario(tried) => self.passed.push(matches!(tried.status(), Some(Status::Passed))),
            RunEvent::Ended(summary)
                if !suite.is_broken && (!summary.failed.is_empty() || failed::exists(&suite.workspace)) =>
            {
                let result = failed::update(&suite.workspace, |names| {
                    if suite.is_whole && summary.not_run == 0 {
                        names.clear();
                    }
                    if !names.is_empty() {
                        for (test, _) in suite.tests.iter().zip(&self.passed).filter(|(_, has_passed)| **has_passed) {
                            names.remove(suite.name(test));
                        }
                    }
                    names.extend(summary.failed.iter().map(|position| suite.name(&suite.tests[*position]).to_owned()));
                });
                // The target folder may be read-only, and that says nothing about the scenarios.
                if let Err(error) = result {
                    super::print_notes(&[format!("--failed will not know of this run: {error}")]);
                }
            }
            _ => {}
        }
        Ok(())
    }
}
