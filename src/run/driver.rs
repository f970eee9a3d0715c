//! Connects the dispatcher to the world: it gives it messages and the time, and carries out its commands.
//!
//! Whichever thread has a message does this itself, under the one lock of the run. So a worker that
//! ends a quick scenario has its next one before it could go to sleep. Nothing that is done under
//! the lock may block.

use std::cell::Cell;
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use cwt_core::lock;
use cwt_reports::{Feed, RunEvent};
use cwt_results::ledger::Ledger;
use cwt_results::record::Clock;

use super::dispatcher::{Command, Dispatcher, Message};
use super::protocol::{Host, HostId};
use super::termination::TerminationPoller;

const TICK: Duration = Duration::from_millis(20);
const TRIES_BEFORE_SLEEP: u32 = 50;

thread_local! {
    /// Whether this thread has the run's lock.
    static IS_DRIVING: Cell<bool> = const { Cell::new(false) };
}

/// The run's lock, and this thread's note that it has it.
struct Locked<'a>(MutexGuard<'a, Option<ActiveRun>>);

impl<'a> Locked<'a> {
    fn new(guard: MutexGuard<'a, Option<ActiveRun>>) -> Self {
        IS_DRIVING.set(true);
        Self(guard)
    }
}

impl Drop for Locked<'_> {
    fn drop(&mut self) {
        IS_DRIVING.set(false);
    }
}

/// Starts a host for the suite with this position. The host tells the driver its replies.
pub type StartHost = Box<dyn Fn(HostId, usize) -> Box<dyn Host> + Send>;

/// The way to the dispatcher. Before the run and after it, what it is told is dropped.
#[derive(Clone, Default)]
pub struct Driver(Arc<Shared>);

#[derive(Default)]
struct Shared {
    run: Mutex<Option<ActiveRun>>,
    /// Locked before `run` is let go, so that batches of events cannot overtake each other.
    reports: Mutex<Option<Feed>>,
}

struct ActiveRun {
    dispatcher: Dispatcher,
    clock: Clock,
    termination: TerminationPoller,
    start_host: StartHost,
    /// By id.
    hosts: Vec<Box<dyn Host>>,
    /// Batches of events, kept until the lock is let go.
    unsent: Vec<Vec<RunEvent>>,
    finished: Sender<()>,
}

impl Driver {
    pub fn tell(&self, message: Message) {
        // A panic under the lock comes here as a stray failure, and would wait for its own thread.
        if IS_DRIVING.get() {
            return;
        }
        let mut slot = Locked::new(self.lock_soon());
        if let Some(run) = &mut *slot.0 {
            run.poll_termination();
            run.tell(message);
        }
        self.unlock_and_report(slot);
    }

    /// A report thread that wakes may take this thread's core. Under the lock, that would stop every worker.
    fn unlock_and_report(&self, mut slot: Locked<'_>) {
        let batches = match &mut *slot.0 {
            Some(run) if !run.unsent.is_empty() => std::mem::take(&mut run.unsent),
            _ => return,
        };
        if let Some(reports) = &*lock(&self.0.reports) {
            drop(slot);
            for events in batches {
                reports.send(events);
            }
        }
    }

    /// The lock is held for a few microseconds, and a thread that has gone to sleep on it takes longer than that to wake.
    fn lock_soon(&self) -> MutexGuard<'_, Option<ActiveRun>> {
        for _ in 0..TRIES_BEFORE_SLEEP {
            match self.0.run.try_lock() {
                Ok(run) => return run,
                Err(_) => std::thread::yield_now(),
            }
        }
        lock(&self.0.run)
    }

    /// Keeps time on this thread until the run has finished.
    pub fn run(&self, dispatcher: Dispatcher, clock: Clock, start_host: StartHost, reports: Feed) -> Ledger {
        let (finished, has_finished) = channel();
        let termination = TerminationPoller::default();
        let hosts = Vec::new();
        let unsent = Vec::new();
        *lock(&self.0.reports) = Some(reports);
        *lock(&self.0.run) = Some(ActiveRun { dispatcher, clock, termination, start_host, hosts, unsent, finished });
        loop {
            let mut slot = Locked::new(lock(&self.0.run));
            if let Some(run) = slot.0.take_if(|run| run.dispatcher.is_finished()) {
                drop(slot);
                // This also waits for a thread that is still sending the last batch.
                *lock(&self.0.reports) = None;
                return run.dispatcher.into_ledger();
            }
            slot.0.iter_mut().for_each(ActiveRun::tick);
            self.unlock_and_report(slot);
            let _ = has_finished.recv_timeout(TICK);
        }
    }
}

impl ActiveRun {
    /// A signal must be known before the failures that it has caused, or they would be retried.
    fn poll_termination(&mut self) {
        while let Some(message) = self.termination.poll() {
            self.tell(message);
        }
    }

    fn tick(&mut self) {
        self.poll_termination();
        for host in 0..self.hosts.len() {
            for reply in self.hosts[host].collect() {
                self.tell(Message::Reply(HostId(host), reply));
            }
        }
        self.tell(Message::Tick);
    }

    fn tell(&mut self, message: Message) {
        for command in self.dispatcher.handle(message, self.clock.now()) {
            match command {
                Command::Spawn { host, suite } => self.hosts.push((self.start_host)(host, suite)),
                Command::Send(host, request) => self.hosts[host.0].send(request),
                Command::Kill(host) => self.hosts[host.0].kill(),
                Command::Report(events) => self.unsent.push(events),
            }
        }
        if self.dispatcher.is_finished() {
            let _ = self.finished.send(());
        }
    }
}
