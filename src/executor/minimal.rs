//! The runtime without the `tokio` feature. It has no timers, I/O or tasks.

use std::pin::Pin;

pub use super::sleep::pause as sleep;

pub fn block_on(future: Pin<&mut dyn Future<Output = ()>>) {
    pollster::block_on(super::sleep::noticed(future));
}

pub fn is_in_task() -> bool {
    false
}

pub fn advice(panic_message: &str) -> Option<&'static str> {
    let advice = r#"To use tokio in steps, turn on the `tokio` feature of cwt-bdd in Cargo.toml: features = ["tokio"]"#;
    ["context of a Tokio", "`spawn_local` called"].iter().any(|words| panic_message.contains(words)).then_some(advice)
}
