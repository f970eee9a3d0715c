//! From arguments to a plan: a compiled, ordered list of tests.

mod absent_groups;
mod declared;
mod discover;
mod elsewhere;
mod failed;
mod filters;
mod last_failures;
mod lines;
mod load;
mod owners;
mod peer;
mod places;
mod provenance;
mod select;
mod shared_files;
mod step_record;
mod target_record;
mod unended;
mod watching;

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use cwt_core::diagnostic::Diagnostic;
use cwt_core::exec::{Library, Registry};
use cwt_plan::{Plan, PlannedSuite, Policy, ScenarioId, Test};
use cwt_project::features::{folders, paths};
use cwt_project::options::{Ignored, Options, Order, Task};
use cwt_project::workspace::{Workspace, fingerprint, program_name};
use cwt_reports::Subject;
use cwt_vm::{Program, Resolver};

pub use self::declared::{Declaration, Suites};
pub use self::discover::find_package;
use self::discover::{Found, FoundFile};
pub use self::elsewhere::errors_put_off;
use self::failed::FailedList;
pub use self::failed::Reach;
use self::target_record::{RunnerRecord, TargetRecord};
use crate::durations::{History, ShardTimes};
use crate::watched::Watched;

/// Everything that is known before the first step runs.
pub struct Loaded {
    pub plan: Plan,
    /// The functions of each of the plan's suites.
    pub libraries: Vec<Arc<Library>>,
    /// Each file's selected scenarios, compiled. Empty under `--list`.
    pub programs: Vec<Program>,
    pub workspace: Arc<Workspace>,
    /// The real path of every file that was found, whether it could be used or not.
    pub paths: Vec<PathBuf>,
    /// A nested run has none.
    pub failed_list: Option<FailedList>,
    /// A nested run has none, and neither has one scenario under nextest, which makes its own schedule.
    pub history: Option<History>,
    /// The times by which the shards were dealt.
    pub shard_times: Option<ShardTimes>,
    pub reach: Reach,
    /// What the user should know, though nothing is wrong.
    pub notes: Vec<String>,
    /// What `cargo cwt watch` asks of this run, if it has started it.
    pub watched: Option<Watched>,
}

