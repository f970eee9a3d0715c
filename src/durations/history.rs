//! What one runner's scenarios took when they last ran on this machine. Quick ones are not remembered.

use std::collections::BTreeMap;
use std::io;
use std::time::Duration;

use cwt_core::outcome::Status;
use cwt_plan::Plan;
use cwt_project::store::{self, Store, StoredFile};
use cwt_project::workspace::{Workspace, program_name};
use cwt_results::ledger::Ledger;

use super::{ByKey, Micros, micros, times_by_file, times_of_tests};

/// A scenario is not remembered if it takes less than one part in this many of its run. Starting it early would gain
/// next to nothing, and the output, which is in file order, would have to wait.
const NEGLIGIBLE: u32 = 50;

/// One runner's part of its target's file.
pub struct History {
    file: StoredFile,
    runner: String,
}

/// By runner, and then by the label of a file.
type Stored = BTreeMap<String, BTreeMap<String, ByKey>>;

impl History {
    /// That of one of this program's runners.
    pub fn of(workspace: &Workspace, runner: &str) -> Self {
        let file = Store::of_this_program().file_of_target(&program_name(), &workspace.root, store::DURATIONS);
        Self { file, runner: runner.to_owned() }
    }

    /// The time of each of the plan's tests, or zero. `None` if no time is known.
    pub fn recall(&self, plan: &Plan) -> Option<Vec<Micros>> {
        times_of_tests(&self.read(), plan)
    }

    /// Enters a run's times, and keeps those of the scenarios that it has not run.
    ///
    /// Of two runs that do this at the same moment, one loses its times. That costs only the order, so there is no lock.
    pub fn renew(&self, plan: &Plan, ledger: &Ledger, run_time: Duration, has_all_files: bool) -> io::Result<()> {
        // The scenarios of a lock add up, however short each is.
        let matters = |(position, taken): &&(usize, Duration)| {
            *taken >= run_time / NEGLIGIBLE || !plan.tests[*position].policy.locks.is_empty()
        };
        let (before, mut long_tries) = (self.read(), ledger.long_tries.iter().filter(matters).peekable());
        if before.is_empty() && long_tries.peek().is_none() {
            return Ok(());
        }
        let mut times = times_by_file(&before, &plan.files);
        for (test, status) in plan.tests.iter().zip(ledger.lines()) {
            // One that has failed or skipped may have ended early, and takes its old time again once it is mended.
            if !times[test.id.file].is_empty() && matches!(status, Some(Status::Passed | Status::FailedAsExpected)) {
                times[test.id.file].remove(&test.id.entry);
            }
        }
        for (position, taken) in long_tries {
            let id = plan.tests[*position].id;
            let time = times[id.file].entry(id.entry).or_default();
            *time = micros(*taken).max(*time);
        }
        let mut files = if has_all_files { BTreeMap::new() } else { before.clone() };
        for (file, times) in plan.files.iter().zip(&times) {
            if times.is_empty() {
                files.remove(&file.label());
            } else {
                files.insert(file.label(), ByKey::of(times, file));
            }
        }
        // Replacing a file would be a good part of a short run.
        if files == before {
            return Ok(());
        }
        let mut stored: Stored = self.file.read().unwrap_or_default();
        stored.insert(self.runner.clone(), files);
        self.file.write(&stored)
    }

    /// A file that is missing, damaged or of another version has no times.
    fn read(&self) -> BTreeMap<String, ByKey> {
        self.file.read().and_then(|mut stored: Stored| stored.remove(&self.runner)).unwrap_or_default()
    }
}
