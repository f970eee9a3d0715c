//! A scenario with one change, and what comes of running it.

use std::sync::Arc;
use std::time::Duration;

use cwt_core::argument::Step;
use cwt_core::definition::Keyword;
use cwt_core::gherkin::KeywordType;
use cwt_core::gherkin::ast::{self, Document};
use cwt_core::outcome::{Cause, Outcome};
use cwt_core::plan::{Action, Case};
use cwt_core::source::{Location, Source};
use cwt_results::record::Attempt;
use cwt_vm::{Hooks, Resolver, compiler};
use serde::{Deserialize, Serialize};

use crate::engines::Script;

/// One run of a scenario that has passed.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Trial {
    /// The scenario's position in the plan.
    pub scenario: usize,
    /// `None` runs it unchanged, as a control.
    pub mutation: Option<Mutation>,
}

/// How a scenario is changed.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Mutation {
    /// The position of the `Then` that is on trial. The position after the last step adds one.
    pub position: usize,
    /// What that step says.
    pub content: Content,
    /// The position of an earlier step that is left out.
    pub left_out: Option<usize>,
}

/// All that a step says.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Content {
    pub text: String,
    /// No rows means no table.
    pub table: Vec<Vec<String>>,
    pub doc_string: Option<String>,
    pub media_type: String,
}

/// What a worker is told of a trial.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Instructions {
    pub mutation: Option<Mutation>,
    /// The longest that a step with `within` waits.
    pub patience: Duration,
}

/// What has become of the step that was on trial, or of a control as a whole.
#[derive(Debug, Clone, PartialEq)]
pub enum Verdict {
    /// Its own code has failed, at this place.
    Failed(Option<String>),
    /// It has passed, and nothing else has gone wrong.
    Passed,
    /// It has passed, and then something else has failed with this message.
    PassedAlone(String),
    /// It has run out of time or crashed, so it has neither passed nor failed a check.
    Stuck,
    /// Its arguments did not convert, or it has skipped.
    Refused,
    /// Something else has failed first, with this message.
    Blocked(String),
}

impl Content {
    pub fn of(step: &Step) -> Self {
        Self {
            text: step.text().to_owned(),
            table: step.table().map_or_else(Vec::new, |table| table.raw().to_vec()),
            doc_string: step.doc_string().map(|doc_string| doc_string.text().to_owned()),
            media_type: step.doc_string().and_then(|it| it.media_type()).unwrap_or_default().to_owned(),
        }
    }

    fn into_step(self, line: u32, keyword: &'static str, keyword_type: KeywordType) -> ast::Step {
        let location = Location { line, column: 1 };
        let row = |cells: Vec<String>| ast::Row {
            location,
            cells: cells.into_iter().map(|value| ast::Cell { location, value }).collect(),
            has_trailing_text: false,
        };
        let doc_string = self.doc_string.map(|content| ast::DocString {
            location,
            last_line: line,
            delimiter: String::new(),
            media_type: self.media_type,
            content,
            as_written: String::new().into(),
            has_odd_line: false,
        });
        let table = self.table.into_iter().map(row).collect();
        ast::Step {
            location,
            keyword,
            keyword_type,
            text: self.text.into(),
            table,
            doc_string: doc_string.map(Box::new),
        }
    }
}

