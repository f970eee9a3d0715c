//! Steps for any JSON API over HTTP.
//!
//! A suite links them with `use shop_steps as _;`, and says where its server is with a `#[fixture]`
//! that returns an [`Api`].

#![forbid(unsafe_code)]
#![deny(clippy::pedantic)]

mod api;
mod steps;

pub use api::{Api, Reply, Result};
pub use hyper::Method;
