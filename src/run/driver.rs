//! Connects the dispatcher to the world: it gives it messages and the time, and carries out its commands.
//!
//! Whichever thread has a message does this itself, under the one lock of the run. So a worker that
//! ends a quick scenario has its next one before it could go to sleep. Nothing that is done under
//! the lock may block.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use cwt_core::lean::channel::{Sender, channel};
use cwt_core::lock;
use cwt_results::ledger::Ledger;
use cwt_results::record::Clock;
use cwt_results::report::Feed;

use super::dispatcher::{Command, Dispatcher, Message};
use super::protocol::{Host, HostId};
use super::watch::Watch;

const TICK: Duration = Duration::from_millis(20);
const TRIES_BEFORE_SLEEP: u32 = 50;

/// Starts a host for the suite with this position. The host tells the driver its replies.
pub type StartHost = Box<dyn Fn(HostId, usize) -> Box<dyn Host> + Send>;

/// The way to the dispatcher. Before the run and after it, what it is told is dropped.
#[derive(Clone, Default)]
pub struct Driver(Arc<Mutex<Option<Driven>>>);

struct Driven {
    dispatcher: Dispatcher,
    clock: Clock,
    watch: Watch,
    start_host: StartHost,
    /// By id.
    hosts: Vec<Box<dyn Host>>,
    reports: Feed,
    finished: Sender<()>,
}

impl Driver {
    pub fn tell(&self, message: Message) {
        if let Some(driven) = &mut *self.lock_soon() {
            driven.look_outside();
            driven.tell(message);
        }
    }

    /// The lock is held for a few microseconds, and a thread that has gone to sleep on it takes longer than that to wake.
    fn lock_soon(&self) -> MutexGuard<'_, Option<Driven>> {
        for _ in 0..TRIES_BEFORE_SLEEP {
            match self.0.try_lock() {
                Ok(driven) => return driven,
                Err(_) => std::thread::yield_now(),
            }
        }
        lock(&self.0)
    }

    /// Keeps time on this thread until the run has finished.
    pub fn run(&self, dispatcher: Dispatcher, clock: Clock, start_host: StartHost, reports: Feed) -> Ledger {
        let (finished, has_finished) = channel();
        let (watch, hosts) = (Watch::default(), Vec::new());
        *lock(&self.0) = Some(Driven { dispatcher, clock, watch, start_host, hosts, reports, finished });
        loop {
            let mut slot = lock(&self.0);
            if let Some(driven) = slot.take_if(|driven| driven.dispatcher.is_finished()) {
                drop(slot);
                return driven.dispatcher.into_ledger();
            }
            slot.iter_mut().for_each(Driven::tick);
            drop(slot);
            let _ = has_finished.recv_timeout(TICK);
        }
    }
}

impl Driven {
    /// A signal must be known before the failures that it has caused, or they would be retried.
    fn look_outside(&mut self) {
        while let Some(message) = self.watch.news() {
            self.tell(message);
        }
    }

    fn tick(&mut self) {
        self.look_outside();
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
                Command::Report(events) => self.reports.send(events),
            }
        }
        if self.dispatcher.is_finished() {
            self.finished.send(());
        }
    }
}
