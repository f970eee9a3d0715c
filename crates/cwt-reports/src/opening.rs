//! Decides which reports a run has, and opens their files.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use cwt_core::diagnostic::Diagnostic;
use cwt_os::platform;
use cwt_plan::Plan;
use cwt_project::options::{Format, Options, ReportKind, Task};
use cwt_project::start::Start;
use cwt_project::workspace::Workspace;
use cwt_results::saved::journal::{self, Heading};

use crate::console::{Console, Rerun};
use crate::destination::{Destination, STDOUT};
use crate::diagnostics::LateProblems;
use crate::github::Annotations;
use crate::given::GivenReport;
use crate::journal::Journal;
use crate::kinds::{report_for_file, report_of};
use crate::libtest;
use crate::refusal::Refusal;
use crate::report::Report;
use crate::report_path::{ReportPath, Unusable};
use crate::shared::{Owner, SharedReport};

/// Whether an earlier run of this process has written a report to stdout that nothing can follow.
static HAS_STDOUT_A_DOCUMENT: AtomicBool = AtomicBool::new(false);

/// The run that the reports are to be about.
#[derive(Clone, Copy)]
pub struct PlannedRun<'a> {
    /// What it is going to do.
    pub plan: &'a Plan,
    /// The package that it is in.
    pub workspace: &'a Arc<Workspace>,
    /// The real path of every feature that was found. No report may replace one.
    pub paths: &'a [PathBuf],
}

/// A run's reports, before its first event.
pub struct Opened {
    /// Streams are completed in this order, so that each can tell of the failure of those before it.
    pub(crate) destinations: Vec<Destination>,
    pub(crate) stdout: Option<TakenStdout>,
}

/// While this lives, what steps print goes to stderr, so that the report on stdout stays valid.
pub struct TakenStdout(File);

impl Drop for TakenStdout {
    fn drop(&mut self) {
        let _ = platform::restore_stdout(&self.0);
    }
}

/// Opens every report's file, so that a bad path shows before anything runs.
pub fn open(options: &Options, run: PlannedRun<'_>, given: Vec<GivenReport>) -> Result<Opened, Diagnostic> {
    let has_shared_files =
        !options.reports.is_empty() && !options.start.is_nested() && options.start.handover().is_none();
    let owner = has_shared_files
        .then(|| Arc::new(Owner::of_next_run(&options.start, package_of(run.plan), &run.workspace.root, run.paths)));
    open_all(options, run, owner.as_ref(), given)
        .inspect_err(|problem| refusal(std::slice::from_ref(problem), options, run).enter_as(owner.clone()))
}

/// Tells the report files that these problems keep the run from starting.
pub fn refuse_run(problems: &[Diagnostic], options: &Options, run: PlannedRun<'_>) {
    refusal(problems, options, run).enter();
}

/// Begins the reports of a nextest run with what a listing has found, since nextest may never start a scenario.
pub fn enter_listing(options: &Options, run: PlannedRun<'_>) {
    if matches!(options.start, Start::NextestListing { is_of_ignored: false, .. }) && !options.reports.is_empty() {
        refusal(&[], options, run).enter_listed(run.plan);
    }
}

fn refusal<'a>(problems: &'a [Diagnostic], options: &'a Options, run: PlannedRun<'a>) -> Refusal<'a> {
    Refusal {
        problems,
        workspace: run.workspace,
        start: &options.start,
        reports: &options.reports,
        features: run.paths,
        is_no_run: options.task != Task::Run,
    }
}

fn package_of(plan: &Plan) -> String {
    plan.suites.first().map(|suite| suite.package.clone()).unwrap_or_default()
}

fn open_all(
    options: &Options,
    run: PlannedRun<'_>,
    owner: Option<&Arc<Owner>>,
    given: Vec<GivenReport>,
) -> Result<Opened, Diagnostic> {
    let on_stdout = report_on_stdout(options)?;
    let mut destinations = match options.start.handover() {
        Some(handover) => vec![journal_for_tool(&handover.folder, options, run)?],
        None => open_files(options, run, owner)?,
    };
    destinations.extend(given.into_iter().map(GivenReport::open));
    let mut stdout = None;
    if let Some(report) = on_stdout {
        let cannot_take = |error| Diagnostic::error(format!("cannot write to stdout: {error}"));
        let real = stdout.insert(TakenStdout(platform::take_stdout().map_err(cannot_take)?));
        // The tool prints one report for all targets, but libtest's JSON is each target's own.
        if options.start.handover().is_none() || options.format == Format::Json {
            destinations.push(Destination::stream(STDOUT, report, Box::new(real.0.try_clone().map_err(cannot_take)?)));
        }
    }
    if let Some(annotations) = Annotations::new(options, run.workspace) {
        destinations.push(Destination::stream("stderr", Box::new(annotations), Box::new(io::sink())));
    }
    let (is_terminal, stream) = match stdout {
        None => (io::stdout().is_terminal(), platform::unlocked(io::stdout())),
        Some(_) => (io::stderr().is_terminal(), platform::unlocked(io::stderr())),
    };
    destinations.push(Destination::stream(
        STDOUT,
        Box::new(Console::new(options, Rerun::new(options, Arc::clone(run.workspace)), is_terminal)),
        stream,
    ));
    let problems = LateProblems::new(options, run.plan.problems.len());
    destinations.push(Destination::stream("stderr", Box::new(problems), Box::new(io::sink())));
    Ok(Opened { destinations, stdout })
}

