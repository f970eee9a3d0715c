//! Keeps the overlap of waiting scenarios from failing a sound suite.
//!
//! While scenarios wait, more of them are in flight than there are cores. They may then queue for the product, and run
//! out of time through no fault of its. So a scenario that runs out of time in such a crowd is *rerun* with no crowd,
//! under the same limit. If it then passes, the crowd was to blame, and is kept smaller from then on.

use std::collections::VecDeque;
use std::time::Duration;

use cwt_core::outcome::{Cause, Detail, Status};
use cwt_core::plan::{Action, Resolution};
use cwt_plan::{Plan, Test};
use cwt_results::record::{ActionResult, Attempt};

use super::pool::Job;
use super::settings::Settings;

pub struct Overlap {
    /// How many scenarios may be in flight with no crowd.
    cores: usize,
    /// Whether there may be more at all.
    is_allowed: bool,
    /// How many may be in flight while some of them sleep.
    limit: usize,
    /// When a try last ended in a crowd, and the largest crowd since the limit was last lowered.
    last_crowd: Option<Duration>,
    largest_crowd: usize,
    /// The jobs that wait for their rerun.
    waiting: VecDeque<Job>,
    /// Those that have run out of time in their rerun too. The product may still have been busy with what the crowd
    /// asked of it, so they get one more if a later rerun passes.
    doubtful: Vec<Job>,
    /// How many reruns have started and not ended.
    running: usize,
    /// How many scenarios have passed only in a rerun.
    rescued: usize,
}

impl Overlap {
    pub fn new(settings: &Settings) -> Self {
        Self {
            cores: settings.most_awake,
            is_allowed: settings.most_in_flight > settings.most_awake,
            limit: settings.most_in_flight,
            last_crowd: None,
            largest_crowd: 0,
            waiting: VecDeque::new(),
            doubtful: Vec::new(),
            running: 0,
            rescued: 0,
        }
    }

    fn kept(&self) -> usize {
        self.waiting.len() + self.doubtful.len()
    }

    /// How many jobs may have left the schedule, if a new one is to be among them.
    pub fn limit(&self) -> usize {
        if self.running + self.kept() > 0 { self.cores } else { self.limit }
    }

    /// Decides whether a try counts. It gives the job back if so, and otherwise keeps it for a rerun.
    /// `taken` is how many jobs have left the schedule, this one among them.
    pub fn end_try(
        &mut self,
        mut job: Job,
        mut attempt: Attempt,
        taken: usize,
        now: Duration,
        plan: &Plan,
    ) -> Option<(Job, Attempt)> {
        let in_flight = taken - self.kept();
        if self.is_allowed && in_flight > self.cores {
            self.last_crowd = Some(now);
            self.largest_crowd = self.largest_crowd.max(in_flight);
        }
        let is_rerun = std::mem::take(&mut job.is_in_rerun);
        self.running -= usize::from(is_rerun);
        if is_rerun && attempt.status == Status::Passed {
            self.blame_the_crowd();
        }
        if attempt.status != Status::Failed || !has_run_out_of_time(&attempt, &plan.tests[job.position], plan) {
            return Some((job, attempt));
        }
        if job.reruns == 0 && self.last_crowd.is_some_and(|time| time > attempt.started) {
            let note = format!("more than {} scenarios were in flight, so it is run again with fewer", self.cores);
            attempt.judge(Status::Failed, Detail::new(Cause::Note, note));
            job.attempts.push(attempt);
            self.waiting.push_back(job);
        } else if is_rerun && job.reruns == 1 {
            job.attempts.push(attempt);
            self.doubtful.push(job);
        } else {
            return Some((job, attempt));
        }
        None
    }

    fn blame_the_crowd(&mut self) {
        self.rescued += 1;
        if self.largest_crowd > 0 {
            self.limit = self.cores.max(self.limit.min(std::mem::take(&mut self.largest_crowd) / 2));
        }
        self.waiting.extend(self.doubtful.drain(..));
    }

    /// A job whose rerun may start now, since the crowd has gone.
    pub fn next_rerun(&mut self, taken: usize) -> Option<Job> {
        let mut job = (taken - self.kept() < self.cores).then(|| self.waiting.pop_front())??;
        job.reruns += 1;
        job.is_in_rerun = true;
        self.running += 1;
        Some(job)
    }

    /// A job whose last try counts after all, because no rerun is left that could speak for it.
    pub fn next_given_up(&mut self) -> Option<(Job, Attempt)> {
        let mut job = (self.running == 0 && self.waiting.is_empty()).then(|| self.doubtful.pop())??;
        let attempt = job.attempts.pop()?;
        Some((job, attempt))
    }

    /// Gives up all the jobs that it keeps, since nothing may start any more.
    pub fn take_all(&mut self) -> Vec<Job> {
        self.waiting.drain(..).chain(self.doubtful.drain(..)).collect()
    }

    /// A job may end without its try counting here, once nothing may start any more.
    pub fn forget(&mut self, job: &Job) {
        self.running -= usize::from(job.is_in_rerun);
    }

    /// What the user should know at the end of the run.
    pub fn note(&self) -> Option<String> {
        let Self { rescued, limit, .. } = self;
        let plural = if *rescued == 1 { "" } else { "s" };
        (*rescued > 0).then(|| {
            format!(
                "{rescued} scenario{plural} ran out of time among many in flight, and passed when run again with fewer; \
                 the limit was lowered to {limit} at a time, and `--test-threads N` sets one from the start"
            )
        })
    }
}

/// Whether it has met its time limit, or a step with `within` has failed to the last.
fn has_run_out_of_time(attempt: &Attempt, test: &Test, plan: &Plan) -> bool {
    let has_waited = |action| {
        let Action::Step(position) = action else { return false };
        let resolution = &plan.case(test).steps[position as usize].resolution;
        matches!(resolution, Resolution::Defined(found) if plan.table(test).step(found.definition).within.is_some())
    };
    let is_late = |ActionResult { action, outcome, .. }: &ActionResult| {
        outcome.details.iter().any(|detail| match detail.cause {
            Cause::Timeout => true,
            Cause::Panic | Cause::Error | Cause::Check | Cause::Comparison => has_waited(*action),
            _ => false,
        })
    };
    // An earlier failure of another kind stands, whatever has followed it.
    attempt.culprit().is_some_and(is_late)
}
