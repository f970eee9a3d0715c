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
        let retries = attempt.number - job.reruns;
        if attempt.status == Status::Failed && retries < test.policy.retries && self.may_start != MayStart::Nothing {
            return self.retry(job, attempt);
        }
        let tries = &self.settings.tries;
        if let Some(count) = tries.repetitions {
            let has_held = matches!(attempt.status, Status::Passed | Status::FailedAsExpected);
            job.repeated += 1;
            if has_held && job.repeated < count && self.may_start == MayStart::Everything {
                return self.ready.push_front(job);
            } else if attempt.status == Status::Failed && job.repeated > 1 {
                let note = format!("this was repetition {} of {count}", job.repeated);
                attempt.judge(Status::Failed, Detail::new(Cause::Note, note));
            }
        }
        if tries.deny_flaky && attempt.status == Status::Passed && (retries > 0 || tries.is_retry_of_nextest) {
            let message = "the scenario has passed only on a retry, which --deny-flaky does not allow";
            attempt.judge(Status::Failed, Detail::new(Cause::Error, message));
        }
        test.policy.baseline.inspect(|expected| attempt.compare_with_baseline(*expected));
        job.attempts.reserve_exact(1);
        job.attempts.push(attempt);
        self.end_job(job);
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
