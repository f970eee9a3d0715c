//! Shows `tracing` events and `log` records under the scenario that caused them.

mod layer;
mod sole;
mod spans;
mod subscriber;
mod work;

pub use self::layer::tracing_layer;
pub use self::sole::{SoleScenario, serve_as_worker};
pub use self::spans::with_spans;
pub use self::subscriber::{advice, lend_subscriber, want_subscriber};
pub use self::work::{enter_action, leave_scenario};
