//! `within = SECONDS`: calling a step again until it passes.

use std::time::{Duration, Instant};

use super::Context;
use crate::argument::Step;
use crate::exec::registered::StepFunction;
use crate::exec::strays;
use crate::outcome::{Cause, Detail, Outcome, Status};
use crate::step_table::Capture;

/// It is well below the time after which a step that does not answer a cancellation counts as blocked.
const LONGEST_PAUSE: Duration = Duration::from_millis(100);

impl Context<'_> {
    /// Gives the last try's failure. Only that try's checks and attachments are kept.
    pub(super) fn call_within(
        &mut self,
        limit: Duration,
        callee: &StepFunction,
        step: &Step,
        captures: &[Capture],
    ) -> Result<(), Outcome> {
        // A fixture that fails is not what the step waits for, and what fixtures leave in the inbox is no try's.
        self.build_all(callee.needs)?;
        let of_fixtures = self.empty_inbox(false, |event| event);
        if !of_fixtures.is_passed() {
            return Err(of_fixtures);
        }
        let start = Instant::now();
        loop {
            let result = self.call(&callee.definition.function, callee.needs, callee.body, Some(step), captures);
            let mut news = self.notes.take().unwrap_or_default();
            self.allowances.append(&mut news.allowances);
            let mut outcome = news.outcome.clone();
            result.as_ref().err().inspect(|failure| outcome.merge((*failure).clone()));
            let (may_change, taken) = (may_change(&outcome), start.elapsed());
            if may_change && taken < limit {
                // The pauses grow, so that a quick change is seen soon and a slow service is not flooded.
                self.environment.executor.sleep(taken.min(LONGEST_PAUSE).min(limit - taken));
                if !self.interrupt.is_raised() {
                    outcome.details.iter_mut().for_each(|failure| strays::claim(failure, self.first_stray));
                    continue;
                }
            }
            self.notes.add(|inbox| *inbox = news);
            // A note would count as a second failure, and keep `--update` from using the last value.
            if !may_change || taken < limit || outcome.has_only_failed_comparisons() {
                return result;
            }
            let mut failure = result.err().unwrap_or(Outcome::of(Status::Failed));
            let note = format!("this is the last failure; the step was tried again for {} s", limit.as_secs_f64());
            failure.details.push(Detail::new(Cause::Note, note));
            return Err(failure);
        }
    }
}

/// An argument that does not fit will never fit, and a step that skips has decided.
fn may_change(outcome: &Outcome) -> bool {
    let is_lasting =
        |detail: &Detail| !matches!(detail.cause, Cause::Panic | Cause::Error | Cause::Check | Cause::Comparison);
    outcome.status == Status::Failed && !outcome.details.iter().any(is_lasting)
}
