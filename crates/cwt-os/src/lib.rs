//! What cwt needs of the operating system: processes, signals, streams and files.
//!
//! This crate is an inner part of `cwt-bdd`, and has no stable API.

pub mod background;
pub mod packed;
pub mod parallel;
pub mod platform;
pub mod process;
pub mod scratch;
pub mod whole_file;
