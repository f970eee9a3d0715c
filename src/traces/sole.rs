//! A worker process runs one scenario at a time, so whatever any of its threads logs is that scenario's.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use cwt_core::exec::Notes;
use cwt_core::lock;

static IS_WORKER: AtomicBool = AtomicBool::new(false);
static INBOX: Mutex<Option<Arc<Notes>>> = Mutex::new(None);

/// Says that this is a worker process.
pub fn serve_as_worker() {
    IS_WORKER.store(true, Ordering::SeqCst);
}

/// The inbox of the scenario that has this process to itself.
pub fn inbox() -> Option<Arc<Notes>> {
    if IS_WORKER.load(Ordering::SeqCst) { lock(&INBOX).clone() } else { None }
}

/// While it lives, a scenario gets the events that belong to no other.
pub struct SoleScenario(());

impl SoleScenario {
    /// For this thread's scenario. `None` outside a worker process, and for a scenario that another's step runs.
    pub fn begin() -> Option<Self> {
        let mut inbox = IS_WORKER.load(Ordering::SeqCst).then(|| lock(&INBOX)).filter(|inbox| inbox.is_none())?;
        *inbox = Notes::current();
        Some(Self(()))
    }
}

impl Drop for SoleScenario {
    fn drop(&mut self) {
        *lock(&INBOX) = None;
    }
}
