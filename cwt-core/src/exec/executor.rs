//! What the engines need of an async runtime.

use std::pin::Pin;
use std::time::Duration;

/// Runs the futures of async functions.
pub trait Executor: Sync {
    /// Drives the future to its end on this thread.
    fn block_on(&self, future: Pin<&mut dyn Future<Output = ()>>);

    /// Does the work where it can reach the async runtime, as spawning and some drops must.
    fn enter(&self, work: &mut dyn FnMut());

    /// Lets time pass between two calls, while the scenario's own tasks go on.
    fn sleep(&self, time: Duration) {
        std::thread::sleep(time);
    }

    /// Does work that many scenarios share, so that what it spawns is not tied to the one that is running.
    fn outside_scenario(&self, work: &mut dyn FnMut()) {
        work();
    }

    /// Whether this thread is inside a spawned task, whose panic the runtime would swallow.
    fn is_in_task(&self) -> bool;

    /// Advice for a panic with this message, if it comes from how cwt sets up the runtime or the logs.
    fn advice(&self, panic_message: &str) -> Option<&'static str>;
}
