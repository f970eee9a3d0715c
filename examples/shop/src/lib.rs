//! A small shop: a JSON API over SQLite. Its features are in `features/`.
//!
//! One server holds many stores, and each store has a stock of its own.

mod api;
mod database;
mod money;

pub use api::router;
pub use database::{Database, OrderLine, Packing, Product};
pub use money::format_money;
