//! Calling step functions and hooks. This is all the running code that the two engines share.

mod call;
mod context;
mod environment;
mod interrupt;
mod notes;
mod panics;
mod state;

pub(crate) use call::Given;
pub use call::{Borrowed, Call};
pub use context::Context;
pub use environment::{Environment, Executor};
pub use interrupt::Interrupt;
pub use notes::Notes;
pub use panics::stop;
pub use state::State;
