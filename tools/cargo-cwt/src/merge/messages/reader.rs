//! Gathers a file's messages, one by one, into its runs.

use std::collections::HashMap;
use std::sync::Arc;

use cwt_core::diagnostic::Diagnostic;
use cwt_core::plan::Action;
use cwt_core::source::Source;
use cwt_core::step_table::HookId;
use cwt_plan::Identity;
use cwt_reports::fields::{first_note, numbers_in, time};
use cwt_reports::notes::{MEDIA_TYPE, Note};
use cwt_results::record::Attempt;
use cwt_results::saved::{Definitions, SavedEnding, SavedPlan, VERSION, source_id};
use serde::Deserialize;
use serde_json::Value;

use super::foreign;
use super::glue::{self, Ids};
use super::json::{Message, items, text};
use super::legacy::{self, OldProvenance};
use super::tries::Tries;
use crate::merge::stream::{SavedRun, Stream};

#[derive(Default)]
pub struct Reader {
    stream: Stream,
    ids: Ids,
    /// In a stream with no notes, the position of each test in the plan, by the id of its `testCase`.
    foreign_positions: Option<HashMap<String, usize>>,
    /// In cwt's own stream, the position of each of the current run's tests, by its file and its place in that.
    positions: HashMap<(usize, usize), usize>,
    /// Under nextest thousands of runs have the same definitions, so each set is kept once.
    definitions: Vec<Arc<Definitions>>,
    last_definitions: HashMap<Identity, Arc<Definitions>>,
    /// For each run whose note has version 1.
    old: Vec<OldProvenance>,
    /// The text of each pickle's step by its id. Only a plan that has no glue needs them.
    step_texts: HashMap<String, String>,
    has_start: bool,
    tries: Tries,
    noted_ending: Option<SavedEnding>,
}

impl Reader {
    /// A reader for these messages, which have none of cwt's notes.
    pub fn of_foreign(messages: &[Message]) -> Result<Self, String> {
        let mut reader = Self { foreign_positions: Some(HashMap::new()), ..Self::default() };
        if let Some(mut found) = foreign::plan(messages)? {
            legacy::add_selections(&mut found.run.plan, &OldProvenance::default());
            reader.stream.runs.push(found.run);
            reader.ids = Ids::Listed(found.numbers);
            reader.foreign_positions = Some(found.positions);
        }
        Ok(reader)
    }

    fn is_foreign(&self) -> bool {
        self.foreign_positions.is_some()
    }

    pub fn take(&mut self, Message { kind, fields, .. }: &Message) -> Result<(), Diagnostic> {
        let is_start = kind == if self.is_foreign() { "testRunStarted" } else { "meta" };
        if is_start && std::mem::replace(&mut self.has_start, true) {
            let problem = Diagnostic::error("a second run starts here");
            return Err(problem.help("give each run's stream as a file of its own"));
        }
        let is_of_run = || fields["testStepId"].is_null() && fields["testRunHookStartedId"].is_null();
        let note = match kind.as_str() {
            _ if self.is_foreign() => None,
            "meta" => first_note(fields),
            "attachment" if fields["mediaType"] == MEDIA_TYPE && is_of_run() => fields["body"].as_str(),
            _ => None,
        };
        let taken = match note {
            Some(text) => self.read_note(text).map(|note| self.take_note(note)).map_err(Diagnostic::error)?,
            None => self.take_plain(kind, fields),
        };
        taken.ok_or_else(|| Diagnostic::error(format!("this `{kind}` does not fit the messages before it")))
    }

    /// `is_torn` says that the file ends inside a message.
    pub fn finish(mut self, name: &str, is_torn: bool) -> Stream {
        legacy::add_doubts(&mut self.stream.runs, &self.old, name);
        // A scenario that has started and not finished would otherwise count by its earlier tries.
        let is_whole = !is_torn && self.tries.have_all_finished();
        Stream { name: name.to_owned(), ending: self.stream.ending.filter(|_| is_whole), ..self.stream }
    }

