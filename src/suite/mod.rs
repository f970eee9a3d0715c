//! From arguments to a compiled, ordered list of tests.

pub mod failed;
pub mod workspace;

mod discover;
mod file_names;
mod filters;
mod lines;
mod load;
mod names;
mod paths;
mod policy;
mod select;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use cwt_core::diagnostic::{Diagnostic, Severity};
use cwt_core::plan::Case;
use cwt_core::step_table::StepTable;
use cwt_vm::compiler::{self, Origin};
use cwt_vm::{Hooks, Program, Resolver};

pub use self::file_names::is_feature_name;
pub use self::load::FeatureFile;
pub use self::names::name_for_ide;
pub use self::policy::Policy;
use self::workspace::Workspace;
use crate::options::{Ignored, Options, Order, Task};

/// One scenario that has been selected.
pub struct Test {
    /// Its file, in [`Suite::files`] and [`Suite::programs`].
    pub file: usize,
    /// Its place among all the scenarios of its file.
    pub entry: usize,
    /// Its place among the selected ones.
    pub case: usize,
    pub policy: Policy,
    /// Whether it is only counted, and not run.
    pub is_ignored: bool,
}

/// Everything that is known before the first step runs.
pub struct Suite {
    pub workspace: Workspace,
    pub table: Arc<StepTable>,
    pub files: Vec<FeatureFile>,
    /// The real path of every file that was found, whether it could be used or not.
    pub paths: Vec<PathBuf>,
    /// Each file's selected scenarios, compiled. Empty under `--list`.
    pub programs: Vec<Program>,
    /// In running order.
    pub tests: Vec<Test>,
    pub filtered_out: usize,
    /// Whether nothing has narrowed the selection.
    pub is_whole: bool,
    pub problems: Vec<Diagnostic>,
    /// Whether a problem is such that nothing may run. A lost step is an error, but not such.
    pub is_broken: bool,
    /// What the user should know, though nothing is wrong.
    pub notes: Vec<String>,
}

impl Suite {
    pub fn load(options: &Options, default_paths: &[String], resolver: &Resolver) -> Self {
        let (workspace, mut found) = discover::discover(options, default_paths);
        let mut suite = Self {
            workspace,
            table: Arc::clone(&resolver.table),
            files: Vec::new(),
            paths: found.files.iter().map(|file| file.real.clone()).collect(),
            programs: Vec::new(),
            tests: Vec::new(),
            filtered_out: 0,
            is_whole: options.is_unfiltered() && options.positional.is_empty(),
            problems: resolver.table.problems.clone(),
            is_broken: false,
            notes: std::mem::take(&mut found.notes),
        };
        suite.problems.append(&mut found.problems);
        let (threads, steps) = (options.thread_count(), AtomicUsize::new(0));
        for loaded in load::in_parallel(&found.files, threads, |file| FeatureFile::load(file, resolver, &steps)) {
            match loaded {
                Ok(file) => suite.files.push(file),
                Err(errors) => suite.problems.extend(errors),
            }
        }
        let can_judge_emptiness = !suite.problems.iter().any(Diagnostic::is_error);
        let selection = select::select(&suite, &found, options);
        suite.notes.extend(selection.notes);
        suite.problems.extend(selection.errors);
        suite.problems.extend(selection.emptiness.into_iter().filter(|_| can_judge_emptiness && !options.allow_empty));
        suite.add_tests(&selection.chosen, options);
        if options.task != Task::List {
            suite.compile(&selection.chosen, resolver, threads);
        }
        suite.is_broken = suite.problems.iter().any(Diagnostic::is_error);
        suite.add_lints(&selection.chosen, options);
        if suite.is_broken {
            suite
                .tests
                .retain(|test| suite.programs.get(test.file).is_some_and(|program| test.case < program.cases.len()));
        }
        match options.order {
            Order::Defined => {}
            Order::Reverse => suite.tests.reverse(),
            Order::Random { seed } => {
                fastrand::Rng::with_seed(seed).shuffle(&mut suite.tests);
                suite.notes.push(format!("the order is random; repeat it with --order random:{seed}"));
            }
        }
        suite
    }

    fn add_tests(&mut self, chosen: &[Vec<usize>], options: &Options) {
        let is_bench = options.bench && !options.test;
        self.tests.reserve_exact(chosen.iter().map(Vec::len).sum());
        for (number, (file, chosen)) in self.files.iter().zip(chosen).enumerate() {
            self.filtered_out += file.entries.len() - chosen.len();
            for (case, &entry) in chosen.iter().enumerate() {
                let policy = Policy::of(&file.entries[entry].header.tags, options);
                let is_ignored = is_bench || (policy.has_ignore_tag && options.ignored == Ignored::NotRun);
                self.tests.push(Test { file: number, entry, case, policy, is_ignored });
            }
        }
    }

    fn compile(&mut self, chosen: &[Vec<usize>], resolver: &Resolver, threads: usize) {
        let work: Vec<_> = self.files.iter().zip(chosen).collect();
        let compiled = load::in_parallel(&work, threads, |(file, chosen)| {
            let entries: Vec<_> = chosen.iter().map(|entry| file.entries[*entry].clone()).collect();
            compiler::compile(&file.document, &entries, resolver, Hooks::ALL)
        });
        for program in compiled {
            self.programs.push(program.unwrap_or_else(|error| {
                self.problems.push(error);
                Program::default()
            }));
        }
    }

    fn add_lints(&mut self, chosen: &[Vec<usize>], options: &Options) {
        let is_unfiltered = options.is_unfiltered() && !options.exact;
        for (file, chosen) in self.files.iter_mut().zip(chosen) {
            // A lost heading may be the very one that a filter looks for, so errors always show.
            let is_of_interest = !chosen.is_empty() || (is_unfiltered && file.entries.is_empty());
            self.problems.extend(file.lints.drain(..).filter(|lint| lint.is_error() || is_of_interest));
        }
        if options.deny_warnings {
            self.problems.iter_mut().for_each(|problem| problem.severity = Severity::Error);
        }
    }

    pub fn case(&self, test: &Test) -> &Case {
        &self.programs[test.file].cases[test.case]
    }

    pub fn origin(&self, test: &Test) -> Origin<'_> {
        let file = &self.files[test.file];
        file.entries[test.entry].origin(&file.document)
    }

    /// `PATH::SCENARIO NAME`
    pub fn name(&self, test: &Test) -> &str {
        &self.files[test.file].names()[test.entry]
    }
}
