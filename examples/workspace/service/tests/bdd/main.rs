//! Drives the service over HTTP, on a real PostgreSQL.

mod cluster;
mod database;
mod steps;

use cwt_steps::Result;

cwt::main!();