    /// `None` means that the message does not fit.
    fn take_plain(&mut self, kind: &str, message: &Value) -> Option<()> {
        match kind {
            "source" => {
                let source = Source::restored(message["uri"].as_str()?, message["data"].as_str()?.to_owned());
                self.stream.sources.insert(source_id(&source), source);
            }
            "pickle" if self.is_foreign() || !self.old.is_empty() => {
                let steps = items(&message["steps"]).iter();
                self.step_texts
                    .extend(steps.map(|step| (text(&step["id"]).to_owned(), text(&step["text"]).to_owned())));
            }
            "testCase" => self.take_test_case(message)?,
            "testRunFinished" => {
                let mut ending = self.noted_ending.take().unwrap_or_default();
                ending.ended = time(&message["timestamp"])?;
                ending.is_success = message["success"].as_bool()?;
                if self.is_foreign() && !ending.is_success {
                    let reason = message["message"].as_str().or(message["exception"]["message"].as_str());
                    ending.faults.extend(reason.map(String::from));
                }
                self.stream.ending = Some(ending);
            }
            _ => self.tries.take(kind, message, &self.ids, self.stream.runs.last_mut())?,
        }
        Some(())
    }

    fn take_test_case(&mut self, message: &Value) -> Option<()> {
        let id = message["id"].as_str()?;
        let position = match &self.foreign_positions {
            Some(positions) => *positions.get(id)?,
            None => *self.positions.get(&numbers_in(&message["id"])?)?,
        };
        let run = self.stream.runs.last_mut()?;
        run.has_started = true;
        let test = run.plan.tests.get_mut(position)?;
        if test.glue.is_none() {
            test.glue = Some(glue::read(message, &self.ids, &self.step_texts)?);
        }
        let mut steps = 0..;
        let action = |step: &Value| {
            let action = match &step["hookId"] {
                Value::Null => Action::Step(steps.next()?),
                hook => Action::Hook(HookId(self.ids.find(hook)?.1)),
            };
            Some((step["id"].as_str()?.to_owned(), action))
        };
        let actions = message["testSteps"].as_array()?.iter().map(action).collect::<Option<_>>()?;
        self.tries.add_case(id, position, actions);
        Some(())
    }

    fn read_note(&mut self, text: &str) -> Result<Note, String> {
        let damaged = |error| format!("cwt's own data is damaged: {error}");
        let (version, json): (u32, Value) = serde_json::from_str(text).map_err(damaged)?;
        if !(1..=VERSION).contains(&version) {
            return Err(format!("cwt's own data has version {version}, which needs a newer cargo-cwt"));
        }
        let mut note = Note::deserialize(&json).map_err(damaged)?;
        if let (1, Note::Run { plan, .. }) = (version, &mut note) {
            let old = OldProvenance::in_note(&json).map_err(damaged)?;
            legacy::add_selections(plan, &old);
            self.old.push(old);
        }
        Ok(note)
    }

    fn take_note(&mut self, note: Note) -> Option<()> {
        match note {
            Note::Run { plan, definitions } => {
                let mut tests: Vec<_> = plan.tests.iter().enumerate().collect();
                tests.sort_by_key(|(_, test)| (test.file, test.entry, test.line));
                let files = tests.chunk_by(|(_, one), (_, other)| one.file == other.file);
                let numbered = files.flat_map(|tests| tests.iter().enumerate());
                self.positions = numbered.map(|(case, (position, test))| ((test.file, case), *position)).collect();
                let definitions = self.definitions_of(&plan, definitions)?;
                self.stream.runs.push(SavedRun::new(plan, definitions));
            }
            Note::Attempt { mut attempt, attached } => {
                let plain = self.stream.runs.last_mut()?.attempts.get_mut(self.tries.last_finished?)?.last_mut()?;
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

    /// nextest's processes leave out the definitions that an earlier one has noted.
    fn definitions_of(&mut self, plan: &SavedPlan, noted: Vec<Definitions>) -> Option<Vec<Arc<Definitions>>> {
        let identities = plan.suites.iter().map(|suite| &suite.provenance.identity);
        if noted.is_empty() {
            return identities.map(|identity| self.last_definitions.get(identity).cloned()).collect();
        }
        let noted: Vec<_> = noted.into_iter().map(|it| self.share(it)).collect();
        for (identity, definitions) in identities.zip(&noted) {
            // A process has no definitions for a suite that it does not need.
            if **definitions != Definitions::default() || !self.last_definitions.contains_key(identity) {
                self.last_definitions.insert(identity.clone(), Arc::clone(definitions));
            }
        }
        Some(noted)
    }

    fn share(&mut self, definitions: Definitions) -> Arc<Definitions> {
        let place = self.definitions.iter().position(|known| **known == definitions).unwrap_or_else(|| {
            self.definitions.push(Arc::new(definitions));
            self.definitions.len() - 1
        });
        Arc::clone(&self.definitions[place])
    }
}
