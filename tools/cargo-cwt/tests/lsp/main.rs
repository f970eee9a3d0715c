//! `cargo cwt lsp`, as editors use it. The tests that build a project or need Neovim run only when they are named.

mod agreement;
mod client;
mod damage;
mod generated;
#[cfg(unix)]
mod neovim;
mod places;
mod project;
mod rename;
mod running;
mod session;

use std::path::{Path, PathBuf};

/// All the projects share one, so that the dependencies are built once.
fn target_folder() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("outside")
}

/// How many cases a seeded test tries.
fn cases(default: u64) -> u64 {
    std::env::var("LSP_CASES").map_or(default, |cases| cases.parse().expect("LSP_CASES is a number"))
}
