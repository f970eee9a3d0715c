//! The two ways in which a run can be ended from outside its scenarios: a signal, and a call of `process::exit`.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Arc, LazyLock, Mutex};
use std::time::{Duration, Instant};

use cwt_core::lock;
use cwt_os::platform;
use cwt_results::ledger::Exit;
use signal_hook::consts::SIGINT;

use super::dispatcher::{Message, Signal};

/// `timeout` signals its child and then its whole group. Two signals this close are one.
const ECHO: Duration = Duration::from_millis(200);
const POLL: Duration = Duration::from_millis(50);
/// How long the process has to exit by itself, with the status that its reports show, after a signal that no run heard.
const PATIENCE_BETWEEN_RUNS: Duration = Duration::from_millis(500);
/// How long a run that must end may take. Only something like a report's file that never opens uses it up.
const PATIENCE_IN_A_RUN: Duration = Duration::from_secs(7);

static RUNS: AtomicUsize = AtomicUsize::new(0);
static IS_EXIT_CALLED: AtomicBool = AtomicBool::new(false);
/// How many signals had come when the last run ended.
static HEARD: AtomicUsize = AtomicUsize::new(0);

/// Signals are never forgotten, so a later run of the same process starts no scenario either.
static SIGNALS: LazyLock<Signals> = LazyLock::new(|| {
    let signals = Signals { process: std::process::id(), counters: Default::default() };
    let terminations = platform::termination_signals().into_iter().map(|number| (number, Signal::Terminate));
    for (number, signal) in terminations.chain([(SIGINT, Signal::Interrupt)]) {
        // Without a handler the signal keeps its default effect, which also fails the run.
        let _ = signal_hook::flag::register(number, Arc::clone(&signals.counters[signal as usize].has_come));
    }
    platform::at_exit(on_exit);
    std::thread::spawn(end_if_overdue);
    signals
});

struct Signals {
    /// A step's forked child inherits the exit handler, and may exit as it likes.
    process: u32,
    counters: [Counter; 2],
}

#[derive(Default)]
struct Counter {
    has_come: Arc<AtomicBool>,
    count: AtomicUsize,
    last: Mutex<Option<Instant>>,
}

fn count(signal: Signal) -> usize {
    let Counter { has_come, count, last } = &SIGNALS.counters[signal as usize];
    if has_come.load(Ordering::SeqCst) {
        let mut last = lock(last);
        if last.is_none_or(|last| last.elapsed() > ECHO) {
            *last = Some(Instant::now());
            count.fetch_add(1, Ordering::SeqCst);
        }
        has_come.store(false, Ordering::SeqCst);
    }
    count.load(Ordering::SeqCst)
}

fn signal_count() -> usize {
    count(Signal::Interrupt) + count(Signal::Terminate)
}

pub fn is_signalled() -> bool {
    signal_count() > 0
}

/// Whether nobody is going to wait for a slow clean-up.
pub fn is_in_a_hurry() -> bool {
    count(Signal::Terminate) > 0 || count(Signal::Interrupt) > 1
}

pub fn is_exit_called() -> bool {
    IS_EXIT_CALLED.load(Ordering::SeqCst)
}

/// The last resort, which keeps the handlers from making the process deaf.
fn end_if_overdue() {
    let mut since = None;
    loop {
        std::thread::sleep(POLL);
        let (must_end, patience) = match RUNS.load(Ordering::SeqCst) {
            0 => (signal_count() > HEARD.load(Ordering::SeqCst), PATIENCE_BETWEEN_RUNS),
            _ => (is_in_a_hurry(), PATIENCE_IN_A_RUN),
        };
        since = since.or_else(|| Some(Instant::now())).filter(|_| must_end);
        if since.is_some_and(|since| since.elapsed() > patience) {
            signal_hook::low_level::exit(Exit::Interrupted as i32);
        }
    }
}

/// Gives each run the time to complete its reports, and then ends the process as a failure.
extern "C" fn on_exit() {
    if SIGNALS.process != std::process::id() || RUNS.load(Ordering::SeqCst) == 0 {
        return;
    }
    IS_EXIT_CALLED.store(true, Ordering::SeqCst);
    while platform::THREADS_OUTLIVE_EXIT && RUNS.load(Ordering::SeqCst) > 0 {
        std::thread::sleep(Duration::from_millis(1));
    }
    platform::fail_exit("error: `process::exit` was called before the run had ended\n", Exit::Failure as i32);
}

/// While this lives, a signal or a call of `process::exit` is the run's to deal with.
pub struct Guard(());

impl Guard {
    pub fn new() -> Self {
        RUNS.fetch_add(1, Ordering::SeqCst);
        LazyLock::force(&SIGNALS);
        Self(())
    }

    /// Ends a run whose reports are complete. It does not return if the process is to end at once.
    pub fn release(self, exit: Exit) {
        if exit == Exit::Interrupted {
            HEARD.store(signal_count(), Ordering::SeqCst);
        }
        let is_last = RUNS.load(Ordering::SeqCst) == 1;
        if is_last && exit == Exit::Interrupted && count(Signal::Interrupt) > 1 {
            signal_hook::low_level::exit(exit as i32);
        }
        drop(self);
        while IS_EXIT_CALLED.load(Ordering::SeqCst) {
            std::thread::park();
        }
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        RUNS.fetch_sub(1, Ordering::SeqCst);
    }
}

/// What one run's dispatcher has been told.
#[derive(Default)]
pub struct TerminationPoller {
    signals: [usize; 2],
    is_exit_called: bool,
}

impl TerminationPoller {
    pub fn poll(&mut self) -> Option<Message> {
        if IS_EXIT_CALLED.load(Ordering::SeqCst) && !std::mem::replace(&mut self.is_exit_called, true) {
            return Some(Message::ExitCalled);
        }
        self.next_of(Signal::Terminate).or_else(|| self.next_of(Signal::Interrupt))
    }

    fn next_of(&mut self, signal: Signal) -> Option<Message> {
        let told = &mut self.signals[signal as usize];
        if count(signal) == *told {
            return None;
        }
        *told += 1;
        Some(Message::Signal(signal))
    }
}

/// Waits for work on another thread, which may block for ever. After a signal it has `patience` more, and is then left
/// behind.
pub fn unless_signalled<T: 'static>(patience: Duration, result: &Receiver<T>) -> Option<T> {
    loop {
        match result.recv_timeout(POLL) {
            Err(RecvTimeoutError::Timeout) if is_signalled() => return result.recv_timeout(patience).ok(),
            Err(RecvTimeoutError::Timeout) => {}
            result => return Some(result.expect("the work does not panic")),
        }
    }
}
