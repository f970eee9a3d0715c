//! What `--failed` knows: the scenarios that failed when they last ran, and those of runs that never ended.

mod failure;
mod list;
mod listed;
mod unended;

pub use self::failure::Failure;
pub use self::list::{FailedList, Reach};
pub use self::listed::{Listed, may_exist};
