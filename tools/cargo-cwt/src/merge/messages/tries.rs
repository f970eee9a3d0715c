//! Reads the messages of what has run.

use std::collections::HashMap;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use cwt_core::attachment::{Attached, Content};
use cwt_core::outcome::{Cause, Detail, Outcome, Status};
use cwt_core::plan::Action;
use cwt_core::step_table::HookId;
use cwt_reports::fields::time;
use cwt_results::record::{ActionResult, Attempt};
use serde_json::Value;

use super::glue::Ids;
use crate::merge::stream::SavedRun;

/// A `testCase`.
struct TestCase {
    /// That of its test in the plan.
    position: usize,
    /// What each of its test steps is, by id.
    actions: HashMap<String, Action>,
}

/// A try or a run hook that has started.
struct Running {
    attempt: Attempt,
    /// `None` for a run hook.
    case: Option<Arc<TestCase>>,
    suite: usize,
}

/// Puts each try and run hook together, and adds it to its run when it has finished.
#[derive(Default)]
pub struct Tries {
    /// These two are by id.
    cases: HashMap<String, Arc<TestCase>>,
    running: HashMap<String, Running>,
    /// The number, from 1, that each worker of another Cucumber gets.
    workers: HashMap<String, usize>,
    /// The position of the test whose try was the last to finish.
    pub last_finished: Option<usize>,
}

impl Tries {
    pub fn add_case(&mut self, id: &str, position: usize, actions: HashMap<String, Action>) {
        self.cases.insert(id.to_owned(), Arc::new(TestCase { position, actions }));
    }

    pub fn have_all_finished(&self) -> bool {
        self.running.is_empty()
    }

    /// Passes over the kinds of message that are no results. `None` means that the message does not fit.
    pub fn take(&mut self, kind: &str, message: &Value, ids: &Ids, run: Option<&mut SavedRun>) -> Option<()> {
        let started = run.as_ref().map(|run| run.plan.started);
        let now = || Some(time(&message["timestamp"])?.saturating_sub(started?));
        let owner = || message["testCaseStartedId"].as_str().or(message["testRunHookStartedId"].as_str());
        match kind {
            "testRunHookStarted" => {
                let (suite, hook) = ids.find(&message["hookId"])?;
                let mut attempt = Attempt::new(now()?);
                attempt.running = Some(ActionResult::new(Action::Hook(HookId(hook)), Status::Passed, now()?));
                self.running.insert(message["id"].as_str()?.to_owned(), Running { attempt, case: None, suite });
            }
            "testRunHookFinished" => {
                let Running { mut attempt, suite, .. } = self.running.remove(owner()?)?;
                end_action(&mut attempt, &message["result"])?;
                run?.add_run_hooks(suite, attempt);
            }
            "testCaseStarted" => {
                let case = Some(Arc::clone(self.cases.get(message["testCaseId"].as_str()?)?));
                let worker = message["workerId"].as_str().map_or(0, |id| match ids {
                    Ids::Numbered => id.parse().unwrap_or_default(),
                    Ids::Listed(_) => {
                        let next = self.workers.len() + 1;
                        *self.workers.entry(id.to_owned()).or_insert(next)
                    }
                });
                let attempt = Attempt { worker, ..Attempt::new(now()?) };
                self.running.insert(message["id"].as_str()?.to_owned(), Running { attempt, case, suite: 0 });
            }
            "testStepStarted" => {
                let Running { attempt, case, .. } = self.running.get_mut(owner()?)?;
                let action = *case.as_ref()?.actions.get(message["testStepId"].as_str()?)?;
                attempt.running = Some(ActionResult::new(action, Status::Passed, now()?));
            }
            "attachment" | "externalAttachment" => {
                // cwt's reports have no place for an attachment of the run as a whole.
                let Some(Running { attempt, .. }) = owner().and_then(|id| self.running.get_mut(id)) else {
                    return Some(());
                };
                if let Some(result) = attempt.running.as_mut().or(attempt.actions.last_mut()) {
                    result.attachments.push(attachment(message)?);
                }
            }
            "testStepFinished" => end_action(&mut self.running.get_mut(owner()?)?.attempt, &message["testStepResult"])?,
            "testCaseFinished" => {
                let Running { mut attempt, case, .. } = self.running.remove(owner()?)?;
                let TestCase { position, actions } = &*case?;
                (attempt.actions.len() == actions.len()).then_some(())?;
                if !actions.values().any(|action| matches!(action, Action::Step(_))) {
                    attempt.status = attempt.status.max(Status::Skipped);
                }
                let tries = run?.attempts.get_mut(*position)?;
                tries.push(Attempt { number: tries.len() as u32, ended: now()?, ..attempt });
                self.last_finished = Some(*position);
            }
            _ => {}
        }
        Some(())
    }
}

fn end_action(attempt: &mut Attempt, result: &Value) -> Option<()> {
    let status = match result["status"].as_str()? {
        "PASSED" => Status::Passed,
        "SKIPPED" => Status::Skipped,
        "PENDING" => Status::Pending,
        "UNDEFINED" => Status::Undefined,
        "AMBIGUOUS" => Status::Ambiguous,
        _ => Status::Failed,
    };
    let ended = attempt.running.as_ref()?.started + time(&result["duration"])?;
    attempt.end_action(Outcome { status, details: detail(result).into_iter().collect() }, ended);
    Some(())
}

fn detail(result: &Value) -> Option<Detail> {
    use Cause::*;
    let exception = &result["exception"];
    let message = exception["message"].as_str().or(result["message"].as_str()).or(exception["type"].as_str())?;
    let causes = [Panic, Check, Comparison, Argument, SetUp, Note, Timeout, Interrupted, Crash, Mismatch];
    let cause = causes.into_iter().find(|cause| exception["type"] == cause.as_str()).unwrap_or(Error);
    let trace = exception["stackTrace"].as_str().unwrap_or_default();
    // cwt writes the message, then the place and the backtrace. Another Cucumber's trace is kept as it is.
    let (place, backtrace) = match trace.strip_prefix(message.trim_end()) {
        Some(rest) => match rest.split_once("\nbacktrace:\n  ") {
            Some((place, frames)) => (place.strip_prefix("\nat "), frames.replace("\n  ", "\n")),
            None if rest.starts_with("\nat ") => (rest.strip_prefix("\nat "), String::new()),
            None => (None, rest.trim().to_owned()),
        },
        None => (None, trace.to_owned()),
    };
    let backtrace = Some(backtrace).filter(|frames| !frames.is_empty());
    Some(Detail { place: place.map(String::from), backtrace, ..Detail::new(cause, message) })
}

fn attachment(message: &Value) -> Option<Attached> {
    if let (Some(url), None) = (message["url"].as_str(), message["body"].as_str()) {
        return Some(cwt_core::attachment::Attachment::link(url).into());
    }
    let body = message["body"].as_str()?;
    let content = match message["contentEncoding"].as_str()? {
        "BASE64" => Content::Bytes(STANDARD.decode(body).ok()?),
        _ => Content::Text(body.to_owned()),
    };
    let file_name = message["fileName"].as_str().map(String::from);
    Some(Attached { content, media_type: message["mediaType"].as_str()?.to_owned(), file_name })
}
