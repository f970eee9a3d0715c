//! A run as data that outlives its process.
//!
//! It is stored in two ways. A `journal` is private to one command, and holds nothing else. A Messages report is kept
//! by users, and holds these records only where Cucumber's own messages cannot say the same. The tool reads both.

pub mod handover;
pub mod journal;
pub mod watch;

mod definitions;
mod glue;
mod records;

pub use self::definitions::*;
pub use self::glue::*;
pub use self::records::*;

/// The version of the records, and of the [`Attempt`](crate::record::Attempt)s among them. A change that older files do not fit needs a new one.
pub const VERSION: u32 = 2;
