//! Keeps the time of cwt's own slow work out of a step's.

use std::cell::Cell;
use std::rc::Rc;

/// The clock by which one thread's steps are timed.
pub trait Timekeeper {
    /// Time stands still from now on.
    fn stop(&self);

    /// Time goes on.
    fn start(&self);
}

thread_local! {
    /// `None` while it is stopped.
    static TIMEKEEPER: Cell<Option<Rc<dyn Timekeeper>>> = const { Cell::new(None) };
}

/// Makes this the clock that [`off_the_clock`] stops on this thread.
pub fn keep_time_with(timekeeper: Rc<dyn Timekeeper>) {
    TIMEKEEPER.set(Some(timekeeper));
}

/// Does work that counts neither as a step's time nor against a time limit.
///
/// Stopping the clock takes some microseconds, so this is for work that may take milliseconds.
pub fn off_the_clock<T>(work: impl FnOnce() -> T) -> T {
    let _stopped = Stopped::new();
    work()
}

struct Stopped(Option<Rc<dyn Timekeeper>>);

impl Stopped {
    fn new() -> Self {
        Self(TIMEKEEPER.try_with(Cell::take).ok().flatten().inspect(|timekeeper| timekeeper.stop()))
    }
}

impl Drop for Stopped {
    fn drop(&mut self) {
        if let Some(timekeeper) = self.0.take() {
            timekeeper.start();
            keep_time_with(timekeeper);
        }
    }
}
