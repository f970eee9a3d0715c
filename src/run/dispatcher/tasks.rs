//! Giving workers their tasks, and acting on how each ends.

use std::sync::Arc;

use cwt_core::diagnostic::Diagnostic;
use cwt_core::outcome::{Cause, Detail, Outcome, Status};
use cwt_core::plan::Action;
use cwt_reports::RunEvent;
use cwt_results::ledger::Fault;
use cwt_results::record::Attempt;

use super::pool::{Assignment, HostState, Job, Work};
use super::{Dispatcher, MayStart};
use crate::executor::sleep::Activity;
use crate::run::protocol::{Death, HostId, Request, Task, TaskState, WorkerId};

impl Dispatcher {
    pub(super) fn start_scenarios(&mut self) {
        while let Some((job, attempt)) = self.overlap.next_given_up() {
            self.count_try(job, attempt);
        }
        self.close_due_features();
        self.end_due_delays();
        while let Some(job) = self.overlap.next_rerun(self.schedule.running()) {
            self.ready.push_back(job);
        }
        while matches!(self.may_start, MayStart::Everything)
            && self.schedule.running()
                < self.overlap.limit().min(self.settings.most_awake + self.asleep + self.delayed.len())
            && !self.outbox.is_full()
            && let Some(position) = self.schedule.take()
        {
            let job = self.job_at(position);
            let test = &self.plan.tests[position];
            if test.is_ignored {
                self.end_job(job);
            } else if self.settings.is_dry_run {
                let mut attempt = Attempt::new(self.now);
                attempt.skip_rest(self.plan.case(test), self.now);
                self.count_try(job, attempt);
            } else {
                self.ready.push_back(job);
            }
        }
        while let Some(job) = self.ready.pop_front() {
            let worker = match self.pool.idle.pop() {
                Some(worker) => worker,
                None if self.settings.is_isolated => {
                    self.ready.push_front(job);
                    break;
                }
                None => self.pool.add_worker(HostId(self.pool.hosts.len() - 1)),
            };
            self.assign(worker, Work::Scenario(job));
        }
        if !self.ready.is_empty() {
            let opening = self.pool.hosts_in(HostState::Opening).len();
            let room = self.settings.most_in_flight.saturating_sub(opening + self.pool.hosts_in(HostState::Open).len());
            (opening..self.ready.len()).take(room).for_each(|_| self.open_host());
        }
    }

    pub(super) fn assign(&mut self, id: WorkerId, work: Work) {
        let Some(worker) = self.pool.worker(id) else { return };
        let mut attempt = Attempt::new(self.now);
        attempt.worker = worker.number;
        let task = match &work {
            Work::Open => Task::Open,
            Work::CloseFeature { file, .. } => Task::CloseFeature(Arc::clone(&self.plan.files[*file].source.path)),
            Work::Close => Task::Close,
            Work::Scenario(Job { position, attempts, trials, repeated, .. }) => {
                attempt.number = attempts.len() as u32;
                let trial = trials.front().zip(self.trials.search.as_ref());
                let trial = trial.map(|(trial, search)| Box::new(search.instructions(trial)));
                if attempts.is_empty() && *repeated == 0 && trial.is_none() {
                    self.outbox.report(RunEvent::Started(*position));
                }
                let test = &self.plan.tests[*position];
                let settings = &self.settings;
                self.features.enter(test.id.file, worker.host);
                let is_alone = settings.is_isolated || settings.most_in_flight == 1 || test.policy.is_serial;
                Task::Scenario {
                    id: test.id,
                    is_in_lockstep: settings.is_in_lockstep && trial.is_none(),
                    is_alone,
                    trial,
                }
            }
        };
        worker.assignment = Some(Assignment::new(work, attempt));
        self.outbox.send(worker.host, Request::Start { worker: id, task, now: self.now });
    }

