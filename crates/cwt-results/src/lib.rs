//! What has come of a run, and the verdict that follows from it.
//!
//! It works on plain data and calls no step, so it also serves saved runs. This crate is an inner part of `cwt-bdd`, and
//! has no stable API.

pub mod checks;
pub mod ledger;
pub mod record;
pub mod saved;
pub mod update;
