//! The run, its features and its scenarios, as the page's script is given them. `page/types.js` has the same types.

use cwt_core::outcome::Status;
use cwt_core::plan::Action;
use cwt_plan::{FeatureFile, Plan};
use cwt_results::checks::Finding;
use cwt_results::record;
use serde::Serialize;
use serde_json::value::RawValue;

use super::steps::{ShownStep, ShownSteps, millis};
use crate::console::Rerun;
use crate::event::Tried;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Run<'a> {
    pub title: &'a str,
    pub started_ms: u64,
    pub duration_ms: f64,
    pub success: bool,
    pub is_dry_run: bool,
    pub problems: Vec<Problem<'a>>,
    pub hooks: Box<RawValue>,
    /// The figure of `--mutate`.
    pub checks: Option<String>,
    pub pass_rate: Option<String>,
    pub findings: Vec<&'a Finding>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Problem<'a> {
    pub text: &'a str,
    pub is_error: bool,
}

/// The scenarios that follow it are of one run, and their times count from its start.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Part {
    /// Since the Unix epoch.
    pub started_ms: f64,
}

#[derive(Serialize)]
pub struct Feature<'a> {
    id: &'a str,
    package: &'a str,
    target: &'a str,
    suite: &'a str,
    path: &'a str,
    name: &'a str,
}

/// What is needed to count, filter and list a scenario.
#[derive(Serialize)]
pub struct Scenario<'a> {
    feature: &'a str,
    line: u32,
    /// The path and the line of a row from a data file.
    #[serde(skip_serializing_if = "Option::is_none")]
    row: Option<(&'a str, u32)>,
    name: &'a str,
    tags: Vec<&'a str>,
    status: &'a str,
    attempts: Vec<Timing>,
    /// Failures with the same text here have the same cause.
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Timing {
    worker: usize,
    start_ms: f64,
    duration_ms: f64,
    status: &'static str,
}

/// What is needed to show a scenario open.
#[derive(Serialize)]
pub struct Results<'a> {
    attempts: Vec<Attempt<'a>>,
    /// The steps of a scenario that was not tried.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    untried: Vec<ShownStep<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rerun: Option<String>,
}

#[derive(Serialize)]
struct Attempt<'a> {
    entries: Vec<ShownStep<'a>>,
    #[serde(skip_serializing_if = "str::is_empty")]
    output: &'a str,
}

pub fn feature<'a>(id: &'a str, plan: &'a Plan, file: &'a FeatureFile) -> Feature<'a> {
    let suite = &plan.suites[file.suite];
    let target = suite.identity().map_or("", |identity| &identity.target);
    Feature { id, package: &suite.package, target, suite: &suite.name, path: &file.source.path, name: file.title() }
}

pub fn scenario<'a>(feature: &'a str, tried: Tried<'a>, cause: Option<String>) -> Scenario<'a> {
    let timing = |attempt: &record::Attempt| Timing {
        worker: attempt.worker,
        start_ms: millis(attempt.started),
        duration_ms: millis(attempt.duration()),
        status: attempt.status.as_str(),
    };
    let header = &tried.case.header;
    Scenario {
        feature,
        line: header.location.line,
        row: header.row_in_file.as_ref().map(|(path, line)| (&**path, *line)),
        name: &header.name,
        tags: header.tags.iter().map(|tag| &**tag).collect(),
        status: tried.status_name(),
        attempts: tried.attempts.iter().map(timing).collect(),
        cause,
    }
}

pub fn results<'a>(plan: &'a Plan, tried: Tried<'a>, steps: &ShownSteps) -> Results<'a> {
    let (suite, case) = (plan.files[tried.test.id.file].suite, tried.case);
    let attempt = |attempt: &'a record::Attempt| Attempt {
        entries: steps.of(plan, suite, Some(case), &attempt.actions),
        output: &attempt.output,
    };
    let untried = (0..case.steps.len() as u32).filter(|_| tried.attempts.is_empty());
    let has_gone_wrong = tried.attempts.iter().any(|attempt| attempt.status >= Status::FailedAsExpected);
    Results {
        rerun: has_gone_wrong.then(|| Rerun::recorded(plan, tried.test)).flatten(),
        attempts: tried.attempts.iter().map(attempt).collect(),
        untried: untried
            .map(|position| ShownStep::untried(&plan.suites[suite].table, Some(case), Action::Step(position)))
            .collect(),
    }
}
