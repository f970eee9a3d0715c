//! Flushing the standard output.

use std::io::{self, Write};

/// Writes out what Rust's `print!` and C's `printf` have buffered.
#[expect(unsafe_code, reason = "the standard library cannot reach C's buffers")]
pub fn flush_stdout() {
    let _ = io::stdout().flush();
    // SAFETY: a null pointer means all open streams.
    unsafe { libc::fflush(std::ptr::null_mut()) };
}

/// As [`flush_stdout`], though a blocked step may have the stream locked for ever.
pub fn flush_stdout_if_free() {
    let _ = crate::background::in_background(flush_stdout).recv_timeout(std::time::Duration::from_secs(1));
}