impl Loaded {
    /// `runner` is the run's name, unless it is nested. `own_arguments` are those that only this runner has.
    pub fn load(options: &Options, suites: &Suites, runner: Option<&str>, own_arguments: &[String]) -> Self {
        let (workspace, mut found) = discover::discover(options, &suites.list);
        let is_for_all = !options.positional.iter().any(|word| own_arguments.contains(word));
        if let Some(runner) = runner.filter(|_| options.start.nextest_test().is_none()) {
            // With no record the other targets guess, so a state folder that cannot be written is no fault.
            let _ = TargetRecord::enter(&workspace.root, runner, &RunnerRecord::of(own_arguments, &suites.list));
            if found.has_path_arguments && is_for_all {
                shared_files::leave_to_others(&mut found, &suites.list, &workspace, options);
            }
        }
        if let Some(runner) = runner.filter(|_| crate::runs::may_have_later_runners())
            && is_for_all
            && (found.has_path_arguments || options.exact)
        {
            shared_files::leave_to_other_runners(&mut found, &suites.list, runner, &workspace);
        }
        let watched = watching::read_request(&mut found, options);
        let is_partial = watched.as_ref().is_some_and(Watched::is_partial);
        let libraries = libraries(suites, &found, options);
        let resolvers: Vec<_> = libraries.iter().map(|library| Resolver::new(Arc::clone(&library.table))).collect();
        let planned = |(suite, library): (&Declaration, &Arc<Library>)| PlannedSuite {
            name: suite.name.clone(),
            table: Arc::clone(&library.table),
            ..PlannedSuite::default()
        };
        let of_definitions = libraries.iter().flat_map(|library| &library.table.problems);
        let plan = Plan {
            title: workspace.root.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            suites: suites.list.iter().zip(&libraries).map(planned).collect(),
            problems: suites.problems.iter().chain(of_definitions).cloned().chain(found.problems.drain(..)).collect(),
            ..Plan::default()
        };
        let mut suite = Self {
            plan,
            libraries,
            programs: Vec::new(),
            paths: found.files.iter().map(|file| file.real.clone()).collect(),
            failed_list: runner.map(|runner| FailedList::of(&workspace, runner)),
            history: runner
                .filter(|_| options.start.nextest_test().is_none())
                .map(|runner| history(&workspace, runner)),
            shard_times: None,
            workspace: Arc::new(workspace),
            reach: if is_partial { Reach::Part } else { Reach::of(options, found.has_exclusions) },
            notes: std::mem::take(&mut found.notes),
            watched,
        };
        let (mut lints, mut programs) = (Vec::new(), Vec::new());
        let may_select_all = options.task != Task::List
            && options.is_unfiltered()
            && found.filters.is_empty()
            && suite.watched.is_none();
        let (threads, steps) = (options.thread_count(), AtomicUsize::new(0));
        let load = |found: &FoundFile| {
            let (file, lints) = load::load(found, &resolvers[found.suite], &steps)?;
            let mut file = file.in_suite(found.suite, &suites.list[found.suite].name);
            // Compiling a file at once lets the next file's tree take the place of this one's.
            let program =
                (may_select_all && found.is_whole).then(|| load::compile_all(&mut file, &resolvers[found.suite]));
            Ok::<_, Vec<_>>((file, lints, program.flatten()))
        };
        for loaded in load::in_parallel(found.files.iter(), threads, load) {
            match loaded {
                Ok((file, its_lints, program)) => {
                    suite.plan.files.push(file);
                    lints.push(its_lints);
                    programs.push(program);
                }
                Err(errors) => suite.plan.problems.extend(errors),
            }
        }
        let times = ShardTimes::read(options, &suite.workspace, runner.unwrap_or_default());
        let times = times.map_err(|problem| suite.plan.problems.push(problem)).unwrap_or_default();
        let can_judge_emptiness = !suite.plan.problems.iter().any(Diagnostic::is_error);
        let mut selection =
            select::select(&suite.plan.files, suite.failed_list.as_ref(), times.as_ref(), &found, options);
        if let Some(watched) = &mut suite.watched {
            watched.narrow(&suite.plan.files, &suite.paths, &mut selection.chosen, runner.unwrap_or_default());
        }
        if !can_judge_emptiness || options.allow_empty || is_partial {
            selection.emptiness.clear();
        }
        if let Some(runner) = runner {
            elsewhere::announce(&selection, &suite.workspace, options);
            elsewhere::excuse(&mut selection, runner, &suite.workspace, options);
        }
        suite.notes.extend(selection.notes);
        suite.plan.problems.extend(selection.errors);
        suite.add_tests(&selection.chosen, options);
        let mut emptiness: Vec<_> = selection.emptiness.into_iter().map(|empty| empty.problem).collect();
        if can_judge_emptiness {
            suite.hand_over_selection(&mut emptiness, options);
        }
        suite.plan.problems.extend(emptiness);
        // Reading the manifests would be a good part of a short run.
        if !options.reports.is_empty() || options.start.handover().is_some() {
            suite.add_provenance(options, runner.unwrap_or_default(), times.as_ref());
        }
        suite.shard_times = times;
        if options.task != Task::List {
            suite.compile(&selection.chosen, programs, &resolvers, threads);
        }
        suite.plan.is_broken = suite.plan.problems.iter().any(Diagnostic::is_error);
        if options.dry_run {
            let would_fail = absent_groups::problems(&suite.plan);
            suite.plan.problems.extend(would_fail);
        }
        suite.add_lints(lints, &selection.chosen, options);
        if suites.list.len() > 1 {
            suite.plan.problems = without_repeats(std::mem::take(&mut suite.plan.problems));
        }
        if suite.plan.is_broken {
            let Plan { files, tests, .. } = &mut suite.plan;
            tests.retain(|test| test.id.case < files[test.id.file].cases.len());
        }
        match options.order {
            Order::LongestFirst | Order::Defined => suite.order_for_watch(),
            Order::Reverse => suite.plan.tests.reverse(),
            Order::Random { seed } => {
                fastrand::Rng::with_seed(seed).shuffle(&mut suite.plan.tests);
                // Suites run one after another, so each is shuffled by itself.
                suite.plan.tests.sort_by_key(|test| suite.plan.files[test.id.file].suite);
                suite.notes.push(format!("the order is random; repeat it with --order random:{seed}"));
            }
        }
        suite
    }

