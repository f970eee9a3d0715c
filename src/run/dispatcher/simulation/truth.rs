//! The invariants, held against an account of the run that is kept apart from the dispatcher's.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use cwt_core::exec::{Stray, StrayId};
use cwt_core::outcome::Status;
use cwt_core::plan::Action;
use cwt_plan::{Plan, ScenarioId, Test};
use cwt_reports::RunEvent;
use cwt_results::ledger::{Exit, Ledger};

use crate::executor::sleep::Activity;
use crate::run::dispatcher::deadlines::{CLEANUP, EXIT_LIMIT, GRACE, TERMINATING_LIMIT};
use crate::run::dispatcher::{Command, Message, Settings, Signal};
use crate::run::protocol::{HostId, Reply, Request, Task, TaskState, WorkerId};

/// Five times the real one, to keep the long waits cheap.
pub const TICK: Duration = Duration::from_millis(100);

/// How far the reports may lag when a scenario starts: the backlog's limit, and one batch.
const MAX_LAG_BYTES: usize = (1 << 20) + (256 << 10);

/// A task that has been given and has not been heard to end.
struct Running {
    host: HostId,
    task: Task,
    started: Duration,
    /// The time that it has spent waiting for the reader.
    waited: Duration,
    waiting_since: Option<Duration>,
    status: Status,
    is_asleep: bool,
}

#[derive(Default)]
struct Host {
    suite: usize,
    is_open: bool,
    is_closing: bool,
    is_closed: bool,
    is_killed: bool,
    is_dead: bool,
    has_fixture: bool,
    /// The files whose fixtures it may have.
    features: BTreeSet<usize>,
}

pub struct Truth {
    plan: Arc<Plan>,
    settings: Settings,
    now: Duration,
    hosts: Vec<Host>,
    running: BTreeMap<usize, Running>,
    /// For each scenario, how each of its tries has ended.
    tries: Vec<Vec<Status>>,
    /// For each scenario, what the reports have been told: its status, and its number of tries.
    reported: BTreeMap<usize, (Option<Status>, usize)>,
    closed_features: BTreeSet<usize>,
    strays: BTreeSet<StrayId>,
    has_fault: bool,
    has_failed_to_start: bool,
    /// The suites in which a `#[before_all]` hook has failed.
    stopped_suites: BTreeSet<usize>,
    /// Whether `--fail-fast` has met a failure outside the scenarios, after which no suite may start.
    is_last_suite: bool,
    /// Whether no try may start any more, and whether no scenario may.
    has_stopped: bool,
    is_winding_down: bool,
    is_planned: bool,
    has_slept: bool,
    interrupts: usize,
    terminated_at: Option<Duration>,
    must_end_now: bool,
    /// When the reader or a worker has last done something.
    last_activity: Duration,
    unread_batches: VecDeque<usize>,
}

impl Truth {
    pub fn new(plan: Arc<Plan>, settings: Settings) -> Self {
        Self {
            tries: vec![Vec::new(); plan.tests.len()],
            plan,
            settings,
            now: Duration::ZERO,
            hosts: Vec::new(),
            running: BTreeMap::new(),
            reported: BTreeMap::new(),
            closed_features: BTreeSet::new(),
            strays: BTreeSet::new(),
            has_fault: false,
            has_failed_to_start: false,
            stopped_suites: BTreeSet::new(),
            is_last_suite: false,
            has_stopped: false,
            is_winding_down: false,
            is_planned: false,
            has_slept: false,
            interrupts: 0,
            terminated_at: None,
            must_end_now: false,
            last_activity: Duration::ZERO,
            unread_batches: VecDeque::new(),
        }
    }

    fn position(&self, id: ScenarioId) -> usize {
        self.plan.tests.iter().position(|test| test.id == id).expect("the scenario is in the plan")
    }

    pub fn test(&self, id: ScenarioId) -> &Test {
        &self.plan.tests[self.position(id)]
    }

    fn running_tests(&self) -> impl Iterator<Item = (&Running, &Test)> {
        self.running.values().filter_map(|running| match running.task {
            Task::Scenario { id, .. } => Some((running, self.test(id))),
            _ => None,
        })
    }

    /// Whether it may run out of time while more scenarios are in flight than cores.
    fn may_be_rerun(&self, test: &Test) -> bool {
        self.has_slept && test.policy.timeout.is_some()
    }

    fn own_time(&self, running: &Running) -> Duration {
        running.waiting_since.unwrap_or(self.now) - running.started - running.waited
    }

