//! A step or hook and how it went, as the page's script is given it.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use cwt_core::attachment::{Attached, Content};
use cwt_core::diff::{LineKind, classify_lines};
use cwt_core::outcome::Status;
use cwt_core::plan::{Action, Case, PlannedStep};
use cwt_core::step_table::{Capture, Captures, StepTable};
use cwt_plan::Plan;
use cwt_results::record::ActionResult;
use serde::Serialize;

use super::document::DocString;
use crate::describe::{Label, base64, resolution_text, step_of, utf16_offset};
use crate::places::rebased;
use crate::undefined::snippets_by_step;

/// A large run has many thousands of these, so what is empty is left out.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ShownStep<'a> {
    keyword: &'a str,
    text: &'a str,
    /// Only a step has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u32>,
    /// Where each argument starts and ends in the text.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    captures: Vec<[usize; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    definition: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<&'static str>,
    duration_ms: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    table: Option<&'a [Vec<String>]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    doc_string: Option<DocString<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    details: Vec<Detail>,
    #[serde(skip_serializing_if = "Option::is_none")]
    snippet: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    attachments: Vec<Attachment<'a>>,
}

#[derive(Serialize)]
struct Detail {
    message: String,
    /// For a message with a diff, a character for each line: `-`, `+`, `=`, or a space outside the diff.
    diff: Option<String>,
    place: Option<String>,
    backtrace: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Attachment<'a> {
    media_type: &'a str,
    file_name: Option<&'a str>,
    text: Option<&'a str>,
    base64: Option<String>,
}

pub fn millis(duration: Duration) -> f64 {
    duration.as_micros() as f64 / 1000.0
}

/// Makes the shown steps of one run.
#[derive(Default)]
pub struct ShownSteps {
    /// By suite. One with no undefined step never works them out.
    snippets: Vec<OnceLock<HashMap<String, Arc<str>>>>,
}

impl ShownSteps {
    pub fn new(plan: &Plan) -> Self {
        Self { snippets: vec![OnceLock::new(); plan.suites.len()] }
    }

    pub fn of<'a>(
        &self,
        plan: &Plan,
        suite: usize,
        case: Option<&'a Case>,
        results: &'a [ActionResult],
    ) -> Vec<ShownStep<'a>> {
        let is_shown = |result: &&ActionResult| {
            matches!(result.action, Action::Step(_) | Action::Hook(_))
                || !result.outcome.is_passed()
                || !result.attachments.is_empty()
        };
        results.iter().filter(is_shown).map(|result| self.shown(plan, suite, case, result)).collect()
    }

    fn shown<'a>(&self, plan: &Plan, suite: usize, case: Option<&'a Case>, result: &'a ActionResult) -> ShownStep<'a> {
        let (table, status) = (&plan.suites[suite].table, result.outcome.status);
        let planned = step_of(case, result.action);
        let is_undefined = status == Status::Undefined;
        let unresolved = planned.filter(|_| status.is_failure()).and_then(|planned| {
            resolution_text(table, planned).or_else(|| is_undefined.then(|| "no definition matches this step".into()))
        });
        let from_root = rebased(result, &plan.suites[suite].folder, case.map(|case| &*case.header.path));
        let details = from_root.outcome.details.into_iter().map(|it| Detail::new(it.message, it.place, it.backtrace));
        ShownStep {
            status: Some(status.as_str()),
            duration_ms: millis(result.duration()),
            details: details.chain(unresolved.map(|message| Detail::new(message, None, None))).collect(),
            snippet: planned.filter(|_| is_undefined).and_then(|planned| self.snippet(plan, suite, planned)),
            attachments: result.attachments.iter().map(attachment).collect(),
            ..ShownStep::untried(table, case, result.action)
        }
    }

    fn snippet(&self, plan: &Plan, suite: usize, planned: &PlannedStep) -> Option<String> {
        let snippets = self.snippets[suite].get_or_init(|| snippets_by_step(plan, suite));
        snippets.get(planned.step.text()).map(|snippet| snippet.to_string())
    }
}

impl<'a> ShownStep<'a> {
    /// What is known of an action before it runs.
    pub fn untried(table: &StepTable, case: Option<&'a Case>, action: Action) -> Self {
        let (label, planned) = (Label::of(table, case, action), step_of(case, action));
        let (function, captures) = match (action, planned.map(|planned| planned.resolution.matches())) {
            (Action::Hook(id), _) => (Some(table.hook(id).function), &Captures::NONE),
            (_, Some([only])) => (Some(table.step(only.definition).function), &only.captures),
            _ => (None, &Captures::NONE),
        };
        let span = |capture| match capture {
            Capture::Absent => None,
            Capture::Plain { start, end } | Capture::Quoted { start, end } => {
                Some([start, end].map(|byte| utf16_offset(label.text, byte as usize)))
            }
        };
        let step = planned.map(|planned| &planned.step);
        Self {
            keyword: label.keyword,
            text: label.text,
            line: step.map(|step| step.line()),
            captures: captures.iter().filter_map(span).collect(),
            definition: function.map(|function| function.place.to_string()),
            status: None,
            duration_ms: 0.0,
            table: step.and_then(|step| step.table()).map(|table| table.raw()),
            doc_string: (step.and_then(|step| step.doc_string()))
                .map(|doc| DocString { text: doc.text(), media_type: doc.media_type() }),
            details: Vec::new(),
            snippet: None,
            attachments: Vec::new(),
        }
    }
}

impl Detail {
    fn new(message: String, place: Option<String>, backtrace: Option<String>) -> Self {
        let signs = classify_lines(&message).map(|(kind, _)| match kind {
            LineKind::Removed => '-',
            LineKind::Added => '+',
            LineKind::Unchanged => '=',
            LineKind::Other => ' ',
        });
        let diff = Some(signs.collect::<String>()).filter(|signs| !signs.trim().is_empty());
        Self { message, diff, place, backtrace }
    }
}

fn attachment(Attached { content, media_type, file_name }: &Attached) -> Attachment<'_> {
    let (text, base64) = match content {
        Content::Text(text) => (Some(text.as_str()), None),
        Content::Bytes(_) => (None, Some(base64(content))),
    };
    Attachment { media_type, file_name: file_name.as_deref(), text, base64 }
}
