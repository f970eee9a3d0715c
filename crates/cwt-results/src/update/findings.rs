//! What the scenarios of a run have found out about their expectations.

use std::collections::BTreeMap;

use cwt_core::argument::{Comparison, Wanted, failed_comparisons};
use cwt_core::edit::Value;
use cwt_core::outcome::{Cause, Detail, Status};
use cwt_core::plan::{Action, PlannedStep};
use cwt_vm::Resolver;

use super::captures::Captured;
use super::reason::Reason;
use crate::record::Attempt;
use cwt_plan::{Plan, ScenarioId, Test};

/// All the comparisons of a run.
#[derive(Debug, Default)]
pub struct Findings {
    /// By the file's position in the plan.
    files: BTreeMap<usize, FileFindings>,
    /// Those of captures, each with its step and its position there. Their spots are found when the run has ended.
    of_captures: Vec<(EntryId, PlannedStep, usize, Finding)>,
}

pub type FileFindings = BTreeMap<Spot, Vec<Finding>>;

/// Where an expectation is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Spot {
    /// The table or doc string at this line. What has no place of its own is at the line of its step.
    Whole(u32),
    /// These bytes of a step's text.
    Text { line: u32, start: usize, end: usize },
    /// A cell in a row of Examples.
    Cell { line: u32, column: usize },
}

impl Spot {
    pub fn line(self) -> u32 {
        let (Self::Whole(line) | Self::Text { line, .. } | Self::Cell { line, .. }) = self;
        line
    }
}

/// A scenario's file, by its position in the plan, and its position in that file.
pub type EntryId = (usize, usize);

/// One comparison.
#[derive(Debug)]
pub enum Finding {
    Matched {
        entry: EntryId,
    },
    Differed {
        entry: EntryId,
        wanted: Value,
        is_last_try: bool,
    },
    /// It has failed, and has given no value that could be written.
    Unusable(Reason),
}

impl Findings {
    /// Enters the tries of a scenario that has ended.
    pub fn enter(&mut self, plan: &Plan, test: &Test, attempts: &[Attempt]) {
        let ScenarioId { file, entry, .. } = test.id;
        let tries = attempts.len();
        let entry = (file, entry);
        for (number, attempt) in (1..).zip(attempts) {
            for (action, Comparison { line, capture, wanted }) in &attempt.comparisons {
                let finding = match (wanted, doubt(attempt, *action), number == tries) {
                    (Wanted::Same, ..) => Finding::Matched { entry },
                    (Wanted::Value(wanted), None, is_last_try) => {
                        Finding::Differed { entry, wanted: wanted.clone(), is_last_try }
                    }
                    (Wanted::Refused(refusal), None, _) => Finding::Unusable(Reason::Refused(refusal.clone())),
                    (_, Some(reason), true) => Finding::Unusable(reason),
                    // The next try has been made for just this case.
                    (_, Some(_), false) => continue,
                };
                match (capture, action) {
                    (Some(position), Action::Step(at)) => {
                        self.of_captures.push((entry, plan.case(test).steps[*at as usize].clone(), *position, finding));
                    }
                    _ => self.add(file, Spot::Whole(*line), finding),
                }
            }
        }
        if let [.., last] = attempts
            && !matches!(last.status, Status::Passed)
        {
            self.enter_panics(plan, test, last);
        }
    }

    /// Enters the comparisons that have panicked. All that is known of them is in their messages.
    fn enter_panics(&mut self, plan: &Plan, test: &Test, attempt: &Attempt) {
        for result in attempt.actions.iter().filter(|result| !result.outcome.is_passed()) {
            let case = plan.case(test);
            let panics = result
                .outcome
                .details
                .iter()
                .filter(|it| matches!(it.cause, Cause::Panic | Cause::Error | Cause::SetUp));
            for failed in panics.flat_map(|detail| failed_comparisons(&detail.message)) {
                let (line, reason) = match (failed.line_in(&case.header.path), result.action) {
                    (Some(line), _) if test.policy.expected_failure.is_some() => (line, Reason::ExpectedToFail),
                    (Some(line), _) => (line, Reason::OutsideItsStep),
                    (None, Action::Step(at)) => (case.steps[at as usize].step.line(), Reason::MadeInCode),
                    (None, _) => (case.header.location.line, Reason::MadeInCode),
                };
                self.add(test.id.file, Spot::Whole(line), Finding::Unusable(reason));
            }
        }
    }

