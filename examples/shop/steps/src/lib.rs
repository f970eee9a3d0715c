//! Steps in the shop's own words, made of the ready-made HTTP steps.
//!
//! A suite links them with `use shop_steps as _;`, and sets the base URL to that of a store.

#![forbid(unsafe_code)]
#![deny(clippy::pedantic)]

mod money;
mod steps;
