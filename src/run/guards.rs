//! Watches for the two ways in which a run can be ended from outside its scenarios: a signal, and
//! a call of `process::exit`.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex};

use cwt_core::lock;
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::platform;
use crate::report::Exit;

type Farewell = Arc<dyn Fn() + Send + Sync>;

/// What each run under way does if the process exits, with the process that it belongs to: a
/// step's forked child inherits the list, and may exit as it likes.
static RUNS: Mutex<Vec<(u32, Farewell)>> = Mutex::new(Vec::new());

/// While this is set a signal ends the process. A run clears it, and the first signal sets it again.
static IS_SIGNALLED: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
    let flag = Arc::new(AtomicBool::new(true));
    for signal in [SIGINT, SIGTERM] {
        // Without a handler the signal keeps its default effect, which also fails the run.
        let _ = signal_hook::flag::register_conditional_shutdown(signal, Exit::Interrupted as i32, Arc::clone(&flag))
            .and_then(|_| signal_hook::flag::register(signal, Arc::clone(&flag)));
    }
    platform::at_exit(on_exit);
    flag
});

extern "C" fn on_exit() {
    let runs = lock(&RUNS).clone();
    let mut ours = runs.iter().filter(|(process, _)| *process == std::process::id()).peekable();
    if ours.peek().is_some() {
        ours.for_each(|(_, farewell)| farewell());
        signal_hook::low_level::exit(Exit::Failure as i32);
    }
}

/// While this lives, Ctrl-C is noted, and an exit calls the farewell and has status 1.
pub struct Guards(Farewell);

impl Guards {
    pub fn new(farewell: impl Fn() + Send + Sync + 'static) -> Self {
        let farewell: Farewell = Arc::new(farewell);
        let mut runs = lock(&RUNS);
        if runs.is_empty() {
            IS_SIGNALLED.store(false, Ordering::SeqCst);
        }
        runs.push((std::process::id(), Arc::clone(&farewell)));
        Self(farewell)
    }
}

impl Drop for Guards {
    fn drop(&mut self) {
        let mut runs = lock(&RUNS);
        runs.retain(|(_, farewell)| !Arc::ptr_eq(farewell, &self.0));
        if runs.is_empty() {
            IS_SIGNALLED.store(true, Ordering::SeqCst);
        }
    }
}

/// Whether a signal has come during the run.
pub fn is_signalled() -> bool {
    IS_SIGNALLED.load(Ordering::SeqCst)
}
