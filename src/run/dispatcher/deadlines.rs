//! Time limits, signals and calls of `exit`: all that cuts a task short.

use std::time::Duration;

use cwt_core::outcome::{Cause, Detail, Status};
use cwt_plan::Plan;
use cwt_reports::{Notice, RunEvent};
use cwt_results::ledger::Fault;

use super::pool::{Assignment, Cancellation, HostState, Job, Work};
use super::{Command, Dispatcher, MayStart, Signal};
use crate::run::protocol::{HostId, Pause, Request, WorkerId};

/// How long a cancelled step has to give way, before it counts as blocked.
pub const GRACE: Duration = Duration::from_millis(500);
/// The least time that after-hooks and drops get once the scenario's own time is up.
pub const CLEANUP: Duration = Duration::from_secs(5);
/// How long after SIGTERM the scenarios' after-hooks and drops may run.
const TERMINATING_CLEANUP: Duration = Duration::from_secs(2);
/// How long after SIGTERM the run ends, whatever is still running.
pub const TERMINATING_LIMIT: Duration = Duration::from_secs(4);
/// How long a worker process may take to exit. It may have coverage data to write, or leaks to look for.
pub const EXIT_LIMIT: Duration = Duration::from_secs(30);
/// A second Ctrl-C is invited only when it can no longer be taken for an echo of the first.
const INVITATION_DELAY: Duration = Duration::from_millis(250);

#[derive(Default)]
pub struct Signals {
    interrupted_at: Option<Duration>,
    terminated_at: Option<Duration>,
    has_invited: bool,
}

impl Signals {
    pub fn has_come(&self) -> bool {
        self.interrupted_at.is_some() || self.terminated_at.is_some()
    }
}

fn interruption(more: &str) -> Detail {
    Detail::new(Cause::Interrupted, format!("the run was interrupted{more}"))
}

fn timeout(limit: Duration) -> Detail {
    Detail::new(Cause::Timeout, format!("timed out: the scenario's limit is {} s", limit.as_secs_f64()))
}

const BLOCKED: &str = "\nIts thread is blocked, so it is abandoned, and its state is not dropped.";

/// Whether the action that was cancelled has given way, or was itself a part of the clean-up.
fn is_cleaning_up(assignment: &Assignment, cancellation: Cancellation, plan: &Plan) -> bool {
    let ended = assignment.attempt.actions.len();
    let before_clean_up = |job: &Job| {
        let case = plan.case(&plan.tests[job.position]);
        case.before.len() + job.trials.front().map_or(case.steps.len(), |trial| trial.step_count(case.steps.len()))
    };
    matches!(assignment.work, Work::CloseFeature { .. })
        || ended > cancellation.actions_then
        || assignment.job().is_some_and(|job| ended >= before_clean_up(job))
}

impl Dispatcher {
    pub(super) fn on_signal(&mut self, signal: Signal) {
        let is_first = !self.signals.has_come();
        self.ledger.enter_signal();
        match signal {
            Signal::Interrupt if self.signals.interrupted_at.replace(self.now).is_some() => {
                return self.give_up(&interruption(""), "a second Ctrl-C ended the run");
            }
            Signal::Interrupt => {}
            Signal::Terminate => _ = self.signals.terminated_at.get_or_insert(self.now),
        }
        if !is_first {
            return;
        }
        self.restrict_to(MayStart::Nothing);
        for id in self.pool.busy() {
            if let Some(worker) = self.pool.worker(id)
                && let Some(assignment) = &mut worker.assignment
                && !matches!(assignment.work, Work::Close)
            {
                let actions_then = assignment.attempt.actions.len();
                assignment.interrupted = Some(Cancellation { at: self.now, actions_then });
                self.outbox.send(worker.host, Request::Cancel(id, interruption("")));
            }
        }
        self.release_waiting();
    }

    pub(super) fn on_exit_called(&mut self) {
        self.ledger.faults.push(Fault::Crash("`process::exit` was called before the run had ended".to_owned()));
        let reason = "`process::exit` was called while this ran; --isolate lets the other scenarios go on";
        self.give_up(&Detail::new(Cause::Crash, reason), "`process::exit` was called");
    }

    /// Ends the run at once. `why` explains the fixtures that are left.
    fn give_up(&mut self, reason: &Detail, why: &str) {
        self.restrict_to(MayStart::Nothing);
        for host in (0..self.pool.hosts.len()).map(HostId) {
            if self.pool.hosts[host.0].state != HostState::Gone {
                self.outbox.commands.push(Command::Kill(host));
                self.forget_host(host, why);
            }
        }
        for id in self.pool.busy() {
            self.abandon(id, reason.clone());
        }
        self.report_the_rest_as_not_run();
        self.finish();
    }

    fn abandon(&mut self, id: WorkerId, reason: Detail) {
        if let Some(worker) = self.pool.worker(id) {
            self.outbox.send(worker.host, Request::Abandon(id));
            self.ledger.has_abandoned = true;
            self.cut_short(id, reason);
        }
    }

