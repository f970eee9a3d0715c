//! Cutting a scenario short from another thread.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::Waker;
use std::time::Duration;

use crate::lock;
use crate::outcome::{Cause, Detail};

/// How often a scenario that waits for a fixture looks whether it has been cut short.
pub(super) const POLL: Duration = Duration::from_millis(10);

/// Fails the action that is running: an async function at its next poll, a sync one when it returns.
#[derive(Debug, Default)]
pub struct Interrupt {
    is_raised: AtomicBool,
    is_abandoned: AtomicBool,
    pending: Mutex<(Option<Detail>, Option<Waker>)>,
}

impl Interrupt {
    /// Makes the running action fail for this reason.
    pub fn raise(&self, reason: Detail) {
        let mut pending = lock(&self.pending);
        pending.0 = Some(reason);
        self.is_raised.store(true, Ordering::SeqCst);
        if let Some(waker) = pending.1.take() {
            waker.wake();
        }
    }

    /// Keeps a blocked thread from calling anything more if it ever wakes, since other scenarios
    /// have taken its place by then.
    pub fn abandon(&self) {
        self.is_abandoned.store(true, Ordering::SeqCst);
    }

    /// Never returns on a thread that has been abandoned.
    pub fn halt_if_abandoned(&self) {
        while self.is_abandoned.load(Ordering::SeqCst) {
            std::thread::park();
        }
    }

    pub(super) fn is_raised(&self) -> bool {
        self.is_raised.load(Ordering::SeqCst)
    }

    /// Forgets a reason that came too late for its scenario.
    pub fn clear(&self) {
        self.take(false);
    }

    /// Ctrl-C is meant to get to the cleanup quickly, so it does not cut the cleanup short.
    pub(super) fn take(&self, is_cleanup: bool) -> Option<Detail> {
        if !self.is_raised.load(Ordering::SeqCst) {
            return None;
        }
        let mut pending = lock(&self.pending);
        self.is_raised.store(false, Ordering::SeqCst);
        pending.0.take().filter(|reason| !(is_cleanup && reason.cause == Cause::Interrupted))
    }

    pub(super) fn wake_on_raise(&self, waker: &Waker) {
        lock(&self.pending).1 = Some(waker.clone());
    }
}
