//! Annotations on GitHub Actions. They go to stderr, which GitHub reads too, so a report on stdout stays valid.

mod commands;

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cwt_core::diagnostic::Diagnostic;
use cwt_os::platform;
use cwt_project::options::Options;
use cwt_project::workspace::{Workspace, way_down};
use cwt_results::checks::{Checks, Finding};

pub use self::commands::defused;
use cwt_plan::Plan;
use cwt_plan::names::joined;

use self::commands::{command, is_on_github};
use crate::causes::{Causes, FailureCause, blamed};
use crate::describe::{result_text, scenario_line, step_of};
use crate::event::{RunEvent, Tried};
use crate::report::{Output, Report};
use crate::summary::{FaultKind, Summary};

/// Of each level. GitHub keeps no more than this for a job, and ten for a step.
const MAX_ANNOTATIONS: usize = 50;

struct Failure {
    file: String,
    line: u32,
    title: String,
    message: String,
}

/// Tells GitHub Actions of a run's failures and problems, each at its line.
pub struct Annotations {
    workspace: Arc<Workspace>,
    failures: Causes<Failure>,
    /// Under nextest, each scenario's process would repeat them.
    has_warnings: bool,
}

impl Annotations {
    /// `None` where they would mislead: a nested run is its step's business, and a try that nextest repeats may pass.
    pub fn new(options: &Options, workspace: &Arc<Workspace>) -> Option<Self> {
        let has_next_try = options.start.nextest_test().is_some_and(|test| test.attempt < test.total_attempts);
        (is_on_github() && !options.start.is_nested() && !has_next_try).then(|| Self {
            workspace: Arc::clone(workspace),
            failures: Causes::default(),
            has_warnings: options.start.nextest_test().is_none(),
        })
    }

    /// For a command that runs nothing, such as the listing in which nextest meets a broken feature.
    pub fn print_errors(&self, problems: &[Diagnostic]) {
        let _ = write(&mut platform::unlocked(io::stderr()), self.of_problems(problems, true));
    }

    fn add(&mut self, plan: &Plan, Tried { test, case, attempts }: Tried<'_>) {
        let Some(last) = attempts.last().filter(|last| last.status.is_failure()) else { return };
        let suite = &plan.suites[plan.files[test.id.file].suite];
        self.failures.add(FailureCause::of(&suite.table, case, last), |_| {
            let step = last.culprit().and_then(|culprit| step_of(Some(case), culprit.action));
            let reasons: Vec<_> = blamed(last).map(|result| result_text(suite, Some(case), result)).collect();
            let (path, line) = step.map_or(case.header.place(), |planned| (&case.header.path, planned.step.line()));
            Failure {
                file: path_in_repository(&self.workspace, &suite.folder, path),
                line,
                title: scenario_line(plan, test),
                message: reasons.join("\n"),
            }
        });
    }

    /// GitHub shows only the first few, so each cause has one before any has its second.
    fn of_failures(&self) -> Vec<String> {
        let mut ranked = Vec::new();
        for group in self.failures.groups() {
            let mut places = HashSet::new();
            let distinct = group.members.iter().filter(|failure| places.insert((&failure.file, failure.line)));
            for (rank, Failure { file, line, title, message }) in distinct.enumerate() {
                let others = (group.count > 1).then(|| format!("{} scenarios fail like this.\n", group.count));
                let properties = [("file", file.clone()), ("line", line.to_string()), ("title", title.clone())];
                ranked.push((rank, command("error", &properties, &(others.unwrap_or_default() + message))));
            }
        }
        ranked.sort_by_key(|(rank, _)| *rank);
        ranked.into_iter().map(|(_, line)| line).collect()
    }

    fn of_finding(&self, finding: &Finding) -> String {
        let file = path_in_repository(&self.workspace, &finding.folder, &finding.path);
        let properties = [("file", file), ("line", finding.line.to_string()), ("title", "weak check".to_owned())];
        command("error", &properties, &finding.to_string())
    }

    fn of_problems(&self, problems: &[Diagnostic], errors: bool) -> impl Iterator<Item = String> {
        problems.iter().filter(move |problem| problem.is_error() == errors).map(move |problem| {
            let mut properties = Vec::new();
            if let Some((source, location)) = &problem.place {
                properties.push(("file", path_in_repository(&self.workspace, "", &source.path)));
                properties.push(("line", location.line.to_string()));
                properties.push(("col", location.column.max(1).to_string()));
            }
            properties.push(("title", "cwt".to_owned()));
            let help = problem.help.as_ref().map_or(String::new(), |help| format!("\nhelp: {help}"));
            command(if errors { "error" } else { "warning" }, &properties, &format!("{}{help}", problem.message))
        })
    }
}

impl Report for Annotations {
    fn handle(&mut self, plan: &Plan, event: &RunEvent, _: &mut Output) -> io::Result<()> {
        event.tried(plan).inspect(|tried| self.add(plan, *tried));
        Ok(())
    }

    fn complete(&mut self, summary: &Summary, _: &mut Output) -> io::Result<()> {
        let faults =
            summary.faults.iter().filter(|fault| !matches!(fault.kind, FaultKind::Problem | FaultKind::WeakCheck));
        let faults = faults.map(|fault| command("error", &[("title", "cwt".to_owned())], &fault.text));
        let errors = self.of_problems(&summary.problems, true).chain(faults).chain(self.of_failures());
        let errors = errors.chain(summary.checks.iter().flat_map(Checks::findings).map(|it| self.of_finding(it)));
        let warnings = self.of_problems(if self.has_warnings { &summary.problems } else { &[] }, false);
        let rate = summary.pass_rate.filter(|_| self.has_warnings);
        let warnings = rate
            .map(|rate| command("notice", &[("title", "cwt".to_owned())], &rate.to_string()))
            .into_iter()
            .chain(warnings);
        // With stderr gone there is nobody to tell, and that is no reason to fail a run.
        let mut stderr = platform::unlocked(io::stderr());
        let _ = write(&mut stderr, errors).and_then(|()| write(&mut stderr, warnings));
        Ok(())
    }
}

fn write(stderr: &mut impl Write, commands: impl Iterator<Item = String>) -> io::Result<()> {
    let lines = commands.take(MAX_ANNOTATIONS).collect::<Vec<_>>().join("");
    // A command must start its line, and a step may have left one unfinished.
    if lines.is_empty() { Ok(()) } else { stderr.write_all(format!("\n{lines}").as_bytes()) }
}

/// `path` starts from `folder` in the workspace, or else from this package's.
fn path_in_repository(workspace: &Workspace, folder: &str, path: &str) -> String {
    let start = if folder.is_empty() { workspace.root.clone() } else { workspace.top_folder().join(folder) };
    let repository = repository_of(&start).unwrap_or_else(|| workspace.top_folder().to_owned());
    way_down(&repository, Path::new(path))
        .unwrap_or_else(|| joined(&way_down(&repository, &start).unwrap_or_default(), path))
}

/// A job may check the repository out below `GITHUB_WORKSPACE`, so that counts only where there is no `.git`.
fn repository_of(folder: &Path) -> Option<PathBuf> {
    let checkout = folder.ancestors().find(|above| above.join(".git").exists()).map(Path::to_owned);
    checkout.or_else(|| std::env::var_os("GITHUB_WORKSPACE").map(PathBuf::from).filter(|top| folder.starts_with(top)))
}
