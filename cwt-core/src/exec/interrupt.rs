//! Cutting a scenario short from another thread.

use std::fmt;
use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::{Pin, pin};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::task::{Poll, Waker};
use std::time::Duration;

use super::Executor;
use crate::lock;
use crate::outcome::{Cause, Detail};

/// How often a scenario that waits for a fixture looks whether it has been cut short.
pub(super) const POLL: Duration = Duration::from_millis(10);

/// Fails the action that is running: an async function at its next poll, a sync one when it returns.
/// Its clones are the same interrupt.
#[derive(Debug, Default, Clone)]
pub struct Interrupt(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    is_raised: AtomicBool,
    is_abandoned: AtomicBool,
    pending: Mutex<(Option<Detail>, Option<Waker>)>,
    cancellers: Cancellers,
}

/// What the scenario wants to have called when it is cut short. `None` means that this has just happened.
struct Cancellers(Mutex<Option<Vec<Canceller>>>);

type Canceller = Box<dyn FnOnce() + Send>;

impl Cancellers {
    fn add(&self, cancel: Canceller) {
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
        let mut pending = lock(&self.0.pending);
        pending.0 = Some(reason);
        self.0.is_raised.store(true, Ordering::SeqCst);
        if let Some(waker) = pending.1.take() {
            waker.wake();
        }
        self.0.cancellers.call_all();
    }

    /// Keeps a blocked thread from calling anything more if it ever wakes, since other scenarios
    /// have taken its place by then.
    pub fn abandon(&self) {
        self.0.is_abandoned.store(true, Ordering::SeqCst);
    }

    /// Never returns on a thread that has been abandoned.
    pub fn halt_if_abandoned(&self) {
        while self.0.is_abandoned.load(Ordering::SeqCst) {
            std::thread::park();
        }
    }

    pub(super) fn is_raised(&self) -> bool {
        self.0.is_raised.load(Ordering::SeqCst)
    }

    /// Forgets a reason that came too late for its scenario.
    pub fn clear(&self) {
        self.take(false);
        *lock(&self.0.cancellers.0) = Some(Vec::new());
    }

    /// Ctrl-C is meant to get to the cleanup quickly, so it does not cut the cleanup short.
    pub(super) fn take(&self, is_cleanup: bool) -> Option<Detail> {
        if !self.0.is_raised.load(Ordering::SeqCst) {
            return None;
        }
        let mut pending = lock(&self.0.pending);
        self.0.is_raised.store(false, Ordering::SeqCst);
        lock(&self.0.cancellers.0).get_or_insert_default();
        pending.0.take().filter(|reason| !(is_cleanup && reason.cause == Cause::Interrupted))
    }

    /// Has `cancel` called when the running action is cut short, or at once if it has been.
    pub fn on_raise(&self, cancel: Canceller) {
        self.0.cancellers.add(cancel);
    }

    /// Drives a future to its end, unless the running action is cut short first.
    pub(super) fn block_on<T>(
        &self,
        executor: &dyn Executor,
        is_cleanup: bool,
        mut future: Pin<&mut dyn Future<Output = T>>,
    ) -> Result<T, Detail> {
        let mut result = None;
        executor.block_on(pin!(poll_fn(|task| {
            lock(&self.0.pending).1 = Some(task.waker().clone());
            result = match future.as_mut().poll(task) {
                Poll::Ready(value) => Some(Ok(value)),
                Poll::Pending => self.take(is_cleanup).map(Err),
            };
            if result.is_some() { Poll::Ready(()) } else { Poll::Pending }
        })));
        result.expect("the executor drives the future to its end")
    }
}