    pub fn check_the_time(&mut self, now: Duration) {
        self.now = now;
        assert!(!self.must_end_now, "the run goes on after a second Ctrl-C or an exit");
        assert!(
            self.terminated_at.is_none_or(|at| now <= at + TERMINATING_LIMIT + TICK),
            "SIGTERM has not ended the run"
        );
        assert!(now <= self.last_activity + EXIT_LIMIT + 5 * TICK, "the run is stuck");
        for (running, test) in self.running_tests() {
            let longest = test.policy.timeout.map_or(Duration::MAX, |limit| limit + GRACE + CLEANUP + 4 * TICK);
            assert!(self.own_time(running) <= longest, "a scenario has outlived its time limit");
        }
    }

    /// A scenario that nothing holds back must have started, at once, if there is room for it.
    pub fn check_that_no_core_is_wasted(&self) {
        let Some((running, _)) = self.running_tests().next() else { return };
        let suite = self.hosts[running.host.0].suite;
        let has_room = self.running.len() < self.settings.most_in_flight
            && self.running.values().filter(|running| !running.is_asleep).count() < self.settings.most_awake;
        let is_held_back = self.has_stopped
            || self.is_winding_down
            || self.settings.fail_fast
            || self.stopped_suites.contains(&suite)
            || (self.plan.tests.iter().zip(&self.tries))
                .any(|(test, tries)| self.may_be_rerun(test) && tries.contains(&Status::Failed))
            || self.unread_batches.iter().sum::<usize>() > 1 << 20
            || self.running.values().any(|running| running.task == Task::Open);
        if !has_room || is_held_back {
            return;
        }
        let unended = (self.plan.tests.iter().zip(&self.tries)).filter(|(test, tries)| {
            tries.is_empty() && !test.is_ignored && self.plan.files[test.id.file].suite == suite
        });
        let unstarted: Vec<_> =
            unended.map(|(test, _)| test).filter(|test| self.running_tests().all(|(_, it)| it.id != test.id)).collect();
        let is_serial_near = unstarted.iter().any(|test| test.policy.is_serial)
            || self.running_tests().any(|(_, test)| test.policy.is_serial);
        assert!(
            is_serial_near || unstarted.iter().all(|test| !test.policy.locks.is_empty()),
            "a core is free while a scenario could start"
        );
    }

    pub fn note_message(&mut self, message: &Message, now: Duration) {
        assert!(!self.must_end_now, "the run goes on after a second Ctrl-C or an exit");
        self.now = now;
        match message {
            Message::Tick | Message::Reply(_, Reply::Progress { state: TaskState::Running, .. }) => {}
            _ => self.last_activity = now,
        }
        match message {
            Message::Reply(host, reply) => self.note_reply(*host, reply),
            Message::Died(id, death) => {
                let host = &mut self.hosts[id.0];
                host.is_dead = true;
                let is_meant = host.is_killed;
                let is_clean = host.is_closed && death.is_success;
                let busy: Vec<_> =
                    self.running.iter().filter(|(_, it)| it.host == *id).map(|(id, _)| WorkerId(*id)).collect();
                self.has_failed_to_start |= !death.had_started;
                self.has_stopped |= !death.had_started && !is_meant;
                self.has_fault |= busy.is_empty() && !is_meant && !is_clean;
                busy.into_iter().for_each(|worker| self.end_task(worker, Status::Failed));
            }
            Message::Reported => _ = self.unread_batches.pop_front(),
            Message::OutputClosed => self.is_winding_down = true,
            Message::Signal(Signal::Interrupt) => self.interrupts += 1,
            Message::Signal(Signal::Terminate) => _ = self.terminated_at.get_or_insert(now),
            Message::ExitCalled => (self.has_fault, self.must_end_now) = (true, true),
            Message::Tick => {}
        }
        self.must_end_now |= self.interrupts > 1;
        self.has_stopped |= self.is_signalled() || self.must_end_now;
    }

    fn is_signalled(&self) -> bool {
        self.interrupts > 0 || self.terminated_at.is_some()
    }

