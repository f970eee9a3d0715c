//! Calling step functions and hooks. This is all the running code that the two engines share.

pub mod registered;

mod backtrace;
mod call;
mod context;
mod environment;
mod executor;
mod hosted;
mod interrupt;
mod library;
mod notes;
mod panics;
mod registry;
mod scenario;
mod shared;
mod state;
mod strays;
mod substep;
mod validate;

pub use call::{Borrowed, Call};
pub use context::{Context, Lifetime};
pub use environment::Environment;
pub use executor::Executor;
pub use hosted::{Answer, Hosting, Recipe};
pub use interrupt::Interrupt;
pub use library::Library;
pub use notes::Notes;
pub use panics::{block_on, stop, watch_strays};
pub use registry::Registry;
pub use scenario::{Scenario, scenario_of};
pub use shared::FixtureListener;
pub use state::State;
pub use strays::{Culprit, Stray, StrayId, StrayWatcher, allow_panic, fail_stray_check};
pub use substep::Substep;
