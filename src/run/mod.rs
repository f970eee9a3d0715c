//! Runs a plan.
//!
//! ```text
//! workers (threads, in this process or in others) ◄─ protocol ─► driver ◄─► dispatcher, with the ledger
//!                                                                  │ events
//!                                                                  ▼
//!                                                               reports
//! ```

pub mod process;
pub mod termination;

mod dispatcher;
mod driver;
mod ending;
mod hosted;
mod idle_cores;
mod observers;
mod process_lock;
mod protocol;
mod stopwatch;
mod test_code;
mod threads;

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use cwt_core::definition::HookKind;
use cwt_core::diagnostic::Diagnostic;
use cwt_core::exec::{Hosting, Library};
use cwt_plan::{FeatureFile, Plan, ScenarioId};
use cwt_project::options::{Format, Options, Order};
use cwt_project::start::Start;
use cwt_reports::{Feedback, GivenReport, Reports};
use cwt_results::record::Clock;
use cwt_vm::{Hooks, Program, Resolver};

use self::dispatcher::{Dispatcher, Message, Mutating, Settings, Tries};
use self::driver::{Driver, StartHost};
pub use self::observers::Observer;
use self::observers::Observing;
use self::process::{Launch, Process};
use self::protocol::{HostId, Replier, Setup};
use self::threads::{Reporting, Scripts, Threads};
use crate::engines::Script;
use crate::failed::Reach;
use crate::hosted::Owners;
use crate::role::{self, Ending};
use crate::suite::Loaded;

const SLOW: Duration = Duration::from_secs(60);

/// How many scenarios may be in flight while some of them sleep, unless the user has given a number of threads.
const MOST_IN_FLIGHT: usize = 64;
/// How many files a scenario in flight may have open, or its worker process may need here while it is being started.
const FILES_PER_SCENARIO: usize = 16;

/// The code that has started a run.
pub struct Caller {
    /// Its source file.
    pub file: &'static str,
    pub observers: Vec<Observer>,
    pub reports: Vec<GivenReport>,
}

