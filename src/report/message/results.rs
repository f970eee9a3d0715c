//! The messages of what has run.

use std::io;

use cwt_core::attachment::{Attachment, Content};
use cwt_core::outcome::Status;
use cwt_core::plan::Action;
use serde_json::{Value, json};

use super::{Messages, duration};
use crate::record::{Attempt, Entry};
use crate::report::describe::{base64, cucumber_status, detail_text, folded};
use crate::report::{Snippets, Tried};
use crate::suite::Suite;

fn result(entry: &Entry) -> Value {
    let (status, details) = (cucumber_status(entry.outcome.status), &entry.outcome.details);
    let mut result = json!({ "status": status.as_str().to_uppercase(), "duration": duration(entry.duration()) });
    if let Some(first) = details.first() {
        let whole = details.iter().map(detail_text).collect::<Vec<_>>().join("\n");
        let message = details.iter().map(|detail| detail.message.as_str()).collect::<Vec<_>>().join("\n");
        result["exception"] = json!({ "type": format!("{:?}", first.cause), "message": message, "stackTrace": whole });
        result["message"] = whole.into();
    }
    result
}

impl Messages {
    /// `owner` holds the ids of the step or run hook.
    fn attachments(&mut self, entry: &Entry, owner: &Value) -> io::Result<()> {
        for Attachment { content, media_type, file_name } in &entry.attachments {
            let mut message = owner.clone();
            let (encoding, body) = match content {
                Content::Text(text) => ("IDENTITY", text.clone()),
                Content::Bytes(_) => ("BASE64", base64(content)),
            };
            message["body"] = body.into();
            message["contentEncoding"] = encoding.into();
            message["mediaType"] = json!(media_type);
            message["fileName"] = json!(file_name);
            message["timestamp"] = self.timestamp(entry.ended);
            self.write("attachment", message)?;
        }
        Ok(())
    }

    pub(super) fn run_hooks(&mut self, hooks: &Attempt) -> io::Result<()> {
        for entry in &hooks.entries {
            let Action::Hook(hook) = entry.action else { continue };
            self.run_hooks += 1;
            let id = format!("{}-run-hook-{}", self.run, self.run_hooks);
            let started = json!({ "id": id, "testRunStartedId": self.run, "hookId": self.hook_id(hook), "timestamp": self.timestamp(entry.started) });
            self.write("testRunHookStarted", started)?;
            self.attachments(entry, &json!({ "testRunHookStartedId": id }))?;
            self.write("testRunHookFinished", json!({ "testRunHookStartedId": id, "result": result(entry), "timestamp": self.timestamp(entry.ended) }))?;
        }
        Ok(())
    }

    pub(super) fn attempts(&mut self, suite: &Suite, Tried { test, attempts }: Tried<'_>) -> io::Result<()> {
        let (case, case_id) = (suite.case(test), self.case_id(test));
        for attempt in attempts {
            let id = format!("{case_id}-try-{}", attempt.number);
            self.write("testCaseStarted", json!({
                "id": id, "testCaseId": case_id, "attempt": attempt.number,
                "workerId": (attempt.worker > 0).then(|| attempt.worker.to_string()), "timestamp": self.timestamp(attempt.started),
            }))?;
            let mut entries = folded(attempt);
            if let Some(last) = entries.last_mut().filter(|_| !attempt.output.is_empty()) {
                last.attachments.push(Attachment::text(&attempt.output, Attachment::LOG));
            }
            for (number, entry) in entries.iter().enumerate() {
                let mut step = json!({ "testCaseStartedId": id, "testStepId": format!("{case_id}-{number}"), "timestamp": self.timestamp(entry.started) });
                self.write("testStepStarted", step.clone())?;
                self.attachments(entry, &step)?;
                if let (Action::Step(position), Status::Undefined) = (entry.action, entry.outcome.status) {
                    let mut snippets = Snippets::default();
                    snippets.add(&case.steps[position as usize]);
                    let snippets: Value = snippets
                        .functions(&suite.table)
                        .iter()
                        .map(|code| json!({ "language": "rust", "code": code }))
                        .collect();
                    let pickle_step = self.files[test.file].pickle_step(case, position as usize);
                    self.write("suggestion", json!({ "id": format!("{id}-suggestion-{number}"), "pickleStepId": pickle_step, "snippets": snippets }))?;
                }
                step["timestamp"] = self.timestamp(entry.ended);
                step["testStepResult"] = result(entry);
                self.write("testStepFinished", step)?;
            }
            let will_be_retried = (attempt.number as usize + 1) < attempts.len();
            self.write("testCaseFinished", json!({ "testCaseStartedId": id, "willBeRetried": will_be_retried, "timestamp": self.timestamp(attempt.ended) }))?;
        }
        Ok(())
    }
}
