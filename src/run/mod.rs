//! Runs a suite: workers take tests from a queue, and the calling thread watches over them.

pub mod isolate;

mod desk;
mod guards;
mod process_lock;
mod queue;
mod stage;
mod watchdog;
mod worker;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Once};

use cwt_core::definition::HookKind;
use cwt_core::diagnostic::Diagnostic;
use cwt_core::exec::Notes;
use cwt_core::lock;
use cwt_core::outcome::{Cause, Detail, Status};
use cwt_core::step_table::HookId;

use self::desk::{Desk, Job};
use self::guards::Guards;
use self::isolate::Process;
use self::queue::Queue;
pub use self::stage::{Script, Stage};
use crate::options::Options;
use crate::record::{Attempt, Clock};
use crate::report::{Exit, Reports, RunEvent, Tally};
use crate::suite::Suite;

/// Past this many unreported jobs the workers wait, so a slow reader cannot make memory grow.
const MAX_ARRIVALS: usize = 256;

/// What all threads of a run share. An abandoned thread keeps it alive.
struct Run {
    suite: Suite,
    options: Options,
    clock: Clock,
    stage: Stage,
    before_all: Vec<HookId>,
    after_all: Vec<HookId>,
    queue: Queue,
    reports: Mutex<Reports>,
    /// Jobs that have ended while another thread was reporting.
    arrivals: Mutex<Vec<Job>>,
    /// One for each worker.
    desks: Mutex<Vec<Arc<Desk>>>,
    /// Whether steps are shown as they end, which only a lone worker can do in order.
    is_live: bool,
    /// Whether a `#[before_all]` hook has called `skip!()`.
    is_skipped: AtomicBool,
    signal_notice: Once,
}

pub fn run(library: &Arc<cwt_core::exec::Library>, suite: Suite, options: Options, reports: Reports) -> (Exit, Tally) {
    let wanted = || suite.tests.iter().filter(|test| !test.is_ignored && !options.dry_run && !suite.is_broken);
    let run_hooks = |kind| {
        suite.table.hooks_where(kind, |hook| wanted().any(|test| hook.applies_to(&suite.case(test).header.tags)))
    };
    let workers = options.thread_count().min(wanted().count());
    let run = Arc::new(Run {
        clock: reports.clock,
        stage: Stage::new(library, options.execution),
        before_all: run_hooks(HookKind::BeforeAll),
        after_all: run_hooks(HookKind::AfterAll),
        queue: Queue::new(),
        reports: Mutex::new(reports),
        arrivals: Mutex::default(),
        desks: Mutex::default(),
        is_live: workers == 1 && !options.isolate,
        is_skipped: AtomicBool::new(false),
        signal_notice: Once::new(),
        suite,
        options,
    });
    let exiting = Arc::clone(&run);
    let guards = Guards::new(move || exiting.on_exit());
    // What failed before this run began was some other test's.
    Notes::take_stray_checks();
    run.report(&RunEvent::Began);
    if !run.suite.is_broken {
        run.execute(workers);
    }
    let result = run.end(guards::is_signalled());
    drop(guards);
    // Freeing a large suite takes as long as parsing it, and most programs are about to exit.
    std::thread::spawn(move || drop(run));
    result
}

impl Run {
    fn execute(self: &Arc<Self>, workers: usize) {
        let _turn = match self.suite.tests.first().filter(|_| self.options.is_nextest_run) {
            Some(test) => match process_lock::wait_for_turn(&test.policy) {
                Err(error) if test.policy.is_serial || !test.policy.locks.is_empty() => {
                    return self.fail(Diagnostic::error(format!(
                        "cannot take the scenario's lock under the target folder: {error}"
                    )));
                }
                turn => turn.ok(),
            },
            None => None,
        };
        let is_isolated = self.options.isolate && workers > 0;
        let processes = if is_isolated {
            Process::start_all(self, workers)
        } else {
            self.hooks_began(watchdog::watch_hooks(self, 0, |sink| self.stage.run_hooks(&self.before_all, sink)));
            Vec::new()
        };
        if !self.queue.is_stopped() {
            self.report(&RunEvent::Planned);
        }
        watchdog::supervise(self, workers.max(1), processes);
        if !is_isolated {
            // What the hooks print must come after the scenarios.
            self.report(&RunEvent::Tick);
            let hooks = watchdog::watch_hooks(self, 0, |sink| self.stage.close_process(&self.after_all, sink));
            self.with_reports(|reports| reports.add_closing_hooks(hooks));
        }
    }

    /// Reports a process's `#[before_all]` hooks, and acts on how they went.
    fn hooks_began(&self, hooks: Attempt) {
        match hooks.status {
            Status::Passed => {}
            Status::Skipped => self.is_skipped.store(true, Ordering::SeqCst),
            _ => self.queue.stop(),
        }
        self.with_reports(|reports| reports.add_run_hooks(&self.suite, &hooks));
    }

    fn report(&self, event: &RunEvent<'_>) {
        self.with_reports(|reports| reports.send(&self.suite, event));
    }

    /// Reports a job. Waiting for a turn would cost more than a quick scenario does, so if another
    /// thread is reporting, the job is left for it, the next worker or the watchdog's tick.
    fn deliver(&self, job: Job) {
        let mut arrivals = lock(&self.arrivals);
        arrivals.push(job);
        let must_wait = self.is_live || arrivals.len() > MAX_ARRIVALS;
        drop(arrivals);
        if let Some(mut reports) = if must_wait { Some(lock(&self.reports)) } else { self.reports.try_lock().ok() } {
            self.catch_up(&mut reports);
        }
    }

    fn with_reports<T>(&self, tell: impl FnOnce(&mut Reports) -> T) -> T {
        let mut reports = lock(&self.reports);
        self.catch_up(&mut reports);
        tell(&mut reports)
    }

    fn catch_up(&self, reports: &mut Reports) {
        let arrivals = std::mem::take(&mut *lock(&self.arrivals));
        for job in arrivals {
            reports.add_scenario(&self.suite, job.position, job.attempts);
        }
        if reports.is_pipe_closed {
            self.queue.stop();
        }
    }

    /// Stops the run for a fault that is no scenario's.
    fn fail(&self, problem: Diagnostic) {
        self.queue.stop();
        lock(&self.reports).add_problem(problem);
    }

    fn end(&self, is_interrupted: bool) -> (Exit, Tally) {
        self.with_reports(|reports| reports.end(&self.suite, &self.options, is_interrupted))
    }

    /// Fails whatever is running, and completes the reports.
    fn on_exit(&self) {
        self.queue.stop();
        let reason = Detail::new(
            Cause::Crash,
            "`process::exit` was called while this ran; --isolate lets the other scenarios go on",
        );
        for desk in lock(&self.desks).iter() {
            if let Some(job) = desk.abandon(self, reason.clone()) {
                self.deliver(job);
            }
        }
        self.fail(Diagnostic::error("`process::exit` was called before the run had ended"));
        self.end(false);
    }
}
