//! The words for hooks, steps and their outcomes, which all reports share.

use std::fmt;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use cwt_core::attachment::Content;
use cwt_core::definition::HookKind;
use cwt_core::outcome::{Detail, Status};
use cwt_core::plan::{Action, Case, PlannedStep, Resolution};
use cwt_core::step_table::StepTable;

use super::{Summary, diagnostics};
use crate::record::{Attempt, Entry};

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
                let step = &case.steps[position as usize].step;
                Self { keyword: step.keyword, text: &step.text, place: Some((&case.header.path, step.line)) }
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
            (Action::StrayChecks, _) => Self { keyword: "Checks ", text: "on other threads", place: None },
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
    let show =
        |id| format!("{} fn {}  {}", table.step(id), table.step(id).function.name, table.step(id).function.place);
    match &planned.resolution {
        Resolution::Undefined { barred: Some(id) } => Some(format!(
            "this matches, but a #[{}] never answers a Then:\n  {}\nif it checks something, add #[then] to it or use #[step]",
            table.step(*id).attribute(),
            show(*id)
        )),
        Resolution::Ambiguous(matches) => {
            Some(matches.iter().fold("more than one definition matches:".to_owned(), |text, found| {
                text + "\n  " + &show(found.definition)
            }))
        }
        _ => None,
    }
}

/// Everything that explains an entry's status.
pub fn reasons(table: &StepTable, case: Option<&Case>, entry: &Entry) -> Vec<String> {
    let is_unresolved = matches!(entry.outcome.status, Status::Undefined | Status::Ambiguous);
    let unresolved =
        step_of(case, entry.action).filter(|_| is_unresolved).and_then(|planned| resolution_text(table, planned));
    unresolved.into_iter().chain(entry.outcome.details.iter().map(detail_text)).collect()
}

/// The action that gave an attempt its status, and why.
pub fn verdict_text(table: &StepTable, case: Option<&Case>, attempt: &Attempt) -> String {
    let describe = |entry: &Entry| {
        let heading = format!("{}: {}", entry.outcome.status, Label::of(table, case, entry.action));
        [heading].into_iter().chain(reasons(table, case, entry)).collect::<Vec<_>>().join("\n")
    };
    attempt.culprit().map(describe).unwrap_or_default()
}

/// What has failed the run besides its scenarios. A report that left these out could look green.
pub fn run_faults(table: &StepTable, summary: &Summary) -> Vec<String> {
    let errors =
        summary.problems.iter().filter(|problem| problem.is_error()).map(|error| diagnostics::render(error, false));
    let hooks = summary
        .run_hooks
        .iter()
        .filter(|hooks| hooks.status.is_failure())
        .map(|hooks| verdict_text(table, None, hooks));
    let stopped = (summary.not_run > 0 && summary.failed.is_empty())
        .then(|| format!("the run stopped with {} scenarios not run", summary.not_run));
    errors.chain(hooks).chain(stopped).collect()
}

/// The entries of a scenario's hooks and steps. Cucumber's formats have no place for a failed
/// drop or crosscheck, so the last of them takes that on.
pub fn folded(attempt: &Attempt) -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::new();
    for entry in &attempt.entries {
        match (entry.action, entries.last_mut()) {
            (Action::Hook(_) | Action::Step(_), _) => entries.push(entry.clone()),
            (_, Some(last)) => {
                last.outcome.merge(entry.outcome.clone());
                last.attachments.extend_from_slice(&entry.attachments);
            }
            (_, None) => {}
        }
    }
    entries
}

/// Cucumber's formats have no status for ignored.
pub fn cucumber_status(status: Status) -> Status {
    if status == Status::Ignored { Status::Skipped } else { status }
}

/// Cucumber's report pages are JavaScript, and index a text in its units.
pub fn utf16_offset(text: &str, byte: usize) -> usize {
    text[..byte].encode_utf16().count()
}

pub fn base64(content: &Content) -> String {
    match content {
        Content::Text(text) => STANDARD.encode(text),
        Content::Bytes(bytes) => STANDARD.encode(bytes),
    }
}

/// Removes the `null`s, for formats in which an absent value is left out.
pub fn without_nulls(mut value: serde_json::Value) -> serde_json::Value {
    fn prune(value: &mut serde_json::Value) {
        match value {
            serde_json::Value::Object(fields) => fields.retain(|_, field| {
                prune(field);
                !field.is_null()
            }),
            serde_json::Value::Array(items) => items.iter_mut().for_each(prune),
            _ => {}
        }
    }
    prune(&mut value);
    value
}
