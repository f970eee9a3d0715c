//! `--report json`: the classic Cucumber JSON. Each feature is written when its last scenario ends.

use std::collections::HashMap;
use std::io::{self, Write};

use cwt_core::attachment::Attachment;
use cwt_core::gherkin::ast::Tag;
use cwt_core::outcome::{Outcome, Status};
use cwt_core::plan::{Action, Case, PlannedStep};
use cwt_core::step_table::{Capture, StepTable};
use serde_json::{Value, json};

use super::describe::{base64, cucumber_status, folded, reasons, run_faults, step_of, utf16_offset, without_nulls};
use super::{Output, Report, RunEvent, Tried};
use crate::record::Entry;
use crate::suite::Suite;

pub struct ClassicJson {
    output: Output,
    /// The scenarios so far of each file that has more to come.
    elements: HashMap<usize, Vec<Value>>,
    has_feature: bool,
}

impl ClassicJson {
    pub fn new(output: Output) -> Self {
        Self { output, elements: HashMap::new(), has_feature: false }
    }

    fn write_feature(&mut self, feature: Value) -> io::Result<()> {
        let separator = if std::mem::replace(&mut self.has_feature, true) { "," } else { "" };
        write!(self.output, "{separator}\n{}", without_nulls(feature))
    }

    fn add(&mut self, suite: &Suite, tried: Tried<'_>) -> io::Result<()> {
        let file = tried.test.file;
        let elements = self.elements.entry(file).or_default();
        elements.push(element(suite, tried));
        if elements.len() < suite.programs[file].cases.len() {
            return Ok(());
        }
        let title = &suite.origin(tried.test).feature.body.title;
        let mut feature = json!({
            "uri": &*suite.case(tried.test).header.path, "id": slug(&title.name), "keyword": title.keyword, "name": title.name,
            "description": title.description_text(), "line": title.location.line, "tags": tags(&title.tags),
        });
        feature["elements"] = self.elements.remove(&file).into();
        self.write_feature(feature)
    }
}

impl Report for ClassicJson {
    fn handle(&mut self, suite: &Suite, event: &RunEvent<'_>) -> io::Result<()> {
        match *event {
            RunEvent::Began => write!(self.output, "["),
            RunEvent::Scenario(tried) => self.add(suite, tried),
            RunEvent::Ended(summary) => {
                let faults = run_faults(&suite.table, summary);
                if !faults.is_empty() {
                    self.write_feature(feature_of_faults(&faults))?;
                }
                writeln!(self.output, "\n]").and_then(|()| self.output.flush())
            }
            _ => Ok(()),
        }
    }
}

fn slug(name: &str) -> String {
    name.to_lowercase().replace(char::is_whitespace, "-")
}

fn tags<'t>(tags: impl IntoIterator<Item = &'t Tag>) -> Value {
    tags.into_iter().map(|tag| json!({ "name": &*tag.name, "line": tag.location.line })).collect()
}

/// The format has only scenarios, so what fails a run outside them is shown as one.
fn feature_of_faults(faults: &[String]) -> Value {
    let step = |fault| json!({ "keyword": "* ", "name": "the run", "line": 1, "match": {}, "result": { "status": "failed", "duration": 0, "error_message": fault } });
    let steps: Value = faults.iter().map(step).collect();
    let scenario = json!({ "id": "the-run;faults", "keyword": "Scenario", "name": "Faults", "description": "", "line": 1, "type": "scenario", "steps": steps });
    json!({ "uri": "cwt", "id": "the-run", "keyword": "Feature", "name": "The run", "description": "", "line": 1, "elements": [scenario] })
}

fn element(suite: &Suite, tried: Tried<'_>) -> Value {
    let (case, origin) = (suite.case(tried.test), suite.origin(tried.test));
    let unrun = |action| Entry {
        action,
        started: Default::default(),
        ended: Default::default(),
        outcome: Outcome::of(Status::Skipped),
        attachments: Vec::new(),
    };
    let mut entries = tried.attempts.last().map_or_else(|| case.actions().map(unrun).collect(), folded);
    if let (Some(attempt), Some(last)) =
        (tried.attempts.last().filter(|attempt| !attempt.output.is_empty()), entries.last_mut())
    {
        last.attachments.push(Attachment::text(&attempt.output, "text/plain").named("output"));
    }
    let mut entries = entries.iter().map(|entry| step_or_hook(&suite.table, case, entry));
    let mut next = |count| entries.by_ref().take(count).collect::<Value>();
    json!({
        "id": format!("{};{};{}", slug(&origin.feature.body.title.name), slug(&case.header.name), case.header.location.line),
        "keyword": case.header.keyword, "name": case.header.name, "description": origin.scenario.title.description_text(),
        "line": case.header.location.line, "type": "scenario", "tags": tags(origin.tags().into_iter().flatten()),
        "before": next(case.before.len()), "steps": next(case.steps.len()), "after": next(case.after.len()),
    })
}

fn step_or_hook(table: &StepTable, case: &Case, entry: &Entry) -> Value {
    let mut value = match (step_of(Some(case), entry.action), entry.action) {
        (Some(planned), _) => step(table, planned),
        (None, Action::Hook(id)) => json!({ "match": { "location": table.hook(id).function.place.to_string() } }),
        (None, _) => json!({}),
    };
    let status = cucumber_status(entry.outcome.status);
    let message = Some(reasons(table, Some(case), entry).join("\n")).filter(|message| !message.is_empty());
    value["result"] =
        json!({ "status": status.as_str(), "duration": entry.duration().as_nanos() as u64, "error_message": message });
    if !entry.attachments.is_empty() {
        let embedding =
            |it: &Attachment| json!({ "mime_type": it.media_type, "data": base64(&it.content), "name": it.file_name });
        value["embeddings"] = entry.attachments.iter().map(embedding).collect();
    }
    value
}

fn step(table: &StepTable, PlannedStep { step, resolution, .. }: &PlannedStep) -> Value {
    let argument = |capture: &Capture| match *capture {
        Capture::Absent => json!({}),
        Capture::Plain { start, end } | Capture::Quoted { start, end } => {
            json!({ "val": &step.text[start as usize..end as usize], "offset": utf16_offset(&step.text, start as usize) })
        }
    };
    let found = match resolution.matches() {
        [only] => {
            json!({ "location": table.step(only.definition).function.place.to_string(), "arguments": only.captures.iter().map(argument).collect::<Value>() })
        }
        _ => json!({}),
    };
    json!({
        "keyword": step.keyword, "name": step.text(), "line": step.line, "match": found,
        "rows": step.table().map(|table| table.raw().iter().map(|cells| json!({ "cells": cells })).collect::<Value>()),
        "doc_string": step.doc_string().map(|doc| json!({ "value": doc.text(), "content_type": doc.media_type(), "line": doc.line() })),
    })
}
