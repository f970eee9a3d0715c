//! Runs Gherkin on both engines from an ordinary `#[test]`, and compares all that they do.
//!
//! ```
//! use cwt::{Status, assert_crosscheck_eq, assert_crosscheck_return, crosscheck_eval, crosscheck_expect_error};
//!
//! #[derive(Default)]
//! struct Counter(u32);
//!
//! #[cwt::when("I add {int}")]
//! fn add(counter: &mut Counter, amount: u32) {
//!     counter.0 += amount;
//! }
//!
//! let session = crosscheck_eval!("When I add 2\nAnd I add 3");
//! assert_crosscheck_eq!(session, |counter: &Counter| counter.0, 5);
//! assert_crosscheck_return!("When I add -1", Status::Failed);
//! assert_eq!(crosscheck_expect_error!("Given nobody wrote this").status(), Status::Undefined);
//! ```
//!
//! The source is bare steps or a whole feature. Each macro takes `in MODULE,` first, to use only
//! that module's definitions: `in self` for the caller's own, or a path from the crate's root.

use std::fmt::{self, Debug, Write};
use std::sync::Arc;

use cwt_core::diagnostic::Diagnostic;
use cwt_core::exec::{Library, Registry};
use cwt_core::gherkin::{self, Dialect, Heading};
use cwt_core::lint;
use cwt_core::outcome::{Cause, Status};
use cwt_core::plan::Case;
use cwt_core::source::Source;
use cwt_core::step_table::{Hook, StepTable};
use cwt_plan::Policy;
use cwt_project::options::{EngineChoice, Execution, Options};
use cwt_reports::Renderer;
use cwt_results::record::Attempt;
use cwt_vm::{Engine, Hooks, Resolver, TreeWalker, compiler};

use crate::engines::Script;
use crate::session;

/// Runs the source on both engines, and gives the [`Session`]. Fails the test unless they agree
/// and every scenario passes.
///
/// ```
/// #[cwt::then("{int} is even")]
/// fn is_even(number: u32) {
///     assert_eq!(number % 2, 0);
/// }
///
/// cwt::crosscheck_eval!(in self, "Then 2 is even\nAnd 4 is even");
/// ```
#[macro_export]
macro_rules! crosscheck_eval {
    (in $($module:ident)::+, $source:expr $(,)?) => { $crate::__crosscheck!([$($module)+] $source).passed() };
    ($source:expr $(,)?) => { $crate::__crosscheck!([] $source).passed() };
}

/// Runs the source on both engines, and gives the [`Failure`]. Fails the test unless they agree
/// and something goes wrong: the source does not parse, or a scenario fails the run.
///
/// ```
/// let failure = cwt::crosscheck_expect_error!("Given a step that has no definition");
/// assert_eq!(failure.status(), cwt::Status::Undefined);
/// ```
#[macro_export]
macro_rules! crosscheck_expect_error {
    (in $($module:ident)::+, $source:expr $(,)?) => { $crate::__crosscheck!([$($module)+] $source).failure() };
    ($source:expr $(,)?) => { $crate::__crosscheck!([] $source).failure() };
}

/// Asserts that both engines agree on the source, and that its worst [`Status`] is this one.
///
/// ```
/// cwt::assert_crosscheck_return!("Given a step that has no definition", cwt::Status::Undefined);
/// ```
#[macro_export]
macro_rules! assert_crosscheck_return {
    (in $($module:ident)::+, $source:expr, $status:expr $(,)?) => { $crate::__crosscheck!([$($module)+] $source).returns($status) };
    ($source:expr, $status:expr $(,)?) => { $crate::__crosscheck!([] $source).returns($status) };
}

