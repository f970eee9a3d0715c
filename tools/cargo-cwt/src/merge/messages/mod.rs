//! Reads a Messages stream.
//!
//! cwt's own streams start with a note that has their plan. For any other, `foreign` works one out. The results are
//! read in the same way from both.

mod foreign;
mod results;

use std::collections::HashMap;
use std::sync::Arc;

use cwt_core::diagnostic::Diagnostic;
use cwt_core::plan::Action;
use cwt_core::source::Source;
use cwt_core::step_table::HookId;
use cwt_reports::fields::{first_note, numbers_in, time};
use cwt_reports::notes::{MEDIA_TYPE, Note};
use cwt_results::record::Attempt;
use cwt_results::saved::{SavedEnding, SavedRun, Stream, VERSION, source_id};
use serde_json::Value;

use self::foreign::Foreign;
use self::results::Running;

/// A message, and the name of its kind.
type Message = (String, Value);

pub fn read(name: String, text: &str) -> Result<Stream, Diagnostic> {
    let lines: Vec<_> =
        (1..).zip(text.trim_start_matches('\u{feff}').lines()).filter(|(_, it)| !it.trim().is_empty()).collect();
    let at = |number: usize, reason: &str| Diagnostic::error(format!("{name}:{number}: {reason}"));
    let (mut numbers, mut messages, mut is_torn) = (Vec::new(), Vec::new(), false);
    for (position, (number, line)) in lines.iter().enumerate() {
        match serde_json::from_str::<Value>(line) {
            Ok(Value::Object(envelope)) => {
                numbers.extend(std::iter::repeat_n(*number, envelope.len()));
                messages.extend(envelope);
            }
            Err(error) if error.is_eof() && position + 1 == lines.len() => is_torn = true,
            _ => {
                return Err(
                    at(*number, "this is no Cucumber message").help("give files that `--report message:FILE` wrote")
                );
            }
        }
    }
    let mut reader = Reader::default();
    let is_own = messages.first().is_some_and(|(kind, meta)| kind == "meta" && first_note(meta).is_some());
    if !is_own {
        if let Some(position) =
            (messages.iter().enumerate()).filter(|(_, (kind, _))| kind == "testRunStarted").map(|it| it.0).nth(1)
        {
            return Err(
                at(numbers[position], "a second run starts here").help("give each run's stream as a file of its own")
            );
        }
        let (run, foreign) =
            Foreign::plan(&messages).map_err(|reason| Diagnostic::error(format!("{name}: {reason}")))?;
        reader.stream.runs.extend(run);
        reader.foreign = Some(foreign);
    }
    for (number, (kind, message)) in numbers.iter().zip(&messages) {
        let note = match kind.as_str() {
            "meta" => first_note(message),
            "attachment" if message["mediaType"] == MEDIA_TYPE && message["testStepId"].is_null() => {
                message["body"].as_str().filter(|_| is_own && message["testRunHookStartedId"].is_null())
            }
            _ => None,
        };
        if kind == "meta" && !reader.stream.runs.is_empty() && is_own {
            return Err(at(*number, "a second run starts here").help("give each run's stream as a file of its own"));
        }
        let taken = match note {
            Some(note) => reader.take_note(read_note(note).map_err(|reason| at(*number, &reason))?),
            None => reader.take(kind, message),
        };
        taken.ok_or_else(|| at(*number, &format!("this `{kind}` does not fit the messages before it")))?;
    }
    // A scenario that has started and not finished would otherwise count by its earlier tries.
    let is_whole = !is_torn && reader.running.is_empty();
    Ok(Stream { name, ending: reader.stream.ending.filter(|_| is_whole), ..reader.stream })
}

fn read_note(text: &str) -> Result<Note, String> {
    let damaged = |error| format!("cwt's own data is damaged: {error}");
    match serde_json::from_str(text).map_err(damaged)? {
        (VERSION, note) => serde_json::from_value(note).map_err(damaged),
        (version, _) => Err(format!("cwt's own data has version {version}, which needs a newer cargo-cwt")),
    }
}

/// A `testCase`.
struct TestCase {
    position: usize,
    /// What each of its test steps is, by id.
    actions: HashMap<String, Action>,
}

