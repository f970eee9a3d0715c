//! The library's entry point.

use std::cell::Cell;
use std::ffi::OsString;
use std::process::{ExitCode, Termination};

use cwt_results::ledger::{Exit, Tally};

use crate::command::Command;
use crate::role::Ending;
use crate::suite::Declaration;
use crate::{Definitions, Status};

/// Runs features. [`main!`](crate::main) is `Runner::new().run().exit()`.
///
/// ```no_run
/// let outcome = cwt::Runner::new()
///     .definitions(cwt::Definitions::in_module("bdd::checkout"))
///     .args(["features/checkout", "--tags", "@smoke"])
///     .run();
/// assert_eq!(outcome.scenarios(cwt::Status::Passed), 3);
/// outcome.exit();
/// ```
#[derive(Debug, Default)]
#[must_use = "nothing runs until `run` is called"]
pub struct Runner(Command);

impl Runner {
    /// A runner with the process's arguments and every definition that is linked.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses these arguments, without a program name, in place of the process's.
    pub fn args(mut self, arguments: impl IntoIterator<Item: Into<OsString>>) -> Self {
        self.0.arguments = Some(arguments.into_iter().map(Into::into).collect());
        self
    }

    /// Uses only these definitions.
    pub fn definitions(mut self, definitions: Definitions) -> Self {
        self.0.own.definitions = Some(definitions.0);
        self
    }

    /// Adds a file, folder or glob to run when the arguments name none, in place of `features/`.
    pub fn features(mut self, path: impl Into<String>) -> Self {
        self.0.own.paths.push(path.into());
        self
    }

    /// Adds a suite. A runner with suites runs only those, one after another, as one run. Its own
    /// [`features`](Self::features) and [`definitions`](Self::definitions) serve the suites that name none.
    pub fn suite(mut self, suite: Suite) -> Self {
        self.0.suites.push(suite.0);
        self
    }

    /// Does what the arguments ask, printing as the test binary does.
    #[track_caller]
    pub fn run(self) -> Outcome {
        let Ending { exit, scenarios } = self.0.execute(std::panic::Location::caller().file());
        Outcome { exit, scenarios, is_seen: Cell::new(false) }
    }
}

/// Features, and the definitions to run them with, under a name. Each suite of a [`Runner`] has its
/// own run hooks and run fixtures, and the names of its tests start with `NAME::`.
///
/// ```no_run
/// use cwt::{Definitions, Runner, Suite};
///
/// Runner::new()
///     .suite(Suite::new("lib").definitions(Definitions::in_module("bdd::direct")))
///     .suite(Suite::new("http").definitions(Definitions::in_module("bdd::http")))
///     .run()
///     .exit();
/// ```
#[derive(Debug, Clone)]
#[must_use = "a suite runs only if it is given to `Runner::suite`"]
pub struct Suite(Declaration);

impl Suite {
    /// A suite with its runner's features and definitions. The name is made of letters, digits,
    /// `_` and `-`. Any other name, or one that two suites have, ends the run with status 2.
    pub fn new(name: impl Into<String>) -> Self {
        Self(Declaration { name: name.into(), ..Declaration::default() })
    }

    /// Uses these definitions in place of the runner's.
    pub fn definitions(self, definitions: Definitions) -> Self {
        Self(Declaration { definitions: Some(definitions.0), ..self.0 })
    }

    /// Adds a file, folder or glob, in place of the runner's features.
    pub fn features(mut self, path: impl Into<String>) -> Self {
        self.0.paths.push(path.into());
        self
    }
}

/// How a run ended.
///
/// Return it from `main`, call [`exit`](Self::exit), or ask for [`code`](Self::code) or
/// [`is_success`](Self::is_success). Dropping a failed outcome that was not asked so panics: a
/// failed run cannot turn into exit status 0 by accident.
#[derive(Debug)]
#[must_use = "a failed run must fail the program: call `exit`, or return this from `main`"]
pub struct Outcome {
    exit: Exit,
    scenarios: Tally,
    is_seen: Cell<bool>,
}

impl Outcome {
    /// The exit status: 0 for success, 1 for a failed scenario or hook, 2 for bad input.
    #[must_use]
    pub fn code(&self) -> u8 {
        self.is_seen.set(true);
        self.exit as u8
    }

    /// Whether the exit status is 0.
    #[must_use]
    pub fn is_success(&self) -> bool {
        self.code() == 0
    }

    /// How many scenarios ended with this status.
    #[must_use]
    pub fn scenarios(&self, status: Status) -> usize {
        self.scenarios.count(status)
    }

    /// Ends the process with the exit status.
    pub fn exit(self) -> ! {
        std::process::exit(self.code().into())
    }
}

impl Termination for Outcome {
    fn report(self) -> ExitCode {
        self.code().into()
    }
}

impl Drop for Outcome {
    fn drop(&mut self) {
        let is_lost = self.exit != Exit::Success && !self.is_seen.get() && !std::thread::panicking();
        assert!(
            !is_lost,
            "the run has failed with status {}; this panic passes that on, as its `Outcome` was dropped unread",
            self.exit as u8
        );
    }
}
