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
    pub time: Duration,
    pub peak_bytes: u64,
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
        for steps in Steps::ALL {
            let name = steps.test_name();
            manifest += &format!("\n[[test]]\nname = \"{name}\"\nharness = false\n");
            let source = steps.source(side);
            // Undoing an earlier invocation's edit would cost a build.
            let stays_edited = steps == Steps::Editable && package.source_is(steps, &steps::edited(&source));
            if !stays_edited {
                files::write_if_changed(&package.source_path(steps), source)?;
            }
        }
        files::write_if_changed(&package.root.join("Cargo.toml"), manifest)?;
        files::write_if_changed(&package.root.join("tests/checksum/mod.rs"), include_str!("checksum.rs"))?;
        let fetch = package.cargo().args(["fetch", "--quiet"]).status()?;
        ensure!(fetch.success(), "`cargo fetch` failed for {}", side.name());
        Ok(package)
    }

    pub fn build(&self, steps: Steps, profile: Profile) -> Result<Binary<'_>> {
        let (side, test) = (self.side.name(), steps.test_name());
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
        if steps.is_async() {
            cargo.arg("--features=tokio");
        }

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

    /// Makes the next build of [`Steps::Editable`] a cold one.
    pub fn discard_editable_build(&self) -> Result<()> {
        let target = self.target_dir(Steps::Editable);
        if target.exists() {
            fs::remove_dir_all(target)?;
        }
        Ok(())
    }

    /// Adds a statement to one step of [`Steps::Editable`], or takes it out again.
    pub fn edit_one_step(&self) -> Result<()> {
        let mut source = Steps::Editable.source(self.side);
        if self.source_is(Steps::Editable, &source) {
            source = steps::edited(&source);
        }
        files::write_if_changed(&self.source_path(Steps::Editable), source)
    }

    fn source_is(&self, steps: Steps, source: &str) -> bool {
        fs::read_to_string(self.source_path(steps)).is_ok_and(|written| written == source)
    }

    fn source_path(&self, steps: Steps) -> PathBuf {
        self.root.join(format!("tests/{}.rs", steps.test_name()))
    }

    fn target_dir(&self, steps: Steps) -> PathBuf {
        self.root.join(match steps {
            Steps::Editable => "target-editable",
            _ => "target",
        })
    }

    fn cargo(&self) -> Command {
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
    pub fn run(&self, features: &Path) -> Result<Run> {
        let mut command = self.package.command(&self.path);
        command
            // As `cargo test` sets it. The inherited value names this harness.
            .env("CARGO_MANIFEST_DIR", &self.package.root)
            .stdout(File::create(self.log("stdout"))?)
            .stderr(File::create(self.log("stderr"))?);
        self.package.side.configure(&mut command, self.steps, features);

        let start = Instant::now();
        let exit = command.spawn()?.wait4()?;
        let time = start.elapsed();

        let tail = files::read_tail(&self.log("stdout"), SUMMARY_BYTES)?;
        Ok(Run {
            time,
            peak_bytes: exit.rusage.maxrss,
            passed: Counts::all_passed(&tail).filter(|_| exit.status.success()),
        })
    }

    /// Like [`Self::run`], but anything other than `expected` passing is an error.
    pub fn run_checked(&self, features: &Path, expected: Counts) -> Result<Run> {
        let run = self.run(features)?;
        let side = self.package.side.name();
        ensure!(
            run.passed == Some(expected),
            "{side} did not pass exactly {expected}; see {} and {}",
            self.log("stdout").display(),
            self.log("stderr").display(),
        );
        eprintln!("  {side}: ran {} in {:.2?}", features.display(), run.time);
        Ok(run)
    }

    fn log(&self, stream: &str) -> PathBuf {
        let test = self.steps.test_name();
        self.package.root.join(format!("{test}.{stream}"))
    }
}
