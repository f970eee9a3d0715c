#![doc = include_str!("../README.md")]

// The attributes name this crate `cwt`, also in its own tests.
extern crate self as cwt;

pub mod crosscheck;

#[doc(hidden)]
#[path = "private/mod.rs"]
pub mod __private;
#[cfg(feature = "__tool")]
#[doc(hidden)]
#[path = "tool/mod.rs"]
pub mod __tool;

mod command;
mod definitions;
#[cfg(doctest)]
mod doc_pages;
mod engines;
mod executor;
mod hosted;
mod inside_a_step;
mod ledger;
mod macros;
mod merge;
mod options;
mod packed;
mod plan;
mod platform;
mod record;
mod repl;
mod report;
mod run;
mod runner;
mod runs;
mod saved;
mod scratch;
mod session;
mod suite;
#[cfg(any(feature = "tokio", feature = "tracing"))]
mod swap;
#[cfg(feature = "tracing")]
mod traces;
mod update;
mod watched;
mod whole_file;
mod workspace;

pub use cwt_core::argument::{DocString, Step, Table, TableError, from_cell};
pub use cwt_core::attachment::Attachment;
pub use cwt_core::exec::{Scenario, allow_panic};
pub use cwt_core::feature::Feature;
pub use cwt_core::outcome::Status;
pub use cwt_macros::{
    Parameter, after, after_all, after_step, before, before_all, before_step, fixture, given, parameter, step, then,
    when,
};
pub use definitions::Definitions;
pub use inside_a_step::{attach, log};
pub use runner::{Outcome, Runner, Suite};
#[cfg(feature = "tracing")]
pub use traces::tracing_layer;