pub fn run(caller: Caller, mut suite: Loaded, options: &Options) -> Ending {
    cwt_reports::print_problems(&suite.plan.problems, options);
    if suite.watched.as_ref().is_some_and(|watched| watched.answer_if_idle(&suite.plan, &suite.paths, &suite.workspace))
    {
        return cwt_results::ledger::Exit::Success.into();
    }
    let destinations = match cwt_reports::open(options, suite.for_reports(), caller.reports) {
        Ok(destinations) => destinations,
        Err(problem) => return cwt_reports::print_refusal(problem, options).into(),
    };
    // The reports are open by now, so they will show it if this process is killed while it waits.
    let _turn = process_lock::take_turn(&mut suite.plan, options);
    let Loaded {
        mut plan,
        libraries,
        programs,
        resolvers,
        workspace,
        paths,
        baseline,
        failed_list,
        history,
        shard_times,
        reach,
        watched,
        ..
    } = suite;
    let failed_list = failed_list.filter(|_| !options.dry_run && !plan.is_broken);
    let begun = failed_list.as_ref().and_then(|list| list.begin(&plan, reach, options));
    plan.is_dry_run = options.dry_run;
    plan.is_meant_to_skip = options.dry_run || options.bench || options.start.nextest_test().is_some();
    plan.started = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    let cpu_before = cwt_os::platform::cpu_time();
    let descendants = cwt_os::platform::Descendants::from_now_on();
    let (plan, clock, driver) = (Arc::new(plan), Clock::set(Duration::ZERO), Driver::default());

    let listener = driver.clone();
    let reports = Reports::start(destinations, &plan, move |feedback| {
        listener.tell(match feedback {
            Feedback::Reported => Message::Reported,
            Feedback::OutputClosed => Message::OutputClosed,
        });
    });
    let run_hooks = |suite: usize, kind| {
        let wanted = plan.tests.iter().filter(|test| !test.is_ignored && plan.files[test.id.file].suite == suite);
        let table = &plan.suites[suite].table;
        table.hooks_where(kind, |hook| wanted.clone().any(|test| hook.applies_to(&plan.case(test).header.tags)))
    };
    let has_run_hooks =
        |suite| [HookKind::BeforeAll, HookKind::AfterAll].into_iter().any(|kind| !run_hooks(suite, kind).is_empty());
    let settings = settings(&plan, &libraries, (0..plan.suites.len()).any(has_run_hooks), options);
    let setup = |suite| Setup {
        suite,
        execution: options.execution,
        before_all: run_hooks(suite, HookKind::BeforeAll),
        after_all: run_hooks(suite, HookKind::AfterAll),
        reports_sleep: settings.most_in_flight > settings.most_awake,
        root: workspace.root.clone(),
        caller: caller.file.to_owned(),
    };
    let setups: Vec<_> = (0..plan.suites.len()).map(setup).collect();
    let compiled = Arc::new(Compiled { plan: Arc::clone(&plan), programs, resolvers: resolvers.clone() });
    let owners = Owners::default();
    let hosting = hosted::hosting(&owners, options);
    // Hosted fixtures run in this process even when no scenario does, and their threads may fail.
    let _strays = options.isolate.then(|| hosted::watch_strays(&setups, replier(&driver, HostId::PARENT)));
    let start_host = if options.isolate {
        processes(&plan, setups, hosting, driver.clone())
    } else {
        threads(libraries, setups, Arc::clone(&compiled), hosting, driver.clone())
    };
    let history = history.filter(|_| !options.dry_run && !plan.is_broken);
    // `cargo cwt watch` has an order of its own, which puts first what the user is working on. And with --fail-fast,
    // a quick failure must not wait behind all the long scenarios.
    let is_free = options.order == Order::LongestFirst && watched.is_none() && !options.fail_fast;
    // A shard often runs on a fresh machine, which has no history.
    let times = (history.as_ref().filter(|_| is_free && settings.most_in_flight > 1))
        .and_then(|history| shard_times.and_then(|times| times.recall(&plan)).or_else(|| history.recall(&plan)));
    let order = match times {
        Some(times) => crate::durations::longest_first(&plan, times, settings.has_feature_fixtures),
        None => (0..plan.tests.len()).collect(),
    };
    let mutating =
        options.mutate.map(|mutate| Mutating { mutate, resolvers, has_time_limits: !options.is_in_debugger });
    let dispatcher = Dispatcher::new(Arc::clone(&plan), order, settings, mutating);
    let mut feed = reports.feed();
    let observing = Observing::start(caller.observers, &plan, &mut feed);
    let mut ledger = driver.run(dispatcher, clock, start_host, feed);
    ledger.problems.extend(observing.finish());
    hosted::stop(&owners, &mut ledger, reports.feed(), clock, options.slow.unwrap_or(SLOW));

    // A program that a blocked step waits for would hold the output open for ever. Beside other tests, or
    // inside a step, it cannot be told from the programs that those have started.
    if termination::is_in_a_hurry() || (ledger.has_abandoned && std::thread::current().name() == Some("main")) {
        descendants.kill();
    }
    ledger.conclude_updates(&plan, &paths, options, termination::is_signalled());
    if matches!(options.start, Start::Plain) && !ledger.updates.updated.is_empty() {
        let is_updated = |file: &FeatureFile| ledger.updates.updated.iter().any(|it| it.path == file.source.path);
        let updated = plan.files.iter().zip(&paths).filter(|(file, _)| is_updated(file)).map(|(_, path)| path.clone());
        ledger.notes.extend(crate::suite::note_on_sharers(&updated.collect::<Vec<_>>(), &workspace));
    }
    if let Some(baseline) = baseline.filter(|_| !plan.is_broken) {
        baseline.conclude(&plan, &mut ledger, reach, &workspace);
    }
    // The target folder may be read-only, and that says nothing about the scenarios.
    if let Some(list) = failed_list
        && let Err(error) = list.renew(&plan, ledger.lines(), reach, &workspace)
    {
        ledger.notes.push(format!("--failed will not know of this run: {error}"));
    }
    if let Some(begun) = begun {
        begun.end();
    }
    let has_usual_times = !options.is_in_debugger && options.execution.step_delay.is_none() && options.mutate.is_none();
    if let Some(history) = history.filter(|_| has_usual_times) {
        // Without it the next run is in file order, which is nothing to tell of.
        let _ = history.renew(&plan, &ledger, clock.now(), reach >= Reach::AllFeatures);
    }
    if has_usual_times && options.threads.is_none() {
        let cpu = cwt_os::platform::cpu_time().saturating_sub(cpu_before);
        ledger.notes.extend(idle_cores::note(&plan, &ledger, options.thread_count(), clock.now(), cpu));
    }
    ledger.notes.extend(options.narrowing_note());
    let repeated = options.repetitions.filter(|_| !options.dry_run && ledger.scenarios.total() > 0);
    ledger
        .notes
        .extend(repeated.map(|count| format!("under --repeat {count}, only the last run of a scenario is shown")));
    if !plan.is_meant_to_skip {
        ledger.warn_if_all_skipped();
    }
    if options.deny_warnings {
        ledger.problems.iter_mut().for_each(Diagnostic::deny);
    }
    let spare_thread = reports.streams.thread.clone();
    ending::complete_reports(reports, &mut ledger, &plan, clock.now());
    watched.inspect(|watched| watched.answer(&plan, &paths, &ledger, &workspace));
    // Freeing a large suite takes as long as parsing it, and most programs are about to exit.
    spare_thread.run(move || drop((plan, compiled)));
    Ending { exit: ledger.verdict(), scenarios: ledger.scenarios }
}

