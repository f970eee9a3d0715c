//! What has come of a run, and the verdict that follows from it.
//!
//! It works on plain data and calls no step, so it also serves saved runs. This crate is an inner part of `cwt-bdd`, and
//! has no stable API.

#![expect(
    missing_docs,
    reason = "items are public for cwt's other crates, and have a comment where the name is not enough"
)]

pub mod ledger;
pub mod merge;
pub mod record;
pub mod saved;
pub mod update;
