//! What surrounds a run: its flags and settings, the cargo workspace, files, and the operating system.
//!
//! Nothing here knows of a scenario. This crate is an inner part of `cwt-bdd`, and has no stable API.

#![expect(
    missing_docs,
    reason = "items are public for cwt's other crates, and have a comment where the name is not enough"
)]

pub mod background;
pub mod options;
pub mod packed;
pub mod platform;
pub mod scratch;
pub mod walk;
pub mod whole_file;
pub mod workspace;

mod toml_tree;
