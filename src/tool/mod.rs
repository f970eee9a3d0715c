//! What `cargo cwt` uses of this library. It may change in any release.

pub mod features;
