//! `--report message`: Cucumber Messages, one JSON envelope a line.

pub mod fields;
pub mod notes;

mod gherkin;
mod glue;
mod groups;
mod results;
mod state;
mod wire;

use std::collections::HashSet;
use std::io::{self, Write};
use std::sync::OnceLock;
use std::time::Duration;

use cwt_core::diagnostic::Diagnostic;
use cwt_os::parallel::map_in_parallel;
use cwt_plan::{Plan, PlannedSuite, Test};
use cwt_project::workspace::fingerprint;
use cwt_results::record::Attempt;
use cwt_results::saved::{SavedEnding, source_id};

use self::gherkin::FileIds;
use self::notes::Note;
pub use self::state::Messages;
use self::wire::{Envelope, Product, write};
use crate::assembly::{Assembled, Condition, Ending, Format, PartWriter};
use crate::event::Tried;
use crate::random::random_id;
use crate::summary::{FaultKind, Summary};

const PROTOCOL_VERSION: &str = "35.0.0";

/// The key of what only the first part of a stream writes.
const OPENING: &str = "opening";

fn lines(render: impl FnOnce(&mut String) -> io::Result<()>) -> io::Result<String> {
    let mut lines = String::new();
    render(&mut lines).map(|()| lines)
}

/// Adds the lines that `render` writes to the part.
fn add(
    part: &mut PartWriter<'_>,
    condition: Condition,
    render: impl FnOnce(&mut String) -> io::Result<()>,
) -> io::Result<()> {
    part.body(condition, &lines(render)?)
}

/// The same for each item, on all cores.
fn add_each<T: Sync>(
    part: &mut PartWriter<'_>,
    items: &[T],
    render: impl Fn(&T, &mut String) -> io::Result<()> + Sync,
) -> io::Result<()> {
    let mut rendered = map_in_parallel(items, |item| lines(|out| render(item, out)));
    rendered.try_for_each(|lines| part.body(Condition::ALWAYS, &lines?))
}

impl Messages {
    /// Where the part will stand is not known yet, so the note is rendered for each place that it may have.
    fn run_note(&self, plan: &Plan, part: &mut PartWriter<'_>) -> io::Result<()> {
        // A reader finds the definitions that a note leaves out by the identities of its suites.
        let identities: Vec<_> = plan.suites.iter().map(PlannedSuite::identity).collect();
        let definitions = fingerprint(&format!("{identities:?} {:?}", self.definition_prefixes));
        if part.context.lacks(&definitions) {
            let text = Note::run(plan, self.started).text()?;
            add(part, Condition::once(OPENING), |out| write(&meta(&text), out))?;
            if !part.keeps_body {
                return Ok(());
            }
            let first_with_these = Condition { key: Some(definitions.clone()), after: Some(OPENING.to_owned()) };
            add(part, first_with_these, |out| write(&notes::attachment(&text, self.started), out))?;
        }
        if part.context.runner.only_run.is_none() {
            let note = Note::run_with(plan, self.started, Vec::new());
            add(part, Condition::after(&definitions), |out| self.note(&note, out))?;
        }
        Ok(())
    }

    /// Each file, and then its pickles. Suites may share a file.
    fn features(&self, plan: &Plan, part: &mut PartWriter<'_>) -> io::Result<()> {
        let mut tests: Vec<_> = plan.tests.iter().collect();
        tests.sort_by_key(|test| (test.id.file, test.id.case));
        let mut tests = tests.into_iter().peekable();
        let mut sources = HashSet::new();
        let mut pickles = HashSet::new();
        let mut wanted = Vec::new();
        for (number, ids) in self.files.iter().enumerate() {
            if sources.insert(&ids.source) && part.context.lacks(&ids.source) {
                wanted.push(Gherkin::Document(number));
            }
            let own = std::iter::from_fn(|| tests.next_if(|test| test.id.file == number));
            let new = own.filter(|test| pickles.insert((&ids.source, plan.case(test).header.location.line)));
            wanted.push(Gherkin::Pickles(new.collect()));
        }
        let render = |wanted: &Gherkin<'_>| {
            lines(|out| match wanted {
                Gherkin::Document(number) => {
                    let file = &plan.files[*number];
                    write(&gherkin::source(&file.source), out)?;
                    write(&self.files[*number].document(file.document()), out)
                }
                Gherkin::Pickles(tests) => tests.iter().try_for_each(|test| {
                    let dialect = plan.files[test.id.file].document().dialect;
                    write(&self.files[test.id.file].pickle(dialect, plan.origin(test), plan.case(test)), out)
                }),
            })
        };
        for (wanted, lines) in wanted.iter().zip(map_in_parallel(&wanted, render)) {
            let condition = match wanted {
                Gherkin::Document(number) => Condition::once(&self.files[*number].source),
                Gherkin::Pickles(_) => Condition::ALWAYS,
            };
            part.body(condition, &lines?)?;
        }
        Ok(())
    }
}

/// Messages about one file.
enum Gherkin<'a> {
    /// The source and the syntax tree of the file with this place in the plan.
    Document(usize),
    Pickles(Vec<&'a Test>),
}

fn run_started(id: &str, time: Duration) -> Envelope<'_> {
    Envelope::TestRunStarted(wire::TestRunStarted { id, timestamp: time.into() })
}

fn meta(note: &str) -> Envelope<'_> {
    let product = |name| Product { name, version: None };
    Envelope::Meta(wire::Meta {
        protocol_version: PROTOCOL_VERSION,
        implementation: Product { name: "cwt", version: Some(env!("CARGO_PKG_VERSION")) },
        runtime: product("rust"),
        os: product(std::env::consts::OS),
        cpu: Product { name: std::env::consts::ARCH, version: Some(note) },
    })
}

