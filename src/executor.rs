//! The async runtime that the engines are handed.

use std::pin::Pin;

use cwt_core::exec::Executor;

pub struct ProcessExecutor;

#[cfg(not(feature = "tokio"))]
impl Executor for ProcessExecutor {
    fn block_on(&self, future: Pin<&mut dyn Future<Output = ()>>) {
        pollster::block_on(future);
    }

    fn enter(&self, work: &mut dyn FnMut()) {
        work();
    }

    fn is_in_task(&self) -> bool {
        false
    }

    fn advice(&self, panic_message: &str) -> Option<&'static str> {
        let advice =
            r#"To use tokio in steps, turn on the `tokio` feature of cwt-bdd in Cargo.toml: features = ["tokio"]"#;
        panic_message.contains("context of a Tokio").then_some(advice)
    }
}

/// It is never shut down, so tasks outlive steps, and drops can reach it until the process ends.
#[cfg(feature = "tokio")]
static RUNTIME: std::sync::LazyLock<tokio::runtime::Runtime> =
    std::sync::LazyLock::new(|| tokio::runtime::Runtime::new().expect("the tokio runtime starts"));

#[cfg(feature = "tokio")]
impl Executor for ProcessExecutor {
    fn block_on(&self, future: Pin<&mut dyn Future<Output = ()>>) {
        RUNTIME.block_on(future);
    }

    fn enter(&self, work: &mut dyn FnMut()) {
        let _inside = RUNTIME.enter();
        work();
    }

    fn is_in_task(&self) -> bool {
        tokio::task::try_id().is_some()
    }

    fn advice(&self, _: &str) -> Option<&'static str> {
        None
    }
}
