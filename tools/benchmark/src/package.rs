//! One side's generated test crate: writing it, building it and running its binaries.

use std::env;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

use crate::files;
use crate::generated::Suite;
use crate::side::Side;
use crate::steps::{self, Steps};
use crate::summary::Counts;

/// Variables that would take a build or a run off its default settings, by prefix.
const SETTINGS: [&str; 9] = [
    "CARGO_BUILD_",
    "CARGO_ENCODED_RUSTFLAGS",
    "CARGO_INCREMENTAL",
    "CARGO_PROFILE_",
    "CUCUMBER_",
    "CWT_",
    "RUSTC_WRAPPER",
    "RUSTFLAGS",
    "RUST_TEST_",
];

/// Linux counts this process's peak memory in its children's, so no output is ever read whole.
const SUMMARY_BYTES: u64 = 4096;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Profile {
    Debug,
    Release,
}

pub struct Package {
    pub side: Side,
    pub root: PathBuf,
}

pub struct Binary<'a> {
    pub package: &'a Package,
    pub build_time: Duration,
    steps: Steps,
    path: PathBuf,
}

pub struct Run {
    pub seconds: f64,
    /// With the time of the processes that it has waited for.
    pub cpu_seconds: f64,
    pub peak_bytes: u64,
    pub is_success: bool,
    /// `None` unless the process succeeded and says that everything passed.
    pub passed: Option<Counts>,
}

impl Package {
    /// Writes the manifest and fetches the dependencies, so that no timed build downloads.
    pub fn create(side: Side, work: &Path, repo: &Path) -> Result<Self> {
        let package = Self { side, root: work.join(side.name()) };
        let mut manifest = format!(
            "[package]\nname = \"{}-steps\"\nedition = \"2024\"\n\n[workspace]\n\n{}",
            side.name(),
            side.dependencies(repo),
        );
        for steps in Steps::ALL.into_iter().filter(|&steps| side.has(steps)) {
            let name = steps.test_name();
            manifest += &format!("\n[[test]]\nname = \"{name}\"\nharness = {}\n", side.uses_libtest());
            let source = steps.source(side);
            // Undoing an earlier invocation's edit would cost a build.
            let stays_edited = steps.is_editable() && package.source_is(steps, &steps::edited(&source));
            if !stays_edited {
                files::write_if_changed(&package.source_path(steps), source)?;
            }
        }
        files::write_if_changed(&package.root.join("Cargo.toml"), manifest)?;
        files::write_if_changed(&package.root.join("tests/checksum/mod.rs"), include_str!("checksum.rs"))?;
        Suite::THOUSAND.write(&package.root)?;
        let fetch = package.cargo().args(["fetch", "--quiet"]).status()?;
        ensure!(fetch.success(), "`cargo fetch` failed for {}", side.name());
        Ok(package)
    }

    pub fn build(&self, steps: Steps, profile: Profile) -> Result<Binary<'_>> {
        let side = self.side.name();
        let test = steps.test_name();
        let mut cargo = self.cargo();
        cargo
            .args(["test", "--no-run", "--quiet", "--offline", "--test", test])
            .arg("--message-format=json-render-diagnostics")
            .arg("--target-dir")
            .arg(self.target_dir(steps))
            .stderr(Stdio::inherit());
        if profile == Profile::Release {
            cargo.arg("--release");
        }
        cargo.args(steps.feature().map(|feature| format!("--features={feature}")));

        let start = Instant::now();
        let output = cargo.output().context("cannot start cargo")?;
        let build_time = start.elapsed();
        ensure!(output.status.success(), "{side}: `{test}` does not build");
        eprintln!("  {side}: built `{test}` in {build_time:.2?}");

