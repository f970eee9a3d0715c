//! Starts the workers, and watches the clock and Ctrl-C until they have all left.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use cwt_core::event::Event;
use cwt_core::lock;
use cwt_core::outcome::{Cause, Detail};
use cwt_core::plan::Case;

use super::desk::{Current, Desk, Job};
use super::isolate::Process;
use super::worker::Worker;
use super::{Run, guards};
use crate::record::Attempt;
use crate::report::{Label, RunEvent};

const TICK: Duration = Duration::from_millis(20);
const SLOW: Duration = Duration::from_secs(60);
/// How long a step that is out of time has to give way, before it counts as blocked.
const GRACE: Duration = Duration::from_millis(500);
/// The least time that after-hooks and drops get once the scenario's own time is up.
const CLEANUP: Duration = Duration::from_secs(5);

/// `processes` are the workers' processes with their desks, under `--isolate`.
pub fn supervise(run: &Arc<Run>, workers: usize, processes: Vec<(Arc<Desk>, Process)>) {
    let (leaving, left) = mpsc::channel();
    let watchdog = Watchdog { run, leaving };
    let mut processes = processes.into_iter();
    for number in 0..workers {
        let (desk, process) = processes.next().unzip();
        watchdog.hire(desk.unwrap_or_else(|| Arc::new(Desk::new(number))), process, None);
    }
    let mut has_interrupted = false;
    while !lock(&run.desks).is_empty() {
        if let Ok(desk) = left.recv_timeout(TICK) {
            watchdog.forget(&desk);
            continue;
        }
        let desks = lock(&run.desks).clone();
        if acknowledge_signal(run) && !std::mem::replace(&mut has_interrupted, true) {
            desks.iter().for_each(|desk| desk.cancel(Detail::new(Cause::Interrupted, "the run was interrupted")));
        }
        desks.iter().for_each(|desk| watchdog.inspect(desk));
        run.report(&RunEvent::Tick);
    }
}

struct Watchdog<'r> {
    run: &'r Arc<Run>,
    leaving: Sender<Arc<Desk>>,
}

impl Watchdog<'_> {
    fn hire(&self, desk: Arc<Desk>, process: Option<Process>, inherited: Option<Job>) {
        lock(&self.run.desks).push(Arc::clone(&desk));
        Worker { run: Arc::clone(self.run), desk, process, leaving: self.leaving.clone() }.spawn(inherited);
    }

    fn forget(&self, desk: &Arc<Desk>) {
        lock(&self.run.desks).retain(|other| !Arc::ptr_eq(other, desk));
    }

    /// The desk stays locked throughout, so that nothing meant for one try can hit the next.
    fn inspect(&self, desk: &Arc<Desk>) {
        let mut slot = lock(&desk.current);
        let Some(current) = &mut *slot else { return };
        let now = self.run.clock.now();
        let (suite, test) = (&self.run.suite, &self.run.suite.tests[current.job.position]);
        name_if_slow(self.run, Some(suite.case(test)), &current.attempt, &mut current.named_slow);
        let Some(limit) = test.policy.timeout else { return };
        let ended = current.attempt.finished().len();
        let Some((told, ended_then, reason)) = &current.overdue else {
            if now.saturating_sub(current.attempt.started) > limit {
                let reason = Detail::new(
                    Cause::Timeout,
                    format!("timed out: the scenario's limit is {} s", limit.as_secs_f64()),
                );
                current.overdue = Some((now, ended, reason.clone()));
                desk.cancel(reason);
            }
            return;
        };
        let is_cleaning_up =
            ended > *ended_then || ended >= suite.case(test).before.len() + suite.case(test).steps.len();
        if now.saturating_sub(*told) < if is_cleaning_up { limit.max(CLEANUP) } else { GRACE } {
            return;
        }
        if let Some(remote) = &mut *lock(&desk.remote) {
            // Its thread sees it die, and goes on from there.
            return remote.kill();
        }
        let message =
            format!("{}\nIts thread is blocked, so it is abandoned, and its state is not dropped.", reason.message);
        current.cut_short(self.run, Detail::new(Cause::Timeout, message));
        if let Some(Current { mut job, attempt, .. }) = slot.take() {
            drop(slot);
            job.attempts.push(attempt);
            self.hire(Arc::new(Desk::new(desk.number)), None, Some(job));
            self.forget(desk);
        }
    }
}

/// Names the running action once, when it has taken long. `named` is the entry that was named last.
fn name_if_slow(run: &Run, case: Option<&Case>, attempt: &Attempt, named: &mut Option<usize>) {
    let slow = run.options.slow.unwrap_or(SLOW);
    let Some((index, entry)) = attempt.entries.iter().enumerate().next_back() else { return };
    if attempt.is_open && run.clock.now().saturating_sub(entry.started) > slow && named.replace(index) != Some(index) {
        let label = Label::of(&run.suite.table, case, entry.action);
        run.report(&RunEvent::Notice(&format!("still running after {} s: {label}", slow.as_secs_f64())));
    }
}

/// Says once that Ctrl-C has been heard, and whether it has.
fn acknowledge_signal(run: &Run) -> bool {
    let is_signalled = guards::is_signalled();
    if is_signalled {
        run.queue.stop();
        run.signal_notice
            .call_once(|| run.report(&RunEvent::Notice("interrupted: cleaning up; press Ctrl-C again to end at once")));
    }
    is_signalled
}

/// Records the run hooks that `work` runs, while another thread watches over them.
pub fn watch_hooks(run: &Run, worker: usize, work: impl FnOnce(&mut dyn FnMut(Event))) -> Attempt {
    let attempt = Mutex::new(Attempt::new(0, worker, run.clock.now()));
    std::thread::scope(|scope| {
        let ((_working, done), attempt) = (mpsc::channel::<()>(), &attempt);
        scope.spawn(move || {
            let mut named = None;
            while done.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                acknowledge_signal(run);
                name_if_slow(run, None, &lock(attempt), &mut named);
            }
        });
        work(&mut |event| lock(attempt).record(event, &run.clock));
    });
    lock(&attempt).clone()
}