    fn kill(&mut self, host: HostId) {
        if std::mem::replace(&mut self.pool.hosts[host.0].state, HostState::Killed) != HostState::Killed {
            self.outbox.commands.push(Command::Kill(host));
        }
    }

    pub(super) fn on_pause(&mut self, id: WorkerId, pause: Pause) {
        let Some(assignment) = self.pool.worker(id).and_then(|worker| worker.assignment.as_mut()) else { return };
        match pause {
            Pause::Began => assignment.paused_since = Some(self.now),
            Pause::Ended { total } => (assignment.paused_since, assignment.paused_for) = (None, total),
        }
    }

    pub(super) fn check_deadlines(&mut self) {
        if self.signals.terminated_at.is_some_and(|at| self.now >= at + TERMINATING_LIMIT) {
            return self.give_up(&interruption(", and this did not end in time"), "the clean-up did not end in time");
        }
        if self.signals.interrupted_at.is_some_and(|at| self.now >= at + INVITATION_DELAY)
            && !std::mem::replace(&mut self.signals.has_invited, true)
        {
            self.outbox.report(RunEvent::Notice(Notice::Interrupted));
        }
        for id in self.pool.busy() {
            self.name_if_slow(id);
            self.enforce_time_limit(id);
            self.enforce_termination(id);
        }
        for host in (0..self.pool.hosts.len()).map(HostId) {
            if matches!(self.pool.hosts[host.0].state, HostState::Exiting(at) if self.now >= at + EXIT_LIMIT) {
                let fault = format!("a worker process did not exit in {} s, and was killed", EXIT_LIMIT.as_secs());
                self.ledger.faults.push(Fault::Crash(fault));
                self.kill(host);
            }
        }
    }

    fn name_if_slow(&mut self, id: WorkerId) {
        let Some(assignment) = self.pool.worker(id).and_then(|worker| worker.assignment.as_mut()) else { return };
        let after = self.settings.slow;
        let ended = assignment.attempt.actions.len();
        if let Some(running) = &assignment.attempt.running
            && assignment.waiting_since.is_none()
            && !self.trials.are_running()
            && assignment.workers_time(self.now).saturating_sub(running.started) > after
            && assignment.named_slow.replace(ended) != Some(ended)
        {
            let notice =
                Notice::Slow { suite: self.suite, position: assignment.position(), action: running.action, after };
            self.outbox.report(RunEvent::Notice(notice));
        }
    }

    fn enforce_time_limit(&mut self, id: WorkerId) {
        let Some(worker) = self.pool.worker(id) else { return };
        let host = worker.host;
        let Some(assignment) = &mut worker.assignment else { return };
        let Some(limit) = assignment.job().and_then(|job| job.time_limit) else { return };
        let taken = assignment.own_time(self.now);
        let Some((cancellation, reason)) = &assignment.timed_out else {
            if taken > limit {
                let cancellation = Cancellation { at: taken, actions_then: assignment.attempt.actions.len() };
                let reason = timeout(limit);
                assignment.timed_out = Some((cancellation, reason.clone()));
                self.outbox.send(host, Request::Cancel(id, reason));
            }
            return;
        };
        let patience = if is_cleaning_up(assignment, *cancellation, &self.plan) { limit.max(CLEANUP) } else { GRACE };
        if taken < cancellation.at.saturating_add(patience) {
            return;
        }
        if self.settings.is_isolated {
            // The scenario holds its locks until the process is known to be dead.
            self.kill(host);
        } else {
            let reason = Detail::new(Cause::Timeout, format!("{}{BLOCKED}", reason.message));
            self.abandon(id, reason);
        }
    }

    /// A worker process is not killed here, since its other threads can still drop its run fixtures.
    fn enforce_termination(&mut self, id: WorkerId) {
        let Some(terminated_at) = self.signals.terminated_at else { return };
        let Some(assignment) = self.pool.worker(id).and_then(|worker| worker.assignment.as_ref()) else { return };
        let Some(cancellation) = assignment.interrupted else { return };
        let patience = if is_cleaning_up(assignment, cancellation, &self.plan) { TERMINATING_CLEANUP } else { GRACE };
        if self.now >= terminated_at + patience {
            self.abandon(id, interruption(BLOCKED));
        }
    }

    /// A scenario may pass its limit and end before a tick has noticed, or before it has been told.
    pub(super) fn fail_if_late(&self, assignment: &mut Assignment) {
        let Some(limit) = assignment.job().and_then(|job| job.time_limit) else { return };
        let Assignment { attempt, waited, .. } = assignment;
        let deadline = (attempt.started + *waited).saturating_add(limit);
        if attempt.ended > deadline && !attempt.actions.iter().any(|result| result.outcome.was_cut_short()) {
            attempt.judge(Status::Failed, timeout(limit));
        }
    }
}
