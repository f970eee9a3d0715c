//! Steps in the shop's own words, made of the ready-made HTTP steps.
//!
//! A suite links them with `use shop_steps as _;`, and sets the base URL to that of a store.

#![forbid(unsafe_code)]
#![deny(clippy::pedantic)]
#![expect(clippy::needless_pass_by_value, reason = "a step takes its captures by value")]

mod money;
mod steps;
