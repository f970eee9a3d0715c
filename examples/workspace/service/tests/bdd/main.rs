//! Drives the service over HTTP, on a real PostgreSQL.

mod cluster;
mod database;
mod steps;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

cwt::main!();
