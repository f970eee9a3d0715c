//! The runtime with the `tokio` feature: one for the process, and a set of local tasks for each scenario.

use std::cell::RefCell;
use std::future::{pending, poll_fn};
use std::pin::{Pin, pin};
use std::rc::{Rc, Weak};
use std::sync::OnceLock;
use std::time::Duration;

use cwt_core::exec::State;
use cwt_core::overhead::off_the_clock;
use tokio::runtime::{Handle, Runtime};
use tokio::task::LocalSet;

use super::sleep::{noticed, pause};
use crate::swap::Swap;

/// It is never shut down, so tasks outlive steps, and drops can reach it until the process ends.
fn runtime() -> &'static Runtime {
    static RUNTIME: OnceLock<Runtime> = OnceLock::new();
    let start = || RUNTIME.get_or_init(|| Runtime::new().expect("the tokio runtime starts"));
    RUNTIME.get().unwrap_or_else(|| off_the_clock(start))
}

thread_local! {
    /// The local tasks of the scenario that this thread is running.
    static LOCAL_TASKS: RefCell<Weak<LocalSet>> = const { RefCell::new(Weak::new()) };
}

/// The oldest value in a scenario's state. The teardown drops it last, and so cancels the tasks that are left.
#[derive(Default)]
struct LocalTasks(Rc<LocalSet>);

/// While the result lives, `spawn_local` on this thread adds to the scenario that has this state.
pub fn join_scenario(state: &mut State) -> Swap<Weak<LocalSet>> {
    Swap::new(&LOCAL_TASKS, Rc::downgrade(&state.get_or_default::<LocalTasks>().0))
}

/// While the result lives, `spawn_local` on this thread is refused.
pub fn leave_scenario() -> Swap<Weak<LocalSet>> {
    Swap::new(&LOCAL_TASKS, Weak::new())
}

/// While the result lives, this thread can spawn tasks.
pub fn enter() -> impl Sized {
    let tasks = LOCAL_TASKS.with_borrow(Weak::upgrade);
    // These are dropped from left to right. In a teardown `tasks` is the last owner, and its drop needs the runtime.
    (tasks.as_deref().map(LocalSet::enter), tasks, runtime().enter())
}

pub fn block_on(mut future: Pin<&mut dyn Future<Output = ()>>) {
    let Some(tasks) = LOCAL_TASKS.with_borrow(Weak::upgrade) else { return runtime().block_on(noticed(future)) };
    // The future is polled beside `run_until`, since inside it tokio would forbid `block_in_place`.
    let mut tasks = pin!(tasks.run_until(pending::<()>()));
    runtime().block_on(noticed(pin!(poll_fn(|context| {
        let progress = future.as_mut().poll(context);
        if progress.is_pending() { tasks.as_mut().poll(context) } else { progress }
    }))));
}

pub fn sleep(time: Duration) {
    // tokio refuses to block inside another runtime, as that of a `#[tokio::test]` around a crosscheck.
    if Handle::try_current().is_ok() {
        return pause(time);
    }
    block_on(pin!(async { tokio::time::sleep(time).await }));
}

pub fn is_in_task() -> bool {
    tokio::task::try_id().is_some()
}

pub fn advice(panic_message: &str) -> Option<&'static str> {
    const PAUSED_TIME: &str = "Time cannot be paused on cwt's runtime: all scenarios share it, and with it one clock.\n\
        In a step that is not async, build a runtime of your own: \
        `Builder::new_current_thread().enable_all().start_paused(true)`.";
    const LOCAL_TASK: &str = "A local task ends with its scenario, so a run hook or a shared fixture cannot have one: \
        use `tokio::spawn`.";
    const ADVICE: [(&str, &str); 3] = [
        ("`time::pause()` requires", PAUSED_TIME),
        ("time is not frozen", PAUSED_TIME),
        ("`spawn_local` called", LOCAL_TASK),
    ];
    ADVICE.iter().find(|(words, _)| panic_message.contains(words)).map(|(_, advice)| *advice)
}
