//! What all scenarios of a run share.

use std::any::Any;
use std::pin::Pin;
use std::sync::{Arc, Mutex};

use super::Library;
use super::state::{State, Value};
use crate::lock;
use crate::outcome::{Outcome, Status};

/// Runs the futures of async functions.
pub trait Executor: Sync {
    /// Drives the future to its end on this thread.
    fn block_on(&self, future: Pin<&mut dyn Future<Output = ()>>);

    /// Does the work where it can reach the async runtime, as spawning and some drops must.
    fn enter(&self, work: &mut dyn FnMut());

    /// Advice for a panic with this message, if it comes from a missing runtime.
    fn advice(&self, panic_message: &str) -> Option<&'static str>;
}

type Shared = Arc<dyn Any + Send + Sync>;

/// The definitions, the executor and the run fixtures.
pub struct Environment {
    /// The definitions and their functions.
    pub library: Arc<Library>,
    /// Whether the steps after a failed one still run.
    pub continue_on_failure: bool,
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
        Self { library, continue_on_failure: false, executor, attempts, built: Mutex::default() }
    }

    /// Whether the next step is called although a step had this outcome. Nothing goes on after
    /// a time-out or Ctrl-C.
    pub fn goes_on_after(&self, outcome: &Outcome) -> bool {
        self.continue_on_failure && outcome.status == Status::Failed && !outcome.was_cut_short()
    }

    pub(super) fn built_fixture(&self, number: usize) -> Option<Shared> {
        lock(&self.built).iter().find(|(built, _)| *built == number).map(|(_, value)| Arc::clone(value))
    }

    /// The run fixture's value. The first caller builds it; a failure is every caller's.
    pub(super) fn run_fixture(
        &self,
        number: usize,
        build: impl FnOnce() -> Result<Shared, Outcome>,
    ) -> Result<Shared, Outcome> {
        let mut attempt = lock(&self.attempts[number]);
        let result = attempt.take().unwrap_or_else(|| build().map(|value| lock(&self.built).push((number, value))));
        // Running out of time is the scenario's failure, so the next one tries again.
        let was_cut_short = result.as_ref().is_err_and(Outcome::was_cut_short);
        *attempt = (!was_cut_short).then(|| result.clone());
        result.map(|()| self.built_fixture(number).expect("run fixtures live until the run ends"))
    }

    /// Moves the run fixtures into a state, whose teardown drops them.
    pub fn take_run_fixtures(&self) -> State {
        let mut state = State::default();
        for (number, value) in std::mem::take(&mut *lock(&self.built)) {
            let fixture = self.library.fixtures[number];
            state.insert(fixture.id, fixture.function.name, Value::Shared(value));
        }
        state
    }
}
