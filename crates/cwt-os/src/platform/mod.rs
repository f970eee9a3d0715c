//! All that differs between operating systems.
//!
//! Each has the same items:
//! - `take_stdout` gives the real standard output, and sends what is printed from then on to standard error.
//!   `restore_stdout` undoes that.
//! - `unlocked` gives a way to write to a standard stream that a blocked step cannot hold up.
//! - `take_stdin` gives the real standard input, and leaves an empty one in its place.
//! - `private` makes a new file readable by its owner alone. `make_private_folder` does that for a folder, and
//!   refuses one that is there already unless `is_private_folder` holds.
//! - `most_open_files` is how many files the process may have open at once.
//! - `termination_signals` are those that ask the process to end, besides Ctrl-C.
//! - `at_exit` has a function called when code in this process calls `exit`, and `fail_exit` lets it
//!   change the status. `THREADS_OUTLIVE_EXIT` says whether the other threads still run by then.
//! - `spawn_group` starts a process that can be killed along with all that it starts, also by
//!   itself with `kill_own_group`.
//! - `kill_descendants` ends the processes that this one has started since a time.
//! - `spawn_detached` starts a process that outlives this one, and `kill_group_of` ends what that has started.

mod detached;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::io::{self, Write};
use std::sync::LazyLock;

pub use detached::{kill_group_of, spawn_detached};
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

/// Writes out what Rust's `print!` and C's `printf` have buffered.
#[expect(unsafe_code, reason = "the standard library cannot reach C's buffers")]
pub fn flush_stdout() {
    let _ = io::stdout().flush();
    // SAFETY: a null pointer stands for all open streams.
    unsafe { libc::fflush(std::ptr::null_mut()) };
}

/// As [`flush_stdout`], though a blocked step may have the stream locked for ever.
pub fn flush_stdout_if_free() {
    let _ = crate::background::in_background(flush_stdout).recv_timeout(std::time::Duration::from_secs(1));
}
