//! What all scenarios of a run share.

use std::any::Any;
use std::pin::Pin;
use std::sync::{Arc, Mutex};

use super::Library;
use crate::lock;
use crate::outcome::{Outcome, Status};

/// Runs the futures of async functions.
pub trait Executor: Sync {
    /// Drives the future to its end on this thread.
    fn block_on(&self, future: Pin<&mut dyn Future<Output = ()>>);

    /// Does the work where it can reach the async runtime, as spawning and some drops must.
    fn enter(&self, work: &mut dyn FnMut());

    /// Whether this thread is inside a spawned task, whose panic the runtime would swallow.
    fn is_in_task(&self) -> bool;

    /// Advice for a panic with this message, if it comes from a missing runtime.
    fn advice(&self, panic_message: &str) -> Option<&'static str>;
}

type Shared = Arc<dyn Any + Send + Sync>;

/// Takes the names of the run fixtures that have been built and not dropped.
pub type FixtureListener = Box<dyn Fn(Vec<&'static str>) + Send + Sync>;

/// The definitions, the executor and the run fixtures.
pub struct Environment {
    /// The definitions and their functions.
    pub library: Arc<Library>,
    /// Whether the steps after a failed one still run.
    pub continue_on_failure: bool,
    /// Is told each time a run fixture has been built or dropped.
    pub fixture_listener: Option<FixtureListener>,
    /// The panics that run hooks and run fixtures have allowed, for the rest of the run.
    pub(super) allowances: Mutex<Vec<Arc<str>>>,
    pub(super) executor: &'static dyn Executor,
    /// For each fixture in the table, how building it went. A thread holds the lock while it builds.
    attempts: Vec<Mutex<Option<Result<(), Outcome>>>>,
    /// The run fixtures built so far, oldest first, each with its number in the table.
    built: Mutex<Vec<(usize, Shared)>>,
}

impl Environment {
    /// An environment in which nothing has been built.
    pub fn new(library: Arc<Library>, executor: &'static dyn Executor) -> Self {
        let attempts = library.fixtures.iter().map(|_| Mutex::default()).collect();
        Self {
            library,
            continue_on_failure: false,
            fixture_listener: None,
            allowances: Mutex::default(),
            executor,
            attempts,
            built: Mutex::default(),
        }
    }

    /// Whether the next step is called although a step had this outcome. Nothing goes on after
    /// a time-out or Ctrl-C.
    pub fn goes_on_after(&self, outcome: &Outcome) -> bool {
        self.continue_on_failure && outcome.status == Status::Failed && !outcome.was_cut_short()
    }

    pub(super) fn built_fixture(&self, number: usize) -> Option<Shared> {
        lock(&self.built).iter().find(|(built, _)| *built == number).map(|(_, value)| Arc::clone(value))
    }

    /// The run fixture's value. The first caller builds it; a failure is every caller's. A value
    /// that comes with a failure is kept only to be dropped with the others.
    pub(super) fn run_fixture(
        &self,
        number: usize,
        build: impl FnOnce() -> (Option<Shared>, Outcome),
    ) -> Result<Shared, Outcome> {
        let mut attempt = lock(&self.attempts[number]);
        let result = attempt.take().unwrap_or_else(|| {
            let (value, outcome) = build();
            if let Some(value) = value {
                lock(&self.built).push((number, value));
                self.announce_fixtures();
            }
            if outcome.is_passed() { Ok(()) } else { Err(outcome) }
        });
        // Running out of time is the scenario's failure, so the next one tries again.
        let was_cut_short = result.as_ref().is_err_and(Outcome::was_cut_short);
        *attempt = (!was_cut_short).then(|| result.clone());
        result.map(|()| self.built_fixture(number).expect("run fixtures live until the run ends"))
    }

    /// Takes the newest run fixture that no abandoned thread still holds, with its name.
    pub(super) fn take_run_fixture(&self) -> Option<(&'static str, Shared)> {
        let mut built = lock(&self.built);
        let newest = built.iter().rposition(|(_, value)| Arc::strong_count(value) == 1)?;
        let (number, value) = built.remove(newest);
        Some((self.library.fixtures[number].function.name, value))
    }

    pub(super) fn announce_fixtures(&self) {
        if let Some(listener) = &self.fixture_listener {
            // The lock is held meanwhile, so that an older list cannot arrive after a newer one.
            let built = lock(&self.built);
            listener(built.iter().map(|(number, _)| self.library.fixtures[*number].function.name).collect());
        }
    }
}
