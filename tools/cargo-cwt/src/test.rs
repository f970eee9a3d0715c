//! `cargo cwt test`: runs the workspace's cwt targets as one run.

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use cwt_results::ledger::Exit;

use crate::judge::Run;
use crate::targets::{self, Candidate, CargoFlags, Group, Signals, Target, Workspace};

/// As for `cargo test`.
pub const BUILD_FAILED: u8 = 101;

const HELP: &str = "\
Builds the workspace's cwt targets, and runs them as one run.

Usage: cargo cwt test [CARGO'S FLAGS] [CWT'S ARGUMENTS] [-- CWT'S ARGUMENTS]

Cargo's flags:
  -p, --package SPEC, --workspace, --exclude SPEC (with --workspace), --test NAME
  -F, --features LIST, --all-features, --no-default-features
  -r, --release, --cargo-profile NAME, --target TRIPLE, --target-dir FOLDER, -j, --jobs N
  --manifest-path FILE, --config KEY=VALUE, --locked, --offline, --frozen, --ignore-rust-version

Everything else goes to each target:
";

/// Whatever keeps the targets from running is written into the reports, so that no earlier command's stay.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> anyhow::Result<ExitCode> {
    let words: Vec<_> = arguments.into_iter().collect();
    let (flags, arguments) = CargoFlags::split(words.clone())
        .inspect_err(|error| Run::of_bad_arguments(words).give_up(&format!("{error:#}")))?;
    let mut run = match Run::new(arguments.clone()) {
        Ok(run) => run,
        Err(status) => {
            let mut run = Run::of_bad_arguments(arguments);
            let packages = Workspace::read(&flags).and_then(|it| Ok(folders(&it.candidates(&flags)?)));
            run.add_reports_of(&packages.unwrap_or_default());
            run.give_up("the arguments have an error, so nothing has run; the command's output says which");
            return Ok(status.into());
        }
    };
    if let Some(help) = run.help() {
        // The reader may be `head`.
        let _ = write!(std::io::stdout(), "{HELP}\n{help}");
        return Ok(ExitCode::SUCCESS);
    }
    let status = build_and_run(&mut run, flags, arguments);
    status.inspect_err(|error| run.give_up(&format!("{error:#}"))).map(ExitCode::from)
}

fn folders(candidates: &[Candidate<'_>]) -> Vec<PathBuf> {
    candidates.iter().map(Candidate::folder).collect()
}

fn build_and_run(run: &mut Run, mut flags: CargoFlags, mut arguments: Vec<OsString>) -> anyhow::Result<u8> {
    let workspace = Workspace::read(&flags)?;
    run.spare_durations_of(&workspace.member_folders());
    // Cargo may have to fetch an index before it names the chosen packages, whose settings may name more reports.
    if let Err(status) = run.begin() {
        return Ok(status);
    }
    arguments.splice(..0, workspace.take_cwt_exclusions(&mut flags)?);
    let candidates = workspace.candidates(&flags)?;
    run.add_reports_of(&folders(&candidates));
    run.check_durations()?;
    if let Err(status) = run.begin() {
        return Ok(status);
    }
    let signals = Signals::catch().context("cannot watch for signals")?;
    let built = targets::build(&candidates, &flags, &signals, Group::Shared);
    if signals.has_come() {
        run.give_up("the build was interrupted, so nothing has run");
        return Ok(Exit::Interrupted as u8);
    }
    let Some(targets) = built? else {
        run.give_up("the build has failed, so nothing has run; cargo's output says why");
        return Ok(BUILD_FAILED);
    };
    run_all(run, &targets, &arguments, &flags.test_command(), &signals)
}

fn run_all(
    run: &mut Run,
    targets: &[Target],
    arguments: &[OsString],
    command: &[String],
    signals: &Signals,
) -> anyhow::Result<u8> {
    let results = tempfile::Builder::new().prefix("cwt-").tempdir().context("cannot make a temporary folder")?;
    // `--repl` needs the terminal.
    let group = if run.runs_scenarios() { Group::Own } else { Group::Shared };
    let mut ended = Vec::new();
    for (number, target) in targets.iter().enumerate() {
        if signals.has_come() {
            break;
        }
        let _ = writeln!(std::io::stderr(), "{:>12} {}", "Running", target.name);
        ended.push(targets::run(target, arguments, results.path().join(number.to_string()), signals, group)?);
        if run.stops_after(&ended[number]) {
            break;
        }
    }
    let not_started: Vec<_> = targets[ended.len()..].iter().map(|target| target.name.clone()).collect();
    Ok(run.conclude(&ended, &not_started, signals.has_come(), command))
}
