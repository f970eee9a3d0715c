//! Does what the command line asks.

use std::ffi::OsString;
use std::io::{self, Write};
use std::sync::Arc;

use cwt_core::diagnostic::Diagnostic;
use cwt_core::exec::Library;
use cwt_vm::Resolver;

use crate::options::{self, Options, Task};
pub use crate::report::Exit;
use crate::report::{self, Reports, Tally, print_problems};
use crate::suite::Suite;
use crate::{Definitions, repl, run};

pub fn execute(arguments: Vec<OsString>, definitions: Definitions, default_paths: &[String]) -> (Exit, Tally) {
    #[cfg(feature = "tracing")]
    crate::traces::install();
    let library = Arc::new(Library::new(definitions.0.registry()));
    let table = Arc::clone(&library.table);
    run::isolate::serve_if_worker(&library);
    let options = match Options::parse(arguments) {
        Ok(options) => options,
        Err(problem) => return (print_problems(&[problem], &Options::default()), Tally::default()),
    };
    report::print_notes(&options.notes());
    let load = |options: &Options| {
        let suite = Suite::load(options, default_paths, &Resolver::new(Arc::clone(&table)));
        report::print_notes(&suite.notes);
        (print_problems(&suite.problems, options), suite)
    };
    let (exit, text) = match options.task {
        Task::Run => {
            let (_, suite) = load(&options);
            match Reports::open(&options, &suite) {
                Ok(reports) => return run::run(&library, suite, options, reports),
                Err(problem) => (print_problems(&[problem], &options), String::new()),
            }
        }
        Task::List => {
            let (exit, suite) = load(&options);
            (exit, report::listing(&suite, &options))
        }
        Task::Disassemble => {
            let (exit, suite) = load(&options);
            let listings =
                suite.programs.iter().map(|program| program.disassemble(&table)).filter(|listing| !listing.is_empty());
            (exit, listings.collect::<Vec<_>>().join("\n"))
        }
        Task::Repl => {
            let exit = match (!options.positional.is_empty()).then(|| load(&options)) {
                Some((exit, suite)) if suite.is_broken => exit,
                Some((_, suite)) => repl::run(&library, Some(&suite), &options),
                None if print_problems(&table.problems, &options) == Exit::Success => {
                    repl::run(&library, None, &options)
                }
                None => Exit::BadInput,
            };
            (exit, String::new())
        }
        Task::Steps => (print_problems(&table.problems, &options), report::catalogue::text(&table)),
        Task::StepsJson => (print_problems(&table.problems, &options), report::catalogue::json(&table)),
        Task::Help => (Exit::Success, options::help()),
        Task::Version => (Exit::Success, options::version()),
    };
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => (
            print_problems(&[Diagnostic::error(format!("cannot write to stdout: {error}"))], &options),
            Tally::default(),
        ),
        _ => (exit, Tally::default()),
    }
}
