//! Makes one run of saved ones, and writes its reports.
//!
//! A `journal` or a file of `messages` is read into a `stream` of runs. `merged` makes one plan and one ledger of any
//! number of streams, and `replay` feeds those to the library's reports. For `cargo cwt report`, `files` also asks for
//! `proof` that the streams make a whole.

pub mod journal;

mod builder;
mod cases;
mod files;
mod merged;
mod messages;
mod packages;
mod proof;
mod publish;
mod replay;
mod retries;
mod stream;
mod table;
mod timeline;

pub use self::files::merge_files;
pub use self::merged::{Merged, merge};
pub use self::publish::{check_reports, publish, real, write_files};
pub use self::stream::Stream;
