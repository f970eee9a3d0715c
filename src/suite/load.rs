//! Takes a runner through the steps of loading.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use cwt_core::diagnostic::Diagnostic;
use cwt_core::exec::{Library, Registry};
use cwt_os::parallel::in_parallel;
use cwt_plan::{Plan, PlannedSuite};
use cwt_project::options::{Options, Order, Task};
use cwt_project::records::RunnerRecord;
use cwt_project::start::Start;
use cwt_project::workspace::Workspace;
use cwt_reports::PlannedRun;
use cwt_vm::{Program, Resolver};

use super::declared::{Declaration, Suites};
use super::emptiness::Judge;
use super::find::{Found, SuiteFile, Take, find};
use super::select::{Selection, select};
use super::{absent_groups, compile, empty_bodies, filter_closures, provenance, read};
use crate::baseline::Baseline;
use crate::durations::{History, ShardTimes};
use crate::failed::{FailedList, Reach};
use crate::watch::Watched;
use crate::{records, role};

/// Everything that is known before the first step runs.
pub struct Loaded {
    pub plan: Plan,
    /// The functions of each of the plan's suites.
    pub libraries: Vec<Arc<Library>>,
    /// Each file's selected scenarios, compiled. Empty under `--list`.
    pub programs: Vec<Program>,
    /// By suite.
    pub resolvers: Vec<Arc<Resolver>>,
    pub workspace: Arc<Workspace>,
    /// The real path of every file that was found, whether it could be used or not.
    pub paths: Vec<PathBuf>,
    pub baseline: Option<Baseline>,
    pub failed_list: Option<FailedList>,
    pub history: Option<History>,
    /// The times by which the shards were dealt.
    pub shard_times: Option<ShardTimes>,
    pub reach: Reach,
    /// What the user should know, though nothing is wrong.
    pub notes: Vec<String>,
    /// What `cargo cwt watch` asks of this run, if it has started it.
    pub watched: Option<Watched>,
}

/// What one call of `Runner::run` is to load.
pub struct Loader<'a> {
    pub options: &'a Options,
    /// What the options were read from.
    pub arguments: &'a [OsString],
    pub suites: &'a Suites,
    pub workspace: &'a Arc<Workspace>,
    /// Its name among the program's runners. A nested one has none.
    pub runner: &'a str,
    /// Whether `main` has given a writer for a report.
    pub has_given_report: bool,
}

/// What has come of reading a file, besides the file itself.
#[derive(Default)]
struct Readings {
    lints: Vec<Vec<Diagnostic>>,
    programs: Vec<Option<Program>>,
}

