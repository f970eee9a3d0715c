//! The messages of what has run.

use std::io;

use cwt_core::attachment::{Attached, Attachment, Content, LOG};
use cwt_core::outcome::Status;
use cwt_core::plan::Action;
use cwt_plan::Plan;
use cwt_results::record::{ActionResult, Attempt};

use super::notes::{self, Note, is_plain};
use super::state::Messages;
use super::wire::{self, Encoding, Envelope, write};
use crate::describe::{base64, bearer_of_output, detail_text, folded};
use crate::event::Tried;
use crate::undefined::remedies_for;

/// What an attachment belongs to.
#[derive(Clone, Copy)]
enum Owner<'a> {
    Step { case_started: &'a str, step: &'a str },
    RunHook(&'a str),
}

fn step_result(result: &ActionResult) -> wire::StepResult {
    let details = &result.outcome.details;
    let exception = details.first().map(|first| wire::Exception {
        r#type: first.cause.as_str(),
        message: details.iter().map(|detail| detail.message.as_str()).collect::<Vec<_>>().join("\n"),
        stack_trace: details.iter().map(detail_text).collect::<Vec<_>>().join("\n"),
    });
    let message = exception.as_ref().map(|exception| exception.stack_trace.clone());
    wire::StepResult { status: result.outcome.status.into(), duration: result.duration().into(), message, exception }
}

impl Messages {
    pub(super) fn note(&self, note: &Note, out: &mut String) -> io::Result<()> {
        write(&notes::attachment(&note.text()?, self.started), out)
    }

    fn attachments(&self, result: &ActionResult, owner: Owner<'_>, out: &mut String) -> io::Result<()> {
        let (test_case_started_id, test_step_id, test_run_hook_started_id) = match owner {
            Owner::Step { case_started, step } => (Some(case_started), Some(step), None),
            Owner::RunHook(id) => (None, None, Some(id)),
        };
        for Attached { content, media_type, file_name } in &result.attachments {
            let (content_encoding, body) = match content {
                Content::Text(text) => (Encoding::Identity, text),
                Content::Bytes(_) => (Encoding::Base64, &base64(content)),
            };
            let message = wire::Attachment {
                body,
                content_encoding,
                media_type,
                timestamp: self.timestamp(result.ended),
                file_name: file_name.as_deref(),
                test_case_started_id,
                test_step_id,
                test_run_hook_started_id,
            };
            write(&Envelope::Attachment(message), out)?;
        }
        Ok(())
    }

    pub(super) fn write_run_hooks(&mut self, suite: usize, hooks: &Attempt, out: &mut String) -> io::Result<()> {
        for result in &hooks.actions {
            let Action::Hook(hook) = result.action else { continue };
            self.run_hooks += 1;
            let id = &format!("{}-run-hook-{}", self.prefix, self.run_hooks);
            let (hook_id, timestamp) = (self.hook_id(suite, hook), self.timestamp(result.started));
            let started = wire::TestRunHookStarted { id, test_run_started_id: &self.run, hook_id, timestamp };
            write(&Envelope::TestRunHookStarted(started), out)?;
            self.attachments(result, Owner::RunHook(id), out)?;
            let timestamp = self.timestamp(result.ended);
            let finished =
                wire::TestRunHookFinished { test_run_hook_started_id: id, result: step_result(result), timestamp };
            write(&Envelope::TestRunHookFinished(finished), out)?;
        }
        if !is_plain(hooks) {
            self.note(&Note::RunHooks { suite, hooks: hooks.clone() }, out)?;
        }
        Ok(())
    }

    pub(super) fn attempts(&self, plan: &Plan, tried: Tried<'_>, out: &mut String) -> io::Result<()> {
        let test_case_id = &self.case_id(tried.test);
        for attempt in tried.attempts {
            let id = &format!("{test_case_id}-try-{}", attempt.number);
            let started = wire::TestCaseStarted {
                id,
                test_case_id,
                attempt: attempt.number,
                worker_id: (attempt.worker > 0).then(|| attempt.worker.to_string()),
                timestamp: self.timestamp(attempt.started),
            };
            write(&Envelope::TestCaseStarted(started), out)?;
            let mut results = folded(attempt);
            if let Some(last) = bearer_of_output(&mut results).filter(|_| !attempt.output.is_empty()) {
                last.attachments.push(Attachment::text(&attempt.output, LOG).into());
            }
            for (number, result) in results.iter().enumerate() {
                let step = &format!("{test_case_id}-{number}");
                let event = |at, test_step_result| wire::TestStepEvent {
                    test_case_started_id: id,
                    test_step_id: step,
                    timestamp: self.timestamp(at),
                    test_step_result,
                };
                write(&Envelope::TestStepStarted(event(result.started, None)), out)?;
                self.attachments(result, Owner::Step { case_started: id, step }, out)?;
                if let (Action::Step(position), Status::Undefined) = (result.action, result.outcome.status) {
                    write(&self.suggestion(plan, tried, position as usize, format!("{id}-suggestion-{number}")), out)?;
                }
                write(&Envelope::TestStepFinished(event(result.ended, Some(step_result(result)))), out)?;
            }
            let will_be_retried = (attempt.number as usize + 1) < tried.attempts.len();
            let timestamp = self.timestamp(attempt.ended);
            write(
                &Envelope::TestCaseFinished(wire::TestCaseFinished {
                    test_case_started_id: id,
                    will_be_retried,
                    timestamp,
                }),
                out,
            )?;
            if !is_plain(attempt) {
                self.note(&Note::attempt(attempt), out)?;
            }
        }
        Ok(())
    }

    fn suggestion(
        &self,
        plan: &Plan,
        Tried { test, case, .. }: Tried<'_>,
        position: usize,
        id: String,
    ) -> Envelope<'_> {
        let suite = plan.files[test.id.file].suite;
        let remedies = self.remedies[suite].get_or_init(|| remedies_for(plan, suite));
        let code = remedies.find(case.steps[position].step.text()).map(|number| remedies.get(number).text());
        let snippets = code.into_iter().map(|code| wire::Snippet { language: "rust", code });
        let pickle_step_id = self.files[test.id.file].pickle_step(case, position);
        Envelope::Suggestion(wire::Suggestion { id, pickle_step_id, snippets: snippets.collect() })
    }
}
