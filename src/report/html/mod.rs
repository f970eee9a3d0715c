//! `--report html`: the page, then each scenario as JSON when it ends, then the script that shows them.

use std::io::{self, Write};
use std::time::Duration;

use cwt_core::attachment::{Attachment, Content};
use cwt_core::plan::{Action, Case};
use cwt_core::step_table::StepTable;
use serde_json::{Value, json};

use super::describe::{Label, base64, resolution_text, step_of};
use super::{Exit, Output, Report, RunEvent, Summary, Tried, diagnostics};
use crate::record::{Attempt, Clock, Entry};
use crate::suite::Suite;

const HEAD: &str = concat!(include_str!("head.html"), "<style>\n", include_str!("style.css"), "</style>\n");
const SCRIPT: &str = concat!(
    "<script>\n",
    include_str!("text.js"),
    include_str!("model.js"),
    include_str!("attachments.js"),
    include_str!("scenario.js"),
    include_str!("list.js"),
    include_str!("timing.js"),
    include_str!("app.js"),
    "</script>\n",
);

pub struct Html {
    output: Output,
    clock: Clock,
}

impl Html {
    pub fn new(output: Output, clock: Clock) -> Self {
        Self { output, clock }
    }

    fn write_data(&mut self, attribute: &str, data: &Value) -> io::Result<()> {
        // With no `<` in it, nothing can end the element or open a comment.
        writeln!(
            self.output,
            r#"<script type="application/json" {attribute}>{}</script>"#,
            data.to_string().replace('<', r"\u003c")
        )
    }

    fn run(&self, suite: &Suite, summary: &Summary) -> Value {
        json!({
            "title": suite.workspace.root.file_name().unwrap_or_default().to_string_lossy(),
            "startedMs": self.clock.epoch.as_millis() as u64,
            "durationMs": millis(summary.duration),
            "success": summary.exit == Exit::Success,
            "problems": summary.problems.iter().map(|problem| diagnostics::render(problem, false)).collect::<Value>(),
            "hooks": summary.run_hooks.iter().flat_map(|hooks| entries(&suite.table, None, hooks)).collect::<Value>(),
        })
    }
}

impl Report for Html {
    fn handle(&mut self, suite: &Suite, event: &RunEvent<'_>) -> io::Result<()> {
        match *event {
            RunEvent::Began => self.output.write_all(HEAD.as_bytes()),
            RunEvent::Scenario(tried) => self.write_data(r#"class="scenario""#, &scenario(suite, tried)),
            RunEvent::Ended(summary) => {
                self.write_data(r#"id="run""#, &self.run(suite, summary))?;
                self.output.write_all(SCRIPT.as_bytes()).and_then(|()| self.output.flush())
            }
            _ => Ok(()),
        }
    }
}

fn millis(duration: Duration) -> f64 {
    duration.as_micros() as f64 / 1000.0
}

fn scenario(suite: &Suite, tried: Tried<'_>) -> Value {
    let case = suite.case(tried.test);
    let attempt = |attempt: &Attempt| {
        json!({
            "worker": attempt.worker, "startMs": millis(attempt.started), "durationMs": millis(attempt.duration()),
            "status": attempt.status.as_str(), "output": attempt.output, "entries": entries(&suite.table, Some(case), attempt),
        })
    };
    let header = &case.header;
    json!({
        "feature": suite.files[tried.test.file].title(), "rule": suite.origin(tried.test).rule.map(|rule| &rule.title.name),
        "path": &*header.path, "line": header.location.line, "keyword": header.keyword, "name": header.name,
        "tags": header.tags.iter().map(|tag| &**tag).collect::<Value>(),
        "status": tried.status_name(), "attempts": tried.attempts.iter().map(attempt).collect::<Value>(),
    })
}

fn entries(table: &StepTable, case: Option<&Case>, attempt: &Attempt) -> Vec<Value> {
    let is_shown = |entry: &&Entry| {
        matches!(entry.action, Action::Step(_) | Action::Hook(_))
            || !entry.outcome.is_passed()
            || !entry.attachments.is_empty()
    };
    attempt.entries.iter().filter(is_shown).map(|shown| entry(table, case, shown)).collect()
}

fn entry(table: &StepTable, case: Option<&Case>, entry: &Entry) -> Value {
    let (label, planned) = (Label::of(table, case, entry.action), step_of(case, entry.action));
    let (kind, function) = match (entry.action, planned.map(|planned| planned.resolution.matches())) {
        (Action::Hook(id), _) => ("hook", Some(table.hook(id).function)),
        (_, Some([only])) => ("step", Some(table.step(only.definition).function)),
        (_, Some(_)) => ("step", None),
        (_, None) => ("other", None),
    };
    let unresolved =
        planned.filter(|_| entry.outcome.status.is_failure()).and_then(|planned| resolution_text(table, planned));
    let details = entry
        .outcome
        .details
        .iter()
        .map(|it| json!({ "message": it.message, "place": it.place, "backtrace": it.backtrace }));
    let step = planned.map(|planned| &planned.step);
    json!({
        "kind": kind, "keyword": label.keyword, "text": label.text, "line": step.map(|step| step.line),
        "definition": function.map(|function| function.place.to_string()),
        "status": entry.outcome.status.as_str(), "durationMs": millis(entry.duration()),
        "table": step.and_then(|step| step.table()).map(|table| table.raw()),
        "docString": step.and_then(|step| step.doc_string()).map(|doc| json!({ "text": doc.text(), "mediaType": doc.media_type() })),
        "details": details.chain(unresolved.map(|text| json!({ "message": text, "place": null, "backtrace": null }))).collect::<Value>(),
        "attachments": entry.attachments.iter().map(attachment).collect::<Value>(),
    })
}

fn attachment(Attachment { content, media_type, file_name }: &Attachment) -> Value {
    let (text, bytes) = match content {
        Content::Text(text) => (Some(text), None),
        Content::Bytes(_) => (None, Some(base64(content))),
    };
    json!({ "mediaType": media_type, "fileName": file_name, "text": text, "base64": bytes })
}
