//! Turns a panic in the user's code into an outcome.

use std::any::Any;
use std::backtrace::{Backtrace, BacktraceStatus};
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe, PanicHookInfo};
use std::pin::Pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, Weak};

use super::{Executor, Notes, StrayWatcher, backtrace, strays, substep};
use crate::outcome::{Cause, Detail, Outcome, Status};
use crate::overhead::off_the_clock;
use crate::{diff, lock};

/// A function may catch any number of panics itself. Only the last few can matter.
const MAX_SEEN: usize = 4;

static IS_HOOK_INSTALLED: AtomicBool = AtomicBool::new(false);

thread_local! {
    /// Set while this thread is inside [`catch`].
    static CATCHER: Cell<Option<&'static dyn Executor>> = const { Cell::new(None) };
    /// The last panics inside [`catch`] that have not become an outcome, oldest first.
    static SEEN: Cell<Vec<Panic>> = const { Cell::new(Vec::new()) };
}

/// What only the panic hook can see.
struct Panic {
    detail: Detail,
    backtrace: Backtrace,
    /// See [`substep::whereabouts`].
    whereabouts: String,
}

/// The payload of [`stop`].
struct Stop(Status);

/// Ends the running step or hook with this status.
///
/// # Panics
/// Where no step or hook is running on this thread.
#[track_caller]
pub fn stop(status: Status, message: Option<String>) -> ! {
    let Some(notes) = CATCHER.get().filter(|executor| !executor.is_in_task()).and_then(|_| Notes::current()) else {
        panic!("only a step or a hook can be {status}, and only on its own thread, outside any task");
    };
    if cfg!(panic = "abort") {
        panic!(
            "{status}: {}\nOnly unwinding can end a step early; build with `panic = \"unwind\"`.",
            message.unwrap_or_default()
        );
    }
    let details: Vec<_> = message.map(|message| Detail::new(Cause::Note, message)).into_iter().collect();
    notes.add(|pending| pending.outcome.merge(Outcome { status, details }));
    panic::resume_unwind(Box::new(Stop(status)))
}

/// Drives a future inside a function that is not async. If the scenario is cut short, this ends the function.
///
/// # Panics
/// Where no step, hook or fixture is running on this thread.
#[track_caller]
pub fn block_on<T>(future: Pin<&mut dyn Future<Output = T>>) -> T {
    let Some((executor, notes)) = CATCHER.get().zip(Notes::current()) else {
        panic!("`cwt::block_on` works only in a step, a hook or a fixture, and only on its own thread");
    };
    notes.interrupt.block_on(executor, notes.is_cleanup.load(Ordering::Relaxed), future).unwrap_or_else(|reason| {
        notes.add(|pending| pending.outcome.merge(Outcome::failed(reason)));
        panic::resume_unwind(Box::new(Stop(Status::Failed)))
    })
}

/// Lives in our hook, and so is dropped if the user's code puts another hook in its place.
struct Installed;

impl Drop for Installed {
    fn drop(&mut self) {
        IS_HOOK_INSTALLED.store(false, Ordering::SeqCst);
    }
}

/// Tells the watcher of stray failures for as long as it lives.
pub fn watch_strays(watcher: Weak<dyn StrayWatcher>) {
    install_hook();
    strays::add_watcher(watcher);
}

/// Keeps panics inside [`catch`] from printing. All others go on to the hook that was there before.
fn install_hook() {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = lock(&TURN);
    if IS_HOOK_INSTALLED.load(Ordering::SeqCst) || std::thread::panicking() {
        return;
    }
    let earlier = panic::take_hook();
    let installed = Installed;
    panic::set_hook(Box::new(move |info| {
        let _ = &installed;
        if !hear(info) {
            earlier(info);
        }
    }));
    IS_HOOK_INSTALLED.store(true, Ordering::SeqCst);
}

/// Says whether the panic is going to be shown as a function's outcome.
fn hear(info: &PanicHookInfo<'_>) -> bool {
    let place = info.location().map(ToString::to_string);
    let detail = Detail { place, ..Detail::new(Cause::Panic, message_of(info.payload())) };
    if CATCHER.get().is_none_or(Executor::is_in_task) {
        strays::note_panic(detail, info.location().map_or("", |location| location.file()));
        return false;
    }
    let mut seen = SEEN.try_with(Cell::take).unwrap_or_default();
    if aborts(&detail.message) {
        // This is the last chance for the panics that led here to be seen.
        for Panic { detail, .. } in seen {
            eprintln!("panicked at {}:\n{}", detail.place.unwrap_or_default(), detail.message);
        }
        return false;
    }
    if seen.len() == MAX_SEEN {
        seen.remove(0);
    }
    // This waits while any other thread turns its backtrace into text.
    seen.push(Panic { detail, backtrace: off_the_clock(Backtrace::capture), whereabouts: substep::whereabouts() });
    SEEN.try_with(|slot| slot.set(seen)).is_ok()
}

/// Stable Rust does not tell a hook whether a panic can unwind, so its words must.
fn aborts(message: &str) -> bool {
    const WORDS: [&str; 5] = [
        "panic in a destructor during cleanup",
        "panic in a function that cannot unwind",
        "unsafe precondition",
        "null pointer dereference",
        "misaligned pointer dereference",
    ];
    cfg!(panic = "abort") || WORDS.iter().any(|words| message.starts_with(words))
}

/// Does the work where it can reach the executor, and gives how it ended.
pub(super) fn catch(executor: &'static dyn Executor, wants_backtrace: bool, work: &mut dyn FnMut()) -> Outcome {
    if !IS_HOOK_INSTALLED.load(Ordering::Relaxed) {
        install_hook();
    }
    let outer = CATCHER.replace(Some(executor));
    let result = panic::catch_unwind(AssertUnwindSafe(|| executor.enter(work)));
    CATCHER.set(outer);
    match result {
        Ok(()) => Outcome::of(Status::Passed),
        Err(payload) => match payload.downcast::<Stop>() {
            Ok(stop) => Outcome::of(stop.0),
            // The first backtrace of a process takes about a second to turn into text.
            Err(payload) => off_the_clock(|| {
                let (mut detail, whereabouts) = describe(&*payload, wants_backtrace);
                detail.message = diff::explain_assert_eq(detail.message);
                detail.message.extend(executor.advice(&detail.message).map(|advice| format!("\n{advice}")));
                detail.message += &whereabouts;
                Outcome::failed(detail)
            }),
        },
    }
}

/// Gives the failure, and the line about its substep.
fn describe(payload: &(dyn Any + Send), wants_backtrace: bool) -> (Detail, String) {
    let message = message_of(payload);
    // A payload passed on from another thread never met this thread's hook.
    match SEEN.take().pop().filter(|seen| seen.detail.message == message) {
        Some(Panic { detail, backtrace, whereabouts }) => {
            let is_captured = wants_backtrace && backtrace.status() == BacktraceStatus::Captured;
            (Detail { backtrace: is_captured.then(|| backtrace::trim(&backtrace.to_string())), ..detail }, whereabouts)
        }
        None => (Detail::new(Cause::Panic, message), String::new()),
    }
}

fn message_of(payload: &(dyn Any + Send)) -> String {
    let text = payload.downcast_ref::<&str>().copied().or_else(|| payload.downcast_ref::<String>().map(String::as_str));
    text.unwrap_or("a panic whose payload is not text").to_owned()
}
