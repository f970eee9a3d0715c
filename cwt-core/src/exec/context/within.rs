//! `within = SECONDS`: calling a step again until it passes.

use std::time::{Duration, Instant};

use super::Context;
use crate::argument::Step;
use crate::exec::registered::StepFunction;
use crate::outcome::{Cause, Detail, Outcome, Status};
use crate::step_table::Captures;

/// It is well below the time after which a step that does not answer a cancellation counts as blocked.
const LONGEST_PAUSE: Duration = Duration::from_millis(100);

const POISON_ADVICE: &str = "this has poisoned a lock, so the step cannot be tried again: \
                             read the value into a variable before you assert, or use `check_eq!`";

impl Context<'_> {
    /// Gives the last try's failure. Only that try's checks and attachments are kept.
    pub(super) fn call_within(
        &mut self,
        limit: Duration,
        callee: &StepFunction,
        step: &Step,
        captures: &Captures,
    ) -> Result<(), Outcome> {
        // A fixture that fails is not what the step waits for, and what fixtures leave in the inbox is no try's.
        self.build_all(callee.needs)?;
        let of_fixtures = self.empty_inbox(|event| event);
        if !of_fixtures.is_passed() {
            return Err(of_fixtures);
        }
        let start = Instant::now();
        let mut last_failure = None::<Outcome>;
        loop {
            let result = self.call(&callee.definition.function, callee.needs, callee.body, Some(step), captures);
            if let (Err(failure), Some(earlier)) = (&result, last_failure.take())
                && is_poisoned(failure)
            {
                return Err(with_note(earlier, POISON_ADVICE.to_owned()));
            }
            let pending = self.notes.take().unwrap_or_default();
            let mut outcome = pending.outcome.clone();
            result.as_ref().err().inspect(|failure| outcome.merge((*failure).clone()));
            let may_change = may_change(&outcome);
            let taken = start.elapsed();
            if may_change && taken < limit {
                // The pauses grow, so that a quick change is seen soon and a slow service is not flooded.
                self.environment.executor.sleep(taken.min(LONGEST_PAUSE).min(limit - taken));
                if !self.interrupt.is_raised() {
                    last_failure = result.err();
                    continue;
                }
            }
            self.notes.add(|inbox| *inbox = pending);
            // A note would count as a second failure, and keep `--update` from using the last value.
            if !may_change || taken < limit || outcome.has_only_failed_comparisons() {
                return result;
            }
            let note = format!("this is the last failure; the step was tried again for {} s", limit.as_secs_f64());
            return Err(with_note(result.err().unwrap_or(Outcome::of(Status::Failed)), note));
        }
    }
}

fn with_note(mut failure: Outcome, note: String) -> Outcome {
    failure.details.push(Detail::new(Cause::Note, note));
    failure
}

/// An assertion that fails while it holds a `Mutex` makes each later try fail in this way.
fn is_poisoned(failure: &Outcome) -> bool {
    failure.details.iter().any(|detail| detail.message.contains("PoisonError"))
}

/// An argument that does not fit will never fit, and a step that skips has decided.
fn may_change(outcome: &Outcome) -> bool {
    let is_lasting =
        |detail: &Detail| !matches!(detail.cause, Cause::Panic | Cause::Error | Cause::Check | Cause::Comparison);
    outcome.status == Status::Failed && !outcome.details.iter().any(is_lasting)
}
