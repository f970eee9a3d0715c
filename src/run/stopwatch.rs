//! A worker's clock, which stands still while cwt does slow work of its own.
//!
//! It is set to the run's time as each task begins. All that the task records is by this clock, so no step's time
//! includes such work. The dispatcher is told, so that no time limit does either.

use std::cell::Cell;
use std::time::{Duration, Instant};

use cwt_core::overhead::Timekeeper;
use cwt_results::record::Clock;

use super::protocol::{Pause, Replier, Reply, WorkerId};

/// Getting a scenario ready is usually quicker than this, and then not worth a reply.
const NEGLIGIBLE: Duration = Duration::from_millis(2);

pub struct Stopwatch {
    worker: WorkerId,
    reply: Replier,
    /// A step's forked child inherits the stopwatch, and must not speak for the worker.
    process: u32,
    clock: Cell<Clock>,
    stopped_at: Cell<Option<Instant>>,
    /// How long it has stood still in this task.
    total: Cell<Duration>,
}

impl Stopwatch {
    pub fn new(worker: WorkerId, reply: Replier) -> Self {
        let process = std::process::id();
        let clock = Cell::new(Clock::set(Duration::ZERO));
        Self { worker, reply, process, clock, stopped_at: Cell::new(None), total: Cell::default() }
    }

    /// Begins a task at this time, which stands still until [`begin_action`](Self::begin_action).
    pub fn reset(&self, now: Duration) {
        let clock = Clock::set(now);
        self.clock.set(clock);
        self.stopped_at.set(Some(clock.set_at));
        self.total.set(Duration::ZERO);
    }

    pub fn begin_action(&self) {
        if self.run_on() && self.total.get() > NEGLIGIBLE {
            self.tell(Pause::Ended { total: self.total.get() });
        }
    }

    pub fn clock(&self) -> Clock {
        self.clock.get()
    }

    /// Says whether it was stopped.
    fn run_on(&self) -> bool {
        let Some(stopped_at) = self.stopped_at.take() else { return false };
        let length = stopped_at.elapsed();
        let mut clock = self.clock.get();
        clock.set_at += length;
        self.clock.set(clock);
        self.total.set(self.total.get() + length);
        true
    }

    fn tell(&self, pause: Pause) {
        if std::process::id() == self.process {
            (self.reply)(Reply::Pause(self.worker, pause));
        }
    }
}

impl Timekeeper for Stopwatch {
    fn stop(&self) {
        self.stopped_at.set(self.stopped_at.get().or(Some(Instant::now())));
        self.tell(Pause::Began);
    }

    fn start(&self) {
        // Sending the reply is cwt's own work too, so the clock starts after it.
        let so_far = self.stopped_at.get().map_or(Duration::ZERO, |at| at.elapsed());
        self.tell(Pause::Ended { total: self.total.get() + so_far });
        self.run_on();
    }
}
