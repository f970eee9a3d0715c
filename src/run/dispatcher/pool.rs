//! The hosts and workers that the dispatcher has, and what each is doing.

use std::collections::VecDeque;
use std::time::Duration;

use cwt_core::exec::StrayId;
use cwt_core::outcome::Detail;
use cwt_results::record::Attempt;

use crate::mutate::Trial;
use crate::run::protocol::{HostId, WorkerId};

/// The longest that one pause of a worker's clock holds off a time limit. By then the worker is stuck.
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

/// A scenario that has left the schedule, and holds its locks.
pub struct Job {
    /// Its position in the plan.
    pub position: usize,
    /// The tries that have ended.
    pub attempts: Vec<Attempt>,
    /// How often it has been started again for having run out of time in a crowd. That uses up no retry.
    pub reruns: u32,
    /// Whether its current try is one of those.
    pub is_in_rerun: bool,
    /// How many of its repetitions have ended. A try that passes is kept only in the last.
    pub repeated: usize,
    /// That of each try.
    pub time_limit: Option<Duration>,
    /// What it runs in place of the scenario itself. The first is the current one.
    pub trials: VecDeque<Trial>,
}

impl Job {
    pub fn new(position: usize, time_limit: Option<Duration>) -> Self {
        Self {
            position,
            attempts: Vec::new(),
            reruns: 0,
            is_in_rerun: false,
            repeated: 0,
            time_limit,
            trials: VecDeque::new(),
        }
    }
}

pub enum Work {
    Open,
    Scenario(Job),
    CloseFeature {
        file: usize,
        /// The position of the scenario whose locks it has taken over.
        holds: Option<usize>,
    },
    Close,
}

/// A request to give way: when it was made, and how many actions had ended by then.
#[derive(Clone, Copy)]
pub struct Cancellation {
    pub at: Duration,
    pub actions_then: usize,
}

/// A stray failure's process, and its number there.
pub type StrayKey = (usize, StrayId);

/// A task in progress.
pub struct Assignment {
    pub work: Work,
    pub attempt: Attempt,
    /// Whether it is a scenario that waits in an async function.
    pub is_asleep: bool,
    /// Whether a step's own function is running. Only a scenario that is expected to fail tells.
    pub is_in_step_function: bool,
    /// Since when the worker has been waiting for the reports to catch up.
    pub waiting_since: Option<Duration>,
    /// How long it has waited so before. None of that counts against a time limit.
    pub waited: Duration,
    /// Since when the worker's clock has been standing still.
    pub paused_since: Option<Duration>,
    /// How long it has stood still before. The attempt's times are by that clock.
    pub paused_for: Duration,
    /// Its time is the attempt's own.
    pub timed_out: Option<(Cancellation, Detail)>,
    /// Its time is the run's.
    pub interrupted: Option<Cancellation>,
    /// How many actions had ended when the running one was named as slow.
    pub named_slow: Option<usize>,
    /// How many actions the console has been given, once it has been given the scenario's heading.
    pub shown: Option<usize>,
    /// The panics on the product's threads since it began.
    pub product_panics: Vec<StrayKey>,
    /// In a trial, whether test code has failed on another thread since it began.
    pub has_strays: bool,
}

impl Assignment {
    pub fn new(work: Work, attempt: Attempt) -> Self {
        Self {
            work,
            attempt,
            is_asleep: false,
            is_in_step_function: false,
            waiting_since: None,
            waited: Duration::ZERO,
            paused_since: None,
            paused_for: Duration::ZERO,
            timed_out: None,
            interrupted: None,
            named_slow: None,
            shown: None,
            product_panics: Vec::new(),
            has_strays: false,
        }
    }

    pub fn job(&self) -> Option<&Job> {
        if let Work::Scenario(job) = &self.work { Some(job) } else { None }
    }

    /// That of its scenario, unless it is a trial, whose steps are not those of the plan.
    pub fn position(&self) -> Option<usize> {
        self.job().filter(|job| job.trials.is_empty()).map(|job| job.position)
    }

