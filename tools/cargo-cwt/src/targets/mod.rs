//! Finds, builds and runs a workspace's cwt targets. Nothing here prints, though cargo and the targets do.

mod building;
mod finding;
mod flags;
mod launch;
mod running;

pub use self::building::{Target, build};
pub use self::finding::{Workspace, tests_with_own_main};
pub use self::flags::CargoFlags;
pub use self::launch::{DESCRIBE, describe};
pub use self::running::{Signals, run};
