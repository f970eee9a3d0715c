//! Keeps the list that `--failed` reads.

use std::collections::BTreeSet;
use std::io;

use cwt_core::outcome::Status;

use super::{Report, RunEvent, Summary};
use crate::suite::Suite;
use crate::suite::failed::{self, Failure};

/// A test leaves the list only by passing, so a partial run forgets no failure.
#[derive(Default)]
pub struct LastRun {
    /// For each test so far, whether it passed.
    passed: Vec<bool>,
}

impl LastRun {
    fn renew(&self, list: &mut BTreeSet<Failure>, suite: &Suite, summary: &Summary) {
        if suite.is_whole && summary.not_run == 0 {
            list.clear();
        }
        let mut failing: Vec<_> = suite.files.iter().map(|file| failed::take_entries(list, file)).collect();
        for (test, _) in suite.tests.iter().zip(&self.passed).filter(|(_, has_passed)| **has_passed) {
            failing[test.file].remove(&test.entry);
        }
        for test in summary.failed.iter().map(|position| &suite.tests[*position]) {
            failing[test.file].insert(test.entry);
        }
        for (file, entries) in suite.files.iter().zip(failing) {
            list.extend(entries.into_iter().map(|entry| Failure::of(file, entry)));
        }
    }
}

impl Report for LastRun {
    fn handle(&mut self, suite: &Suite, event: &RunEvent<'_>) -> io::Result<()> {
        match event {
            RunEvent::Scenario(tried) => self.passed.push(matches!(tried.status(), Some(Status::Passed))),
            RunEvent::Ended(summary)
                if !suite.is_broken && (!summary.failed.is_empty() || failed::exists(&suite.workspace)) =>
            {
                let result = failed::update(&suite.workspace, |list| self.renew(list, suite, summary));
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
