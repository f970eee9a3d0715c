//! Real packages outside the checkout, under the real cargo and cargo-nextest.

mod ending;
#[cfg(unix)]
mod example;
#[cfg(unix)]
mod hosted;
mod merging;
#[cfg(unix)]
mod mixed;
mod new_user;
mod one_report;
#[expect(dead_code, reason = "the other test targets use the rest")]
#[path = "../cli/project.rs"]
mod project;
mod selection;
mod shared_settings;
mod tool;
mod whole;
mod workspace;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{LazyLock, Mutex, MutexGuard};

use crate::project::{Project, Ran};

/// The binary that a `Project` runs.
const PROBE: &str = env!("CARGO_BIN_EXE_probe");

fn checkout() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").canonicalize().unwrap()
}

/// All the projects share one target folder, so that the dependencies are built once.
fn cargo(project: &Project, arguments: &str) -> Command {
    let mut command = project.command_for(Path::new(env!("CARGO")));
    command
        .args(arguments.split(' '))
        .env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("outside"))
        .env("CARGO_TERM_COLOR", "never");
    command
}

/// The tool, built from the checkout.
static TOOL: LazyLock<PathBuf> = LazyLock::new(|| {
    let mut build = Command::new(env!("CARGO"));
    build.args(["build", "--package=cargo-cwt", "--message-format=json"]).current_dir(checkout());
    let messages = run(&mut build).exits(0).json_lines();
    messages.iter().find_map(|message| message["executable"].as_str()).unwrap().into()
});

fn run(command: &mut Command) -> Ran {
    command.output().unwrap().into()
}

/// Two projects with a package of one name must not be in that folder at once.
fn one_at_a_time() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    cwt_core::lock(&TURN)
}

fn manifest(name: &str, rest: &str) -> String {
    format!("[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2024\"\n\n{rest}")
}

/// A project that resolves to the versions in the checkout's lock file.
fn locked_project() -> Project {
    Project::empty().and("Cargo.lock", std::fs::read(checkout().join("Cargo.lock")).unwrap())
}
