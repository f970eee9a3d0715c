//! Decides which reports a run has, and opens their files.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use cwt_core::diagnostic::Diagnostic;
use cwt_os::platform;
use cwt_project::options::{Format, Options, ReportKind, Task};
use cwt_project::workspace::Workspace;
use cwt_project::workspace::invocation::Invocation;

use crate::console::{Console, Rerun};
use crate::destination::STDOUT;
use crate::diagnostics::LateProblems;
use crate::journal::Journal;
use crate::shared::Share;
use crate::{Annotations, Destination, Refusal, Report, html, json, junit, libtest, message, usage};
use cwt_plan::Plan;
use cwt_project::features::is_feature_name;
use cwt_results::saved::journal::{self, Heading};

/// Whether an earlier run of this process has written a report to stdout that nothing can follow.
static HAS_STDOUT_A_DOCUMENT: AtomicBool = AtomicBool::new(false);

/// What the reports are to be about.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub plan: &'a Plan,
    pub workspace: &'a Arc<Workspace>,
    /// The real path of every feature that was found. No report may replace one.
    pub paths: &'a [PathBuf],
}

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
pub fn open(options: &Options, subject: Subject<'_>) -> Result<Opened, Diagnostic> {
    open_all(options, subject).inspect_err(|problem| refuse_run(std::slice::from_ref(problem), options, subject))
}

/// Tells the command's reports that these problems keep the run from starting.
pub fn refuse_run(problems: &[Diagnostic], options: &Options, subject: Subject<'_>) {
    if !options.start.is_nested() {
        let (workspace, is_no_run) = (&**subject.workspace, options.task != Task::Run);
        Refusal { problems, workspace, reports: &options.reports, features: subject.paths, is_no_run }.enter();
    }
}

fn open_all(options: &Options, subject: Subject<'_>) -> Result<Opened, Diagnostic> {
    let on_stdout = report_on_stdout(options)?;
    let mut destinations = match options.start.handover() {
        Some(handover) => vec![journal_for_tool(&handover.folder, options, subject)?],
        None => open_files(options, subject)?,
    };
    let mut stdout = None;
    if let Some(report) = on_stdout {
        let cannot_take = |error| Diagnostic::error(format!("cannot write to stdout: {error}"));
        let real = stdout.insert(TakenStdout(platform::take_stdout().map_err(cannot_take)?));
        // The tool prints one report for all targets, but libtest's JSON is each target's own.
        if options.start.handover().is_none() || options.format == Format::Json {
            destinations.push(Destination::stream(STDOUT, report, Box::new(real.0.try_clone().map_err(cannot_take)?)));
        }
    }
    if let Some(annotations) = Annotations::new(options, subject.workspace) {
        destinations.push(Destination::stream("stderr", Box::new(annotations), Box::new(io::sink())));
    }
    let (is_terminal, stream) = match stdout {
        None => (io::stdout().is_terminal(), platform::unlocked(io::stdout())),
        Some(_) => (io::stderr().is_terminal(), platform::unlocked(io::stderr())),
    };
    destinations.push(Destination::stream(
        STDOUT,
        Box::new(Console::new(options, Rerun::new(options, Arc::clone(subject.workspace)), is_terminal)),
        stream,
    ));
    let problems = LateProblems::new(options, subject.plan.problems.len());
    destinations.push(Destination::stream("stderr", Box::new(problems), Box::new(io::sink())));
    Ok(Opened { destinations, stdout })
}

