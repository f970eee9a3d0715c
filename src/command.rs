//! Does what the command line asks.

use std::ffi::OsString;
use std::io::{self, Write};
use std::sync::Arc;

use cwt_core::diagnostic::Diagnostic;
use cwt_plan::PlannedSuite;
use cwt_project::options::{self, Options, Task};
use cwt_project::start::Start;
use cwt_project::workspace::Workspace;
use cwt_reports::{GivenReport, print_problems};
use cwt_results::ledger::Exit;

use crate::repl;
use crate::role::{self, Ending, Role};
use crate::run::{self, Caller, Observer};
use crate::suite::{Declaration, Loaded, Loader, Suites, find_package, without_repeats};

/// What a `Runner` has been told.
#[derive(Debug, Default)]
pub struct Command {
    /// `None` means this process's own arguments.
    pub arguments: Option<Vec<OsString>>,
    pub default_arguments: Vec<OsString>,
    pub observers: Vec<Observer>,
    pub reports: Vec<GivenReport>,
    /// The runner's own features and definitions.
    pub own: Declaration,
    pub suites: Vec<Declaration>,
}

impl Command {
    /// `caller` is the source file that asks for it.
    pub fn execute(self, caller: &'static str) -> Ending {
        #[cfg(feature = "tracing")]
        crate::traces::want_subscriber();
        match role::begin(self.own.module().unwrap_or_default()) {
            Role::Replay(ending) => ending,
            Role::Serve => run::process::serve(Suites::new(self.own, self.suites).list),
            Role::Keep => crate::hosted::nextest::keep(),
            Role::Nested => self.execute_as(|_| Start::Nested, "", caller),
            Role::Own { name } => {
                let ending = self.execute_as(Start::detect, &name, caller);
                role::end_own(ending);
                ending
            }
        }
    }

    fn execute_as(self, start: fn(&[OsString]) -> Start, runner: &str, caller: &'static str) -> Ending {
        let arguments = &self.arguments.unwrap_or_else(role::arguments);
        let start = start(arguments);
        let suites = &Suites::new(self.own, self.suites);
        let given = Options::parse(arguments.clone(), self.default_arguments.clone(), start.clone());
        let (workspace, note) = find_package(given.as_ref().unwrap_or(&Options::default()), &suites.list);
        let workspace = &Arc::new(workspace);
        let options = match given.and_then(|options| options.with_settings(workspace)) {
            Ok(options) => options,
            Err(problem) => {
                let problems = [problem];
                let mut options = Options::default();
                options.package_folder = workspace.package_and_folder().1;
                let exit = print_problems(&problems, &options);
                refuse(&problems, &start, &[&self.default_arguments[..], arguments].concat(), workspace);
                return exit.into();
            }
        };
        cwt_reports::print_notes(&options.notes());
        let has_given_report = !self.reports.is_empty();
        let load = || {
            let suite = Loader { options: &options, arguments, suites, workspace, runner, has_given_report }.load();
            cwt_reports::print_notes(note.as_slice());
            cwt_reports::print_notes(&suite.notes);
            suite
        };
        if options.task != Task::Run {
            return instead_of_running(&options, suites, &load).into();
        }
        // A signal that ended the process before its reports were opened would leave the last run's in their place.
        let guard = run::termination::Guard::new();
        let suite = load();
        let ending =
            run::run(Caller { file: caller, observers: self.observers, reports: self.reports }, suite, &options);
        guard.release(ending.exit);
        ending
    }
}

/// Tells the reports that the flags, variables or settings will not do.
fn refuse(problems: &[Diagnostic], start: &Start, arguments: &[OsString], workspace: &Workspace) {
    let reports = &options::wanted_reports(arguments, start.user_folder(workspace), workspace);
    let is_no_run = options::asks_for_no_run(arguments);
    cwt_reports::Refusal { problems, workspace, start, reports, features: &[], is_no_run }.enter();
}

