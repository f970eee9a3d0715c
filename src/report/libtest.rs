//! libtest's listing and JSON, which nextest and IDEs read.

use std::io::{self, Write};

use cwt_core::outcome::Status;
use serde_json::{Value, json};

use super::describe::without_nulls;
use super::{Exit, Output, Renderer, Report, RunEvent, Tried};
use crate::options::{Format, Options};
use crate::suite::{Suite, Test, name_for_ide};

/// `--list`
pub fn listing(suite: &Suite, options: &Options) -> String {
    if options.format != Format::Json {
        return suite.tests.iter().map(|test| format!("{}: test\n", suite.name(test))).collect();
    }
    let discovered = |test: &Test| {
        let header = &suite.files[test.file].entries[test.entry].header;
        let (line, column) = (header.location.line, header.location.column);
        json!({
            "type": "test", "event": "discovered", "name": name_for_ide(suite.name(test)),
            "ignore": test.policy.has_ignore_tag, "ignore_message": "", "source_path": &*header.path,
            "start_line": line, "start_col": column, "end_line": line, "end_col": column,
        })
    };
    let (total, ignored) = (suite.tests.len(), suite.tests.iter().filter(|test| test.policy.has_ignore_tag).count());
    let first = json!({ "type": "suite", "event": "discovery" });
    let last = json!({ "type": "suite", "event": "completed", "tests": total, "benchmarks": 0, "total": total, "ignored": ignored });
    [first]
        .into_iter()
        .chain(suite.tests.iter().map(discovered))
        .chain([last])
        .map(|event| format!("{event}\n"))
        .collect()
}

/// `--format json`
pub struct Events {
    output: Output,
    shows_output: bool,
}

impl Events {
    pub fn new(output: Output, options: &Options) -> Self {
        Self { output, shows_output: options.show_output }
    }

    fn write(&mut self, event: Value) -> io::Result<()> {
        writeln!(self.output, "{}", without_nulls(event))
    }

    fn scenario(&mut self, suite: &Suite, tried: Tried<'_>) -> io::Result<()> {
        let Some(status) = tried.status() else { return Ok(()) };
        let name = name_for_ide(suite.name(tried.test));
        let (event, message) = match status {
            Status::Passed => ("ok", None),
            Status::Skipped | Status::Ignored => ("ignored", Some(status.as_str())),
            _ => ("failed", None),
        };
        let log = (status.is_failure() || self.shows_output).then(|| {
            let mut log = String::new();
            Renderer::PLAIN.scenario(&mut log, &suite.table, suite.case(tried.test), tried.attempts);
            log
        });
        self.write(json!({ "type": "test", "event": "started", "name": name }))?;
        let seconds = tried.duration().as_secs_f64();
        self.write(json!({ "type": "test", "event": event, "name": name, "exec_time": seconds, "stdout": log, "message": message }))
    }
}

impl Report for Events {
    fn handle(&mut self, suite: &Suite, event: &RunEvent<'_>) -> io::Result<()> {
        match *event {
            RunEvent::Began => {
                self.write(json!({ "type": "suite", "event": "started", "test_count": suite.tests.len() }))?
            }
            RunEvent::Scenario(tried) => return self.scenario(suite, tried),
            RunEvent::Ended(summary) => {
                let scenarios = summary.scenarios;
                self.write(json!({
                    "type": "suite",
                    "event": if summary.exit == Exit::Success { "ok" } else { "failed" },
                    "passed": scenarios.count(Status::Passed),
                    "failed": scenarios.failures(),
                    "ignored": scenarios.count(Status::Skipped) + scenarios.count(Status::Ignored),
                    "measured": 0,
                    "filtered_out": suite.filtered_out,
                    "exec_time": summary.duration.as_secs_f64(),
                }))?;
            }
            _ => {}
        }
        self.output.flush()
    }
}
