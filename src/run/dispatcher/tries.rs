//! What follows a try that has ended: a retry, a repetition, or the scenario's verdict.

use cwt_core::outcome::{Cause, Detail, Status};
use cwt_reports::RunEvent;
use cwt_results::record::Attempt;

use super::pool::Job;
use super::{Dispatcher, MayStart};

impl Dispatcher {
    pub(super) fn count_try(&mut self, mut job: Job, mut attempt: Attempt) {
        let test = &self.plan.tests[job.position];
        attempt.conclude(self.plan.case(test), test.policy.expected_failure.as_deref());
        let has_retry_left = attempt.number - job.reruns < test.policy.retries;
        if attempt.status == Status::Failed && has_retry_left && self.may_start != MayStart::Nothing {
            return self.retry(job, attempt);
        }
        job.repeated += 1;
        let is_as_expected = matches!(attempt.status, Status::Passed | Status::FailedAsExpected);
        let has_repetition_left = self.settings.tries.repetitions.is_some_and(|count| job.repeated < count);
        if is_as_expected && has_repetition_left && self.may_start == MayStart::Everything {
            return self.ready.push_front(job);
        }
        self.judge_last_try(&job, &mut attempt);
        job.attempts.reserve_exact(1);
        job.attempts.push(attempt);
        self.end_job(job);
    }

    fn judge_last_try(&self, job: &Job, attempt: &mut Attempt) {
        let tries = &self.settings.tries;
        if let Some(count) = tries.repetitions.filter(|_| attempt.status == Status::Failed && job.repeated > 1) {
            let note = format!("this was repetition {} of {count}", job.repeated);
            attempt.judge(Status::Failed, Detail::new(Cause::Note, note));
        }
        if let Some(expected) = self.plan.tests[job.position].policy.baseline {
            attempt.compare_with_baseline(expected);
        }
        // This comes last, or the baseline would take it for the failure that it expects.
        if tries.deny_flaky && attempt.status == Status::Passed && (attempt.number > 0 || tries.is_retry_of_nextest) {
            let message = "the scenario has passed only on a retry, which --deny-flaky does not allow";
            attempt.judge(Status::Failed, Detail::new(Cause::Error, message));
        }
    }

    fn retry(&mut self, mut job: Job, failed: Attempt) {
        if self.settings.is_in_lockstep {
            self.outbox.report(RunEvent::Retrying { position: job.position, failed: failed.clone() });
        }
        job.attempts.push(failed);
        match self.settings.tries.retry_delay {
            Some(delay) => self.delayed.push_back((self.now.saturating_add(delay), job)),
            None => self.ready.push_front(job),
        }
    }

    pub(super) fn end_due_delays(&mut self) {
        while self.delayed.front().is_some_and(|(due, _)| *due <= self.now) {
            self.ready.extend(self.delayed.pop_front().map(|(_, job)| job));
        }
    }
}
