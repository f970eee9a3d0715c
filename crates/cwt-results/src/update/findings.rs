//! What the scenarios of a run have found out about their tables and doc strings.

use std::collections::BTreeMap;

use cwt_core::argument::{Comparison, failed_comparisons};
use cwt_core::edit::Value;
use cwt_core::outcome::{Cause, Detail, Status};
use cwt_core::plan::Action;

use super::reason::Reason;
use crate::record::Attempt;
use cwt_plan::{Plan, ScenarioId, Test};

/// By the file's position in the plan.
#[derive(Debug, Default)]
pub struct Findings(BTreeMap<usize, FileFindings>);

/// By the argument's line. A table or doc string that was made in code is under the line of its step.
pub type FileFindings = BTreeMap<u32, Vec<Finding>>;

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
            for (action, Comparison { line, wanted }) in &attempt.comparisons {
                let finding = match (wanted, doubt(attempt, *action), number == tries) {
                    (None, ..) => Finding::Matched { entry },
                    (Some(wanted), None, is_last_try) => {
                        Finding::Differed { entry, wanted: wanted.clone(), is_last_try }
                    }
                    (Some(_), Some(reason), true) => Finding::Unusable(reason),
                    // The next try has been made for just this case.
                    (Some(_), Some(_), false) => continue,
                };
                self.add(file, *line, finding);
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
                self.add(test.id.file, line, Finding::Unusable(reason));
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
                self.add(file, line, Finding::Unusable(Reason::OutsideItsStep));
            }
        }
    }

    fn add(&mut self, file: usize, line: u32, finding: Finding) {
        self.0.entry(file).or_default().entry(line).or_default().push(finding);
    }

    /// Joins what the suites that share a file have found, under the position that `first_copy` gives for it.
    pub fn by_file(self, first_copy: impl Fn(usize) -> usize) -> BTreeMap<usize, FileFindings> {
        let mut joined: BTreeMap<_, FileFindings> = BTreeMap::new();
        for (file, lines) in self.0 {
            let all = joined.entry(first_copy(file)).or_default();
            lines.into_iter().for_each(|(line, findings)| all.entry(line).or_default().extend(findings));
        }
        joined
    }

    /// Whether a run without `--update`, where every failed comparison panics, has had one that the flag might mend.
    pub fn suggests_update(&self) -> bool {
        let mut all = self.0.values().flat_map(BTreeMap::values).flatten();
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
    } else {
        (!is_sound).then_some(Reason::OtherFailure)
    }
}
