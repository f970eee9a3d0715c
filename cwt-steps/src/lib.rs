//! Ready-made [cwt](https://docs.rs/cwt-bdd) steps for command-line programs and HTTP services.
//!
//! This is a whole test target:
//!
//! ```no_run
//! use cwt_steps as _;
//!
//! cwt::main!();
//! ```
//!
//! ```gherkin
//! Scenario: An order is kept
//!   Given I start `shop serve --port ${port}`
//!   And the base URL is "http://127.0.0.1:${port}"
//!   When I send POST "/orders" with JSON:
//!     """
//!     { "product": "tea" }
//!     """
//!   Then the response includes:
//!     """
//!     { "id": "${id:uuid}" }
//!     """
//!   When I run `shop show ${id}`
//!   Then stdout contains "tea"
//! ```
//!
//! The modules `cli` and `http` list the steps. Each is behind the cargo feature of its name, and both are on by default.
//! Every step is a public function, so a step in your own words is one line.
//!
//! Any text of a step may use [variables](cwt::Vars), and what a `Then` expects may have [patterns](cwt::Matching).

#![forbid(unsafe_code)]
#![cfg(any(feature = "cli", feature = "http"))]

// Snippets copy a parameter type's path as it is written here, so it must also work in a user's crate.
#[cfg(feature = "cli")]
extern crate self as cwt_steps;

#[cfg(feature = "cli")]
pub mod cli;
#[cfg(feature = "http")]
pub mod http;

mod checks;
mod port;
mod shorten;

pub use port::Port;

/// What a step returns that can fail for other reasons than a wrong result.
pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// How long a step waits for a program or a response, unless it is told otherwise.
const TIMEOUT: std::time::Duration = std::time::Duration::from_secs(30);
/// The most that is kept of one stream or one response.
const MAX_BYTES: usize = 64 << 20;