impl Loader<'_> {
    pub fn load(&self) -> Loaded {
        let Self { options, arguments, workspace, runner, .. } = *self;
        let take = self.take();
        let mut problems = Vec::new();
        let mut watched = Watched::of(&options.start).map_err(|error| problems.push(error)).unwrap_or_default();
        if watched.is_some() && options.mutate.is_some() {
            let problem = Diagnostic::error(
                "--mutate needs all scenarios in one run, and watch runs only what a save has changed",
            );
            problems.push(problem.help("use `cargo cwt test --mutate`, or pass --no-mutate"));
        }
        let shard_times =
            ShardTimes::read(options, workspace, runner).map_err(|it| problems.push(it)).unwrap_or_default();
        let failed_list = (!options.start.is_nested()).then(|| FailedList::of(workspace, runner));
        let listed = options.only_failed.then(|| failed_list.as_ref().map_or(Ok(Default::default()), FailedList::read));
        let listed = listed.map(|listed| listed.map_err(|error| problems.push(error)).unwrap_or_default());

        let mut found = find(options, &self.suites.list, workspace, take);
        found.drop_excluded(listed.as_ref(), options);
        // A saved feature then costs the same in a suite of any size. But a scenario's shard depends on the other files.
        if let Some(watched) = watched.as_ref().filter(|_| options.shard.is_none()) {
            found.files.retain(|it| watched.wants(&it.file.real));
        }
        let paths: Vec<_> = found.files.iter().map(|it| it.file.real.clone()).collect();

        let libraries = self.libraries(&found);
        let resolvers: Vec<_> = libraries.iter().map(|library| Resolver::new(Arc::clone(&library.table))).collect();
        let mut plan = self.empty_plan(&libraries);
        plan.problems.append(&mut found.problems);
        plan.problems.append(&mut problems);
        let may_select_all = options.is_unfiltered() && found.filters.is_empty() && watched.is_none();
        let readings = self.read(&found, &resolvers, may_select_all, &mut plan);

        let mut selection = select(&plan.files, &found, listed, shard_times.as_ref(), options);
        let mut notes = [std::mem::take(&mut found.notes), std::mem::take(&mut selection.notes)].concat();
        self.record(&selection);
        let is_partial = watched.as_ref().is_some_and(Watched::is_partial);
        let reach =
            if is_partial || found.is_configured { Reach::Part } else { Reach::of(options, found.has_exclusions) };
        // After an error, what seems to be missing may only be unread.
        if !is_partial && !plan.problems.iter().any(Diagnostic::is_error) {
            let judge = Judge { options, arguments, workspace, found: &found, files: &plan.files, take };
            let judgement = judge.judge(&selection);
            notes.extend(judgement.notes);
            plan.problems.extend(judgement.errors);
        }
        if let Some(watched) = &mut watched {
            watched.narrow(&plan.files, &paths, &mut selection.chosen, runner);
        }

        compile::add_tests(&mut plan, &selection.chosen, options);
        let baseline =
            Baseline::read(options, workspace, runner).map_err(|it| plan.problems.push(it)).unwrap_or_default();
        baseline.as_ref().inspect(|baseline| baseline.mark(&mut plan));
        let has_report = self.has_given_report || !options.reports.is_empty();
        provenance::add(&mut plan, &selection.unsharded, runner, has_report, workspace, options);
        if is_partial {
            plan.whole.doubts.insert("`cargo cwt watch` has run only what a save has changed".to_owned());
        }
        // The filter may be meant for other tests, so the run passes. But it stands for none of the scenarios.
        if matches!(options.start, Start::Plain)
            && !found.filters.is_empty()
            && selection.unsharded.iter().all(Vec::is_empty)
            && let Some(own) = plan.whole.selections.first()
        {
            plan.whole.doubts.insert(format!("a filter on test names has left {} with no scenario", own.runner));
        }
        let programs = match options.task {
            Task::List => Vec::new(),
            _ => compile::compile(&mut plan, &selection.chosen, readings.programs, &resolvers, options.thread_count()),
        };
        compile::check_state(&mut plan, &libraries);
        self.conclude_problems(&mut plan, readings.lints, &selection.chosen);
        if let Some(baseline) = baseline.as_ref().filter(|_| !plan.is_broken && options.start.nextest_test().is_none())
        {
            let stale = baseline.problems(&plan, reach, workspace);
            plan.problems.extend(stale);
        }
        notes.extend(order(&mut plan, options.order));
        if let Some(watched) =
            watched.as_ref().filter(|_| matches!(options.order, Order::LongestFirst | Order::Defined))
        {
            watched.order(&mut plan, failed_list.as_ref(), workspace);
        }
        Loaded {
            plan,
            libraries,
            programs,
            resolvers: resolvers.into_iter().map(Arc::new).collect(),
            workspace: Arc::clone(workspace),
            paths,
            baseline,
            failed_list,
            history: self.speaks_for_runner().then(|| History::of(workspace, runner)),
            shard_times,
            reach,
            notes,
            watched,
        }
    }

    fn take(&self) -> Take {
        let is_shared = match &self.options.start {
            // What `Runner::args` has added is meant for this runner.
            Start::Tool(handover) => {
                let given = role::arguments();
                !handover.is_only_target && self.options.positional.iter().all(|word| given.contains(&word.into()))
            }
            // nextest has just listed the tests, so every runner is on record.
            Start::NextestTest(_) => records::has_several_runners(self.workspace),
            Start::Plain | Start::NextestListing { .. } | Start::Nested => false,
        };
        if is_shared { Take::OwnFeatures } else { Take::All }
    }

    /// Whether the run is about all of the runner's scenarios, and not one of nextest's or a step's own.
    fn speaks_for_runner(&self) -> bool {
        !matches!(self.options.start, Start::NextestTest(_) | Start::Nested)
    }

    fn record(&self, selection: &Selection) {
        let record = RunnerRecord {
            suites: self.suites.list.iter().map(Declaration::record).collect(),
            has_own_arguments: self.options.has_defaults() || self.arguments != role::arguments(),
            has_rerun_failures: self.options.only_failed && selection.meets_conditions,
        };
        if self.speaks_for_runner() {
            // The others do without a record, so a target folder that cannot be written is no fault.
            let _ = records::enter(self.workspace, self.runner, record);
        }
    }

    /// nextest starts a process for each whole test name, so a suite that such names leave out gets no definitions.
    fn libraries(&self, found: &Found) -> Vec<Arc<Library>> {
        let library = |(number, suite): (usize, &Declaration)| {
            let is_needed =
                !self.options.exact || suite.name.is_empty() || found.files.iter().any(|it| it.suite == number);
            if is_needed { suite.library() } else { Arc::new(Library::new(Registry::default())) }
        };
        self.suites.list.iter().enumerate().map(library).collect()
    }

    fn empty_plan(&self, libraries: &[Arc<Library>]) -> Plan {
        let planned = |(suite, library): (&Declaration, &Arc<Library>)| PlannedSuite {
            name: suite.name.clone(),
            folder: self.options.package_folder.clone(),
            table: Arc::clone(&library.table),
            ..PlannedSuite::default()
        };
        let of_definitions = libraries.iter().flat_map(|library| &library.table.problems);
        Plan {
            title: self.workspace.root.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            suites: self.suites.list.iter().zip(libraries).map(planned).collect(),
            lock_limits: self.options.lock_limits.clone(),
            problems: self.suites.problems.iter().chain(of_definitions).cloned().collect(),
            ..Plan::default()
        }
    }

    /// Gives the plan its files, and the errors of those that cannot be used.
    fn read(&self, found: &Found, resolvers: &[Resolver], may_select_all: bool, plan: &mut Plan) -> Readings {
        let steps = AtomicUsize::new(0);
        let compiles_early = may_select_all && self.options.task != Task::List;
        let read = |found: &SuiteFile| {
            let resolver = &resolvers[found.suite];
            let mut file = read::parse(found, &self.suites.list, self.options, &steps)?;
            let lints = read::lint(&file, resolver)?;
            filter_closures::ask(&mut file, &self.suites.list[found.suite], resolver).map_err(|error| vec![error])?;
            let is_whole = found.file.is_whole && file.rejected.is_empty();
            let program = (compiles_early && is_whole).then(|| compile::compile_early(&mut file, resolver));
            Ok::<_, Vec<_>>((file, lints, program.flatten()))
        };
        let mut readings = Readings::default();
        for result in in_parallel(found.files.iter(), self.options.thread_count(), read) {
            match result {
                Ok((file, lints, program)) => {
                    plan.files.push(file);
                    readings.lints.push(lints);
                    readings.programs.push(program);
                }
                Err(errors) => plan.problems.extend(errors),
            }
        }
        readings
    }

    /// The errors so far keep everything from running. The problems that are added here do not.
    fn conclude_problems(&self, plan: &mut Plan, lints: Vec<Vec<Diagnostic>>, chosen: &[Vec<usize>]) {
        let options = self.options;
        plan.is_broken = plan.problems.iter().any(Diagnostic::is_error);
        if options.dry_run {
            let would_fail = absent_groups::problems(plan);
            plan.problems.extend(would_fail);
        }
        let is_unfiltered = options.is_unfiltered() && !options.exact;
        for ((file, chosen), lints) in plan.files.iter().zip(chosen).zip(lints) {
            // A lost heading may be the very one that a filter looks for, so errors always show.
            let is_of_interest = !chosen.is_empty() || (is_unfiltered && file.entries.is_empty());
            plan.problems.extend(lints.into_iter().filter(|lint| lint.is_error() || is_of_interest));
        }
        plan.problems.extend(options.warnings.iter().cloned());
        plan.problems.extend(empty_bodies::warnings(plan));
        if options.deny_warnings {
            plan.problems.iter_mut().for_each(Diagnostic::deny);
        }
        if plan.suites.len() > 1 {
            plan.problems = without_repeats(std::mem::take(&mut plan.problems));
        }
        if plan.is_broken {
            plan.tests.retain(|test| test.id.case < plan.files[test.id.file].cases.len());
        }
    }
}