#[derive(Default)]
struct Reader {
    stream: Stream,
    foreign: Option<Foreign>,
    /// In cwt's own stream, the position of each of the current run's tests, by its file and its place in that.
    positions: HashMap<(usize, usize), usize>,
    cases: HashMap<String, Arc<TestCase>>,
    /// The tries and run hooks that have started, by id.
    running: HashMap<String, Running>,
    last_finished: Option<usize>,
    noted_ending: Option<SavedEnding>,
}

impl Reader {
    /// Gives nothing if the message does not fit.
    fn take(&mut self, kind: &str, message: &Value) -> Option<()> {
        match kind {
            "source" => {
                let source = Source::new(message["uri"].as_str()?, message["data"].as_str()?.to_owned());
                self.stream.sources.insert(source_id(&source), source);
            }
            "testCase" => self.test_case(message)?,
            "testRunFinished" => {
                let mut ending = self.noted_ending.take().unwrap_or_default();
                (ending.ended, ending.is_success) = (time(&message["timestamp"])?, message["success"].as_bool()?);
                if self.foreign.is_some() && !ending.is_success {
                    let reason = message["message"].as_str().or(message["exception"]["message"].as_str());
                    ending.faults.extend(reason.map(String::from));
                }
                self.stream.ending = Some(ending);
            }
            _ => self.take_result(kind, message)?,
        }
        Some(())
    }

    /// The suite and the number of a hook.
    fn hook(&self, id: &Value) -> Option<(usize, HookId)> {
        match &self.foreign {
            Some(foreign) => Some((0, *foreign.hooks.get(id.as_str()?)?)),
            None => numbers_in(id).and_then(|(suite, hook)| Some((suite, HookId(hook.try_into().ok()?)))),
        }
    }

    fn test_case(&mut self, message: &Value) -> Option<()> {
        let id = message["id"].as_str()?;
        let position = match &self.foreign {
            Some(foreign) => *foreign.positions.get(id)?,
            None => *self.positions.get(&numbers_in(&message["id"])?)?,
        };
        let mut steps = 0..;
        let action = |step: &Value| {
            let action = match &step["hookId"] {
                Value::Null => Action::Step(steps.next()?),
                hook => Action::Hook(self.hook(hook)?.1),
            };
            Some((step["id"].as_str()?.to_owned(), action))
        };
        let actions = message["testSteps"].as_array()?.iter().map(action).collect::<Option<_>>()?;
        self.cases.insert(id.to_owned(), Arc::new(TestCase { position, actions }));
        self.stream.runs.last_mut()?.has_started = true;
        Some(())
    }

    fn take_note(&mut self, note: Note) -> Option<()> {
        match note {
            Note::Run { plan, definitions } => {
                let mut tests: Vec<_> = plan.tests.iter().enumerate().collect();
                tests.sort_by_key(|(_, test)| (test.file, test.line));
                let files = tests.chunk_by(|(_, one), (_, other)| one.file == other.file);
                let numbered = files.flat_map(|tests| tests.iter().enumerate());
                self.positions = numbered.map(|(case, (position, test))| ((test.file, case), *position)).collect();
                self.stream.runs.push(SavedRun::new(plan, definitions.into_iter().map(Arc::new).collect()));
            }
            Note::Attempt { mut attempt, attached } => {
                let plain = self.stream.runs.last_mut()?.attempts.get_mut(self.last_finished?)?.last_mut()?;
                let mut attachments = std::mem::take(&mut plain.actions).into_iter().flat_map(|it| it.attachments);
                for (result, count) in attempt.actions.iter_mut().zip(attached) {
                    result.attachments.extend(attachments.by_ref().take(count));
                }
                *plain = Attempt { number: plain.number, ..attempt };
            }
            Note::RunHooks { suite, hooks } => {
                let run = self.stream.runs.last_mut()?;
                let told = hooks.actions.iter().filter(|result| matches!(result.action, Action::Hook(_))).count();
                run.run_hooks.truncate(run.run_hooks.len().checked_sub(told)?);
                run.add_run_hooks(suite, hooks);
            }
            Note::Ending(ending) => self.noted_ending = Some(ending),
        }
        Some(())
    }
}
