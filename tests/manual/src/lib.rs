//! One module for each page of the manual, whose examples are its doctests. `build.rs` writes them.

#[cfg(doctest)]
include!(concat!(env!("OUT_DIR"), "/pages.rs"));
