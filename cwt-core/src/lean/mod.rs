//! Stand-ins for the parts of the standard library that are slowest to compile.
//!
//! Every user's first build waits for cwt, and most of that time goes into copies of generic code: about a hundred
//! functions for each type of `BTreeMap` or channel, forty for each sort, and fifteen for each `collect`. These take a
//! few each. In the crates that users build, `.ci/lean/clippy.toml` refuses the heaviest originals.

pub mod channel;
pub mod sort;

mod adapters;
mod gather;
mod opaque_regex;
mod sorted;

pub use self::gather::Gather;
pub use self::opaque_regex::OpaqueRegex;
pub use self::sorted::{SortedMap, SortedSet};

/// A thread's work in a box, so that one copy of `thread::spawn` serves all.
pub fn boxed(work: impl FnOnce() + Send + 'static) -> Box<dyn FnOnce() + Send> {
    Box::new(work)
}
