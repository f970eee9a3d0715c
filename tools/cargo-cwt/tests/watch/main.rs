//! Runs `cargo cwt watch` on real packages, through a pseudo-terminal. The tests wait for output, and time nothing.

#![cfg(unix)]

mod code;
mod control;
mod features;
mod project;
mod screen;
