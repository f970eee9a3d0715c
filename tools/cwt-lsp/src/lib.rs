//! The language server of cwt. It uses the runner's parser, resolver and lints, and the macros' reading of attributes.
//!
//! `ide` answers an editor's questions, and knows nothing of LSP or of the disk. It stands on `feature`, which checks
//! one feature file, and on `link`, which finds a target's definitions in what `rust` reads from its source. `disk`
//! supplies the files and the `project`, and `lsp` converts to and from the protocol.
//!
//! This crate is an inner part of `cargo-cwt`, and its API may change with any release.

mod disk;
mod feature;
mod file;
mod ide;
mod intern;
mod link;
mod lsp;
mod project;
mod rename;
mod rust;

pub use lsp::{Formatter, serve};
pub use rename::{RenamedFile, rename};
