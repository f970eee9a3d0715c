//! What a run is to do, what has come of it, and all that is written about it.
//!
//! It works on plain data and calls no step, so it also serves saved runs. This crate is an inner part of `cwt-bdd`, and
//! has no stable API.

#![expect(
    missing_docs,
    reason = "items are public for cwt's other crates, and have a comment where the name is not enough"
)]

pub mod ledger;
pub mod merge;
pub mod plan;
pub mod record;
pub mod report;
pub mod saved;
pub mod update;
