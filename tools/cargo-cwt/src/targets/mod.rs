//! Finds, builds and runs a workspace's cwt targets. Nothing here prints, though cargo and the targets do.

mod building;
mod cargo;
mod finding;
mod flags;
mod launch;
mod runner;
mod running;
mod signals;

pub use self::building::build;
pub use self::cargo::{ask, cargo};
pub use self::finding::{Candidate, Workspace, local_dependencies, tests_with_own_main};
pub use self::flags::CargoFlags;
pub use self::launch::{DESCRIBE, describe};
pub use self::running::{Target, run};
pub use self::signals::{Group, Signals};