pub(crate) fn report_of(kind: ReportKind) -> Box<dyn Report> {
    match kind {
        ReportKind::Message => Box::new(message::Messages::default()),
        ReportKind::Junit => Box::new(junit::Junit::default()),
        ReportKind::Json => Box::new(json::ClassicJson::default()),
        ReportKind::Html => Box::new(html::Html::default()),
        ReportKind::Usage => Box::new(usage::Usage::default()),
    }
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

/// No file is emptied until all are known to be good.
fn open_files(options: &Options, subject: Subject<'_>) -> Result<Vec<Destination>, Diagnostic> {
    let refuse = |name: &str, reason: &dyn std::fmt::Display| {
        Diagnostic::error(format!("cannot write the report {name}: {reason}"))
    };
    let mut opened: Vec<(ReportKind, &str, File, PathBuf)> = Vec::new();
    for (kind, name) in options.reports.iter().filter(|(_, name)| name != "-") {
        let path = subject.workspace.root.join(name);
        let real = || path.canonicalize().unwrap_or_else(|_| path.clone());
        if is_feature_name(name) || is_feature_name(&real().to_string_lossy()) || subject.paths.contains(&real()) {
            let problem = refuse(name, &"that is a feature file");
            return Err(problem.help("a report is KIND:FILE, where FILE is the file to write"));
        }
        let file = (path.parent().map_or(Ok(()), std::fs::create_dir_all))
            .and_then(|()| File::options().write(true).create(true).truncate(false).open(&path))
            .map_err(|error| refuse(name, &error))?;
        if opened.iter().any(|(.., earlier)| *earlier == real()) && path.is_file() {
            return Err(refuse(name, &"another report goes there"));
        }
        opened.push((*kind, name, file, real()));
    }
    let files = opened.iter().filter(|(.., real)| real.is_file()).map(|(kind, .., real)| (*kind, real.clone()));
    let journal = join_command(files.collect::<Vec<_>>(), options, subject)?.map(|(share, file)| {
        opened.retain(|(.., real)| !share.merges(real));
        Destination::stream("the reports", Box::new(Journal(Some(share))), Box::new(file))
    });
    let destination = |(kind, name, file, real): (ReportKind, &str, File, PathBuf)| {
        if !file.metadata().is_ok_and(|metadata| metadata.is_file()) {
            return Ok(Destination::stream(name, report_of(kind), Box::new(file)));
        }
        let shared_as = (!options.start.is_nested()).then_some(real);
        match shared_as.as_ref().and_then(|path| Destination::resume(path, kind)) {
            Some(resumed) => Ok(resumed),
            None => {
                Destination::file(name, (kind, report_of(kind)), file, shared_as).map_err(|error| refuse(name, &error))
            }
        }
    };
    opened.into_iter().map(destination).chain(journal.map(Ok)).collect::<Result<Vec<_>, _>>()
}

fn heading(reports: Vec<(ReportKind, PathBuf)>, options: &Options, subject: Subject<'_>) -> Heading {
    let target = subject.plan.suites.first().and_then(|suite| suite.identity()).map(|it| [&*it.package, &*it.target]);
    let mut name = target.into_iter().flatten().filter(|name| !name.is_empty()).collect::<Vec<_>>().join("::");
    if options.start.nextest_test().is_some() {
        name = format!("{name} {}", options.positional.join(" "));
    }
    let package = subject.plan.suites.first().map(|suite| suite.package.clone()).unwrap_or_default();
    let (format, fails_fast) = (options.format, options.fail_fast);
    Heading { name, process: std::process::id(), format, fails_fast, reports, package, is_refusal: false }
}

/// Joins the other processes of this command that write reports, if there may be any.
fn join_command(
    files: Vec<(ReportKind, PathBuf)>,
    options: &Options,
    subject: Subject<'_>,
) -> Result<Option<(Share, File)>, Diagnostic> {
    let may_share = !files.is_empty() && !options.start.is_nested();
    let Some(invocation) = may_share.then(Invocation::of_this_process).flatten() else { return Ok(None) };
    Share::join(&invocation, heading(files, options, subject)).map(Some).map_err(|error| {
        Diagnostic::error(format!("cannot share the reports with the other tests of this command: {error}"))
    })
}

/// Under `cargo cwt test`, the tool writes the reports.
fn journal_for_tool(
    folder: &std::path::Path,
    options: &Options,
    subject: Subject<'_>,
) -> Result<Destination, Diagnostic> {
    let name = folder.display().to_string();
    let reports: Vec<_> = options.reports.iter().map(|(kind, file)| (*kind, file.into())).collect();
    let file = journal::create(folder, heading(reports, options, subject))
        .map_err(|error| Diagnostic::error(format!("cannot write to {name}: {error}")))?;
    Ok(Destination::stream(&name, Box::new(Journal(None)), Box::new(file)))
}
