//! Drives the real binary, as a user does, in a folder of its own for each test.

mod control;
mod false_passes;
mod files;
mod isolation;
mod libtest;
mod limits;
mod lint;
mod output;
mod project;
mod repl;
mod reports;
mod selection;
#[cfg(unix)]
mod signals;
mod threads;
mod tools;
