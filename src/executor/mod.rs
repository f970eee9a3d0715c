//! What surrounds each call of the user's code: the async runtime and the `tracing` span, as the cargo features ask.

#[cfg_attr(not(feature = "tokio"), path = "minimal.rs")]
#[cfg_attr(feature = "tokio", path = "tokio.rs")]
mod runtime;
pub mod sleep;

use std::pin::Pin;

use cwt_core::event::Event;
use cwt_core::exec::{Context, Environment, Executor, Interrupt, State};

pub use self::runtime::is_in_task;
#[cfg(feature = "tracing")]
use crate::traces;

/// What the main thread has, so that steps do not overflow where a plain program would not.
const STACK_BYTES: usize = 8 << 20;

/// A thread that is to call the user's code.
pub fn thread(name: String) -> std::thread::Builder {
    let stack = std::env::var("RUST_MIN_STACK").ok().and_then(|bytes| bytes.parse().ok()).unwrap_or(STACK_BYTES);
    std::thread::Builder::new().name(name).stack_size(stack)
}

/// The executor that the engines are handed.
pub struct ProcessExecutor;

impl Executor for ProcessExecutor {
    fn block_on(&self, future: Pin<&mut dyn Future<Output = ()>>) {
        runtime::block_on(future);
    }

    fn enter(&self, work: &mut dyn FnMut()) {
        #[cfg(feature = "tracing")]
        let _span = traces::enter_action();
        #[cfg(feature = "tokio")]
        let _runtime = runtime::enter();
        work();
    }

    fn sleep(&self, time: std::time::Duration) {
        runtime::sleep(time);
    }

    fn outside_scenario(&self, work: &mut dyn FnMut()) {
        #[cfg(feature = "tracing")]
        let _span = traces::leave_scenario();
        #[cfg(feature = "tokio")]
        let _tasks = runtime::leave_scenario();
        work();
    }

    fn is_in_task(&self) -> bool {
        runtime::is_in_task()
    }

    fn advice(&self, panic_message: &str) -> Option<&'static str> {
        let advice = runtime::advice(panic_message);
        #[cfg(feature = "tracing")]
        let advice = advice.or_else(|| traces::advice(panic_message));
        advice
    }
}

/// Gives `work` the context for a scenario, or for a part of one. Its calls have their spans and its local tasks.
pub fn in_scenario(
    environment: &Environment,
    state: &mut State,
    interrupt: &Interrupt,
    sink: &mut dyn FnMut(Event),
    work: impl FnOnce(&mut Context<'_>),
) {
    #[cfg(feature = "tracing")]
    let sink = &mut traces::with_spans(&environment.library.table, sink);
    #[cfg(feature = "tokio")]
    let _tasks = runtime::join_scenario(state);
    let mut context = Context::new(environment, state, interrupt, sink);
    #[cfg(feature = "tracing")]
    let _sole = traces::SoleScenario::begin();
    work(&mut context);
}
