//! Does what the command line asks.

use std::ffi::OsString;
use std::io::{self, Write};
use std::sync::Arc;

use cwt_core::diagnostic::Diagnostic;
use cwt_core::exec::Library;
use cwt_vm::Resolver;

use crate::definitions::Scope;
use crate::ledger::Exit;
use crate::options::{self, Options, Task};
use crate::repl;
use crate::report::{self, print_problems};
use crate::run::{self, Glue};
use crate::runs::{self, Ending, Role};
use crate::suite::Loaded;

/// What a `Runner` has been told.
#[derive(Debug, Default)]
pub struct Command {
    /// Nothing stands for the process's own.
    pub arguments: Option<Vec<OsString>>,
    pub definitions: Scope,
    pub default_paths: Vec<String>,
}

impl Command {
    /// `caller` is the source file that asks for it.
    pub fn execute(self, caller: &'static str) -> Ending {
        #[cfg(feature = "tracing")]
        crate::traces::want_subscriber();
        match runs::begin(&self.definitions) {
            Role::Replay(ending) => ending,
            Role::Serve => run::process::serve(),
            Role::Nested => self.execute_as(None, caller),
            Role::Own { name } => {
                let ending = self.execute_as(Some(&name), caller);
                runs::end_own(ending);
                ending
            }
        }
    }

    /// `runner` is the run's name, unless it is nested.
    fn execute_as(self, runner: Option<&str>, caller: &'static str) -> Ending {
        let arguments = self.arguments.unwrap_or_else(runs::arguments);
        let find_package = |options: &Options| crate::suite::find_package(options, &self.default_paths);
        let options = match Options::parse(arguments, runner.is_none(), find_package) {
            Ok(options) => options,
            Err(problem) => return print_problems(&[problem], &Options::default()).into(),
        };
        report::print_notes(&options.notes());
        let library = Arc::new(Library::new(self.definitions.registry()));
        let resolver = || Resolver::new(Arc::clone(&library.table));
        let load = || {
            let suite = Loaded::load(&options, &self.default_paths, &resolver(), runner);
            report::print_notes(&suite.notes);
            suite
        };
        if options.task != Task::Run {
            return instead_of_running(&options, &library, &load).into();
        }
        // A signal that ended the process before its reports were opened would leave the last run's in their place.
        let guard = run::watch::Guard::new();
        let suite = load();
        let ending = run::run(Glue { library, definitions: self.definitions, caller }, suite, &options);
        guard.release(ending.exit);
        ending
    }
}

fn instead_of_running(options: &Options, library: &Arc<Library>, load: &dyn Fn() -> Loaded) -> Exit {
    let table = &library.table;
    let load = || {
        let suite = load();
        (print_problems(&suite.plan.problems, options), suite)
    };
    let (exit, text) = match options.task {
        Task::List => {
            let (exit, suite) = load();
            (exit, report::listing(&suite.plan, options))
        }
        Task::Disassemble => {
            let (exit, suite) = load();
            let listings =
                suite.programs.iter().map(|program| program.disassemble(table)).filter(|listing| !listing.is_empty());
            (exit, listings.collect::<Vec<_>>().join("\n"))
        }
        Task::Repl => {
            return match (!options.positional.is_empty()).then(load) {
                Some((exit, suite)) if suite.plan.is_broken => exit,
                Some((_, suite)) => repl::run(library, Some(&suite.plan), options),
                None if print_problems(&table.problems, options) == Exit::Success => repl::run(library, None, options),
                None => Exit::BadInput,
            };
        }
        Task::Steps => (print_problems(&table.problems, options), report::catalogue::text(table)),
        Task::StepsJson => (print_problems(&table.problems, options), report::catalogue::json(table)),
        Task::Version => (Exit::Success, options::version()),
        Task::Help | Task::Run => (Exit::Success, options::help()),
    };
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            print_problems(&[Diagnostic::error(format!("cannot write to stdout: {error}"))], options)
        }
        _ => exit,
    }
}
