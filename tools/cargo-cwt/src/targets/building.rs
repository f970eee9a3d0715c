//! Builds the candidates, and keeps those that turn out to run features.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, ensure};
use cargo_metadata::Message;

use super::cargo::{ask, cargo};
use super::finding::Candidate;
use super::flags::CargoFlags;
use super::launch::Launch;
use super::runner::{Quoting, runner_of};
use super::running::Target;
use super::signals::{Group, Signals};

/// The name of the test that `cwt::main!` defines under the usual harness, only to fail.
const WRONG_HARNESS_MARK: &str = "cwt_needs_harness_false";

const PIECE_BYTES: u64 = 256 << 10;

const NO_TARGET: &str = "\
these packages have no cwt target, which is a `[[test]]` with `harness = false` that runs features
to look in all the packages, pass --workspace";

/// Gives at least one target. `None` means that the build has failed, and cargo has said why.
pub fn build(
    candidates: &[Candidate<'_>],
    flags: &CargoFlags,
    signals: &Signals,
    group: Group,
) -> anyhow::Result<Option<Vec<Target>>> {
    ensure!(!candidates.is_empty(), NO_TARGET);
    let cargo_test = || cargo_test(candidates, flags);
    let mut messages = tempfile::tempfile().context("cannot make a temporary file")?;
    let mut building = cargo_test();
    building.args(["--no-run", "--message-format=json-render-diagnostics"]).stdout(messages.try_clone()?);
    if !signals.run(&mut building, group).context("cannot run cargo")?.success() {
        return Ok(None);
    }
    messages.rewind()?;
    let programs = cwt_programs(candidates, Message::parse_stream(BufReader::new(messages)))?;
    ensure!(!programs.is_empty(), NO_TARGET);

    let commands = ask(cargo_test().args(["--no-run", "--verbose"]))?.stderr;
    let paths: Vec<_> = programs.iter().map(|(_, program)| program.as_path()).collect();
    let mut launches = Launch::ask_for_all(&cargo_test, &paths)?;
    let is_only_target = programs.len() == 1;
    let target = |(name, program): (String, PathBuf)| {
        let launch = launches.extract_if(.., |launch| launch.program == program).next();
        let runner = runner_of(&program.to_string_lossy(), &commands, Quoting::here());
        let unknown = || format!("cargo does not say how it would run {name}; `cargo test` can still run it");
        let (launch, runner) = launch.zip(runner).with_context(unknown)?;
        Ok(Target { name, is_only_target, launch, runner })
    };
    programs.into_iter().map(target).collect::<anyhow::Result<_>>().map(Some)
}

fn cargo_test(candidates: &[Candidate<'_>], flags: &CargoFlags) -> Command {
    let mut cargo = cargo();
    cargo.arg("test").args(flags.words(|_| true));
    if flags.has("--test") {
        return cargo;
    }
    // Cargo refuses a target that is named and lacks its features, but leaves it out of `--tests`.
    if candidates.iter().any(|candidate| candidate.may_lack_features) {
        cargo.arg("--tests");
    } else {
        let names: BTreeSet<_> = candidates.iter().map(|candidate| &candidate.target.name).collect();
        cargo.args(names.into_iter().map(|name| format!("--test={name}")));
    }
    cargo
}

/// The name and the program of each candidate that runs features, in the order of the names.
fn cwt_programs(
    candidates: &[Candidate<'_>],
    messages: impl Iterator<Item = std::io::Result<Message>>,
) -> anyhow::Result<BTreeSet<(String, PathBuf)>> {
    let mut programs = BTreeSet::new();
    for message in messages {
        let Message::CompilerArtifact(built) = message? else { continue };
        let is_built = |it: &&Candidate<'_>| {
            it.package.id == built.package_id && built.target.is_test() && it.target.name == built.target.name
        };
        let Some((candidate, program)) = candidates.iter().find(is_built).zip(built.executable) else { continue };
        let name = format!("{}::{}", candidate.package.name, candidate.target.name);
        if !candidate.has_own_main {
            ensure!(
                !contains(program.as_std_path(), WRONG_HARNESS_MARK)?,
                "{name} has `cwt::main!` and the usual harness, so it would run no feature\n\
                 in {}, give it a [[test]] entry with `harness = false`",
                crate::walk::show(candidate.package.manifest_path.as_std_path())
            );
        } else if contains(program.as_std_path(), crate::judge::MARK)? {
            programs.insert((name, program.into()));
        }
    }
    Ok(programs)
}

/// Starting the program to ask what it is would run the tests of any other harness.
fn contains(program: &Path, mark: &str) -> anyhow::Result<bool> {
    let found = File::open(program).and_then(|file| stream_contains(file, mark));
    found.with_context(|| format!("cannot read {}", program.display()))
}

/// A program's constants come early, and its debug information may have hundreds of megabytes.
fn stream_contains(mut stream: impl Read, mark: &str) -> io::Result<bool> {
    let mut window = Vec::new();
    while stream.by_ref().take(PIECE_BYTES).read_to_end(&mut window)? > 0 {
        if memchr::memmem::find(&window, mark.as_bytes()).is_some() {
            return Ok(true);
        }
        window.drain(..window.len().saturating_sub(mark.len()));
    }
    Ok(false)
}

#[test]
fn a_mark_is_found_also_across_two_pieces() {
    for before in PIECE_BYTES - 5..=PIECE_BYTES {
        let stream = |end: &'static str| io::repeat(0).take(before).chain(end.as_bytes());
        assert!(stream_contains(stream("mark"), "mark").unwrap());
        assert!(!stream_contains(stream("mar k"), "mark").unwrap());
    }
}
