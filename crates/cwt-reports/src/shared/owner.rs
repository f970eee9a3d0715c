//! Which run a part of a report belongs to.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, UNIX_EPOCH};

use cwt_project::start::{NextestTest, Start};
use cwt_project::workspace::{fingerprint, program_name};

use super::stamp::Input;
use crate::assembly::Runner;
use crate::diagnostics::print_notes;
use crate::random::random_id;

/// The system gives its ids of processes out again, so they would not do.
static PROCESS: LazyLock<u64> = LazyLock::new(random_id);

thread_local! {
    /// How many runs with a report this thread has started.
    static RUNS: Cell<u32> = const { Cell::new(0) };
}

pub struct Owner {
    /// No other run has it.
    pub id: u64,
    pub process: u64,
    /// A run replaces the parts that earlier processes have left under the same name.
    pub slot: String,
    pub runner: Runner,
    /// What messages call the run.
    pub name: String,
    /// As time since the Unix epoch.
    pub started: Duration,
    /// The files whose change outdates its results.
    pub inputs: Vec<Input>,
    /// The nextest run that it is in, also if that has not started it directly.
    pub nextest_run: Option<String>,
    /// `Some` if nextest has started it for one scenario.
    pub test: Option<NextestTest>,
    /// Whether nextest has started it to list the scenarios.
    pub is_listing: bool,
    /// What it has said on stderr. Each of its reports would say the same.
    noted: Mutex<BTreeSet<String>>,
}

impl Owner {
    /// The next run of this thread. `root` is its package's folder, and `features` has the real paths of its files.
    pub fn of_next_run(start: &Start, package: String, root: &Path, features: &[PathBuf]) -> Self {
        let id = random_id();
        let test = start.nextest_test().cloned();
        // A runner inside a `#[test]` has arguments of its own, so only the variables say that nextest is around it.
        let around = NextestTest::around_this_process();
        let nextest_run = match start {
            Start::NextestListing { run, .. } => Some(run.clone().unwrap_or_default()),
            _ => around.as_ref().map(|test| test.run.clone()),
        };
        let runner = Runner {
            package,
            target: program_name(),
            thread: std::thread::current().name().unwrap_or_default().to_owned(),
            number: RUNS.replace(RUNS.get() + 1),
            stress_iteration: around.as_ref().and_then(|test| test.stress_iteration),
            only_run: test.is_none().then_some(id),
        };
        let program = std::env::current_exe().unwrap_or_default();
        // A test and an example may have one name.
        let kind = program.parent().and_then(Path::file_name);
        let test_name = around.map(|test| test.name).unwrap_or_default();
        let Runner { package, target, thread, stress_iteration, .. } = &runner;
        let slot = fingerprint(&format!("{:?}", (root, kind, target, thread, &test_name, stress_iteration)));
        let within = if test_name.is_empty() && thread != "main" { thread } else { &test_name };
        let name = format!("{package}{}{target} {within}", if package.is_empty() { "" } else { "::" });
        let inputs = [&program].into_iter().chain(features).filter(|_| test.is_none());
        Self {
            id,
            process: *PROCESS,
            slot,
            name: name.trim_end().to_owned(),
            runner,
            started: UNIX_EPOCH.elapsed().unwrap_or_default(),
            inputs: inputs.map(|path| Input::of(path)).collect(),
            nextest_run,
            test,
            is_listing: matches!(start, Start::NextestListing { .. }),
            noted: Mutex::default(),
        }
    }

    /// `PACKAGE::TARGET`
    pub fn target(&self) -> &str {
        self.name.split(' ').next().unwrap_or_default()
    }

    /// Prints those of the notes that this run has not printed yet.
    pub fn note_once(&self, notes: &[String]) {
        let mut noted = cwt_core::lock(&self.noted);
        print_notes(&notes.iter().filter(|note| noted.insert((*note).clone())).cloned().collect::<Vec<_>>());
    }
}