/// Gives a note on how to get the same order again, if that takes one.
fn order(plan: &mut Plan, order: Order) -> Option<String> {
    match order {
        Order::LongestFirst | Order::Defined => None,
        Order::Reverse => {
            plan.tests.reverse();
            None
        }
        Order::CucumberRs => {
            // It has one queue for `@serial` scenarios and one for the rest. A file with any `@serial` joins both at the front.
            let serial = plan.tests.iter().filter(|test| test.policy.is_serial && !test.is_ignored);
            let in_front: BTreeSet<_> = serial.map(|test| test.id.file).collect();
            plan.tests.sort_by_key(|test| {
                (plan.files[test.id.file].suite, !test.policy.is_serial, Reverse(in_front.get(&test.id.file)))
            });
            None
        }
        Order::Random { seed } => {
            fastrand::Rng::with_seed(seed).shuffle(&mut plan.tests);
            // Suites run one after another, so each is shuffled by itself.
            plan.tests.sort_by_key(|test| plan.files[test.id.file].suite);
            Some(format!("the order is random; repeat it with --order random:{seed}"))
        }
    }
}

impl Loaded {
    /// What the reports need to know of it.
    pub fn for_reports(&self) -> PlannedRun<'_> {
        PlannedRun { plan: &self.plan, workspace: &self.workspace, paths: &self.paths }
    }

    /// `--disassemble`
    pub fn disassembly(&self) -> String {
        let mut listings = Vec::new();
        let mut last_suite = None;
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
}

/// Suites that share a file or a definition each find what is wrong with it.
pub fn without_repeats(mut problems: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut seen = HashSet::new();
    problems.retain(|problem| seen.insert((problem.is_error(), problem.to_string())));
    problems
}
