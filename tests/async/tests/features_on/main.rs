//! Drives a real binary that has the `tokio` and `tracing` features.

mod logs;
#[expect(dead_code, reason = "the tests in tests/cli use the rest")]
#[path = "../../../cli/tests/cli/project.rs"]
mod project;
mod sleeping;
mod tasks;

/// The binary that a `Project` runs.
const PROBE: &str = env!("CARGO_BIN_EXE_async_probe");

/// The ways of running in which all that is promised must hold.
const MODES: [&[&str]; 5] =
    [&["--test-threads=1"], &["--test-threads=3"], &["--isolate"], &["--engine=both"], &["--retry=1"]];