    fn note_reply(&mut self, host: HostId, reply: &Reply) {
        match reply {
            Reply::Progress { worker, progress, state } => {
                let Some(running) = self.running.get_mut(&worker.0) else { return };
                running.status = running.status.max(progress.status);
                match state {
                    TaskState::Running => {}
                    TaskState::Waiting => running.waiting_since = Some(self.now),
                    TaskState::Done => {
                        let taken = progress.ended.saturating_sub(running.started + running.waited);
                        let status = running.status;
                        let task = running.task.clone();
                        let is_late = matches!(task, Task::Scenario { id, .. } if self.test(id).policy.timeout.is_some_and(|limit| taken > limit));
                        self.end_task(*worker, if is_late { Status::Failed } else { status });
                    }
                }
            }
            Reply::Activity(worker, activity) => {
                if let Some(running) = self.running.get_mut(&worker.0) {
                    running.is_asleep = *activity == Activity::Asleep && matches!(running.task, Task::Scenario { .. });
                    self.has_slept |= running.is_asleep;
                }
            }
            Reply::Broken(worker, _) => {
                self.has_fault = true;
                self.has_stopped = true;
                self.end_task(*worker, Status::Failed);
            }
            Reply::InStepFunction(..) => {}
            Reply::Pause(..) => unreachable!("no simulated worker stops its clock"),
            Reply::Fixtures(names) => self.hosts[host.0].has_fixture = !names.is_empty(),
            Reply::Stray(Stray::Found(id, _)) => _ = self.strays.insert(*id),
            Reply::Stray(Stray::OfProduct(..)) => {}
            Reply::Stray(Stray::Claimed(id)) => _ = self.strays.remove(id),
        }
    }

    fn end_task(&mut self, worker: WorkerId, mut status: Status) {
        let Some(Running { host, task, .. }) = self.running.remove(&worker.0) else { return };
        let Task::Scenario { id, .. } = task else {
            self.has_fault |= status.is_failure();
            self.is_last_suite |= status.is_failure() && self.settings.fail_fast;
            self.stopped_suites.extend((status.is_failure() && task == Task::Open).then_some(self.hosts[host.0].suite));
            self.hosts[host.0].is_open = true;
            self.hosts[host.0].is_closed = task == Task::Close;
            return;
        };
        let position = self.position(id);
        let test = self.test(id);
        if !self.tries[position].is_empty() && status == Status::Skipped {
            status = Status::Failed;
        }
        let is_last = status != Status::Failed
            || (self.tries[position].len() as u32 == test.policy.retries && !self.may_be_rerun(test));
        self.is_winding_down |=
            self.settings.fail_fast && status.is_failure() && is_last && test.policy.expected_failure.is_none();
        self.tries[position].push(status);
    }

    pub fn check_command(&mut self, command: &Command) {
        match command {
            Command::Spawn { host, suite } => {
                self.check_suite_of_new_host(*suite);
                assert_eq!(host.0, self.hosts.len());
                assert!(!self.has_stopped && !self.settings.is_dry_run, "a host starts for nothing");
                let alive =
                    self.hosts.iter().filter(|host| host.suite == *suite && !host.is_dead && !host.is_killed).count();
                let most = if self.has_slept { self.settings.most_in_flight } else { self.settings.most_awake };
                assert!(alive < if self.settings.is_isolated { most } else { 1 }, "too many hosts");
                self.hosts.push(Host { suite: *suite, ..Host::default() });
            }
            Command::Send(host, Request::Start { worker, task, now }) => {
                self.check_start(*host, task);
                let task = task.clone();
                let status = Status::Passed;
                let running = Running {
                    host: *host,
                    task,
                    started: *now,
                    waited: Duration::ZERO,
                    waiting_since: None,
                    status,
                    is_asleep: false,
                };
                assert!(self.running.insert(worker.0, running).is_none(), "a busy worker is given a task");
            }
            Command::Send(_, Request::Proceed(worker)) => {
                assert!(
                    self.unread_batches.is_empty() || self.is_signalled(),
                    "a step starts before the last is shown"
                );
                let running = self.running.get_mut(&worker.0).expect("only a busy worker proceeds");
                running.waited += self.now - running.waiting_since.take().expect("only a waiting worker proceeds");
            }
            Command::Send(_, Request::Cancel(worker, _)) => self.check_reason_to_stop(*worker),
            Command::Send(_, Request::Abandon(worker)) => {
                self.check_reason_to_stop(*worker);
                self.end_task(*worker, Status::Failed);
            }
            Command::Send(host, Request::Exit) => {
                assert!(self.hosts[host.0].is_closed, "a host exits before it is closed")
            }
            Command::Kill(id) => {
                // One that has closed is killed only for not exiting.
                self.has_fault |= self.hosts[id.0].is_closed;
                self.hosts[id.0].is_killed = true;
            }
            Command::Report(events) => {
                self.unread_batches.push_back(events.iter().map(RunEvent::weight).sum());
                events.iter().for_each(|event| self.check_event(event));
            }
        }
    }

