//! A run as data that outlives its process.
//!
//! It is stored in two ways. A [`journal`] lasts for one command of the tool, and has the whole run as these records. A
//! Messages report is kept by users, and has them only where Cucumber's own messages cannot say the same. The tool reads both.
//!
//! [`handover`] and [`watch`] have the other files that the tool and a target leave for each other.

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