    /// The time that the attempt itself has taken.
    pub fn own_time(&self, now: Duration) -> Duration {
        self.workers_time(self.waiting_since.unwrap_or(now)).saturating_sub(self.attempt.started + self.waited)
    }

    /// What the worker's clock shows at this time of the run.
    pub fn workers_time(&self, now: Duration) -> Duration {
        let Attempt { started, running, actions, .. } = &self.attempt;
        let has_begun = running.is_some() || !actions.is_empty();
        let paused_since = if has_begun { self.paused_since } else { Some(*started + self.paused_for) };
        let standing = paused_since.map_or(Duration::ZERO, |since| now.saturating_sub(since).min(LONGEST_PAUSE));
        now.saturating_sub(self.paused_for + standing)
    }
}

pub struct Worker {
    pub host: HostId,
    /// What the reports call it. A replacement takes over the number of the worker that it replaces.
    pub number: usize,
    pub assignment: Option<Assignment>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum HostState {
    Opening,
    Open,
    Closing,
    /// A worker process was asked to exit at this time.
    Exiting(Duration),
    Killed,
    Gone,
}

pub struct HostRecord {
    pub state: HostState,
    /// The shared fixtures that it has built and not dropped.
    pub fixtures: Vec<String>,
}

#[derive(Default)]
pub struct Pool {
    pub hosts: Vec<HostRecord>,
    /// By id. A worker that is gone leaves its place empty.
    workers: Vec<Option<Worker>>,
    /// The one that became idle last comes last, so that a retry goes to the worker that has just tried.
    pub idle: Vec<WorkerId>,
}

impl Pool {
    /// Marks all that is running, since nothing tells which task a thread works for.
    pub fn note_stray(&mut self) {
        for assignment in self.workers.iter_mut().flatten().filter_map(|worker| worker.assignment.as_mut()) {
            assignment.has_strays = true;
        }
    }

    pub fn add_host(&mut self) -> HostId {
        self.hosts.push(HostRecord { state: HostState::Opening, fixtures: Vec::new() });
        HostId(self.hosts.len() - 1)
    }

    pub fn hosts_in(&self, state: HostState) -> Vec<HostId> {
        (0..self.hosts.len()).filter(|host| self.hosts[*host].state == state).map(HostId).collect()
    }

    pub fn add_worker(&mut self, host: HostId) -> WorkerId {
        let mut taken: Vec<_> = self.workers.iter().flatten().map(|worker| worker.number).collect();
        taken.sort_unstable();
        let number = (0..taken.len()).find(|number| taken[*number] != *number).unwrap_or(taken.len());
        self.workers.push(Some(Worker { host, number, assignment: None }));
        WorkerId(self.workers.len() - 1)
    }

    pub fn worker(&mut self, id: WorkerId) -> Option<&mut Worker> {
        self.workers[id.0].as_mut()
    }

    pub fn take_idle_in(&mut self, host: HostId) -> Option<WorkerId> {
        let is_there = |id: &WorkerId| self.workers[id.0].as_ref().is_some_and(|worker| worker.host == host);
        self.idle.iter().rposition(is_there).map(|position| self.idle.remove(position))
    }

    pub fn remove(&mut self, id: WorkerId) -> Option<Worker> {
        self.idle.retain(|idle| *idle != id);
        self.workers[id.0].take()
    }

    /// Forgets the workers of hosts that have closed, which frees their numbers.
    pub fn dismiss_workers(&mut self) {
        self.idle.clear();
        self.workers.fill_with(|| None);
    }

    pub fn workers_where(&self, fits: impl Fn(&Worker) -> bool) -> Vec<WorkerId> {
        (0..self.workers.len()).filter(|id| self.workers[*id].as_ref().is_some_and(&fits)).map(WorkerId).collect()
    }

    pub fn busy(&self) -> Vec<WorkerId> {
        self.workers_where(|worker| worker.assignment.is_some())
    }
}
