//! Makes one run of many saved ones: one plan, the tries of each of its scenarios, and one ledger.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;
use std::time::Duration;

use cwt_core::diagnostic::{Diagnostic, Kind};
use cwt_plan::{Identity, Plan};
use cwt_reports::problem_text;
use cwt_results::checks::Checks;
use cwt_results::ledger::{Fault, Ledger};
use cwt_results::record::{Attempt, status_after};
use cwt_results::saved::SavedPlan;

use super::builder::PlanBuilder;
use super::packages::FaultPackages;
use super::stream::{RunHooks, SavedRun, Stream};

pub struct Merged {
    pub plan: Plan,
    /// Whether any run has come to its scenarios.
    pub has_started: bool,
    pub run_hooks: Vec<RunHooks>,
    /// The tries of each of the plan's tests.
    pub attempts: Vec<Arc<Vec<Attempt>>>,
    pub ledger: Ledger,
    pub packages: FaultPackages,
    pub duration: Duration,
}

impl Merged {
    /// Has a command's Messages report say that these targets make the whole. Each is `PACKAGE::TARGET`.
    pub fn name_targets<'a>(&mut self, targets: impl IntoIterator<Item = &'a String>) {
        let whole = &mut self.plan.whole;
        // One command builds for one platform, which need not be the tool's own.
        let platform = whole.selections.first().map(|selection| selection.runner.platform.clone()).unwrap_or_default();
        for name in targets {
            let (package, target) = name.split_once("::").unwrap_or(("", name));
            whole.targets.insert(Identity {
                package: package.to_owned(),
                target: target.replace('-', "_"),
                platform: platform.clone(),
                ..Identity::default()
            });
        }
    }
}

/// It fails only if a stream does not fit together. Whatever else is wrong is in the ledger.
pub fn merge(streams: &[&Stream]) -> Result<Merged, Diagnostic> {
    let mut runs: Vec<_> =
        streams.iter().flat_map(|stream| stream.runs.iter().map(move |run| (*stream, run))).collect();
    // Which try is the later one must not depend on how a shell sorts the names of files.
    runs.sort_by_key(|(_, run)| run.plan.started);
    let now = || std::time::UNIX_EPOCH.elapsed().unwrap_or_default();
    let mut builder = PlanBuilder::new(runs.first().map_or_else(now, |(_, run)| run.plan.started));
    for (stream, run) in &runs {
        builder.add(stream, run).ok_or_else(|| damaged(&stream.name))?;
    }
    let (mut plan, attempts, run_hooks) = builder.finish(runs.len() > 1);
    let titles: BTreeSet<_> = runs.iter().map(|(_, run)| run.plan.title.as_str()).collect();
    plan.title = titles.into_iter().collect::<Vec<_>>().join(", ");
    plan.problems = problems(streams);
    let of_all = |holds: fn(&SavedPlan) -> bool| !runs.is_empty() && runs.iter().all(|(_, run)| holds(&run.plan));
    plan.is_broken = of_all(|plan| plan.is_broken);
    plan.is_dry_run = of_all(|plan| plan.is_dry_run);
    plan.is_meant_to_skip = of_all(|plan| plan.is_meant_to_skip);

    let mut ledger = Ledger::new(plan.tests.len(), plan.problems.clone());
    for (position, (test, attempts)) in plan.tests.iter().zip(&attempts).enumerate() {
        status_after(test, attempts).inspect(|status| ledger.enter(position, *status, attempts.last()));
    }
    run_hooks.iter().for_each(|RunHooks { suite, hooks, .. }| ledger.enter_run_hooks(*suite, hooks));
    let mut packages = FaultPackages::default();
    for stream in streams {
        let faults = faults(stream);
        // A Messages file may hold many packages, so only a journal names one.
        if let Some(package) = &stream.package {
            let errors = stream.problems().filter(|problem| problem.is_error);
            let errors = errors.map(|error| problem_text::render(&error.restore(&stream.sources), false));
            errors.chain(faults.iter().cloned()).for_each(|text| packages.enter(text, package));
        }
        ledger.faults.extend(faults.into_iter().map(Fault::Crash));
        Checks::add(&mut ledger.checks, stream.ending.as_ref().and_then(|ending| ending.checks.as_ref()));
        if stream.ending.as_ref().is_some_and(|ending| ending.is_interrupted) {
            ledger.enter_signal();
        }
    }
    if ledger.checks.is_some() {
        let has_scenarios = |stream: &&&Stream| stream.runs.iter().any(|run| !run.plan.tests.is_empty());
        let plain =
            streams.iter().filter(has_scenarios).filter(|it| it.ending.as_ref().is_some_and(|it| it.checks.is_none()));
        let warning =
            |stream: &&Stream| format!("{} has run without --mutate, so its Then steps have no proof", stream.name);
        ledger.problems.extend(plain.map(warning).map(Diagnostic::warning));
    }
    if !plan.is_meant_to_skip && !plan.problems.iter().any(|problem| problem.kind == Kind::AllSkipped) {
        ledger.warn_if_all_skipped();
    }

    let last_try = attempts.iter().filter_map(|tries| tries.last()).map(|attempt| attempt.ended);
    let endings = streams.iter().filter_map(|stream| Some(stream.ending.as_ref()?.ended.saturating_sub(plan.started)));
    let duration = endings.chain(last_try).max().unwrap_or_default();
    let has_started = runs.iter().any(|(_, run)| run.has_started);
    Ok(Merged { plan, has_started, run_hooks, attempts, ledger, packages, duration })
}

fn damaged(name: &str) -> Diagnostic {
    Diagnostic::error(format!("the results in {name} do not fit its features and definitions"))
        .help("if the file has not been edited, use the version of cargo-cwt that goes with the cwt that wrote it")
}

/// Each shard finds the same problems in the features, and each is told once.
fn problems(streams: &[&Stream]) -> Vec<Diagnostic> {
    let mut seen = HashSet::new();
    let mut problems = Vec::new();
    for stream in streams {
        let new = stream.problems().filter(|problem| seen.insert(*problem));
        problems.extend(new.map(|problem| problem.restore(&stream.sources)));
    }
    // That one shard has skipped all its scenarios says nothing about the whole.
    problems.retain(|problem| problem.is_error() || problem.kind != Kind::AllSkipped);
    // What an earlier merge has found missing is judged anew.
    problems.retain(|problem| problem.kind != Kind::Partial);
    problems
}

/// No later run undoes these.
fn faults(stream: &Stream) -> Vec<String> {
    let name = &stream.name;
    let Some(ending) = &stream.ending else {
        return vec![format!("{name} is cut off: its run has not finished")];
    };
    let is_explained = ending.is_interrupted
        || ending.has_gaps
        || ending.checks.as_ref().is_some_and(Checks::has_findings)
        || !ending.faults.is_empty()
        || ending.problems.iter().any(|problem| problem.is_error)
        || stream.runs.iter().any(SavedRun::shows_failure);
    if !ending.is_success && !is_explained {
        return vec![format!("{name} says that its run has failed, and does not say why")];
    }
    ending.faults.clone()
}
