//! `cargo cwt watch`: runs again on each save.
//!
//! `inputs` brings saves, keys and signals, `agenda` turns them into jobs, `session` does those, `board` keeps the
//! results and `view` shows them. Which scenarios have changed is worked out by each target's own program.

mod agenda;
mod board;
mod inputs;
mod saves;
mod session;
mod supervisor;
mod terminal;
mod view;
mod watcher;

use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;

use anyhow::bail;

use self::session::Session;
use self::supervisor::Supervisor;
use self::view::View;
use crate::judge::Run;
use crate::targets::{CargoFlags, Workspace};

const HELP: &str = "\
Runs the workspace's cwt targets, and again on each save.

Usage: cargo cwt watch [ARGS]

It takes the arguments of `cargo cwt test`, which --help there lists.
A saved feature reruns the scenarios that have changed. Saved Rust rebuilds and reruns everything.

Keys:
  a  Build, and run everything
  f  Run the failures
  u  Write actual values into the features that have failures, as --update does
  q  Quit
";

pub fn run(arguments: impl IntoIterator<Item = OsString>) -> anyhow::Result<ExitCode> {
    let (mut flags, mut arguments) = CargoFlags::split(arguments)?;
    let run = match Run::new(arguments.clone()) {
        Ok(run) => run,
        Err(status) => return Ok(status.into()),
    };
    if run.help().is_some() {
        let _ = std::io::stdout().write_all(HELP.as_bytes());
        return Ok(ExitCode::SUCCESS);
    } else if !run.runs_scenarios() {
        bail!("these arguments run no scenario, so there is nothing to watch\npass them to `cargo cwt test`");
    } else if run.updates() {
        bail!("with --update, each save would overwrite what you have just typed\nleave it out, and press u to update");
    } else if run.updates_baseline() {
        bail!("with --update-baseline, each new failure would count as known\npass it to `cargo cwt test`");
    }
    let workspace = Workspace::read(&flags)?;
    arguments.splice(..0, workspace.take_cwt_exclusions(&mut flags)?);
    // A package that is not there is a mistake in the command, which no save will mend.
    workspace.candidates(&flags)?;
    let supervisor = Supervisor::new(View { is_coloured: run.colours_stderr() })?;
    Session::new(flags, arguments, supervisor).watch(&workspace).map(ExitCode::from)
}
