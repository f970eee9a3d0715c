//! Cucumber for Rust: each Gherkin scenario becomes a test under `cargo test`.
//!
//! The package is `cwt-bdd`, and its library is `cwt`. Add it to your dev-dependencies, and add a test target that has
//! no harness, or let `cargo cwt init` do both:
//!
//! ```toml
//! [[test]]
//! name = "bdd"
//! harness = false
//! ```
//!
//! Write a scenario in `features/box.feature`:
//!
//! ```gherkin
//! Feature: Boxes
//!
//!   Scenario: Two apples
//!     When I pack 2 x "apple"
//!     Then 2 items are packed
//! ```
//!
//! Define its steps in `tests/bdd.rs`, and run `cargo test`:
//!
//! ```no_run
//! use cwt::{then, when};
//!
//! /// Each scenario starts with a new one.
//! #[derive(Default)]
//! struct Parcel {
//!     items: Vec<String>,
//! }
//!
//! #[when("I pack {int} x {string}")]
//! fn pack(parcel: &mut Parcel, count: usize, item: String) {
//!     parcel.items.extend(vec![item; count]);
//! }
//!
//! #[then("{int} items are packed")]
//! fn packed(parcel: &Parcel, count: usize) {
//!     assert_eq!(parcel.items.len(), count);
//! }
//!
//! cwt::main!();
//! ```
//!
//! # Writing a step
//!
//! A step's function may be async. It fails by panicking or by returning an `Err`. The type of each parameter says what
//! it gets:
//!
//! | Parameter | Gets |
//! |---|---|
//! | `&str`, or any type that has [`FromStr`](std::str::FromStr) | the next value that the pattern captures |
//! | [`Expected<T>`](Expected) | the same, as a value that `--update` can rewrite |
//! | [`Table`], [`DocString`] | the step's table or doc string |
//! | [`&Step`](Step), [`&Scenario`](Scenario), [`&Feature`](Feature) | facts about what is running |
//! | any other `&mut T` or `&T` | the scenario's state of that type, built by [`Default`] or by a [`#[fixture]`](fixture) |
//!
//! # Where to look
//!
//! | To | Use |
//! |---|---|
//! | define steps | [`#[given]`](given), [`#[when]`](when), [`#[then]`](then), [`#[step]`](step) |
//! | use your own types in patterns | [`#[derive(Parameter)]`](Parameter), [`parameter!`] |
//! | run code around scenarios | [`#[before]`](before), [`#[after]`](after) |
//! | run code around steps, or the whole run | [`#[before_step]`](before_step), [`#[after_step]`](after_step), [`#[before_all]`](before_all), [`#[after_all]`](after_all) |
//! | check several things in one step | [`check!`], [`check_eq!`] |
//! | match generated ids, and use them later | [`Matching`], [`Vars`] |
//! | end a step early | [`skip!`], [`pending!`], [`ignore!`] |
//! | add to the reports | [`log`], [`attach`], [`substep`] |
//! | block in a step | [`waiting`], [`on_cancel`], [`block_on`] |
//! | start the run | [`main!`], or a [`Runner`] in your own `main` |
//! | run Gherkin inside a `#[test]` | [`crosscheck`] |
//!
//! `cargo test --test bdd -- --help` lists the flags. The tutorial and the rest of the manual are in the folder `docs`
//! of this package and of its repository, starting at `docs/README.md`.
//!
//! # Cargo features
//!
//! None is on by default.
//!
//! | Feature | Effect |
//! |---|---|
//! | `tokio` | Async steps run on a tokio runtime. Without it, they run on a minimal executor that has no timers or I/O. |
//! | `tracing` | A failed scenario is shown with its `tracing` events and `log` records. This also adds the function `tracing_layer`. |
//! | `line-editor` | `--repl` has history and Tab completion. |

#![cfg_attr(docsrs, feature(doc_cfg))]

// The attributes name this crate `cwt`, also in its own tests.
extern crate self as cwt;

pub mod crosscheck;

#[doc(hidden)]
#[path = "private/mod.rs"]
pub mod __private;

mod attributes;
mod baseline;
mod callback;
mod command;
mod definitions;
mod durations;
mod engines;
mod executor;
mod expected;
mod failed;
mod hosted;
mod inside_a_step;
mod macros;
mod mutate;
mod own_flags;
mod records;
mod repl;
mod role;
mod run;
mod runner;
mod scenario_result;
mod session;
mod suite;
#[cfg(any(feature = "tokio", feature = "tracing"))]
mod swap;
#[cfg(feature = "tracing")]
mod traces;
mod watch;

pub use attributes::*;
pub use cwt_core::argument::{DocString, JsonText, Matching, Step, Table, TableError, Vars, from_cell};
pub use cwt_core::attachment::Attachment;
pub use cwt_core::exec::{Scenario, allow_panic};
pub use cwt_core::feature::Feature;
pub use cwt_core::outcome::Status;
pub use definitions::Definitions;
pub use expected::Expected;
pub use inside_a_step::{attach, block_on, log, on_cancel, substep, waiting};
pub use runner::{Outcome, Runner, Suite};
pub use scenario_result::ScenarioResult;
#[cfg(feature = "tracing")]
pub use traces::tracing_layer;
