//! Hosted fixtures, which start once for all the processes of a run.
//!
//! Their owners live in the process that owns the run (`owners`), and its worker processes ask it over their
//! pipes. Under nextest no process of ours owns the run, so each fixture gets one of its own (`nextest`).

pub mod nextest;

mod owners;

pub use self::owners::{Owners, Stopped};