    fn check_suite_of_new_host(&self, suite: usize) {
        assert!(!self.stopped_suites.contains(&suite), "a host starts for a suite that has stopped");
        if self.hosts.last().is_some_and(|last| last.suite != suite) {
            assert!(!self.is_last_suite && !self.is_winding_down, "a suite starts after the run has stopped");
            for host in &self.hosts {
                assert!(host.suite != suite, "a suite starts twice");
                assert!(host.is_dead || (host.is_closed && !self.settings.is_isolated), "two suites overlap");
            }
        }
    }

    /// So a stalled reader can never be the reason.
    fn check_reason_to_stop(&self, worker: WorkerId) {
        let running = &self.running[&worker.0];
        let is_late = |id| self.test(id).policy.timeout.is_some_and(|limit| self.own_time(running) > limit);
        let has_reason = self.is_signalled()
            || self.must_end_now
            || matches!(running.task, Task::Scenario { id, .. } if is_late(id));
        assert!(has_reason, "a task is cut short with time to spare");
    }

    fn check_start(&mut self, id: HostId, task: &Task) {
        let host = &self.hosts[id.0];
        assert!(!host.is_dead && !host.is_killed && !host.is_closing, "a task goes to a host that is finished");
        assert_eq!(host.is_open, *task != Task::Open, "a host is opened once, and first");
        let is_host_busy = self.running.values().any(|running| running.host == id);
        assert!(!is_host_busy || !self.settings.is_isolated, "a worker process is given two tasks");
        match task {
            Task::Open => {}
            Task::Close => {
                assert!(self.running_tests().next().is_none() && !is_host_busy, "a host closes beside a scenario");
                let has_run_all = !self.is_winding_down
                    && !self.has_stopped
                    && !self.settings.fail_fast
                    && !self.stopped_suites.contains(&host.suite);
                assert!(host.features.is_empty() || !has_run_all, "a feature's fixtures have waited for the end");
                self.hosts[id.0].is_closing = true;
            }
            Task::CloseFeature(path) => {
                let file = self.plan.files.iter().position(|file| file.source.path == *path).expect("it is planned");
                assert!(
                    self.running_tests().all(|(_, test)| test.id.file != file),
                    "a feature closes beside its scenario"
                );
                assert!(self.hosts[id.0].features.remove(&file), "a feature closes where it is not open");
                self.closed_features.insert(file);
            }
            Task::Scenario { id: scenario, is_alone, .. } => {
                let suite = self.plan.files[scenario.file].suite;
                assert_eq!(host.suite, suite, "a scenario goes to the host of another suite");
                assert!(!self.stopped_suites.contains(&suite), "a scenario starts in a suite that has stopped");
                self.check_scenario_start(*scenario, *is_alone);
                self.hosts[id.0].features.extend(self.settings.has_feature_fixtures.then_some(scenario.file));
            }
        }
    }

    fn check_scenario_start(&self, id: ScenarioId, is_alone: bool) {
        let test = self.test(id);
        let tries = &self.tries[self.position(id)];
        assert!(!test.is_ignored && !self.has_stopped && !self.closed_features.contains(&id.file), "it must not start");
        match tries.last() {
            None => assert!(!self.is_winding_down, "a scenario starts after the run has stopped"),
            Some(last) => {
                let reruns = if self.may_be_rerun(test) { 2 } else { 0 };
                assert!(
                    *last == Status::Failed && tries.len() as u32 <= test.policy.retries + reruns,
                    "a needless retry"
                );
                let is_crowded = self.running_tests().count() >= self.settings.most_awake;
                assert!(!is_crowded || test.policy.retries > 0, "a rerun starts in a crowd");
            }
        }
        // One that waits for a worker process was taken when the lag was less.
        let is_on_time = self.unread_batches.iter().sum::<usize>() <= MAX_LAG_BYTES;
        assert!(is_on_time || !tries.is_empty() || self.settings.is_isolated, "the reports lag too far");
        assert!(self.running_tests().count() < self.settings.most_in_flight, "too many scenarios run at once");
        // A retry keeps its place, and one that waits for a worker process was taken when a core was free.
        let has_core =
            self.running_tests().filter(|(running, _)| !running.is_asleep).count() < self.settings.most_awake;
        let was_taken_before = self.has_slept && (!tries.is_empty() || self.settings.is_isolated);
        assert!(has_core || was_taken_before, "a scenario starts while every core is busy");
        for (_, other) in self.running_tests() {
            assert!(!test.policy.is_serial && !other.policy.is_serial, "a serial scenario does not run alone");
            assert!(
                !test.policy.locks.iter().any(|lock| other.policy.locks.contains(lock)) && other.id != id,
                "two scenarios hold one lock"
            );
            assert!(!is_alone || self.settings.is_isolated, "a scenario is wrongly told that it is alone");
        }
    }