fn settings(plan: &Plan, libraries: &[Arc<Library>], has_run_hooks: bool, options: &Options) -> Settings {
    // Under --isolate, one more scenario in flight is one more process. That would build its own shared fixtures, and
    // run its `#[before_all]` hooks beside scenarios that use what the hooks reset.
    let needs_fixtures = |(suite, library): (usize, &Arc<Library>)| {
        let wanted = plan.tests.iter().filter(|test| !test.is_ignored && plan.files[test.id.file].suite == suite);
        library.needs_per_process_fixtures(wanted.map(|test| plan.case(test)))
    };
    let has_set_up_per_worker = options.isolate && (has_run_hooks || libraries.iter().enumerate().any(needs_fixtures));
    let threads = options.thread_count();
    let most_open_files = cwt_os::platform::raise_open_files_limit();
    let limit = match options.threads.is_some() || has_set_up_per_worker {
        true => threads,
        false => threads.max(MOST_IN_FLIGHT.min(most_open_files / FILES_PER_SCENARIO)),
    };
    let most_in_flight = plan.tests.iter().filter(|test| !test.is_ignored).take(limit).count().max(1);
    Settings {
        most_awake: threads.min(most_in_flight),
        most_in_flight,
        is_isolated: options.isolate,
        // Only the last of a scenario's repetitions is shown.
        is_in_lockstep: most_in_flight == 1
            && !options.isolate
            && options.format == Format::Pretty
            && options.repetitions.is_none(),
        has_feature_fixtures: libraries.iter().any(|library| library.has_feature_fixtures()),
        is_dry_run: options.dry_run,
        fail_fast: options.fail_fast,
        tries: Tries {
            repetitions: options.repetitions,
            retry_delay: options.retry_delay,
            deny_flaky: options.deny_flaky,
            is_retry_of_nextest: options.start.nextest_test().is_some_and(|test| test.attempt > 1),
        },
        slow: options.slow.unwrap_or(SLOW),
    }
}

fn replier(driver: &Driver, host: HostId) -> Replier {
    let driver = driver.clone();
    Arc::new(move |reply| driver.tell(Message::Reply(host, reply)))
}

fn threads(
    libraries: Vec<Arc<Library>>,
    setups: Vec<Setup>,
    compiled: Arc<Compiled>,
    hosting: Arc<dyn Hosting>,
    driver: Driver,
) -> StartHost {
    Box::new(move |host, suite| {
        let (library, scripts) = (Arc::clone(&libraries[suite]), Arc::clone(&compiled));
        let (hosting, reply) = (Arc::clone(&hosting), replier(&driver, host));
        Box::new(Threads::new(library, setups[suite].clone(), scripts, hosting, reply, Reporting::WhenAsked))
    })
}

fn processes(plan: &Arc<Plan>, setups: Vec<Setup>, hosting: Arc<dyn Hosting>, driver: Driver) -> StartHost {
    let folder = std::env::current_dir().unwrap_or_else(|_| setups[0].root.clone());
    let arguments = role::worker_arguments();
    let launch = |setup| Launch {
        plan: Arc::clone(plan),
        setup,
        hosting: Arc::clone(&hosting),
        arguments: arguments.clone(),
        folder: folder.clone(),
    };
    let launches: Vec<_> = setups.into_iter().map(launch).map(Arc::new).collect();
    Box::new(move |host, suite| {
        let listener = driver.clone();
        let died = move |death| listener.tell(Message::Died(host, death));
        Box::new(Process::start(Arc::clone(&launches[suite]), replier(&driver, host), died))
    })
}

/// The scenarios as this process has compiled them.
struct Compiled {
    plan: Arc<Plan>,
    programs: Vec<Program>,
    /// By suite.
    resolvers: Vec<Arc<Resolver>>,
}

impl Scripts for Compiled {
    fn with_script(&self, ScenarioId { file, case, .. }: ScenarioId, run: &mut dyn FnMut(Script<'_>)) {
        let (document, program) = (&|| self.plan.files[file].document(), &self.programs[file]);
        run(Script { document, program, case: &program.cases[case], hooks: Hooks::ALL });
    }

    fn resolver(&self, id: ScenarioId) -> &Resolver {
        &self.resolvers[self.plan.files[id.file].suite]
    }
}
