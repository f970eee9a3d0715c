//! The folder and the variables with which cargo would start a test.
//!
//! Cargo gives a test many variables: of its package, its build script, the configuration and the library path. To get
//! them all right, cargo is told that this tool is the runner, and the tool then describes how it has been started.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Context;
use serde::{Deserialize, Serialize};

use super::cargo::{ask, cargo};

/// The hidden subcommand that cargo runs in place of a test.
pub const DESCRIBE: &str = "describe-launch";

/// How cargo starts one program.
#[derive(Serialize, Deserialize)]
pub struct Launch {
    pub program: PathBuf,
    /// The folder of its package.
    pub folder: PathBuf,
    variables: Vec<(OsString, OsString)>,
}

/// The line that tells how this process has been started, in place of `program`.
pub fn describe(program: PathBuf) -> anyhow::Result<String> {
    let folder = std::env::current_dir().context("cannot find the current folder")?;
    Ok(serde_json::to_string(&Launch { program, folder, variables: std::env::vars_os().collect() })?)
}

impl Launch {
    /// Those of the programs that `cargo_test` has built.
    pub fn ask_for_all(cargo_test: &dyn Fn() -> Command, programs: &[&Path]) -> anyhow::Result<Vec<Self>> {
        let platforms = platforms(programs)?;
        let tool = std::env::current_exe().context("cannot find this program")?;
        let describe_with = |mut command: Command, runner: toml_edit::Value| {
            for platform in &platforms {
                command.arg(format!("--config=target.'{platform}'.runner={runner}"));
                // Some versions of cargo would append this to the runner.
                command.env_remove(format!("CARGO_TARGET_{}_RUNNER", platform.to_uppercase().replace(['-', '.'], "_")));
            }
            // If another runner should win over this one, the tests are only listed.
            ask(command.args(["--", "--list"]))
        };
        let as_list = toml_edit::Array::from_iter([&*tool.to_string_lossy(), "cwt", DESCRIBE]);
        // Cargo lets no list replace a runner that is written as a string.
        let printed = describe_with(cargo_test(), as_list.into()).or_else(|_| {
            let mut command = cargo_test();
            let runner = format!("{} cwt {DESCRIBE}", one_word_for(&tool, &mut command)?);
            describe_with(command, runner.into())
        })?;
        Ok(printed.stdout.lines().filter_map(|line| serde_json::from_str(line).ok()).collect())
    }

    /// `runner` has the words of the runner that the user has configured.
    pub fn command(&self, runner: &[String]) -> Command {
        let mut words = runner.iter().map(Path::new).chain([&*self.program]);
        let mut command = Command::new(words.next().expect("the program is a word"));
        command.args(words).current_dir(&self.folder).envs(self.variables.iter().map(|(name, value)| (name, value)));
        command
    }
}

/// Every platform that these programs may be for. A runner for a name that is no platform does no harm.
fn platforms(programs: &[&Path]) -> anyhow::Result<BTreeSet<String>> {
    let version = ask(cargo().arg("-vV"))?.stdout;
    let host = version.lines().filter_map(|line| line.strip_prefix("host: "));
    // What is built for another platform is in a folder of that platform's name.
    let folders = programs.iter().flat_map(|program| program.parent()).flatten().filter_map(|name| name.to_str());
    let is_like_one = |name: &&str| {
        name.contains('-') && name.chars().all(|it| it.is_ascii_alphanumeric() || matches!(it, '-' | '_' | '.'))
    };
    Ok(host.chain(folders.filter(is_like_one)).map(String::from).collect())
}

/// Cargo splits a string at its spaces. If the tool's path has any, cargo has to find the tool by its name.
fn one_word_for(tool: &Path, cargo: &mut Command) -> anyhow::Result<String> {
    if !tool.to_string_lossy().contains(char::is_whitespace) {
        return Ok(tool.display().to_string());
    }
    let path = std::env::var_os("PATH").unwrap_or_default();
    let folders = tool.parent().map(PathBuf::from).into_iter().chain(std::env::split_paths(&path));
    cargo.env("PATH", std::env::join_paths(folders)?);
    Ok(tool.file_name().unwrap_or_default().display().to_string())
}
