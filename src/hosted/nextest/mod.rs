//! Hosted fixtures under nextest, which starts a process for each scenario.
//!
//! The first process that asks for a fixture starts its *keeper*: a detached copy of this program, which
//! owns that one fixture until nextest's own process has ended. They meet in a private `folder`.

mod asking;
mod earlier;
mod folder;
mod keeper;

pub use self::asking::Keepers;
pub use self::earlier::AfterKeepers;
pub use self::keeper::keep;
