//! The words for hooks, steps and their outcomes, which all reports share.

use std::fmt;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use cwt_core::attachment::Content;
use cwt_core::definition::HookKind;
use cwt_core::outcome::{Detail, Status};
use cwt_core::plan::{Action, Case, PlannedStep, Resolution};
use cwt_core::step_table::StepTable;
use cwt_core::text::one_line;
use cwt_vm::advice::snippet::{ESCAPE_IT, UNESCAPED, escaped_exactly};

use cwt_plan::{Plan, PlannedSuite, Test};
use cwt_results::record::{ActionResult, Attempt};

use crate::places::{rebased, rebased_text};

/// What an action is called, and where it is written.
pub struct Label<'a> {
    /// With a space at its end, unless the language has none.
    pub keyword: &'a str,
    pub text: &'a str,
    pub place: Option<(&'a str, u32)>,
}

/// The step that an action stands for. Run hooks have no case.
pub fn step_of(case: Option<&Case>, action: Action) -> Option<&PlannedStep> {
    let (Some(case), Action::Step(position)) = (case, action) else { return None };
    Some(&case.steps[position as usize])
}

impl<'a> Label<'a> {
    pub fn of(table: &StepTable, case: Option<&'a Case>, action: Action) -> Self {
        match (action, case) {
            (Action::Step(position), Some(case)) => {
                let planned = &case.steps[position as usize];
                Self {
                    keyword: planned.written_keyword(),
                    text: planned.step.text(),
                    place: Some((&case.header.path, planned.step.line())),
                }
            }
            (Action::Hook(id), _) => {
                let hook = table.hook(id);
                let keyword = match hook.kind {
                    HookKind::BeforeAll => "BeforeAll ",
                    HookKind::Before => "Before ",
                    HookKind::BeforeStep => "BeforeStep ",
                    HookKind::AfterStep => "AfterStep ",
                    HookKind::After => "After ",
                    HookKind::AfterAll => "AfterAll ",
                };
                Self { keyword, text: hook.label(), place: Some((hook.function.place.file, hook.function.place.line)) }
            }
            (Action::Crosscheck, _) => {
                Self { keyword: "Crosscheck ", text: "of the VM with the tree walker", place: None }
            }
            (Action::Judgement, _) => Self { keyword: "Result ", text: "of the scenario", place: None },
            (Action::FeatureTeardown, _) => Self { keyword: "Teardown ", text: "of a feature's fixtures", place: None },
            (_, Some(_)) => Self { keyword: "Teardown ", text: "of the scenario's state", place: None },
            (_, None) => Self { keyword: "Teardown ", text: "of the run's fixtures", place: None },
        }
    }
}

impl fmt::Display for Label<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.keyword, self.text)?;
        self.place.map_or(Ok(()), |(file, line)| write!(f, "  {file}:{line}"))
    }
}

/// `NAME  PATH:LINE`, after the suite's name if it has one. The path starts at the workspace's root.
pub fn scenario_line(plan: &Plan, test: &Test) -> String {
    let header = &plan.case(test).header;
    let suite = plan.suite_name(test).map(|suite| format!("{suite}::"));
    let (path, line) = header.place();
    let path = plan.suite_of(test).path_in_workspace(path);
    one_line(&format!("{}{}  {path}:{line}", suite.unwrap_or_default(), header.name)).into()
}

/// A detail with its place and backtrace.
pub fn detail_text(Detail { message, place, backtrace, .. }: &Detail) -> String {
    let mut text = message.trim_end().to_owned();
    text.extend(place.iter().map(|place| format!("\nat {place}")));
    text.extend(
        backtrace
            .iter()
            .filter(|frames| !frames.is_empty())
            .map(|frames| format!("\nbacktrace:\n  {}", frames.replace('\n', "\n  "))),
    );
    text
}

/// Why a step is undefined or ambiguous, where there is more to say than that.
pub fn resolution_text(table: &StepTable, planned: &PlannedStep) -> Option<String> {
    let show = |id| table.description(id);
    match &planned.resolution {
        Resolution::Undefined { barred: Some(id) } => Some(format!(
            "this matches, but a #[{}] never answers a Then:\n  {}\nif it checks something, add #[then] to it or use #[step]",
            table.step(*id).attribute(),
            show(*id)
        )),
        Resolution::Ambiguous(matches) => {
            Some(matches.iter().fold("more than one definition matches:".to_owned(), |text, found| {
                text + "\n  " + show(found.definition)
            }))
        }
        Resolution::Undefined { barred: None } => escaped_exactly(table, planned.step.text()).map(|(id, pattern)| {
            format!("{UNESCAPED}\n  {}\n{ESCAPE_IT}\n  {}", show(id), table.step(id).attribute_with(&pattern))
        }),
        Resolution::Defined(_) => None,
    }
}

/// Everything that explains an action's status.
pub fn reasons(table: &StepTable, case: Option<&Case>, result: &ActionResult) -> Vec<String> {
    let is_unresolved = matches!(result.outcome.status, Status::Undefined | Status::Ambiguous);
    let unresolved =
        step_of(case, result.action).filter(|_| is_unresolved).and_then(|planned| resolution_text(table, planned));
    unresolved.into_iter().chain(result.outcome.details.iter().map(detail_text)).collect()
}

/// An action, how it has ended, and why. Its paths start at the workspace's root.
pub fn result_text(suite: &PlannedSuite, case: Option<&Case>, result: &ActionResult) -> String {
    let feature = case.map(|case| &*case.header.path);
    let label = Label::of(&suite.table, case, result.action).to_string();
    let label = rebased_text(&label, &suite.folder, feature.unwrap_or_default());
    let reasons = reasons(&suite.table, case, &rebased(result, &suite.folder, feature));
    [format!("{}: {label}", result.outcome.status)].into_iter().chain(reasons).collect::<Vec<_>>().join("\n")
}

/// The results of a scenario's hooks and steps. Cucumber's formats have no place for a failed
/// drop, crosscheck or judgement, so the last of them takes that on.
pub fn folded(attempt: &Attempt) -> Vec<ActionResult> {
    let mut results: Vec<ActionResult> = Vec::new();
    for result in &attempt.actions {
        match (result.action, results.last_mut()) {
            (Action::Hook(_) | Action::Step(_), _) => results.push(result.clone()),
            (_, Some(last)) => {
                last.outcome.merge(result.outcome.clone());
                last.attachments.extend_from_slice(&result.attachments);
            }
            (_, None) => {}
        }
    }
    results.iter_mut().for_each(|result| result.outcome.status = attempt.shown_status(result));
    results
}

/// The result that gets a try's captured output: the last that was not skipped, so that it stands with a failure.
pub fn bearer_of_output(results: &mut [ActionResult]) -> Option<&mut ActionResult> {
    let last_run = results.iter().rposition(|result| result.outcome.status != Status::Skipped);
    results.get_mut(last_run.unwrap_or_default())
}

/// Cucumber's formats have no status for ignored, or for a failure that fails no run.
pub fn cucumber_status(status: Status) -> Status {
    if matches!(status, Status::Ignored | Status::FailedAsExpected) { Status::Skipped } else { status }
}

/// Cucumber's report pages are JavaScript, and index a text in its units.
pub fn utf16_offset(text: &str, byte: usize) -> usize {
    let before = &text[..byte];
    if before.is_ascii() { byte } else { before.encode_utf16().count() }
}

pub fn base64(content: &Content) -> String {
    match content {
        Content::Text(text) => STANDARD.encode(text),
        Content::Bytes(bytes) => STANDARD.encode(bytes),
    }
}
