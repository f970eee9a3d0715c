//! Steps that run programs and look at files, in a folder of the scenario's own.
//!
//! ```
//! use cwt::{Vars, when};
//! use cwt_steps::cli::{self, Cli};
//!
//! #[when("I list the stock")]
//! fn list(cli: &mut Cli, vars: &Vars) -> cwt_steps::Result {
//!     cli::run(cli, vars, "shop list --all")
//! }
//! ```

mod command_line;
mod files;
#[cfg_attr(unix, path = "group/unix.rs")]
#[cfg_attr(windows, path = "group/windows.rs")]
mod group;
mod lookup;
mod outputs;
mod program;
mod running;
mod signal;
mod state;
mod stream;

pub use self::files::{copy, does_not_exist, enter, exists, file, file_with_text, folder};
pub use self::outputs::{Output, contains, does_not_contain, exits_with, fails, includes, is, is_text, succeeds};
pub use self::running::{
    run, run_with_input, send_signal, set_env, start, stop, wait_for_end, wait_for_line, wait_for_port,
};
pub use self::signal::Signal;
pub use self::state::Cli;
