//! Runs one target.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Context;

use super::launch::Launch;
use super::signals::{Group, Signals};
use crate::judge::{Ended, Run};

/// A cwt target that is ready to run.
pub struct Target {
    /// `PACKAGE::TARGET`
    pub name: String,
    /// Whether the command runs no other.
    pub(super) is_only_target: bool,
    pub(super) launch: Launch,
    /// The words of the runner that the user has configured, if any.
    pub(super) runner: Vec<String>,
}

impl Target {
    /// The folder of its package.
    pub fn package(&self) -> &Path {
        &self.launch.folder
    }
}

/// Runs a target to its end. It leaves its results in `folder`, which is made.
pub fn run(
    target: &Target,
    arguments: &[OsString],
    folder: PathBuf,
    signals: &Signals,
    group: Group,
) -> anyhow::Result<Ended> {
    std::fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
    let mut command = target.launch.command(&target.runner);
    command.args(arguments).envs(Run::variables(&target.launch.program, &folder, target.is_only_target));
    let cannot_run = || format!("cannot run {}{}", target.name, through(&target.runner));
    let status = signals.run(&mut command, group).with_context(cannot_run)?;
    Ok(Ended { name: target.name.clone(), folder, status })
}

fn through(runner: &[String]) -> String {
    runner.first().map(|program| format!(" with the runner {program}")).unwrap_or_default()
}
