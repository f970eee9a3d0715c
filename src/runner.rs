//! The library's entry point.

use std::cell::Cell;
use std::ffi::OsString;
use std::io::Write;
use std::process::{ExitCode, Termination};

use cwt_core::diagnostic::Diagnostic;
use cwt_project::options::ReportKind;
use cwt_reports::GivenReport;
use cwt_results::ledger::{Exit, Tally};

use crate::callback::Callback;
use crate::command::Command;
use crate::definitions::closures;
use crate::role::{self, Ending};
use crate::suite::Declaration;
use crate::{Definitions, Scenario, ScenarioResult, Status, own_flags};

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

    /// Adds flags that hold unless the arguments or the `CWT_*` variables give the same flag. They override the settings.
    ///
    /// ```no_run
    /// cwt::Runner::new().default_args(["--test-threads", "1", "--timeout", "30"]).run().exit();
    /// ```
    pub fn default_args(mut self, arguments: impl IntoIterator<Item: Into<OsString>>) -> Self {
        self.0.default_arguments.extend(arguments.into_iter().map(Into::into));
        self
    }

    /// Takes a switch of your own, such as `--headless`, off the arguments, and says whether it was there.
    pub fn take_flag(&mut self, flag: &str) -> bool {
        own_flags::take_flag(self.0.arguments.get_or_insert_with(role::arguments), flag)
    }

    /// Takes a flag of your own off the arguments, and gives its value. It may be `--url VALUE` or `--url=VALUE`.
    ///
    /// Only `cargo test` passes on flags that it does not know. For nextest and `cargo cwt`, read a variable too.
    ///
    /// ```no_run
    /// let mut runner = cwt::Runner::new();
    /// let url = runner.take_value("--url").or_else(|| std::env::var("SHOP_URL").ok());
    /// runner.run().exit();
    /// ```
    pub fn take_value(&mut self, flag: &str) -> Option<String> {
        let value = own_flags::take_value(self.0.arguments.get_or_insert_with(role::arguments), flag);
        value.map_err(|message| self.0.own.problems.push(Diagnostic::error(message))).unwrap_or_default()
    }

    /// Uses only these definitions.
    pub fn definitions(mut self, definitions: Definitions) -> Self {
        self.0.own.definitions = Some(definitions);
        self
    }

    /// Adds a file, folder or glob to run when the arguments name none, in place of `features/`.
    pub fn features(mut self, path: impl Into<String>) -> Self {
        self.0.own.paths.push(path.into());
        self
    }

    /// Adds a feature from memory, in place of `features/`; see [`Suite::text`].
    pub fn text(mut self, name: &str, gherkin: impl Into<String>) -> Self {
        self.0.own.add_text(name, gherkin.into());
        self
    }

    /// Adds a filter to all its suites; see [`Suite::filter`].
    #[track_caller]
    pub fn filter(mut self, is_wanted: impl Fn(&Scenario) -> bool + Send + Sync + 'static) -> Self {
        self.0.own.filters.push(Callback::new(is_wanted));
        self
    }

    /// Adds a before-hook to all its suites; see [`Suite::before`].
    #[track_caller]
    pub fn before<T: 'static>(mut self, hook: impl Fn(&mut T, &Scenario) + Send + Sync + 'static) -> Self {
        self.0.own.hooks.push(closures::before(hook));
        self
    }

    /// Adds an after-hook to all its suites; see [`Suite::after`].
    #[track_caller]
    pub fn after<T: 'static>(mut self, hook: impl Fn(Option<&mut T>, &Scenario) + Send + Sync + 'static) -> Self {
        self.0.own.hooks.push(closures::after(hook));
        self
    }

    /// Has a closure called for each scenario that has ended, one at a time, and in this process even under `--isolate`.
    /// It cannot change the verdict: if it panics, that is a warning.
    ///
    /// ```no_run
    /// let (sender, times) = std::sync::mpsc::channel();
    /// let outcome = cwt::Runner::new().on_result(move |result| sender.send(result.duration()).unwrap()).run();
    /// println!("the slowest took {:?}", times.try_iter().max());
    /// outcome.exit();
    /// ```
    #[track_caller]
    pub fn on_result(mut self, see: impl Fn(&ScenarioResult) + Send + Sync + 'static) -> Self {
        self.0.observers.push(Callback::new(see));
        self
    }

    /// Also writes a JUnit report of this run to `out`, when the run ends.
    ///
    /// If you have a path, prefer `--report junit:FILE`, which also holds the results of other targets and of nextest's other
    /// processes.
    pub fn junit_to(mut self, out: impl Write + Send + 'static) -> Self {
        self.0.reports.push(GivenReport::new(ReportKind::Junit, Box::new(out)));
        self
    }

    /// The same as [`junit_to`](Self::junit_to), for the classic Cucumber JSON.
    pub fn json_to(mut self, out: impl Write + Send + 'static) -> Self {
        self.0.reports.push(GivenReport::new(ReportKind::Json, Box::new(out)));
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
        Self(Declaration { definitions: Some(definitions), ..self.0 })
    }

    /// Adds a file, folder or glob, in place of the runner's features.
    pub fn features(mut self, path: impl Into<String>) -> Self {
        self.0.paths.push(path.into());
        self
    }

    /// Adds a feature from memory, in place of the runner's features. Its path is `memory:NAME.feature`.
    pub fn text(mut self, name: &str, gherkin: impl Into<String>) -> Self {
        self.0.add_text(name, gherkin.into());
        self
    }

    /// Leaves out the scenarios for which the closure gives `false`, whatever the arguments ask.
    #[track_caller]
    pub fn filter(mut self, is_wanted: impl Fn(&Scenario) -> bool + Send + Sync + 'static) -> Self {
        self.0.filters.push(Callback::new(is_wanted));
        self
    }

    /// Adds a hook that runs before each of its scenarios, as a [`#[before]`](crate::before) function on this line would.
    ///
    /// `T` is built first: by its [`#[fixture]`](crate::fixture), or by `Default` if some function with an attribute takes it
    /// too. For no state, take `&mut ()`. To await, use [`block_on`](crate::block_on).
    #[track_caller]
    pub fn before<T: 'static>(mut self, hook: impl Fn(&mut T, &Scenario) + Send + Sync + 'static) -> Self {
        self.0.hooks.push(closures::before(hook));
        self
    }

    /// Adds a hook that runs after each of its scenarios, however that has ended. It gets the state if that has been built.
    #[track_caller]
    pub fn after<T: 'static>(mut self, hook: impl Fn(Option<&mut T>, &Scenario) + Send + Sync + 'static) -> Self {
        self.0.hooks.push(closures::after(hook));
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