    pub(super) fn on_progress(&mut self, id: WorkerId, progress: Attempt, state: TaskState) {
        let Some(worker) = self.pool.worker(id) else { return };
        let Some(assignment) = &mut worker.assignment else { return };
        assignment.attempt.extend(progress);
        match state {
            TaskState::Running => {}
            TaskState::Waiting => {
                assignment.waiting_since = Some(self.now);
                if let Some(event) = unshown_progress(assignment) {
                    self.outbox.report(event);
                }
                self.release_waiting();
            }
            TaskState::Done => {
                let host = worker.host;
                let Some(mut assignment) = worker.assignment.take() else { return };
                // It may have finished just as it was killed.
                if !matches!(self.pool.hosts[host.0].state, HostState::Killed) {
                    self.pool.idle.push(id);
                }
                self.fail_if_late(&mut assignment);
                self.end_task(host, assignment);
            }
        }
    }

    /// A scenario that wakes goes on even if no core is free, since those that are awake may be blocked by a lock of its.
    pub(super) fn on_activity(&mut self, id: WorkerId, activity: Activity) {
        if let Some(assignment) = self.pool.worker(id).and_then(|worker| worker.assignment.as_mut())
            && matches!(assignment.work, Work::Scenario(_))
        {
            self.asleep -= usize::from(assignment.is_asleep);
            assignment.is_asleep = activity == Activity::Asleep;
            self.asleep += usize::from(assignment.is_asleep);
        }
    }

    pub(super) fn on_step_function(&mut self, id: WorkerId, is_inside: bool) {
        if let Some(assignment) = self.pool.worker(id).and_then(|worker| worker.assignment.as_mut()) {
            assignment.is_in_step_function = is_inside;
        }
    }

    /// Lets the workers in lockstep go on, if all that came before has been shown or there is no time for that.
    pub(super) fn release_waiting(&mut self) {
        if !self.settings.is_in_lockstep || !(self.outbox.catch_up() || self.signals.has_come()) {
            return;
        }
        for id in self.pool.busy() {
            if let Some(worker) = self.pool.worker(id)
                && let Some(assignment) = &mut worker.assignment
                && let Some(since) = assignment.waiting_since.take()
            {
                assignment.waited += self.now - since;
                if let Some(running) = &mut assignment.attempt.running {
                    running.started = self.now;
                }
                self.outbox.send(worker.host, Request::Proceed(id));
            }
        }
    }

    /// Ends the task of a worker that will not end it, and forgets the worker.
    pub(super) fn cut_short(&mut self, id: WorkerId, reason: Detail) {
        let Some(worker) = self.pool.remove(id) else { return };
        let Some(mut assignment) = worker.assignment else { return };
        let test = assignment.position().map(|position| &self.plan.tests[position]);
        let could_be_excused =
            reason.cause == Cause::Timeout && test.is_some_and(|test| test.policy.expected_failure.is_some());
        let mut outcome = Outcome::failed(reason);
        if could_be_excused && !assignment.is_in_step_function {
            outcome = outcome.unexcused();
        }
        let now = assignment.workers_time(self.now);
        assignment.attempt.cut_short(test.map(|test| self.plan.case(test)), outcome, now);
        self.end_task(worker.host, assignment);
    }

    fn end_task(&mut self, host: HostId, assignment: Assignment) {
        let Assignment { work, mut attempt, is_asleep, product_panics, has_strays, .. } = assignment;
        if !product_panics.is_empty() {
            self.strays.show(&product_panics, &mut attempt);
        }
        self.asleep -= usize::from(is_asleep);
        let state = &mut self.pool.hosts[host.0].state;
        let is_opening = matches!(work, Work::Open);
        match (work, *state) {
            (Work::Scenario(job), _) if !job.trials.is_empty() => return self.end_trial(job, &attempt, has_strays),
            (Work::Scenario(job), _) => return self.end_try(job, attempt),
            (Work::CloseFeature { holds: Some(position), .. }, _) => self.schedule.release(position),
            (Work::CloseFeature { holds: None, .. }, _) => self.schedule.vacate(),
            (Work::Open, HostState::Opening) => *state = HostState::Open,
            (Work::Close, HostState::Closing) if self.settings.is_isolated => {
                *state = HostState::Exiting(self.now);
                self.outbox.send(host, Request::Exit);
            }
            (Work::Close, HostState::Closing) => self.forget_host(host, "a blocked step still holds it"),
            (Work::Open | Work::Close, _) => {}
        }
        self.ledger.enter_run_hooks(self.suite, &attempt);
        if attempt.status.is_failure() {
            self.on_run_hooks_failed(is_opening);
        }
        self.outbox.report(RunEvent::RunHooks { suite: self.suite, hooks: attempt });
    }

