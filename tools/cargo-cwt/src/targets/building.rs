//! Builds the candidates, and keeps those that turn out to run features.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, bail, ensure};
use cargo_config2::{Config, PathAndArgs};
use cargo_metadata::Message;

use super::CargoFlags;
use super::finding::Candidate;
use super::launch::{DESCRIBE, Launch, runner_variable};
use super::running::{Signals, status_of};

/// A cwt target that is ready to run.
pub struct Target {
    /// `PACKAGE::TARGET`
    pub name: String,
    /// Whether the command runs no other.
    pub(super) is_only_target: bool,
    pub(super) launch: Launch,
    pub(super) runner: Option<PathAndArgs>,
}

/// Gives nothing if the build has failed. Cargo has then said why. `signals` are passed on to it.
pub fn build(
    candidates: &[Candidate<'_>],
    flags: &CargoFlags,
    signals: Option<&Signals>,
) -> anyhow::Result<Option<Vec<Target>>> {
    if candidates.is_empty() {
        return Ok(Some(Vec::new()));
    }
    let mut building = cargo_test(candidates, flags);
    building.args(["--no-run", "--message-format=json-render-diagnostics"]).stdout(Stdio::null());
    if !status_of(&mut building, signals).context("cannot run cargo")?.success() {
        return Ok(None);
    }
    let runners = runners(flags).context("cannot read cargo's configuration")?;
    let output = ask_for_launches(cargo_test(candidates, flags), runners.keys())?;
    let launches = output.lines().filter_map(|line| serde_json::from_str::<Launch>(line).ok());
    let mut launches: BTreeMap<_, _> = launches.map(|launch| (launch.program.clone(), launch)).collect();
    let mut targets = Vec::new();
    for message in Message::parse_stream(output.as_bytes()) {
        let Message::CompilerArtifact(built) = message? else { continue };
        let is_built = |it: &&Candidate<'_>| {
            it.package.id == built.package_id && built.target.is_test() && it.target.name == built.target.name
        };
        let (Some(candidate), Some(program)) = (candidates.iter().find(is_built), &built.executable) else { continue };
        let name = format!("{}::{}", candidate.package.name, candidate.target.name);
        if runs_features(program.as_std_path())? {
            let Some(launch) = launches.remove(program.as_std_path()) else {
                bail!("cargo does not say how it would run {name}; set a runner in a file, and not with --config");
            };
            targets.push(Target {
                name,
                is_only_target: false,
                runner: runners.get(&launch.triple).cloned().flatten(),
                launch,
            });
        }
    }
    targets.sort_by(|one, other| one.name.cmp(&other.name));
    if let [only] = &mut targets[..] {
        only.is_only_target = true;
    }
    Ok(Some(targets))
}

fn cargo_test(candidates: &[Candidate<'_>], flags: &CargoFlags) -> Command {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.arg("test").args(flags.words(|_| true));
    if flags.has("--test") {
        return cargo;
    }
    // Cargo refuses a target that is named and lacks its features, but leaves it out of `--tests`.
    if candidates.iter().any(|candidate| !candidate.target.required_features.is_empty()) {
        cargo.arg("--tests");
    } else {
        let names: BTreeSet<_> = candidates.iter().map(|candidate| &candidate.target.name).collect();
        cargo.args(names.into_iter().map(|name| format!("--test={name}")));
    }
    cargo
}

/// The platforms that cargo builds for, each with the user's runner for it.
fn runners(flags: &CargoFlags) -> anyhow::Result<BTreeMap<String, Option<PathAndArgs>>> {
    let config = Config::load()?;
    let triples = config.build_target_for_config(flags.values("--target"))?;
    triples.iter().map(|triple| Ok((triple.triple().to_owned(), config.runner(triple)?))).collect()
}

/// Gives cargo's messages, with a line for each [`Launch`] among them.
fn ask_for_launches<'t>(mut cargo: Command, triples: impl Iterator<Item = &'t String>) -> anyhow::Result<String> {
    let mut tool = std::env::current_exe().context("cannot find this program")?;
    // Cargo splits a runner at its spaces, so then it has to find the tool by its name.
    if tool.to_string_lossy().contains(char::is_whitespace) {
        let path = std::env::var_os("PATH").unwrap_or_default();
        cargo.env(
            "PATH",
            std::env::join_paths(tool.parent().map(PathBuf::from).into_iter().chain(std::env::split_paths(&path)))?,
        );
        tool = tool.file_name().unwrap_or_default().into();
    }
    for triple in triples {
        cargo.env(runner_variable(triple), format!("{} cwt {DESCRIBE} {triple}", tool.display()));
    }
    // If another runner wins over this one, the tests are only listed.
    let output = cargo.args(["--message-format=json", "--", "--list"]).output().context("cannot run cargo")?;
    ensure!(output.status.success(), "cargo has failed:\n{}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Starting the program to ask would run the tests of any other harness.
fn runs_features(program: &Path) -> anyhow::Result<bool> {
    let bytes = std::fs::read(program).with_context(|| format!("cannot read {}", program.display()))?;
    Ok(memchr::memmem::find(&bytes, crate::judge::MARK.as_bytes()).is_some())
}
