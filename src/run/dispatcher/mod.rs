//! The owner of a run: a state machine from messages and times to commands.
//!
//! It does no I/O and reads no clock, so `simulation` can take it through any schedule. This file
//! has its phases; `tasks` starts and ends the workers' tasks, `deadlines` cuts them short, `tries` says what follows
//! each, and `trials` runs those of `--mutate`.

mod deadlines;
mod features;
mod outbox;
mod overlap;
mod pool;
mod schedule;
mod settings;
#[cfg(test)]
mod simulation;
mod strays;
mod suites;
mod tasks;
mod trials;
mod tries;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use cwt_core::diagnostic::Diagnostic;
use cwt_core::exec::Stray;
use cwt_plan::Plan;
use cwt_reports::RunEvent;
use cwt_results::ledger::Ledger;
use cwt_results::record::Attempt;

use self::features::Features;
pub use self::outbox::Command;
use self::outbox::Outbox;
use self::overlap::Overlap;
use self::pool::{HostState, Job, Pool, Work};
use self::schedule::Schedule;
pub use self::settings::{Settings, Tries};
use self::strays::Strays;
pub use self::trials::Mutating;
use self::trials::Trials;
use super::protocol::{Death, HostId, Reply};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Signal {
    /// Ctrl-C. A person is there, so the run waits for blocked steps until a second one comes.
    Interrupt,
    /// SIGTERM or SIGHUP. The sender will not wait long.
    Terminate,
}

#[derive(Debug)]
pub enum Message {
    Reply(HostId, Reply),
    Died(HostId, Death),
    /// Every report has dealt with one more batch of events.
    Reported,
    OutputClosed,
    Signal(Signal),
    /// Code in this process has called `process::exit`.
    ExitCalled,
    /// Some time has passed.
    Tick,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Phase {
    New,
    /// The first hosts are running their `#[before_all]` hooks.
    Opening,
    Running,
    /// The reports are catching up, so that what `#[after_all]` hooks print comes after the scenarios.
    Draining,
    /// The reports are hearing of a round of trials, so that the user knows of it if one aborts the process.
    Announcing,
    Closing,
    Finished,
}

/// What may still start.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum MayStart {
    Everything,
    OnlyRetries,
    Nothing,
}

pub struct Dispatcher {
    plan: Arc<Plan>,
    settings: Settings,
    now: Duration,
    /// The suite that the hosts are for.
    suite: usize,
    phase: Phase,
    /// What may still start in this suite.
    may_start: MayStart,
    /// Whether no other suite may start.
    is_stopping: bool,
    /// Whether the reports have been told that scenarios are about to start.
    is_planned: bool,
    schedule: Schedule,
    waiting: suites::WaitingSuites,
    /// Jobs that wait only for a worker.
    ready: VecDeque<Job>,
    /// Jobs that wait for the time of their retry, the earliest first. They keep their locks, but need no core.
    delayed: VecDeque<(Duration, Job)>,
    /// How many of the running scenarios are asleep.
    asleep: usize,
    overlap: Overlap,
    pool: Pool,
    features: Features,
    signals: deadlines::Signals,
    outbox: Outbox,
    ledger: Ledger,
    strays: Strays,
    trials: Trials,
}

impl Dispatcher {
    /// `order` has each position in the plan once, in the order in which the scenarios are to start.
    pub fn new(plan: Arc<Plan>, order: Vec<usize>, settings: Settings, mutating: Option<Mutating>) -> Self {
        let order = if plan.is_broken { Vec::new() } else { order };
        Self {
            features: if settings.has_feature_fixtures { Features::of(&plan) } else { Features::default() },
            overlap: Overlap::new(&settings),
            settings,
            now: Duration::ZERO,
            suite: 0,
            phase: Phase::New,
            may_start: if plan.is_broken { MayStart::Nothing } else { MayStart::Everything },
            ledger: Ledger::new(order.len(), plan.problems.clone()),
            is_stopping: plan.is_broken,
            is_planned: false,
            schedule: Schedule::new(Arc::clone(&plan), Vec::new()),
            waiting: suites::WaitingSuites::of(&plan, order),
            ready: VecDeque::new(),
            delayed: VecDeque::new(),
            asleep: 0,
            pool: Pool::default(),
            signals: deadlines::Signals::default(),
            outbox: Outbox::default(),
            strays: Strays::default(),
            trials: Trials::new(mutating),
            plan,
        }
    }

    /// Acts on a message, and gives what is to be done.
    pub fn handle(&mut self, message: Message, now: Duration) -> Vec<Command> {
        self.now = now;
        if self.phase == Phase::New {
            self.outbox.report(RunEvent::Began);
        }
        match message {
            _ if self.is_finished() => {}
            Message::Reply(host, reply) => self.on_reply(host, reply),
            Message::Died(host, death) => self.on_death(host, death),
            Message::Reported => {
                self.outbox.answer();
                self.release_waiting();
            }
            Message::OutputClosed => {
                self.ledger.is_output_closed = true;
                self.restrict_to(MayStart::OnlyRetries);
            }
            Message::Signal(signal) => self.on_signal(signal),
            Message::ExitCalled => self.on_exit_called(),
            Message::Tick => {
                self.check_deadlines();
                self.outbox.flush();
            }
        }
        self.advance();
        std::mem::take(&mut self.outbox.commands)
    }

    pub fn is_finished(&self) -> bool {
        matches!(self.phase, Phase::Finished)
    }

    pub fn into_ledger(self) -> Ledger {
        self.ledger
    }