/// Asserts that a closure reads the same from both engines' state, and that it is this value.
///
/// ```
/// #[derive(Default)]
/// struct Bell(u32);
///
/// #[cwt::when("the bell rings")]
/// fn ring(bell: &mut Bell) {
///     bell.0 += 1;
/// }
///
/// let session = cwt::crosscheck_eval!(in self, "When the bell rings\nAnd the bell rings");
/// cwt::assert_crosscheck_eq!(session, |bell: &Bell| bell.0, 2);
/// ```
#[macro_export]
macro_rules! assert_crosscheck_eq {
    ($session:expr, $read:expr, $expected:expr $(,)?) => {
        ::core::assert_eq!($session.read($read), $expected, "both engines agree on the left value")
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __crosscheck {
    ([$($segment:ident)*] $source:expr) => {
        $crate::crosscheck::Checked::new(::core::module_path!(), &[$(::core::stringify!($segment)),*], ::core::convert::AsRef::<str>::as_ref(&$source))
    };
}

/// Both engines' state after the last scenario of a source. Dropping it drops the state, and runs
/// the `#[after_all]` hooks.
pub struct Session {
    engines: session::Session,
    table: Arc<StepTable>,
    status: Status,
    log: String,
}

/// What went wrong on both engines. It displays as the console would show it.
#[derive(Debug, Clone)]
pub struct Failure {
    status: Status,
    log: String,
}

impl Failure {
    /// The worst status. A source or a definition that cannot be used is `Failed`.
    #[must_use]
    pub fn status(&self) -> Status {
        self.status
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.log)
    }
}

impl std::error::Error for Failure {}

/// A source on which the engines agree, or why it could not be run.
#[doc(hidden)]
pub struct Checked(Result<Session, Vec<Diagnostic>>);

impl Checked {
    #[track_caller]
    pub fn new(caller: &str, module: &[&str], source: &str) -> Self {
        let definitions = if module.is_empty() {
            Registry::all()
        } else {
            Registry::in_module(&module_path(caller, module)).completed()
        };
        let is_empty = definitions.steps.is_empty() && definitions.hooks.is_empty();
        assert!(module.is_empty() || !is_empty, "`{}` has no steps or hooks", module_path(caller, module));
        Self(Session::run(definitions, source))
    }

    #[track_caller]
    fn usable(self) -> Session {
        match self.0 {
            Ok(session) => session,
            Err(problems) => panic!("{}", list(&problems)),
        }
    }

    #[track_caller]
    pub fn passed(self) -> Session {
        let session = self.usable();
        assert!(session.status == Status::Passed, "both engines end as {}:\n{}", session.status, session.log);
        session
    }

    #[track_caller]
    pub fn returns(self, expected: Status) {
        let Failure { status, log } = self.usable().closed();
        assert!(status == expected, "both engines end as {status}, and not as {expected}:\n{log}");
    }

    #[track_caller]
    pub fn failure(self) -> Failure {
        let failure = match self.0 {
            Ok(session) => session.closed(),
            Err(problems) => Failure { status: Status::Failed, log: list(&problems) },
        };
        assert!(failure.status.is_failure(), "both engines end as {}, with no error:\n{failure}", failure.status);
        failure
    }
}

fn list(problems: &[Diagnostic]) -> String {
    problems.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n")
}

/// Resolves `self`, `super` and `crate` as Rust does. Any other path starts at the crate's root.
fn module_path(caller: &str, segments: &[&str]) -> String {
    let mut path: Vec<_> = caller.split("::").collect();
    if !matches!(segments[0], "self" | "super") {
        path.truncate(1);
    }
    for segment in segments {
        match *segment {
            "self" | "crate" => {}
            "super" => _ = path.pop(),
            name => path.push(name),
        }
    }
    path.join("::")
}

/// Puts bare steps, or bare scenarios, under the headings that they lack.
fn as_feature(source: &str) -> String {
    let first = source
        .lines()
        .map(str::trim)
        .find(|line| !line.is_empty() && !line.starts_with(['#', '@']))
        .unwrap_or_default();
    let english = Dialect::english();
    match () {
        () if english.step_at(first).is_some() => format!("Feature:\nScenario:\n{source}"),
        () if [Heading::Scenario, Heading::Background, Heading::Rule]
            .iter()
            .any(|heading| english.heading_at(*heading, first).is_some()) =>
        {
            format!("Feature:\n{source}")
        }
        () => source.to_owned(),
    }
}

impl Session {
    #[track_caller]
    fn run(definitions: Registry, source: &str) -> Result<Self, Vec<Diagnostic>> {
        let library = Arc::new(Library::new(definitions));
        let table = Arc::clone(&library.table);
        let resolver = Resolver::new(Arc::clone(&table));
        let document = gherkin::parse(&Source::new("crosscheck.feature", as_feature(source)))?;
        let entries = compiler::entries(&document).map_err(|error| vec![error])?;
        let program = compiler::compile(&document, &entries, &resolver, Hooks::ALL).map_err(|error| vec![error])?;
        let mut errors = lint::errors(&document, &|text| resolver.matches_closely(text));
        errors.extend(table.problems.iter().filter(|problem| problem.is_error()).cloned());
        errors.extend(library.unmet_needs(program.cases.iter()));
        errors.extend(entries.is_empty().then(|| Diagnostic::error("the source has no scenario")));
        if !errors.is_empty() {
            return Err(errors);
        }
        let walker = TreeWalker { document: &document, hooks: Hooks::ALL };
        assert_eq!(program.lines(), walker.lines(), "the engines find scenarios at different lines");

        let execution = Execution { engine: EngineChoice::Both, ..Execution::default() };
        let fits = |hook: &Hook| entries.iter().any(|entry| hook.applies_to(&entry.header.tags));
        let (engines, before_all) = session::Session::open(library, execution, fits);
        let mut session = Self { engines, table, status: Status::Passed, log: String::new() };
        session.note(None, &before_all);
        for case in program.cases.iter().filter(|_| !before_all.status.is_failure()) {
            session.tear_down();
            let script = Script { document: &|| &document, program: &program, case, hooks: Hooks::ALL };
            let mut attempt = session.engines.skipped(case).unwrap_or_else(|| session.engines.play(script));
            attempt.conclude(case, Policy::of(&case.header.tags, &Options::default()).expected_failure.as_deref());
            let _ = writeln!(session.log, "{}: {}", case.header.keyword, case.header.name);
            session.note(Some(case), &attempt);
        }
        Ok(session)
    }

    /// Reads the state of type `T` on both engines, and gives the value.
    ///
    /// # Panics
    /// If the values differ, or if the last scenario has built no `T`.
    #[track_caller]
    pub fn read<T: 'static, V: PartialEq + Debug>(&self, read: impl Fn(&T) -> V) -> V {
        let [Some(vm), Some(walker)] =
            self.engines.states.each_ref().map(|state| state.get::<T>().map(|value| read(&value)))
        else {
            panic!("the scenario has built no `{}`", std::any::type_name::<T>());
        };
        assert!(vm == walker, "the engines' states differ\n        vm: {vm:?}\n  treewalk: {walker:?}");
        vm
    }

    /// # Panics
    /// If the engines differ, whatever the test expects.
    #[track_caller]
    fn note(&mut self, case: Option<&Case>, attempt: &Attempt) {
        let mut details = attempt.actions.iter().flat_map(|result| &result.outcome.details);
        if let Some(mismatch) = details.find(|detail| detail.cause == Cause::Mismatch) {
            panic!("{}", mismatch.message);
        }
        self.status = self.status.max(attempt.status);
        Renderer::PLAIN.actions(&mut self.log, &self.table, case, &attempt.actions);
    }

    #[track_caller]
    fn tear_down(&mut self) {
        let teardown = self.engines.tear_down();
        self.note(None, &teardown);
    }

    #[track_caller]
    fn close(&mut self) {
        self.tear_down();
        let after_all = self.engines.close();
        self.note(None, &after_all);
    }

    #[track_caller]
    fn closed(mut self) -> Failure {
        self.close();
        Failure { status: self.status, log: std::mem::take(&mut self.log) }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let earlier = self.status;
        self.close();
        assert!(
            self.status == earlier || std::thread::panicking(),
            "cleaning up ends as {}:\n{}",
            self.status,
            self.log
        );
    }
}

#[cfg(test)]
mod tests {
    use crate::Status;

    #[derive(Default)]
    struct Parcel(Vec<String>);

    #[crate::when("I place {int} x {string} in it")]
    fn place(parcel: &mut Parcel, count: usize, item: &str) {
        parcel.0.extend(std::iter::repeat_n(item.to_owned(), count));
    }

    #[test]
    fn the_macros_work_inside_a_library() {
        let session = crosscheck_eval!(in self, r#"When I place 2 x "fig" in it"#);
        assert_crosscheck_eq!(session, |parcel: &Parcel| parcel.0.clone(), ["fig", "fig"]);
        assert_crosscheck_return!(r#"When I place -2 x "fig" in it"#, Status::Failed);
    }
}
