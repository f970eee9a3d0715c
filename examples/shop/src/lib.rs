//! A small shop: a JSON API over SQLite. Its features are in `features/`.
//!
//! One server holds many stores, and each store has a stock of its own.

mod api;
mod database;

pub use api::router;
pub use database::{Database, Product};