fn instead_of_running(options: &Options, suites: &Suites, load: &dyn Fn() -> Loaded) -> Exit {
    let load = || {
        let suite = load();
        cwt_reports::Annotations::new(options, &suite.workspace).inspect(|it| it.print_errors(&suite.plan.problems));
        (print_problems(&suite.plan.problems, options), suite)
    };
    let (exit, text) = match options.task {
        Task::List => {
            let (exit, suite) = load();
            if exit == Exit::Success {
                cwt_reports::enter_listing(options, suite.for_reports());
            } else {
                // nextest runs nothing if a listing fails.
                cwt_reports::refuse_run(&suite.plan.problems, options, suite.for_reports());
            }
            (exit, cwt_reports::listing(&suite.plan, options))
        }
        Task::Disassemble => {
            let (exit, suite) = load();
            (exit, suite.disassembly())
        }
        Task::Repl => return start_repl(options, suites, &load),
        Task::Steps | Task::StepsJson => catalogue(options, suites),
        Task::Version => (Exit::Success, version()),
        Task::Help | Task::Run => (Exit::Success, options::help()),
    };
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            print_problems(&[Diagnostic::error(format!("cannot write to stdout: {error}"))], options)
        }
        _ => exit,
    }
}

/// The definitions of the suites that are named, as in `--steps lib::`, or else of all.
fn catalogue(options: &Options, suites: &Suites) -> (Exit, String) {
    let named: Vec<_> = options.positional.iter().filter_map(|word| suites.named_by(word)).collect();
    let wanted = if named.is_empty() { suites.list.iter().collect() } else { named };
    let planned = |suite: &Declaration| PlannedSuite {
        name: suite.name.clone(),
        table: suite.library().table.clone(),
        ..PlannedSuite::default()
    };
    let wanted: Vec<_> = wanted.into_iter().map(planned).collect();
    let problems = suites.problems.iter().chain(wanted.iter().flat_map(|suite| &suite.table.problems));
    let write =
        if options.task == Task::Steps { cwt_reports::catalogue::text_of_suites } else { cwt_reports::catalogue::json };
    (print_problems(&without_repeats(problems.cloned().collect()), options), write(&wanted))
}

/// A REPL has one suite's definitions: those of the scenario that it starts from, or of the suite that is named.
fn start_repl(options: &Options, suites: &Suites, load: &dyn Fn() -> (Exit, Loaded)) -> Exit {
    let ask_for_a_suite = || {
        let problem = Diagnostic::error("--repl works with the definitions of one suite");
        print_problems(&[problem.help(format!("name it by adding {}", suites.choices()))], options)
    };
    let bare = match (&options.positional[..], &suites.list[..]) {
        ([], [only]) => Some(only),
        ([], _) => return ask_for_a_suite(),
        ([word], _) => suites.named_by(word),
        _ => None,
    };
    if let Some(library) = bare.map(Declaration::library) {
        return match print_problems(&[&suites.problems[..], &library.table.problems].concat(), options) {
            Exit::Success => repl::run(&library, None, options),
            _ => Exit::BadInput,
        };
    }
    let (exit, Loaded { plan, libraries, .. }) = load();
    let mut selected = plan.tests.iter().map(|test| plan.files[test.id.file].suite);
    match selected.next().unwrap_or_default() {
        _ if plan.is_broken => exit,
        first if selected.any(|suite| suite != first) => ask_for_a_suite(),
        suite => repl::run(&libraries[suite], Some(&plan), options),
    }
}

/// The version, and the cargo features that are on.
fn version() -> String {
    let features = [
        (cfg!(feature = "tokio"), " +tokio"),
        (cfg!(feature = "tracing"), " +tracing"),
        (cfg!(feature = "line-editor"), " +line-editor"),
    ];
    format!(
        "cwt {}{}\n",
        env!("CARGO_PKG_VERSION"),
        features.iter().filter(|(is_on, _)| *is_on).map(|(_, name)| *name).collect::<String>()
    )
}
