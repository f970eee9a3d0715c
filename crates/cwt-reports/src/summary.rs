//! The ledger in words, for the ending of each report.

use std::time::Duration;

use cwt_core::diagnostic::Diagnostic;
use cwt_core::outcome::{Cause, Detail};
use cwt_core::plan::Action;
use cwt_plan::Plan;
use cwt_results::checks::Checks;
use cwt_results::ledger::{Exit, Fault, Ledger, Tally};
use cwt_results::saved::{SavedEnding, SavedProblem};
use cwt_results::update::Updates;
use serde::{Deserialize, Serialize};

use crate::describe::{detail_text, result_text};
use crate::pass_rate::PassRate;
use crate::problem_text;

/// A run that has failed has a failed scenario or one of these, so no report can look green.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RunFault {
    /// Where else the reports have heard of it.
    pub kind: FaultKind,
    /// What has gone wrong, without colours.
    pub text: String,
    /// The package that it has come from, where a run has several.
    pub package: Option<String>,
}

/// What a [`RunFault`] comes from.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum FaultKind {
    /// It is among the summary's problems too.
    Problem,
    /// It has been an event.
    RunHook,
    /// It has been an event, though one that Cucumber's formats have no place for.
    RunFixture,
    /// Merged files lack proof. It is not saved, since a later merge may have the rest.
    Gap,
    /// It is among the findings of `--mutate`.
    WeakCheck,
    /// A signal.
    Interrupted,
    /// Anything else, such as a crash.
    Other,
}

impl FaultKind {
    /// Whether no problem and no event has told of it.
    pub(crate) fn is_only_in_summary(self) -> bool {
        matches!(self, Self::Gap | Self::Interrupted | Self::Other)
    }
}

/// How a run has ended.
#[derive(Clone)]
pub struct Summary {
    /// The verdict.
    pub exit: Exit,
    /// The scenarios that have a status.
    pub scenarios: Tally,
    /// The steps of their last tries.
    pub steps: Tally,
    /// How many scenarios the run did not get to.
    pub not_run: usize,
    /// What has failed the run outside its scenarios.
    pub faults: Vec<RunFault>,
    /// Errors and warnings, those of the plan first.
    pub problems: Vec<Diagnostic>,
    /// What the user should know, though nothing is wrong.
    pub notes: Vec<String>,
    /// What `--mutate` has found out. `None` without it.
    pub checks: Option<Checks>,
    /// `None` without a baseline.
    pub(crate) pass_rate: Option<PassRate>,
    /// What `--update` has done.
    pub updates: Updates,
    /// When the run began, as time since the Unix epoch.
    pub started: Duration,
    /// When it ended.
    pub ended: Duration,
}

impl Summary {
    /// What the ledger says now, of a run that has taken this long.
    pub fn of(ledger: &Ledger, plan: &Plan, duration: Duration) -> Self {
        let fault = |kind, text| RunFault { kind, text, package: None };
        let errors = ledger.problems.iter().filter(|problem| problem.is_error());
        let mut faults: Vec<_> =
            errors.map(|error| fault(FaultKind::Problem, problem_text::render(error, false))).collect();
        for entered in &ledger.faults {
            faults.push(match entered {
                Fault::RunHook { suite, result } => {
                    let kind = if matches!(result.action, Action::Hook(_)) {
                        FaultKind::RunHook
                    } else {
                        FaultKind::RunFixture
                    };
                    let (name, text) = (&plan.suites[*suite].name, result_text(&plan.suites[*suite], None, result));
                    let text = if name.is_empty() { text } else { format!("in the suite `{name}`: {text}") };
                    RunFault { kind, text, package: Some(plan.suites[*suite].package.clone()) }
                }
                Fault::Stray(detail) => fault(FaultKind::Other, stray_text(detail)),
                Fault::Crash(text) => fault(FaultKind::Other, text.clone()),
                Fault::Gap(text) => fault(FaultKind::Gap, text.clone()),
                Fault::Interrupted => fault(FaultKind::Interrupted, "the run was interrupted".to_owned()),
            });
        }
        let findings = ledger.checks.iter().flat_map(Checks::findings);
        faults.extend(findings.map(|finding| fault(FaultKind::WeakCheck, finding.to_string())));
        // A thread that fails in a loop says the same each time.
        faults.dedup_by(|later, earlier| later.text == earlier.text);
        let (exit, not_run) = (ledger.verdict(), ledger.not_run());
        if exit != Exit::Success && faults.is_empty() && ledger.scenarios.failures() == 0 {
            faults.push(fault(FaultKind::Other, format!("the run stopped with {not_run} scenarios not run")));
        }
        Self {
            exit,
            scenarios: ledger.scenarios,
            steps: ledger.steps,
            not_run,
            faults,
            problems: ledger.problems.clone(),
            notes: ledger.notes.clone(),
            checks: ledger.checks.clone(),
            pass_rate: PassRate::of(plan, &ledger.scenarios),
            updates: ledger.updates.clone(),
            started: plan.started,
            ended: plan.started + duration,
        }
    }

    pub(crate) fn saved(&self) -> SavedEnding {
        let faults = self.faults.iter().filter(|fault| fault.kind == FaultKind::Other);
        SavedEnding {
            ended: self.ended,
            is_success: self.is_success(),
            is_interrupted: self.faults.iter().any(|fault| fault.kind == FaultKind::Interrupted),
            faults: faults.map(|fault| fault.text.clone()).collect(),
            has_gaps: self.faults.iter().any(|fault| fault.kind == FaultKind::Gap),
            problems: SavedProblem::all(&self.problems),
            updated: self.updates.updated.iter().map(|place| (place.path.to_string(), place.line)).collect(),
            checks: self.checks.clone(),
        }
    }

    pub(crate) fn is_success(&self) -> bool {
        self.exit == Exit::Success
    }

    pub(crate) fn duration(&self) -> Duration {
        self.ended.saturating_sub(self.started)
    }
}

fn stray_text(detail: &Detail) -> String {
    let text = detail_text(detail);
    match detail.cause {
        Cause::Check => format!("on another thread or task, a {text}"),
        _ => format!(
            "test code panicked on another thread or task: {text}\nif that is intended, wrap it in `cwt::allow_panic(|| …)`"
        ),
    }
}
