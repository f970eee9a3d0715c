//! Named suites in one runner.

mod declaring;
mod reports;
mod running;
mod selecting;
mod tools;

use std::process::Command;

use crate::project::{Project, Ran};

/// Both run features/.
const TWO: &str = "lib,suites::direct;http,suites::web";

fn command(project: &Project, suites: &str, arguments: &[&str]) -> Command {
    let mut command = project.command(arguments);
    command.envs([("PROBE", "suites"), ("PROBE_SUITES", suites), ("RUST_TEST_THREADS", "1")]);
    command
}

fn run(project: &Project, suites: &str, arguments: &[&str]) -> Ran {
    command(project, suites, arguments).output().unwrap().into()
}

/// The names of the tests that the arguments select, without `features/` and `.feature`, joined by spaces.
fn listed(project: &Project, suites: &str, arguments: &[&str]) -> String {
    let ran = run(project, suites, &[arguments, &["--list"]].concat()).exits(0);
    let names: Vec<_> = ran.stdout.lines().filter_map(|line| line.strip_suffix(": test")).collect();
    names.join(" ").replace("features/", "").replace(".feature", "")
}