    /// Enters a failure on a thread that no step has waited for.
    pub fn enter_stray(&mut self, plan: &Plan, detail: &Detail) {
        for failed in failed_comparisons(&detail.message) {
            let paths = plan.files.iter().map(|file| &file.source.path).enumerate();
            let fitting = paths.filter_map(|(file, path)| Some((path.len(), file, failed.line_in(path)?)));
            // One path may be the end of another.
            if let Some((_, file, line)) = fitting.max() {
                self.add(file, Spot::Whole(line), Finding::Unusable(Reason::OutsideItsStep));
            }
        }
    }

    fn add(&mut self, file: usize, spot: Spot, finding: Finding) {
        self.files.entry(file).or_default().entry(spot).or_default().push(finding);
    }

    /// Enters each comparison of a capture at its spot, with what would have to stand there.
    pub(super) fn place_captures<'r>(&mut self, plan: &Plan, resolver_of: impl Fn(usize) -> &'r Resolver) {
        for ((number, entry), planned, position, finding) in std::mem::take(&mut self.of_captures) {
            let file = &plan.files[number];
            let captured =
                Captured { origin: file.entries[entry].origin(file.document()), planned: &planned, position };
            let refused = |refusal| Finding::Unusable(Reason::Refused(refusal));
            let of_step = Spot::Whole(planned.step.line());
            let (spot, finding) = match (captured.spot(), finding) {
                (Ok((spot, bytes)), Finding::Differed { entry, wanted: Value::Text(value), is_last_try }) => {
                    let new = captured.replacement(bytes, &value, resolver_of(file.suite)).map(Value::Text);
                    (spot, new.map_or_else(refused, |wanted| Finding::Differed { entry, wanted, is_last_try }))
                }
                (Ok((spot, _)), finding) => (spot, finding),
                (Err(refusal), Finding::Differed { .. }) => (of_step, refused(refusal)),
                (Err(_), finding) => (of_step, finding),
            };
            self.add(number, spot, finding);
        }
    }

    /// Joins what the suites that share a file have found, under the position that `first_copy` gives for it.
    pub fn by_file(self, first_copy: impl Fn(usize) -> usize) -> BTreeMap<usize, FileFindings> {
        let mut joined: BTreeMap<_, FileFindings> = BTreeMap::new();
        for (file, lines) in self.files {
            let all = joined.entry(first_copy(file)).or_default();
            lines.into_iter().for_each(|(spot, findings)| all.entry(spot).or_default().extend(findings));
        }
        joined
    }

    /// Whether a run without `--update`, where every failed comparison panics, has had one that the flag might mend.
    pub fn suggests_update(&self) -> bool {
        let mut all = self.files.values().flat_map(BTreeMap::values).flatten();
        all.any(|finding| matches!(finding, Finding::Unusable(Reason::OutsideItsStep)))
    }
}

/// Why a value that this action has given cannot be trusted, if it cannot.
fn doubt(attempt: &Attempt, action: Action) -> Option<Reason> {
    let outcomes = || attempt.actions.iter().map(|result| &result.outcome);
    let has = |cause| outcomes().flat_map(|outcome| &outcome.details).any(|detail| detail.cause == cause);
    // The action's own failure counts even if it came after the comparison, since the step may have awaited a panic.
    let earlier = attempt.actions.iter().take_while(|result| result.action != action).count();
    let is_sound = outcomes().take(earlier + 1).all(|it| it.is_passed() || it.has_only_failed_comparisons());
    if has(Cause::Timeout) || has(Cause::Interrupted) || has(Cause::Crash) {
        Some(Reason::CutShort)
    } else if has(Cause::Mismatch) {
        Some(Reason::EnginesDiffer)
    } else if !is_sound {
        Some(Reason::OtherFailure)
    } else {
        // An after-hook may have found that the product was down.
        let mut hooks = attempt.actions.iter().filter(|result| matches!(result.action, Action::Hook(_)));
        hooks.any(|hook| hook.outcome.status.is_failure()).then_some(Reason::HookFailed)
    }
}
