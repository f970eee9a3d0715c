//! Runs the shop's features against a real server.

mod server;
mod store;

// Links the step library. Rust leaves out a crate that nothing names.
use shop_steps as _;

cwt::main!();
