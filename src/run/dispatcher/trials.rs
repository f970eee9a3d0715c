//! Running the trials of `--mutate`, after a suite's scenarios and before its `#[after_all]` hooks.
//!
//! A round of trials is scheduled as the scenarios were. One job runs all of a scenario's trials in turn, so it holds that
//! scenario's locks, and no scenario runs beside itself. Only the search hears how a trial has gone.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use cwt_project::options::Mutate;
use cwt_reports::RunEvent;
use cwt_results::ledger::Fault;
use cwt_results::record::Attempt;
use cwt_vm::Resolver;

use super::pool::Job;
use super::schedule::Schedule;
use super::{Dispatcher, MayStart};
use crate::mutate::{Search, Trial};

/// What `--mutate` asks of a run.
pub struct Mutating {
    pub mutate: Mutate,
    /// By suite.
    pub resolvers: Vec<Arc<Resolver>>,
    /// In a debugger a trial has no time limit.
    pub has_time_limits: bool,
}

pub struct Trials {
    asked: Option<Mutating>,
    /// That of the current suite, until it has ended.
    pub search: Option<Search>,
    /// The trials of this round that no job has yet, by their scenario.
    waiting: BTreeMap<usize, VecDeque<Trial>>,
}

impl Trials {
    pub fn new(asked: Option<Mutating>) -> Self {
        Self { asked, search: None, waiting: BTreeMap::new() }
    }

    /// Whether the schedule holds trials, and not the scenarios themselves.
    pub fn are_running(&self) -> bool {
        self.search.as_ref().is_some_and(Search::has_begun)
    }
}

impl Dispatcher {
    pub(super) fn begin_search(&mut self) {
        let search = |asked: &Mutating| {
            Search::new(asked.mutate, Arc::clone(&self.plan), Arc::clone(&asked.resolvers[self.suite]))
        };
        self.trials.search = self.trials.asked.as_ref().map(search);
    }

    /// Schedules the next round, and says whether there is one.
    pub(super) fn start_round(&mut self) -> bool {
        let Some(search) = self.trials.search.as_mut().filter(|_| self.may_start == MayStart::Everything) else {
            return false;
        };
        self.trials.waiting = search.next_round(&mut self.ledger);
        self.outbox.report(RunEvent::Notice(search.progress()));
        let order: Vec<_> = self.trials.waiting.keys().copied().collect();
        if order.is_empty() {
            self.trials.search = None;
            return false;
        }
        order.iter().for_each(|position| self.features.expect_scenario(self.plan.tests[*position].id.file));
        self.schedule = Schedule::new(Arc::clone(&self.plan), order);
        true
    }

    /// The job for a position that has left the schedule.
    pub(super) fn job_at(&mut self, position: usize) -> Job {
        let mut job = Job::new(position, self.plan.tests[position].policy.timeout);
        if let Some(search) = self.trials.search.as_ref().filter(|search| search.has_begun()) {
            job.trials = self.trials.waiting.remove(&position).unwrap_or_default();
            let has_limit = self.trials.asked.as_ref().is_some_and(|asked| asked.has_time_limits);
            job.time_limit = has_limit.then(|| search.time_limit(position));
        }
        job
    }

    pub(super) fn end_trial(&mut self, mut job: Job, attempt: &Attempt, has_strays: bool) {
        if let (Some(search), Some(trial)) = (&mut self.trials.search, job.trials.pop_front()) {
            search.enter_trial(trial, attempt, has_strays);
            self.outbox.report(RunEvent::Notice(search.progress()));
        }
        if job.trials.is_empty() || self.may_start != MayStart::Everything {
            self.release(job.position);
        } else {
            self.ready.push_front(job);
        }
    }

    /// Success needs proof, which a search that was stopped has not given.
    pub(super) fn fail_if_search_is_unfinished(&mut self) {
        if self.trials.search.take().is_some() {
            self.ledger.faults.push(Fault::Crash("the run stopped before `--mutate` had finished".to_owned()));
        }
    }
}