impl Mutation {
    /// Compiles the changed scenario, and hands it to `run`.
    pub fn with_script(&self, case: &Case, resolver: &Resolver, run: &mut dyn FnMut(Script<'_>)) {
        const IS_SMALL: &str = "one scenario without examples expands to nothing more";
        let document = &self.apply(case);
        let entries = compiler::entries(document).expect(IS_SMALL);
        let program = &compiler::compile(document, &entries, resolver, Hooks::ALL).expect(IS_SMALL);
        run(Script { document: &|| document, program, case: &program.cases[0], hooks: Hooks::ALL });
    }

    /// A file that has only the changed scenario. Both engines run it as they run any other.
    fn apply(&self, case: &Case) -> Document {
        let header = &case.header;
        let mut steps = Vec::new();
        for (position, planned) in case.steps.iter().enumerate().filter(|(it, _)| Some(*it) != self.left_out) {
            // An `And` keeps its meaning, whichever step is left out above it.
            let keyword_type = match planned.keyword {
                Some(Keyword::Given) => KeywordType::Context,
                Some(Keyword::When) => KeywordType::Action,
                Some(Keyword::Then) => KeywordType::Outcome,
                None => KeywordType::Unknown,
            };
            let content = if position == self.position { self.content.clone() } else { Content::of(&planned.step) };
            steps.push(content.into_step(planned.step.line(), planned.written_keyword(), keyword_type));
        }
        if self.position == case.steps.len() {
            steps.push(self.content.clone().into_step(header.location.line, "Then ", KeywordType::Outcome));
        }
        let title = |name: &str, tags: &[Arc<str>]| ast::Title {
            location: header.location,
            keyword: header.keyword,
            name: name.to_owned(),
            tags: tags.iter().map(|name| ast::Tag { location: header.location, name: Arc::clone(name) }).collect(),
            description: Vec::new(),
        };
        let (feature_tags, own_tags) = header.tags.split_at(header.feature.tags().count());
        let scenarios = vec![ast::Scenario { title: title(&header.name, own_tags), steps, examples: Vec::new() }];
        let section = |title, scenarios| ast::Section { title, background: None, scenarios };
        let (scenarios, rules) = match &header.rule {
            Some(rule) => (Vec::new(), vec![section(title(rule, &[]), scenarios)]),
            None => (scenarios, Vec::new()),
        };
        let body = section(title(header.feature.name(), feature_tags), scenarios);
        Document {
            source: Source::new(&header.path, String::new()),
            dialect: cwt_core::gherkin::Dialect::english(),
            feature: Some(ast::Feature { body, rules }),
            comments: Vec::new(),
            markdown_prose: Vec::new(),
        }
    }
}

impl Trial {
    /// How many steps it runs, if its scenario has this many.
    pub fn step_count(&self, unchanged: usize) -> usize {
        self.mutation
            .as_ref()
            .map_or(unchanged, |it| unchanged.max(it.position + 1) - usize::from(it.left_out.is_some()))
    }

    /// `has_strays` says that test code has failed on another thread meanwhile, which would have failed a real run.
    pub fn judge(&self, attempt: &Attempt, has_strays: bool) -> Verdict {
        let step =
            self.mutation.as_ref().map(|it| Action::Step((it.position - usize::from(it.left_out.is_some())) as u32));
        let Some(first) = attempt.actions.iter().position(|result| !result.outcome.is_passed()) else {
            return if has_strays {
                Verdict::PassedAlone("a check on another thread".to_owned())
            } else {
                Verdict::Passed
            };
        };
        let outcome = &attempt.actions[first].outcome;
        let message = outcome.details.first().and_then(|detail| detail.message.lines().next());
        let message = message.unwrap_or(outcome.status.as_str()).to_owned();
        match attempt.actions[..=first].iter().position(|result| Some(result.action) == step) {
            None => Verdict::Blocked(message),
            Some(position) if position < first => Verdict::PassedAlone(message),
            Some(_) => of_failure(outcome),
        }
    }
}

impl Verdict {
    /// Whether the step itself has passed.
    pub fn is_pass(&self) -> bool {
        matches!(self, Self::Passed | Self::PassedAlone(_))
    }
}

/// How std's errors for a number that will not convert read, whether a step unwraps or returns them.
const CONVERSION_ERRORS: [&str; 5] =
    ["ParseIntError", "ParseFloatError", "TryFromIntError", "invalid digit found in string", "to fit in target type"];

fn of_failure(outcome: &Outcome) -> Verdict {
    let first = |causes: &[Cause]| outcome.details.iter().find(|detail| causes.contains(&detail.cause));
    if first(&[Cause::Timeout, Cause::Crash, Cause::Interrupted]).is_some() {
        return Verdict::Stuck;
    }
    match (first(&[Cause::Panic, Cause::Error, Cause::Check]), first(&[Cause::Argument])) {
        (Some(own), None) if !CONVERSION_ERRORS.iter().any(|error| own.message.contains(error)) => {
            Verdict::Failed(own.place.clone())
        }
        _ => Verdict::Refused,
    }
}
