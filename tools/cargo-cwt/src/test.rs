//! `cargo cwt test`: runs the workspace's cwt targets as one run.

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use crate::judge::Run;
use anyhow::{Context, ensure};

use crate::targets::{self, CargoFlags, Signals, Target, Workspace};

/// As for `cargo test`.
pub const BUILD_FAILED: u8 = 101;

pub const NO_TARGET: &str = "\
these packages have no cwt target, which is a `[[test]]` with `harness = false` that runs features
to look in all the packages, pass --workspace";

const HELP: &str = "\
Builds the workspace's cwt targets, and runs them as one run.

Usage: cargo cwt test [CARGO'S FLAGS] [CWT'S ARGUMENTS] [-- CWT'S ARGUMENTS]

Cargo's flags:
  -p, --package NAME, --workspace, --exclude NAME (with --workspace), --test NAME
  -F, --features LIST, --all-features, --no-default-features
  -r, --release, --cargo-profile NAME, --target TRIPLE, --target-dir FOLDER, -j, --jobs N
  --manifest-path FILE, --config KEY=VALUE, --locked, --offline, --frozen, --ignore-rust-version

Everything else goes to each target:
";

pub fn run(arguments: impl IntoIterator<Item = OsString>) -> anyhow::Result<ExitCode> {
    let (mut flags, mut arguments) = CargoFlags::split(arguments)?;
    let run = match Run::new(arguments.clone()) {
        Ok(run) => run,
        Err(status) => return Ok(status.into()),
    };
    if let Some(help) = run.help() {
        // The reader may be `head`.
        let _ = write!(std::io::stdout(), "{HELP}\n{help}");
        return Ok(ExitCode::SUCCESS);
    }
    if let Err(status) = run.begin() {
        return Ok(status.into());
    }
    let mut packages = Vec::new();
    let built = build(&mut flags, &mut arguments, &mut packages);
    let Some(targets) = built.inspect_err(|error| run.give_up(&format!("{error:#}"), &packages))? else {
        run.give_up("the build has failed, so nothing has run; cargo's output says why", &packages);
        return Ok(BUILD_FAILED.into());
    };
    let command: Vec<_> = ["cargo", "cwt", "test"].into_iter().chain(flags.as_given()).map(String::from).collect();
    run_all(run, &targets, &arguments, &command).map(ExitCode::from)
}

/// Gives nothing if the build has failed. `packages` gains the folders of the chosen packages, once they are known.
fn build(
    flags: &mut CargoFlags,
    arguments: &mut Vec<OsString>,
    packages: &mut Vec<PathBuf>,
) -> anyhow::Result<Option<Vec<Target>>> {
    let workspace = Workspace::read(flags)?;
    arguments.splice(..0, flags.take_cwt_exclusions(|name| workspace.has_package(name)));
    let candidates = workspace.candidates(flags)?;
    packages.extend(candidates.iter().filter_map(|it| it.package.manifest_path.parent()).map(PathBuf::from));
    let targets = targets::build(&candidates, flags, None)?;
    ensure!(!targets.as_ref().is_some_and(Vec::is_empty), NO_TARGET);
    Ok(targets)
}

fn run_all(run: Run, targets: &[Target], arguments: &[OsString], command: &[String]) -> anyhow::Result<u8> {
    let results = tempfile::Builder::new().prefix("cwt-").tempdir().context("cannot make a temporary folder")?;
    let signals = run.runs_scenarios().then(Signals::watch).transpose().context("cannot watch for signals")?;
    let is_interrupted = || signals.as_ref().is_some_and(Signals::has_come);
    let mut ended = Vec::new();
    for (number, target) in targets.iter().enumerate() {
        if is_interrupted() {
            break;
        }
        let _ = writeln!(std::io::stderr(), "{:>12} {}", "Running", target.name);
        ended.push(targets::run(target, arguments, results.path().join(number.to_string()), signals.as_ref())?);
        if run.stops_after(&ended[number]) {
            break;
        }
    }
    let not_started: Vec<_> = targets[ended.len()..].iter().map(|target| target.name.clone()).collect();
    Ok(run.conclude(&ended, &not_started, is_interrupted(), command))
}
