//! What has become of each scenario, and the one verdict that follows from it.

use std::path::PathBuf;
use std::time::Duration;

use cwt_core::diagnostic::{Diagnostic, Kind};
use cwt_core::outcome::{Detail, Status};
use cwt_core::plan::Action;
use cwt_plan::Plan;
use cwt_project::options::Options;
use serde::{Deserialize, Serialize};

use crate::checks::Checks;
use crate::record::{ActionResult, Attempt};
use crate::update::{self, Findings, Updates};

/// The time of a quicker scenario is not worth remembering.
pub const LONG_TRY: Duration = Duration::from_millis(10);

/// The process's exit status.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exit {
    /// Every scenario has its proof, and nothing else is wrong.
    Success = 0,
    /// A scenario has failed or has not run, or there is a fault or a weak check.
    Failure = 1,
    /// The flags, the settings, the features or the definitions have an error.
    BadInput = 2,
    /// As a shell reports SIGINT.
    Interrupted = 130,
    /// As a shell reports SIGPIPE.
    PipeClosed = 141,
}

/// How many have each status.
#[derive(Debug, Default, Clone, Copy, Serialize, Deserialize)]
pub struct Tally([usize; 8]);

impl Tally {
    /// How many have this status.
    pub fn count(&self, status: Status) -> usize {
        self.0[status as usize]
    }

    /// How many there are.
    pub fn total(&self) -> usize {
        self.0.iter().sum()
    }

    /// The statuses that occur, worst first.
    pub fn parts(&self) -> impl Iterator<Item = (Status, usize)> {
        use Status::*;
        let all = [Failed, Ambiguous, Undefined, Pending, FailedAsExpected, Skipped, Ignored, Passed];
        all.into_iter().map(|status| (status, self.count(status))).filter(|(_, count)| *count > 0)
    }

    /// How many have a status that fails the run.
    pub fn failures(&self) -> usize {
        self.parts().filter(|(status, _)| status.is_failure()).map(|(_, count)| count).sum()
    }

    /// How many asked not to run.
    pub fn skips(&self) -> usize {
        self.count(Status::Skipped) + self.count(Status::Ignored)
    }
}

impl std::ops::Add for Tally {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(std::array::from_fn(|status| self.0[status] + other.0[status]))
    }
}

/// Something that fails the run, and is no scenario's.
#[derive(Debug, Clone)]
pub enum Fault {
    /// A run hook, or the drop of a shared fixture.
    RunHook {
        /// Its place in the plan.
        suite: usize,
        /// How it has failed.
        result: ActionResult,
    },
    /// A panic or a failed check on a thread that is no step's own.
    Stray(Detail),
    /// A process has ended where it must not, or in a way that it must not.
    Crash(String),
    /// Merged files do not prove that they make a whole. A later merge judges that anew, since it may have more files.
    Gap(String),
    /// A signal has come.
    Interrupted,
}

/// The results of one run, from which alone its exit status follows.
#[derive(Debug, Default)]
pub struct Ledger {
    /// A line for each selected scenario. It has no status until the scenario has ended.
    lines: Vec<Option<Status>>,
    /// Whether the user has accepted that some scenarios have not run.
    is_partial: bool,
    /// The scenarios that have ended.
    pub scenarios: Tally,
    /// The steps of their last tries.
    pub steps: Tally,
    /// The position and the time of each scenario whose last try was not quick.
    pub long_tries: Vec<(usize, Duration)>,
    /// What has failed outside the scenarios.
    pub faults: Vec<Fault>,
    /// Errors and warnings: those of the plan, then those that have arisen in the run.
    pub problems: Vec<Diagnostic>,
    /// What the user should know, though nothing is wrong.
    pub notes: Vec<String>,
    /// Whether the reader of the output has gone away, as `head` does.
    pub is_output_closed: bool,
    /// Whether a blocked thread has been left behind, with whatever it has started.
    pub has_abandoned: bool,
    /// What `--mutate` has found out. `None` without it.
    pub checks: Option<Checks>,
    /// What has come of comparing tables and doc strings.
    pub findings: Findings,
    /// What `--update` has made of the findings.
    pub updates: Updates,
}

impl Ledger {
    /// A ledger for this many scenarios, none of which has run.
    pub fn new(scenarios: usize, problems: Vec<Diagnostic>) -> Self {
        Self { lines: vec![None; scenarios], problems, ..Self::default() }
    }