fn report_on_stdout(options: &Options) -> Result<Option<Box<dyn Report>>, Diagnostic> {
    let kinds: Vec<_> = options.reports.iter().filter(|(_, file)| file == "-").map(|(kind, _)| *kind).collect();
    match (&kinds[..], options.format == Format::Json) {
        ([], false) => Ok(None),
        ([], true) => Ok(Some(Box::new(libtest::Events::new(options)))),
        ([ReportKind::Junit | ReportKind::Json | ReportKind::Html], false)
            if options.start.handover().is_none() && HAS_STDOUT_A_DOCUMENT.swap(true, Ordering::SeqCst) =>
        {
            let problem = Diagnostic::error("an earlier runner of this program has written its whole report to stdout");
            Err(problem.help("give the report a file, which then holds the results of all runners"))
        }
        ([kind], false) => Ok(Some(report_of(*kind))),
        _ => Err(Diagnostic::error("only one report can go to stdout").help("give the others a file each")),
    }
}

/// With no `owner`, as in a run inside a step, each file holds this run alone.
fn open_files(
    options: &Options,
    run: PlannedRun<'_>,
    owner: Option<&Arc<Owner>>,
) -> Result<Vec<Destination>, Diagnostic> {
    let refuse = |name: &str, reason: &dyn std::fmt::Display| {
        Diagnostic::error(format!("cannot write the report {name}: {reason}"))
    };
    let mut resolved: Vec<(ReportKind, &String, ReportPath)> = Vec::new();
    for (kind, name) in options.reports.iter().filter(|(_, name)| name != "-") {
        let path = ReportPath::resolve(name, &run.workspace.root, run.paths).map_err(|reason| match reason {
            Unusable::Feature => {
                refuse(name, &"that is a feature file").help("a report is KIND:FILE, where FILE is the file to write")
            }
            Unusable::Io(error) => refuse(name, &error),
        })?;
        if matches!(path, ReportPath::File(_)) && resolved.iter().any(|(.., earlier)| *earlier == path) {
            return Err(refuse(name, &"another report goes there"));
        }
        resolved.push((*kind, name, path));
    }
    let open = |(kind, name, path): (ReportKind, &String, ReportPath)| {
        let opened = match (path, owner) {
            (ReportPath::File(path), Some(owner)) => {
                SharedReport::join(kind, &path, owner).map(|report| Destination::file(name, report))
            }
            (ReportPath::File(path), None) => {
                File::create(&path).map(|file| Destination::stream(name, report_for_file(kind, &path), Box::new(file)))
            }
            (ReportPath::Stream(path), _) => {
                File::create(path).map(|file| Destination::stream(name, report_of(kind), Box::new(file)))
            }
        };
        opened.map_err(|error| refuse(name, &error))
    };
    resolved.into_iter().map(open).collect()
}

/// Under `cargo cwt test`, the tool writes the reports.
fn journal_for_tool(folder: &Path, options: &Options, run: PlannedRun<'_>) -> Result<Destination, Diagnostic> {
    let name = folder.display().to_string();
    let identity = run.plan.suites.first().and_then(|suite| suite.identity());
    let heading = Heading {
        name: identity.map(|identity| identity.of_target().to_string()).unwrap_or_default(),
        format: options.format,
        fails_fast: options.fail_fast,
        reports: options.reports.iter().map(|(kind, file)| (*kind, file.into())).collect(),
        package: package_of(run.plan),
    };
    let file = journal::create(folder, heading)
        .map_err(|error| Diagnostic::error(format!("cannot write to {name}: {error}")))?;
    Ok(Destination::stream(&name, Box::new(Journal), Box::new(file)))
}
