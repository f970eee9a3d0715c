//! The user's project: its cargo workspace, its features and settings, and cwt's files under `target/`.
//!
//! The library, the tool and the language server all use this. It is an inner part of `cwt-bdd`, and has no stable API.

pub mod features;
pub mod options;
pub mod records;
pub mod start;
pub mod store;
pub mod targets;
pub mod workspace;

mod toml_tree;
