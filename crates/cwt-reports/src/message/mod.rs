//! `--report message`: Cucumber Messages, one JSON envelope a line.

pub mod fields;
pub mod notes;

mod gherkin;
mod glue;
mod results;
mod wire;

use std::cell::OnceCell;
use std::collections::HashSet;
use std::io::{self, Write};
use std::time::Duration;

use cwt_core::diagnostic::Diagnostic;
use cwt_vm::advice::snippet::Remedies;

use self::gherkin::FileIds;
use self::notes::Note;
use self::wire::{Envelope, Product};
use super::summary::FaultKind;
use super::{Output, Report, RunEvent, Summary};
use cwt_plan::{Plan, Test};

const PROTOCOL_VERSION: &str = "35.0.0";

/// Several runs of one process make one test run in the stream.
#[derive(Default)]
pub struct Messages {
    /// The id of the test run.
    run: String,
    /// Every id but those of files starts with this, so that the streams of shards can be joined.
    prefix: String,
    /// When the current plan's run began, as time since the Unix epoch.
    started: Duration,
    files: Vec<FileIds>,
    /// The ids of the files and pickles that have been written.
    written: HashSet<String>,
    run_hooks: usize,
    /// How many errors the notes of the plans have told of.
    planned_errors: usize,
    /// For the current plan's undefined steps, by suite.
    remedies: Vec<OnceCell<Remedies>>,
}

fn write(envelope: &Envelope<'_>, out: &mut Output) -> io::Result<()> {
    out.write_all(&serde_json::to_vec(envelope)?)?;
    out.write_all(b"\n")
}

impl Messages {
    /// The id of a `testCase`. Those of its steps and attempts start with it.
    fn case_id(&self, test: &Test) -> String {
        format!("{}-case-{}-{}", self.prefix, test.id.file, test.id.case)
    }

    fn timestamp(&self, since_start: Duration) -> wire::Time {
        (self.started + since_start).into()
    }

    fn begin(&mut self, plan: &Plan, out: &mut Output) -> io::Result<()> {
        (self.prefix, self.started) = (format!("{:x}", fastrand::u64(1 << 44..1 << 48)), plan.started);
        self.remedies = plan.suites.iter().map(|_| OnceCell::new()).collect();
        let is_first = self.run.is_empty();
        if is_first {
            self.run.clone_from(&self.prefix);
            write(&meta(&Note::run(plan).text()?), out)?;
        } else {
            self.note(&Note::run(plan), out)?;
        }
        self.planned_errors += plan.problems.iter().filter(|problem| problem.is_error()).count();
        parse_errors(plan, out)?;
        self.files = plan.files.iter().map(|file| FileIds::of(&file.source)).collect();
        let mut tests: Vec<_> = plan.tests.iter().collect();
        tests.sort_by_key(|test| (test.id.file, test.id.case));
        let mut tests = tests.into_iter().peekable();
        for (number, (file, ids)) in plan.files.iter().zip(&self.files).enumerate() {
            if self.written.insert(ids.0.clone()) {
                write(&gherkin::source(&file.source), out)?;
                write(&ids.document(file.document()), out)?;
            }
            while let Some(test) = tests.next_if(|test| test.id.file == number) {
                if self.written.insert(ids.pickle_id(plan.case(test))) {
                    write(&ids.pickle(file.document().dialect, plan.origin(test), plan.case(test)), out)?;
                }
            }
        }
        plan.suites.iter().enumerate().try_for_each(|(number, suite)| self.glue(number, &suite.table, out))?;
        if is_first {
            write(
                &Envelope::TestRunStarted(wire::TestRunStarted { id: &self.run, timestamp: plan.started.into() }),
                out,
            )?;
        }
        Ok(())
    }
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
fn parse_errors(plan: &Plan, out: &mut Output) -> io::Result<()> {
    let parsed: HashSet<_> = plan.files.iter().map(|file| &file.source.path).collect();
    let mut last_path = None;
    for Diagnostic { message, place, .. } in &plan.problems {
        let Some((source, location)) = place.as_ref().filter(|(source, _)| !parsed.contains(&source.path)) else {
            continue;
        };
        if last_path.replace(&source.path) != Some(&source.path) {
            write(&gherkin::source(source), out)?;
        }
        let message = &format!("({}:{}): {message}", location.line, location.column);
        let source = wire::SourceReference { uri: source.path.to_string(), location: (*location).into() };
        write(&Envelope::ParseError(wire::ParseError { source, message }), out)?;
    }
    Ok(())
}

impl Report for Messages {
    fn handle(&mut self, plan: &Plan, event: &RunEvent, out: &mut Output) -> io::Result<()> {
        match event {
            RunEvent::Began => self.begin(plan, out),
            RunEvent::RunHooks { suite, hooks } => self.run_hooks(*suite, hooks, out),
            RunEvent::Planned => {
                plan.tests.iter().filter(|test| !test.is_ignored).try_for_each(|test| self.test_case(plan, test, out))
            }
            _ => event.tried(plan).map_or(Ok(()), |tried| self.attempts(plan, tried, out)),
        }
    }

    fn complete(&mut self, summary: &Summary, out: &mut Output) -> io::Result<()> {
        let ending = summary.saved();
        let errors = ending.problems.iter().filter(|problem| problem.is_error).count();
        if ending.is_interrupted || ending.has_gaps || !ending.faults.is_empty() || errors > self.planned_errors {
            self.note(&Note::Ending(ending), out)?;
        }
        // A failed run hook has a message of its own.
        let faults = summary.faults.iter().filter(|fault| fault.kind != FaultKind::RunHook);
        let message = Some(faults.map(|fault| fault.text.as_str()).collect::<Vec<_>>().join("\n"))
            .filter(|text| !text.is_empty());
        let exception =
            message.clone().map(|text| wire::Exception { r#type: "Error", message: text.clone(), stack_trace: text });
        let (success, timestamp) = (summary.is_success(), summary.ended.into());
        let finished = wire::TestRunFinished { test_run_started_id: &self.run, success, timestamp, message, exception };
        write(&Envelope::TestRunFinished(finished), out)
    }
}
