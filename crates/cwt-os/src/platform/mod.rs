//! Streams, signals and child processes, which differ between Unix and Windows.
//!
//! `unix.rs` and `windows.rs` have the same items. Nothing here asks which Unix it is on, so Linux tests what macOS runs.

#[cfg(unix)]
mod descendants;
mod detached;
mod flush;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::sync::LazyLock;

#[cfg(unix)]
pub use descendants::Descendants;
pub use detached::{kill_group_of, spawn_detached};
pub use flush::{flush_stdout, flush_stdout_if_free};
#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;

/// How many threads can run at once. Linux reads several files to find out, so it is asked only once.
pub fn cores() -> usize {
    static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    *CORES
}

/// Whether a terminal here acts on ANSI escapes. A Windows console is asked to.
pub fn terminal_takes_escapes() -> bool {
    anstyle_query::windows::enable_ansi_colors().unwrap_or_else(anstyle_query::term_supports_color)
}