    fn end_try(&mut self, job: Job, attempt: Attempt) {
        let ended = match self.may_start {
            MayStart::Nothing => Some((job, attempt)),
            _ => self.overlap.end_try(job, attempt, self.schedule.running() - self.delayed.len(), self.now, &self.plan),
        };
        if let Some((job, attempt)) = ended {
            self.count_try(job, attempt);
        }
    }

    pub(super) fn end_job(&mut self, job: Job) {
        if !job.trials.is_empty() {
            return self.release(job.position);
        }
        self.overlap.forget(&job);
        let Job { position, attempts, .. } = job;
        let stops = self.settings.fail_fast && attempts.last().is_some_and(|last| last.status.is_failure());
        self.record(position, attempts);
        self.release(position);
        if stops && self.may_start == MayStart::Everything {
            self.restrict_to(MayStart::OnlyRetries);
        }
    }

    pub(super) fn on_broken(&mut self, id: WorkerId, cause: String) {
        self.ledger.faults.push(Fault::Crash(cause.clone()));
        self.restrict_to(MayStart::Nothing);
        self.cut_short(id, Detail::new(Cause::Crash, cause));
    }

    pub(super) fn on_death(&mut self, host: HostId, Death { had_started, is_success, cause, output }: Death) {
        let state = self.pool.hosts[host.0].state;
        let with_output = |text: String| format!("{text}\n{output}").trim_end().to_owned();
        let is_exiting = matches!(state, HostState::Exiting(_));
        self.forget_host(host, if is_exiting { "a blocked step still held it" } else { "its worker process has died" });
        let mut was_busy = false;
        for id in self.pool.workers_where(|worker| worker.host == host) {
            let assignment = self.pool.worker(id).and_then(|worker| worker.assignment.as_mut());
            let Some(assignment) = assignment.filter(|_| had_started) else {
                self.pool.remove(id);
                continue;
            };
            was_busy = true;
            assignment.attempt.output.insert_str(0, &output);
            let crash = || Detail::new(Cause::Crash, format!("the worker process died ({cause})"));
            let reason = assignment.timed_out.take().map_or_else(crash, |(_, timeout)| timeout);
            self.cut_short(id, reason);
        }
        let fault = match state {
            HostState::Killed => return,
            _ if !had_started => {
                let problem = Diagnostic::error(with_output(format!("cannot start a worker process: {cause}")));
                let help = "--isolate starts this program again, so it needs a target with `harness = false`, \
                            and a `main` that gets as far as this run each time";
                self.ledger.problems.push(problem.help(help));
                return self.restrict_to(MayStart::Nothing);
            }
            _ if was_busy || (is_exiting && is_success) => return,
            HostState::Exiting(_) => format!("a worker process failed as it exited ({cause})"),
            _ => format!("a worker process died between scenarios ({cause})"),
        };
        self.ledger.faults.push(Fault::Crash(with_output(fault)));
    }
}

/// What the console can show of a running scenario, and has not been given.
fn unshown_progress(assignment: &mut Assignment) -> Option<RunEvent> {
    let position = assignment.position()?;
    let attempt = &assignment.attempt;
    // Until its first step, a before-hook may yet take the scenario out of the listing.
    let is_step = matches!(attempt.running.as_ref()?.action, Action::Step(_));
    if attempt.status == Status::Ignored || !(is_step || assignment.shown.is_some()) {
        return None;
    }
    let first = assignment.shown.replace(attempt.actions.len()).unwrap_or_default();
    Some(RunEvent::Progress { position, ended: Arc::from(&attempt.actions[first..]) })
}
