//! `--report message`: Cucumber Messages, one JSON envelope a line.

mod gherkin;
mod glue;
mod results;

use std::io::{self, Write};
use std::time::Duration;

use cwt_core::diagnostic::Diagnostic;
use cwt_core::plan::Action;
use serde_json::{Value, json};

use self::gherkin::FileIds;
use super::describe::{run_faults, without_nulls};
use super::{Exit, Output, Report, RunEvent, Summary};
use crate::record::Clock;
use crate::suite::{Suite, Test};

const PROTOCOL_VERSION: &str = "35.0.0";

pub struct Messages {
    output: Output,
    clock: Clock,
    /// Every id but those of files starts with this, so that the streams of shards can be joined.
    run: String,
    files: Vec<FileIds>,
    run_hooks: usize,
}

impl Messages {
    pub fn new(output: Output, clock: Clock) -> Self {
        Self { output, clock, run: format!("{:x}", fastrand::u64(1 << 44..1 << 48)), files: Vec::new(), run_hooks: 0 }
    }

    fn write(&mut self, kind: &str, message: Value) -> io::Result<()> {
        writeln!(self.output, r#"{{"{kind}":{}}}"#, without_nulls(message))
    }

    /// The id of a `testCase`. Those of its steps and attempts start with it.
    fn case_id(&self, test: &Test) -> String {
        format!("{}-case-{}-{}", self.run, test.file, test.case)
    }

    fn timestamp(&self, since_start: Duration) -> Value {
        duration(self.clock.epoch + since_start)
    }

    fn begin(&mut self, suite: &Suite) -> io::Result<()> {
        let meta = json!({
            "protocolVersion": PROTOCOL_VERSION, "implementation": { "name": "cwt", "version": env!("CARGO_PKG_VERSION") },
            "runtime": { "name": "rust" }, "os": { "name": std::env::consts::OS }, "cpu": { "name": std::env::consts::ARCH },
        });
        self.write("meta", meta)?;
        self.parse_errors(suite)?;
        let mut tests: Vec<_> = suite.tests.iter().collect();
        tests.sort_by_key(|test| (test.file, test.case));
        let mut tests = tests.into_iter().peekable();
        for (number, file) in suite.files.iter().enumerate() {
            let ids = FileIds::of(&file.document.source);
            self.write("source", gherkin::source(&file.document.source))?;
            self.write("gherkinDocument", ids.document(&file.document))?;
            while let Some(test) = tests.next_if(|test| test.file == number) {
                self.write("pickle", ids.pickle(file.document.dialect, suite.origin(test), suite.case(test)))?;
            }
            self.files.push(ids);
        }
        self.glue(&suite.table)?;
        self.write("testRunStarted", json!({ "id": self.run, "timestamp": self.timestamp(Duration::ZERO) }))
    }

    /// The errors of the files that have no document.
    fn parse_errors(&mut self, suite: &Suite) -> io::Result<()> {
        let parsed: std::collections::HashSet<_> = suite.files.iter().map(|file| &file.document.source.path).collect();
        let mut last_path = None;
        for Diagnostic { message, place, .. } in &suite.problems {
            let Some((source, location)) = place.as_ref().filter(|(source, _)| !parsed.contains(&source.path)) else {
                continue;
            };
            if last_path.replace(&source.path) != Some(&source.path) {
                self.write("source", gherkin::source(source))?;
            }
            let message = format!("({}:{}): {message}", location.line, location.column);
            self.write("parseError", json!({ "source": { "uri": &*source.path, "location": gherkin::location(*location) }, "message": message }))?;
        }
        Ok(())
    }

    fn end(&mut self, suite: &Suite, summary: &Summary) -> io::Result<()> {
        // A failed run hook has a message of its own. A failed drop of a run fixture has none.
        let has_failed_hook = summary
            .run_hooks
            .iter()
            .flat_map(|hooks| &hooks.entries)
            .any(|entry| matches!(entry.action, Action::Hook(_)) && entry.outcome.status.is_failure());
        let faults = run_faults(&suite.table, summary);
        let message = Some(faults.join("\n")).filter(|_| !faults.is_empty() && !has_failed_hook);
        let exception = message.as_ref().map(|text| json!({ "type": "Error", "message": text, "stackTrace": text }));
        let timestamp = self.timestamp(summary.duration);
        let success = summary.exit == Exit::Success;
        self.write("testRunFinished", json!({ "testRunStartedId": self.run, "success": success, "timestamp": timestamp, "message": message, "exception": exception }))?;
        self.output.flush()
    }
}

impl Report for Messages {
    fn handle(&mut self, suite: &Suite, event: &RunEvent<'_>) -> io::Result<()> {
        match *event {
            RunEvent::Began => self.begin(suite),
            RunEvent::RunHooks(hooks) => self.run_hooks(hooks),
            RunEvent::Planned => {
                suite.tests.iter().filter(|test| !test.is_ignored).try_for_each(|test| self.test_case(suite, test))
            }
            RunEvent::Scenario(tried) => self.attempts(suite, tried),
            RunEvent::Tick => self.output.flush(),
            RunEvent::Ended(summary) => self.end(suite, summary),
            RunEvent::Progress { .. } | RunEvent::Notice(_) => Ok(()),
        }
    }
}

fn duration(duration: Duration) -> Value {
    json!({ "seconds": duration.as_secs(), "nanos": duration.subsec_nanos() })
}
