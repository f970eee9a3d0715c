//! Turns a panic in the user's code into an outcome.

use std::any::Any;
use std::backtrace::{Backtrace, BacktraceStatus};
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use crate::outcome::{Cause, Detail, Outcome, Status};

thread_local! {
    static IS_CATCHING: Cell<bool> = const { Cell::new(false) };
    static LAST_PANIC: Cell<Option<Panic>> = const { Cell::new(None) };
}

/// What only the panic hook can see.
struct Panic {
    message: String,
    place: Option<String>,
    backtrace: Backtrace,
}

/// The payload of [`stop`].
struct Stop(Outcome);

/// Ends the running step or hook with this status.
///
/// # Panics
/// Where no step or hook is running on this thread.
#[track_caller]
pub fn stop(status: Status, message: Option<String>) -> ! {
    assert!(IS_CATCHING.get(), "only a step or a hook can be {status}, and only on its own thread");
    let details = message.map(|message| Detail::new(Cause::Note, message)).into_iter().collect();
    panic::resume_unwind(Box::new(Stop(Outcome { status, details })))
}

/// Keeps panics inside [`catch`] from printing. All others go on to the hook that was there before.
pub(super) fn install_hook() {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        let earlier = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_CATCHING.get() {
                return earlier(info);
            }
            let (message, place) = (message_of(info.payload()), info.location().map(ToString::to_string));
            // A panic that cannot unwind aborts the process, so this is its only chance to be seen.
            if message.contains("during cleanup")
                || message.contains("cannot unwind")
                || message.starts_with("unsafe precondition")
            {
                return earlier(info);
            }
            let _ =
                LAST_PANIC.try_with(|last| last.set(Some(Panic { message, place, backtrace: Backtrace::capture() })));
        }));
    });
}

pub(super) fn catch(work: &mut dyn FnMut()) -> Outcome {
    let was_catching = IS_CATCHING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    IS_CATCHING.set(was_catching);
    match result {
        Ok(()) => Outcome::of(Status::Passed),
        Err(payload) => match payload.downcast::<Stop>() {
            Ok(stop) => stop.0,
            Err(payload) => Outcome::failed(describe(&*payload)),
        },
    }
}

fn describe(payload: &(dyn Any + Send)) -> Detail {
    let mut detail = Detail::new(Cause::Panic, message_of(payload));
    // A payload passed on from another thread never met this thread's hook.
    if let Some(seen) = LAST_PANIC.take().filter(|seen| seen.message == detail.message) {
        detail.place = seen.place;
        detail.backtrace =
            (seen.backtrace.status() == BacktraceStatus::Captured).then(|| trim(&seen.backtrace.to_string()));
    }
    detail
}

fn message_of(payload: &(dyn Any + Send)) -> String {
    let text = payload.downcast_ref::<&str>().copied().or_else(|| payload.downcast_ref::<String>().map(String::as_str));
    text.unwrap_or("a panic whose payload is not text").to_owned()
}

/// Keeps the frames between the panic and the runner, less those of the standard library.
fn trim(backtrace: &str) -> String {
    let mut frames: Vec<String> = Vec::new();
    for line in backtrace.lines().map(str::trim) {
        match (line.strip_prefix("at "), frames.last_mut()) {
            (Some(place), Some(frame)) => *frame = format!("{frame}\n  at {place}"),
            _ => frames.push(line.split_once(": ").map_or(line, |(_, name)| name).to_owned()),
        }
    }
    let start = frames.iter().position(|frame| frame.contains("rust_begin_unwind")).map_or(0, |at| at + 1);
    let is_runner = |frame: &&String| frame.trim_start_matches('<').starts_with("cwt_core::exec::");
    let is_noise = |frame: &&String| {
        ["/rustc/", "/rustlib/src/", "::__INVENTORY::", "::_::{{closure}}", "cwt::__private::"]
            .iter()
            .any(|mark| frame.contains(mark))
    };
    let kept = frames[start..]
        .iter()
        .filter(|frame| !is_noise(frame))
        .skip_while(is_runner)
        .take_while(|frame| !is_runner(frame));
    kept.map(String::as_str).collect::<Vec<_>>().join("\n")
}