    /// What the reports need to know of it.
    pub fn subject(&self) -> Subject<'_> {
        Subject { plan: &self.plan, workspace: &self.workspace, paths: &self.paths }
    }

    /// `--disassemble`
    pub fn disassembly(&self) -> String {
        let (mut listings, mut last_suite) = (Vec::new(), None);
        for (file, program) in self.plan.files.iter().zip(&self.programs) {
            let suite = &self.plan.suites[file.suite];
            let listing = program.disassemble(&suite.table);
            if !listing.is_empty() {
                let is_first = last_suite.replace(file.suite) != Some(file.suite);
                listings.push(if is_first { suite.heading() + &listing } else { listing });
            }
        }
        listings.join("\n")
    }

    fn add_tests(&mut self, chosen: &[Vec<usize>], options: &Options) {
        let is_bench = options.bench && !options.test;
        let untagged = Arc::new(Policy::of(&[], options));
        self.plan.tests.reserve_exact(chosen.iter().map(Vec::len).sum());
        for (number, (file, chosen)) in self.plan.files.iter().zip(chosen).enumerate() {
            self.plan.filtered_out += file.entries.len() - chosen.len();
            for (case, &entry) in chosen.iter().enumerate() {
                let policy = match &file.entries[entry].header.tags[..] {
                    [] => Arc::clone(&untagged),
                    tags => Arc::new(Policy::of(tags, options)),
                };
                let is_ignored = is_bench || (policy.has_ignore_tag && options.ignored == Ignored::NotRun);
                self.plan.tests.push(Test { id: ScenarioId { file: number, entry, case }, policy, is_ignored });
            }
        }
    }

    /// `whole` has the program of all a file's scenarios, if that has been compiled already.
    fn compile(&mut self, chosen: &[Vec<usize>], whole: Vec<Option<Program>>, resolvers: &[Resolver], threads: usize) {
        let work = self.plan.files.iter_mut().zip(chosen).zip(whole);
        let compiled = load::in_parallel(work, threads, |((file, chosen), whole)| match whole {
            Some(program) if program.cases.len() == chosen.len() => Ok(program),
            _ => load::compile(file, chosen, &resolvers[file.suite]),
        });
        for (file, program) in self.plan.files.iter_mut().zip(compiled) {
            let program = program.map_err(|error| self.plan.problems.push(error)).unwrap_or_default();
            file.cases = Arc::clone(&program.cases);
            self.programs.push(program);
        }
    }

    fn add_lints(&mut self, lints: Vec<Vec<Diagnostic>>, chosen: &[Vec<usize>], options: &Options) {
        let is_unfiltered = options.is_unfiltered() && !options.exact;
        for ((file, chosen), lints) in self.plan.files.iter().zip(chosen).zip(lints) {
            // A lost heading may be the very one that a filter looks for, so errors always show.
            let is_of_interest = !chosen.is_empty() || (is_unfiltered && file.entries.is_empty());
            self.plan.problems.extend(lints.into_iter().filter(|lint| lint.is_error() || is_of_interest));
        }
        self.plan.problems.extend(options.warnings.iter().cloned());
        if options.deny_warnings {
            self.plan.problems.iter_mut().for_each(Diagnostic::deny);
        }
    }
}

fn history(workspace: &Workspace, runner: &str) -> History {
    let ending = format!("{}.durations.json", fingerprint(runner));
    History { path: target_record::path(&program_name(), &workspace.root, &ending) }
}

/// nextest starts a process for each whole test name, so a suite that such names leave out gets no definitions.
fn libraries(suites: &Suites, found: &Found, options: &Options) -> Vec<Arc<Library>> {
    let library = |(number, suite): (usize, &Declaration)| {
        let is_needed = !options.exact || suite.name.is_empty() || found.files.iter().any(|file| file.suite == number);
        if is_needed { suite.library() } else { Arc::new(Library::new(Registry::default())) }
    };
    suites.list.iter().enumerate().map(library).collect()
}

/// Suites that share a file or a definition each find what is wrong with it.
pub fn without_repeats(mut problems: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut seen = HashSet::new();
    problems.retain(|problem| seen.insert((problem.is_error(), problem.to_string())));
    problems
}
