//! How cargo would start a test.
//!
//! Cargo gives a test many variables: of its package, its build script, the configuration and the library path. To get
//! them all right, cargo is told that this tool is the runner, and the tool then describes how it has been started.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Context;
use cargo_config2::PathAndArgs;
use serde::{Deserialize, Serialize};

/// The hidden subcommand that cargo runs in place of a test.
pub const DESCRIBE: &str = "describe-launch";

#[derive(Serialize, Deserialize)]
pub struct Launch {
    pub triple: String,
    pub program: PathBuf,
    folder: PathBuf,
    variables: Vec<(OsString, OsString)>,
}

/// The line that tells how this process has been started, in place of `program`.
pub fn describe(triple: String, program: PathBuf) -> anyhow::Result<String> {
    let folder = std::env::current_dir().context("cannot find the current folder")?;
    let own = runner_variable(&triple);
    let variables = std::env::vars_os().filter(|(name, _)| *name != *own).collect();
    Ok(serde_json::to_string(&Launch { triple, program, folder, variables })?)
}

pub fn runner_variable(triple: &str) -> String {
    format!("CARGO_TARGET_{}_RUNNER", triple.to_uppercase().replace(['-', '.'], "_"))
}

impl Launch {
    /// `runner` is the one that the user has configured.
    pub fn command(&self, runner: Option<&PathAndArgs>) -> Command {
        let mut command = Command::new(runner.map_or(&self.program, |runner| &runner.path));
        if let Some(runner) = runner {
            command.args(&runner.args).arg(&self.program);
        }
        command.current_dir(&self.folder).envs(self.variables.iter().map(|(name, value)| (name, value)));
        command
    }
}