    /// Enters how a scenario has ended. One that is ignored by its tag has no last try.
    pub fn enter(&mut self, position: usize, status: Status, last_try: Option<&Attempt>) {
        self.lines[position] = Some(status);
        self.scenarios.0[status as usize] += 1;
        if let (Some(last_try), false) = (last_try, matches!(status, Status::Ignored)) {
            if last_try.duration() >= LONG_TRY {
                self.long_tries.push((position, last_try.duration()));
            }
            for result in last_try.actions.as_slice() {
                self.steps.0[last_try.shown_status(result) as usize] +=
                    matches!(result.action, Action::Step(_)) as usize;
            }
        }
    }

    /// Enters those that have failed.
    pub fn enter_run_hooks(&mut self, suite: usize, hooks: &Attempt) {
        let failed = hooks.actions.iter().filter(|result| result.outcome.status.is_failure());
        self.faults.extend(failed.cloned().map(|result| Fault::RunHook { suite, result }));
    }

    /// Acts on the findings, if the options ask for that. `paths` has the real path of each file of the plan.
    pub fn conclude_updates(&mut self, plan: &Plan, paths: &[PathBuf], options: &Options, is_signalled: bool) {
        let mut findings = std::mem::take(&mut self.findings);
        let tool = options.start.handover().filter(|handover| !handover.is_only_target);
        if !options.execution.update {
            self.updates.is_suggested = findings.suggests_update() && !options.start.is_nested();
            // A runner with arguments of its own may share a file with one that has the flag.
            findings = Findings::default();
            if tool.is_none() {
                return;
            }
        }
        for fault in &self.faults {
            if let Fault::Stray(detail) = fault {
                findings.enter_stray(plan, detail);
            }
        }
        let proposals = update::propose(findings, plan, paths, self.faults.is_empty() && !is_signalled, tool.is_some());
        match tool {
            // If this fails, the tool misses them, and writes nothing.
            Some(tool) => _ = proposals.leave_in(&tool.folder),
            None => self.updates = proposals.carry_out(),
        }
    }

    /// Adds a warning if no scenario has done anything.
    pub fn warn_if_all_skipped(&mut self) {
        if self.scenarios.skips() == self.lines.len().max(1) {
            self.problems.push(Diagnostic::warning("every scenario was skipped or ignored").of_kind(Kind::AllSkipped));
        }
    }

    /// Accepts that these things are missing, and that scenarios have not run, with a warning for each.
    pub fn accept_partial(&mut self, mut missing: Vec<String>) {
        self.is_partial = true;
        if missing.is_empty() && self.not_run() > 0 {
            missing.push(format!("{} of {} scenarios have not run", self.not_run(), self.lines.len()));
        }
        let warning = |what| Diagnostic::warning(format!("the result is partial: {what}")).of_kind(Kind::Partial);
        self.problems.extend(missing.iter().map(warning));
    }

    /// Enters that the run was interrupted.
    pub fn enter_signal(&mut self) {
        if !self.is_interrupted() {
            self.faults.push(Fault::Interrupted);
        }
    }

    fn is_interrupted(&self) -> bool {
        self.faults.iter().any(|fault| matches!(fault, Fault::Interrupted))
    }

    /// The status of each scenario, or `None` if it has not run.
    pub fn lines(&self) -> &[Option<Status>] {
        &self.lines
    }

    /// How many scenarios have no status.
    pub fn not_run(&self) -> usize {
        self.lines.len() - self.scenarios.total()
    }

    /// Success needs proof: every line must show that its scenario has passed, has asked to be skipped,
    /// or has failed as its tag or the baseline says it must.
    pub fn verdict(&self) -> Exit {
        let is_proved = |line: &Option<Status>| {
            matches!(line, Some(Status::Passed | Status::Skipped | Status::Ignored | Status::FailedAsExpected))
                || (line.is_none() && self.is_partial)
        };
        match () {
            () if self.is_interrupted() => Exit::Interrupted,
            () if self.problems.iter().any(Diagnostic::is_error) => Exit::BadInput,
            () if !self.faults.is_empty() || self.checks.as_ref().is_some_and(Checks::has_findings) => Exit::Failure,
            () if self.lines.iter().all(is_proved) => Exit::Success,
            () if self.is_output_closed && self.scenarios.failures() == 0 => Exit::PipeClosed,
            () => Exit::Failure,
        }
    }
}
