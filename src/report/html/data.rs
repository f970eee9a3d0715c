//! What the page's script is given.

use std::time::Duration;

use cwt_core::attachment::{Attached, Content};
use cwt_core::plan::{Action, Case};
use cwt_core::step_table::StepTable;
use serde::Serialize;

use crate::plan::Plan;
use crate::record::{self, ActionResult};
use crate::report::Tried;
use crate::report::describe::{Label, base64, resolution_text, step_of};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Run<'a> {
    pub title: &'a str,
    pub started_ms: u64,
    pub duration_ms: f64,
    pub success: bool,
    pub problems: Vec<String>,
    pub hooks: &'a [serde_json::Value],
}

#[derive(Serialize)]
pub struct Scenario<'a> {
    feature: &'a str,
    rule: Option<&'a str>,
    path: &'a str,
    line: u32,
    keyword: &'a str,
    name: &'a str,
    tags: Vec<&'a str>,
    status: &'a str,
    attempts: Vec<Attempt<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Attempt<'a> {
    worker: usize,
    start_ms: f64,
    duration_ms: f64,
    status: &'a str,
    output: &'a str,
    entries: Vec<Entry<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry<'a> {
    kind: Kind,
    keyword: &'a str,
    text: &'a str,
    line: Option<u32>,
    definition: Option<String>,
    status: &'a str,
    duration_ms: f64,
    table: Option<&'a [Vec<String>]>,
    doc_string: Option<DocString<'a>>,
    details: Vec<Detail<'a>>,
    attachments: Vec<Attachment<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Step,
    Hook,
    Other,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct DocString<'a> {
    text: &'a str,
    media_type: Option<&'a str>,
}

#[derive(Serialize)]
struct Detail<'a> {
    message: String,
    place: Option<&'a str>,
    backtrace: Option<&'a str>,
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

/// `offset` is when the scenario's run began, on the page's timeline.
pub fn scenario<'a>(plan: &'a Plan, tried: Tried<'a>, offset: Duration) -> Scenario<'a> {
    let attempt = |attempt: &'a record::Attempt| Attempt {
        worker: attempt.worker,
        start_ms: millis(offset + attempt.started),
        duration_ms: millis(attempt.duration()),
        status: attempt.status.as_str(),
        output: &attempt.output,
        entries: entries(plan.table(tried.test), Some(tried.case), attempt),
    };
    let header = &tried.case.header;
    Scenario {
        feature: plan.files[tried.test.id.file].title(),
        rule: plan.origin(tried.test).rule.map(|rule| rule.title.name.as_str()),
        path: &header.path,
        line: header.location.line,
        keyword: header.keyword,
        name: &header.name,
        tags: header.tags.iter().map(|tag| &**tag).collect(),
        status: tried.status_name(),
        attempts: tried.attempts.iter().map(attempt).collect(),
    }
}

pub fn entries<'a>(table: &StepTable, case: Option<&'a Case>, attempt: &'a record::Attempt) -> Vec<Entry<'a>> {
    let is_shown = |result: &&ActionResult| {
        matches!(result.action, Action::Step(_) | Action::Hook(_))
            || !result.outcome.is_passed()
            || !result.attachments.is_empty()
    };
    attempt.actions.iter().filter(is_shown).map(|result| entry(table, case, result)).collect()
}

fn entry<'a>(table: &StepTable, case: Option<&'a Case>, result: &'a ActionResult) -> Entry<'a> {
    let (label, planned) = (Label::of(table, case, result.action), step_of(case, result.action));
    let (kind, function) = match (result.action, planned.map(|planned| planned.resolution.matches())) {
        (Action::Hook(id), _) => (Kind::Hook, Some(table.hook(id).function)),
        (_, Some([only])) => (Kind::Step, Some(table.step(only.definition).function)),
        (_, Some(_)) => (Kind::Step, None),
        (_, None) => (Kind::Other, None),
    };
    let unresolved =
        planned.filter(|_| result.outcome.status.is_failure()).and_then(|planned| resolution_text(table, planned));
    let details = result.outcome.details.iter().map(|detail| Detail {
        message: detail.message.clone(),
        place: detail.place.as_deref(),
        backtrace: detail.backtrace.as_deref(),
    });
    let step = planned.map(|planned| &planned.step);
    Entry {
        kind,
        keyword: label.keyword,
        text: label.text,
        line: step.map(|step| step.line()),
        definition: function.map(|function| function.place.to_string()),
        status: result.outcome.status.as_str(),
        duration_ms: millis(result.duration()),
        table: step.and_then(|step| step.table()).map(|table| table.raw()),
        doc_string: (step.and_then(|step| step.doc_string()))
            .map(|doc| DocString { text: doc.text(), media_type: doc.media_type() }),
        details: details.chain(unresolved.map(|message| Detail { message, place: None, backtrace: None })).collect(),
        attachments: result.attachments.iter().map(attachment).collect(),
    }
}

fn attachment(Attached { content, media_type, file_name }: &Attached) -> Attachment<'_> {
    let (text, base64) = match content {
        Content::Text(text) => (Some(text.as_str()), None),
        Content::Bytes(_) => (None, Some(base64(content))),
    };
    Attachment { media_type, file_name: file_name.as_deref(), text, base64 }
}
