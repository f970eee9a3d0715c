//! From arguments to a plan: a compiled, ordered list of tests.
//!
//! `find` says which files to `read`, `select` chooses among their scenarios, and `compile` makes programs of those.
//! Each step only takes what the one before it gives. `load` calls them in turn.

mod absent_groups;
mod compile;
mod declared;
mod emptiness;
mod empty_bodies;
mod filter_closures;
mod filters;
mod find;
mod last_failures;
mod lines;
mod listings;
mod load;
mod other_targets;
mod provenance;
mod read;
mod select;
mod tagging;

pub use self::declared::{Declaration, Suites};
pub use self::find::find_package;
pub use self::load::{Loaded, Loader, without_repeats};
pub use self::other_targets::note_on_sharers;