    fn check_event(&mut self, event: &RunEvent) {
        match event {
            RunEvent::Planned => assert!(!std::mem::replace(&mut self.is_planned, true), "the run is planned twice"),
            RunEvent::Started(_) => assert!(self.is_planned, "a scenario starts before it is planned"),
            RunEvent::Finished { position, attempts } => {
                let test = &self.plan.tests[*position];
                for attempt in attempts.iter() {
                    let actions = attempt.actions.iter().map(|result| result.action);
                    let planned = self.plan.case(test).actions();
                    assert!(
                        actions.filter(|action| matches!(action, Action::Hook(_) | Action::Step(_))).eq(planned),
                        "a try lacks an action"
                    );
                }
                let earlier = self
                    .reported
                    .insert(*position, (cwt_results::record::status_after(test, attempts), attempts.len()));
                assert!(earlier.is_none(), "a scenario is reported twice");
            }
            _ => {}
        }
    }

    /// The statuses that a scenario may be given, after its tries as they really were.
    fn fair_statuses(&self, position: usize) -> Vec<Option<Status>> {
        let test = &self.plan.tests[position];
        let has_steps = !self.plan.case(test).steps.is_empty();
        match (self.tries[position].last(), test.policy.expected_failure.is_some()) {
            (None, _) if test.is_ignored => vec![Some(Status::Ignored)],
            (None, _) if self.settings.is_dry_run && self.is_planned && !self.has_stopped && !self.is_winding_down => {
                vec![Some(Status::Skipped)]
            }
            (None, _) if self.settings.is_dry_run => vec![Some(Status::Skipped), None],
            (None, _) => vec![None],
            (Some(Status::Passed), _) if !has_steps => vec![Some(Status::Skipped)],
            (Some(Status::Passed), true) => vec![Some(Status::Failed)],
            (Some(Status::Failed), true) => vec![Some(Status::Failed), Some(Status::FailedAsExpected)],
            (Some(status), _) => vec![Some(*status)],
        }
    }

    pub fn check_the_end(&self, ledger: &Ledger) -> Exit {
        assert!(self.running.is_empty(), "the run has ended with a task that nobody answers for");
        for (position, line) in ledger.lines().iter().enumerate() {
            let (status, tries) = self.reported[&position];
            assert!(self.fair_statuses(position).contains(line), "{line:?} after {:?}", self.tries[position]);
            assert!(
                status == *line && (tries == self.tries[position].len() || self.settings.is_dry_run),
                "the reports differ"
            );
        }
        for (number, host) in self.hosts.iter().enumerate() {
            let is_gone = host.is_dead || host.is_killed || (host.is_closed && !self.settings.is_isolated);
            assert!(is_gone, "a host is left open");
            let is_named =
                ledger.problems.iter().any(|problem| problem.message.contains(&format!("`of host {number}`")));
            assert_eq!(is_named, host.has_fixture, "a fixture is named if, and only if, it is not dropped");
        }
        let has_failure = ledger.lines().iter().flatten().any(|status| status.is_failure());
        let has_unrun = ledger.lines().contains(&None);
        let has_ended_early = self.has_stopped || self.is_winding_down || self.is_last_suite;
        for (test, _) in self.plan.tests.iter().zip(ledger.lines()).filter(|(_, line)| line.is_none()) {
            let has_reason = has_ended_early
                || (has_failure && self.settings.fail_fast)
                || self.stopped_suites.contains(&self.plan.files[test.id.file].suite);
            assert!(has_reason, "a scenario is dropped for no reason");
        }
        let expected = match () {
            () if self.is_signalled() => Exit::Interrupted,
            () if self.has_failed_to_start => Exit::BadInput,
            () if has_failure || self.has_fault || !self.strays.is_empty() => Exit::Failure,
            () if has_unrun => Exit::PipeClosed,
            () => Exit::Success,
        };
        assert_eq!(ledger.verdict(), expected);
        expected
    }
}