        let path = String::from_utf8_lossy(&output.stdout)
            .lines()
            .filter_map(|line| serde_json::from_str::<serde_json::Value>(line).ok())
            .find_map(|message| message["executable"].as_str().map(PathBuf::from))
            .context("cargo named no executable")?;
        Ok(Binary { package: self, build_time, steps, path })
    }

    /// Makes the next build of these steps a cold one.
    pub fn discard_build(&self, steps: Steps) -> Result<()> {
        files::remove_folder(&self.target_dir(steps))
    }

    /// Adds a statement to one of these steps, or takes it out again.
    pub fn edit_one_step(&self, steps: Steps) -> Result<()> {
        let mut source = steps.source(self.side);
        if self.source_is(steps, &source) {
            source = steps::edited(&source);
        }
        files::write_if_changed(&self.source_path(steps), source)
    }

    fn source_is(&self, steps: Steps, source: &str) -> bool {
        fs::read_to_string(self.source_path(steps)).is_ok_and(|written| written == source)
    }

    fn source_path(&self, steps: Steps) -> PathBuf {
        self.root.join(format!("tests/{}.rs", steps.test_name()))
    }

    fn target_dir(&self, steps: Steps) -> PathBuf {
        self.root.join(if steps.is_editable() { "target-editable" } else { "target" })
    }

    /// Runs a command, with its output in the package's logs.
    pub fn time(&self, command: &mut Command) -> Result<Run> {
        let [stdout, stderr] = ["stdout", "stderr"].map(|name| self.root.join(name));
        command.stdout(File::create(&stdout)?).stderr(File::create(&stderr)?);

        let start = Instant::now();
        let exit = command.spawn()?.wait4()?;
        let seconds = start.elapsed().as_secs_f64();

        let tail = files::read_tail(&stdout, SUMMARY_BYTES)?;
        Ok(Run {
            seconds,
            cpu_seconds: (exit.rusage.utime + exit.rusage.stime).as_secs_f64(),
            peak_bytes: exit.rusage.maxrss,
            is_success: exit.status.success(),
            passed: self.side.passed(&tail).filter(|_| exit.status.success()),
        })
    }

    /// Like [`Self::time`], but a failure is an error.
    pub fn time_checked(&self, command: &mut Command) -> Result<Run> {
        let run = self.time(command)?;
        ensure!(run.is_success, "{command:?} has failed; {}", self.logs());
        Ok(run)
    }

    /// For an error's text.
    pub fn logs(&self) -> String {
        format!("see `stdout` and `stderr` in {}", self.root.display())
    }

    pub fn cargo(&self) -> Command {
        self.command("cargo")
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.root).stdin(Stdio::null());
        for (name, _) in env::vars_os() {
            let text = name.to_string_lossy();
            if SETTINGS.iter().any(|prefix| text.starts_with(prefix)) {
                command.env_remove(&name);
            }
        }
        command
    }
}

impl Binary<'_> {
    /// Runs `features`, a path relative to the package, as a whole process.
    pub fn run(&self, features: &Path, flags: &[&str]) -> Result<Run> {
        let mut command = self.package.command(&self.path);
        // As `cargo test` sets it. The inherited value names this harness.
        command.env("CARGO_MANIFEST_DIR", &self.package.root);
        self.package.side.configure(&mut command, self.steps, features, flags);
        self.package.time(&mut command)
    }

    /// Like [`Self::run`], but anything other than `expected` passing is an error.
    pub fn run_checked(&self, features: &Path, flags: &[&str], expected: Counts) -> Result<Run> {
        let run = self.run(features, flags)?;
        let expected = if self.package.side.uses_libtest() { Counts { steps: 0, ..expected } } else { expected };
        let side = self.package.side.name();
        ensure!(run.passed == Some(expected), "{side} did not pass exactly {expected}; {}", self.package.logs());
        eprintln!("  {side}: ran {} in {:.3} s", features.display(), run.seconds);
        Ok(run)
    }

    /// Removes what cwt remembers of a debug build's runs, such as each scenario's duration.
    pub fn forget_earlier_runs(&self) -> Result<()> {
        files::remove_folder(&self.package.target_dir(self.steps).join("debug").join("cwt"))
    }
}