    fn on_reply(&mut self, host: HostId, reply: Reply) {
        match reply {
            Reply::Progress { worker, progress, state } => self.on_progress(worker, progress, state),
            Reply::Activity(worker, activity) => self.on_activity(worker, activity),
            Reply::Pause(worker, pause) => self.on_pause(worker, pause),
            Reply::InStepFunction(worker, is_inside) => self.on_step_function(worker, is_inside),
            Reply::Broken(worker, cause) => self.on_broken(worker, cause),
            Reply::Fixtures(names) => self.pool.hosts[host.0].fixtures = names,
            // A change may make any thread fail, and that is no fault of the run's.
            Reply::Stray(Stray::Found(..)) if self.trials.are_running() => self.pool.note_stray(),
            Reply::Stray(Stray::OfProduct(..)) if self.trials.are_running() => {}
            Reply::Stray(stray) => self.strays.hear(stray, self.settings.is_isolated.then_some(host), &mut self.pool),
        }
    }

    /// Goes through as many phases as have ended.
    fn advance(&mut self) {
        loop {
            self.phase = match self.phase {
                Phase::New => {
                    self.start_next_suite();
                    Phase::Opening
                }
                Phase::Opening if !self.is_a_host_opening() => {
                    if self.may_start == MayStart::Everything && !std::mem::replace(&mut self.is_planned, true) {
                        self.outbox.report(RunEvent::Planned);
                    }
                    // The first worker is to get the first scenario.
                    self.pool.idle.sort_by_key(|worker| std::cmp::Reverse(worker.0));
                    Phase::Running
                }
                Phase::Running => {
                    self.start_scenarios();
                    let is_over = self.schedule.running() == 0
                        && (self.schedule.is_exhausted() || self.may_start != MayStart::Everything)
                        && !self.is_a_host_opening();
                    if !is_over {
                        return;
                    }
                    self.report_the_rest_as_not_run();
                    Phase::Draining
                }
                Phase::Draining if self.outbox.catch_up() || self.signals.has_come() => {
                    if self.start_round() {
                        Phase::Announcing
                    } else {
                        self.close_hosts();
                        Phase::Closing
                    }
                }
                Phase::Announcing if self.outbox.catch_up() || self.signals.has_come() => Phase::Running,
                Phase::Closing if self.pool.hosts.iter().all(|host| host.state == HostState::Gone) => {
                    if !self.start_next_suite() {
                        self.report_the_rest_as_not_run();
                        return self.finish();
                    }
                    Phase::Opening
                }
                _ => return,
            };
        }
    }

    fn is_a_host_opening(&self) -> bool {
        self.pool.hosts.iter().any(|host| host.state == HostState::Opening)
    }

    fn open_host(&mut self) {
        let host = self.pool.add_host();
        self.outbox.commands.push(Command::Spawn { host, suite: self.suite });
        let worker = self.pool.add_worker(host);
        self.assign(worker, Work::Open);
    }

    fn close_hosts(&mut self) {
        for host in self.pool.hosts_in(HostState::Open) {
            self.pool.hosts[host.0].state = HostState::Closing;
            // The worker that has run the `#[before_all]` hooks comes first, if it is still there.
            let idle = self.pool.workers_where(|worker| worker.host == host).first().copied();
            let worker = idle.unwrap_or_else(|| self.pool.add_worker(host));
            self.assign(worker, Work::Close);
        }
    }

    /// Starts less from now on, and no other suite.
    fn restrict_to(&mut self, may_start: MayStart) {
        self.is_stopping = true;
        self.restrict_suite_to(may_start);
    }

    /// The jobs that wait for a worker and may no longer start end as they are.
    fn restrict_suite_to(&mut self, may_start: MayStart) {
        self.may_start = self.may_start.max(may_start);
        if self.may_start == MayStart::Nothing {
            self.ready.extend(self.overlap.take_all());
            self.ready.extend(self.delayed.drain(..).map(|(_, job)| job));
        }
        for job in std::mem::take(&mut self.ready) {
            if self.may_start == MayStart::OnlyRetries && !job.attempts.is_empty() {
                self.ready.push_back(job);
            } else {
                self.end_job(job);
            }
        }
    }

    fn report_the_rest_as_not_run(&mut self) {
        let later = self.is_stopping.then(|| self.waiting.take_rest());
        let rest = Some(self.schedule.take_rest()).filter(|_| !self.trials.are_running());
        for position in rest.into_iter().flatten().chain(later.into_iter().flatten()) {
            self.record(position, Vec::new());
        }
    }

    /// Enters a scenario's tries in the ledger, and hands them to the reports.
    fn record(&mut self, position: usize, attempts: Vec<Attempt>) {
        if let Some(status) = cwt_results::record::status_after(&self.plan.tests[position], &attempts) {
            self.ledger.enter(position, status, attempts.last());
        }
        if let Some(search) = &mut self.trials.search {
            search.enter_scenario(position, &attempts);
        }
        self.ledger.findings.enter(&self.plan, &self.plan.tests[position], &attempts);
        self.outbox.report(RunEvent::Finished { position, attempts: Arc::new(attempts) });
    }

    /// Notes that a host will do nothing more, and names the fixtures that it leaves behind.
    fn forget_host(&mut self, host: HostId, why: &str) {
        let record = &mut self.pool.hosts[host.0];
        record.state = HostState::Gone;
        for name in std::mem::take(&mut record.fixtures) {
            let warning = Diagnostic::warning(format!("the fixture `{name}` was not dropped: {why}"));
            self.ledger.problems.push(warning.help("what it has started or created may still be there"));
        }
    }

    fn finish(&mut self) {
        self.fail_if_search_is_unfinished();
        std::mem::take(&mut self.strays).enter(&mut self.ledger, &self.plan);
        self.ledger.notes.extend(self.overlap.note());
        self.outbox.flush();
        self.phase = Phase::Finished;
    }
}