/// The errors of the files that have no document.
fn parse_errors(plan: &Plan, part: &mut PartWriter<'_>) -> io::Result<()> {
    let parsed: HashSet<_> = plan.files.iter().map(|file| &file.source.path).collect();
    let mut last_path = None;
    for Diagnostic { message, place, .. } in &plan.problems {
        let Some((source, location)) = place.as_ref().filter(|(source, _)| !parsed.contains(&source.path)) else {
            continue;
        };
        if last_path.replace(&source.path) != Some(&source.path) {
            let once = Condition::once(&format!("unparsed {}", source_id(source)));
            add(part, once, |out| write(&gherkin::source(source), out))?;
        }
        let message = &format!("({}:{}): {message}", location.line, location.column);
        let source = wire::SourceReference { uri: source.path.to_string(), location: (*location).into() };
        add(part, Condition::ALWAYS, |out| write(&Envelope::ParseError(wire::ParseError { source, message }), out))?;
    }
    Ok(())
}

impl Format for Messages {
    fn begin(&mut self, plan: &Plan, part: &mut PartWriter<'_>) -> io::Result<()> {
        let context = part.context;
        self.run.clone_from(&context.report_id);
        self.prefix = format!("{:012x}", random_id() >> 16);
        self.definition_prefixes = (0..plan.suites.len()).map(|suite| context.definitions_id(plan, suite)).collect();
        self.started = context.started(plan);
        self.files = plan.files.iter().map(|file| FileIds::of(&file.source, &self.prefix)).collect();
        self.planned_errors = plan.problems.iter().filter(|problem| problem.is_error()).count();
        self.remedies = plan.suites.iter().map(|_| OnceLock::new()).collect();
        self.max_groups = plan.suites.iter().map(|suite| vec![OnceLock::new(); suite.table.steps.len()]).collect();
        self.run_note(plan, part)?;
        parse_errors(plan, part)?;
        self.features(plan, part)?;
        for (number, (suite, id)) in plan.suites.iter().zip(&self.definition_prefixes).enumerate() {
            if part.context.lacks(id) {
                add(part, Condition::once(id), |out| self.glue(number, &suite.table, out))?;
            }
        }
        let started = context.command_started.map_or(self.started, |first| first.min(self.started));
        add(part, Condition::once(OPENING), |out| write(&run_started(&self.run, started), out))
    }

    fn run_hooks(&mut self, _: &Plan, suite: usize, hooks: &Attempt, part: &mut PartWriter<'_>) -> io::Result<()> {
        add(part, Condition::ALWAYS, |out| self.write_run_hooks(suite, hooks, out))
    }

    fn planned(&mut self, plan: &Plan, part: &mut PartWriter<'_>) -> io::Result<()> {
        let wanted: Vec<_> = plan.tests.iter().filter(|test| !test.is_ignored).collect();
        add_each(part, &wanted, |test, out| self.test_case(plan, test, out))
    }

    fn scenarios(&mut self, plan: &Plan, all: &[Tried<'_>], part: &mut PartWriter<'_>) -> io::Result<()> {
        add_each(part, all, |tried, out| self.attempts(plan, *tried, out))
    }

    fn add_to_ending(&self, ending: &mut Ending, summary: &Summary) {
        let errors = summary.problems.iter().filter(|problem| problem.is_error()).count();
        let has_news = errors > self.planned_errors
            || summary.checks.is_some()
            || summary.faults.iter().any(|it| it.kind.is_only_in_summary());
        ending.note = has_news.then(|| summary.saved());
    }

    fn write_end(&self, report: &Assembled<'_>, out: &mut dyn Write) -> io::Result<()> {
        let ending = report.ending;
        let run = &report.context.report_id;
        let mut lines = String::new();
        if !report.has_body {
            write(&meta(&Note::run(&Plan::default(), ending.started).text()?), &mut lines)?;
            write(&run_started(run, ending.started), &mut lines)?;
        }
        let texts = |is_wanted: fn(FaultKind) -> bool| {
            let faults = ending.faults.iter().filter(|fault| is_wanted(fault.kind));
            faults.map(|fault| fault.text.clone()).collect::<Vec<_>>()
        };
        let faults = texts(|kind| kind == FaultKind::Other);
        if ending.note.is_some() || !faults.is_empty() {
            let noted = ending.note.clone().unwrap_or_default();
            let note = Note::Ending(SavedEnding {
                ended: ending.ended,
                is_success: ending.is_success,
                faults,
                checks: ending.checks.clone(),
                ..noted
            });
            write(&notes::attachment(&note.text()?, ending.started), &mut lines)?;
        }
        // A failed run hook has a message of its own.
        let message = Some(texts(|kind| kind != FaultKind::RunHook).join("\n")).filter(|text| !text.is_empty());
        let exception =
            message.clone().map(|text| wire::Exception { r#type: "Error", message: text.clone(), stack_trace: text });
        let message = message.into_iter().chain(ending.remarks()).reduce(|all, next| all + "\n" + &next);
        let finished = wire::TestRunFinished {
            test_run_started_id: run,
            success: ending.is_success,
            timestamp: ending.ended.into(),
            message,
            exception,
        };
        write(&Envelope::TestRunFinished(finished), &mut lines)?;
        out.write_all(lines.as_bytes())
    }

    fn is_followed(&self) -> bool {
        true
    }
}
