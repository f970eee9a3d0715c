//! Asks cargo, so that the tool needs no rules of its own for package specs and configuration.

use std::process::Command;

use anyhow::{Context, ensure};

use super::flags::CargoFlags;

/// The cargo that has started this tool.
pub fn cargo() -> Command {
    Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}

/// What a command has printed.
pub struct Printed {
    pub stdout: String,
    pub stderr: String,
}

/// Runs a short command of cargo's. If it fails, the error is in cargo's own words.
pub fn ask(command: &mut Command) -> anyhow::Result<Printed> {
    let output = command.env("CARGO_TERM_COLOR", "never").output().context("cannot run cargo")?;
    let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
    ensure!(output.status.success(), "{}", stderr.trim().trim_start_matches("error: "));
    Ok(Printed { stdout: String::from_utf8_lossy(&output.stdout).into_owned(), stderr })
}

/// The lines of `cargo tree`, each with a package's name, its version, and its folder or source in parentheses.
///
/// That command chooses packages as `cargo test` does, and builds nothing. `arguments` must do the choosing.
pub fn tree(flags: &CargoFlags, arguments: &[String]) -> anyhow::Result<Vec<String>> {
    let shared = ["--manifest-path", "--config", "--locked", "--offline", "--frozen", "--target"];
    let mut command = cargo();
    command.args(["tree", "--quiet", "--prefix=none", "--format={p}"]).args(flags.words(|flag| shared.contains(&flag)));
    Ok(ask(command.args(arguments))?.stdout.lines().filter(|line| !line.is_empty()).map(String::from).collect())
}
