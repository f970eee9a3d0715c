//! Cutting a scenario short from another thread.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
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
    pub(super) cancellers: Arc<Cancellers>,
}

/// What the scenario wants to have called when it is cut short. `None` means that this has just happened.
pub struct Cancellers(Mutex<Option<Vec<Canceller>>>);

type Canceller = Box<dyn FnOnce() + Send>;

impl Cancellers {
    /// Calls it at once if the running action has already been cut short.
    pub fn add(&self, cancel: Canceller) {
        let mut waiting = lock(&self.0);
        match &mut *waiting {
            Some(waiting) => waiting.push(cancel),
            None => cancel(),
        }
    }

    fn call_all(&self) {
        let waiting = lock(&self.0).take();
        // The thread is the runner's, and must go on. The panic hook reports a panic here as a stray one.
        waiting.into_iter().flatten().for_each(|cancel| _ = catch_unwind(AssertUnwindSafe(cancel)));
    }
}

impl Default for Cancellers {
    fn default() -> Self {
        Self(Mutex::new(Some(Vec::new())))
    }
}

impl fmt::Debug for Cancellers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Cancellers")
    }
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
        self.cancellers.call_all();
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
        *lock(&self.cancellers.0) = Some(Vec::new());
    }

    /// Ctrl-C is meant to get to the cleanup quickly, so it does not cut the cleanup short.
    pub(super) fn take(&self, is_cleanup: bool) -> Option<Detail> {
        if !self.is_raised.load(Ordering::SeqCst) {
            return None;
        }
        let mut pending = lock(&self.pending);
        self.is_raised.store(false, Ordering::SeqCst);
        lock(&self.cancellers.0).get_or_insert_default();
        pending.0.take().filter(|reason| !(is_cleanup && reason.cause == Cause::Interrupted))
    }

    pub(super) fn wake_on_raise(&self, waker: &Waker) {
        lock(&self.pending).1 = Some(waker.clone());
    }
}
