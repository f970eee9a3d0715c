//! All that differs between operating systems.
//!
//! Each has the same functions:
//! - `take_stdout` gives the real standard output, and sends what is printed from then on to standard error.
//!   `restore_stdout` undoes that.
//! - `unlocked` gives a way to write to a standard stream that a blocked step cannot hold up.
//! - `take_stdin` gives the real standard input, and leaves an empty one in its place.
//! - `at_exit` has a function called when code in this process calls `exit`.
//! - `own_group` and `kill_group` let a worker process be killed along with all that it has started.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;
