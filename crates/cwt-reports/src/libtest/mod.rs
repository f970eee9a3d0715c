//! libtest's listing and JSON, which nextest and IDEs read.

mod file_order;

use std::io::{self, Write};

use cwt_core::outcome::Status;
use cwt_plan::names::name_for_ide;
use cwt_plan::{Plan, Test};
use cwt_project::options::{Format, Options};
use serde::Serialize;

use self::file_order::FileOrder;
use crate::event::{RunEvent, Tried};
use crate::renderer::Renderer;
use crate::report::{Output, Report};
use crate::summary::Summary;

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Line<'a> {
    Suite(SuiteEvent),
    Test(TestEvent<'a>),
}

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
enum SuiteEvent {
    Discovery,
    Completed { tests: usize, benchmarks: usize, total: usize, ignored: usize },
    Started { test_count: usize },
    Ok(Totals),
    Failed(Totals),
}

/// A run as libtest counts it. Each fault is a failed test, so a run that has failed has one.
#[derive(Serialize, Default)]
pub struct Totals {
    passed: usize,
    failed: usize,
    ignored: usize,
    measured: usize,
    filtered_out: usize,
    exec_time: f64,
}

impl Totals {
    pub fn of(summary: &Summary, filtered_out: usize) -> Self {
        Self {
            passed: summary.scenarios.count(Status::Passed) + summary.scenarios.count(Status::FailedAsExpected),
            failed: summary.scenarios.failures() + summary.faults.len(),
            ignored: summary.scenarios.skips(),
            measured: 0,
            filtered_out,
            exec_time: summary.duration().as_secs_f64(),
        }
    }

    /// Those of a run that one error has kept from starting.
    pub fn of_refusal() -> Self {
        Self { failed: 1, ..Self::default() }
    }

    /// libtest's last line. `verdict` is `ok` or `FAILED`.
    pub fn line(&self, verdict: &str) -> String {
        let Self { passed, failed, ignored, measured, filtered_out, exec_time } = self;
        format!(
            "test result: {verdict}. {passed} passed; {failed} failed; {ignored} ignored; {measured} measured; \
             {filtered_out} filtered out; finished in {exec_time:.2}s\n"
        )
    }
}

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
enum TestEvent<'a> {
    Discovered {
        name: &'a str,
        ignore: bool,
        ignore_message: &'a str,
        source_path: &'a str,
        start_line: u32,
        start_col: u32,
        end_line: u32,
        end_col: u32,
    },
    Started {
        name: &'a str,
    },
    Ok(TestResult<'a>),
    Failed(TestResult<'a>),
    Ignored(TestResult<'a>),
}

#[derive(Serialize)]
struct TestResult<'a> {
    name: &'a str,
    exec_time: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    stdout: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<&'a str>,
}

impl Line<'_> {
    fn text(&self) -> String {
        serde_json::to_string(self).expect("each variant holds a struct") + "\n"
    }

    fn write(&self, out: &mut Output) -> io::Result<()> {
        out.write_all(self.text().as_bytes())
    }
}

/// `--list`
pub fn listing(plan: &Plan, options: &Options) -> String {
    if options.format != Format::Json {
        return plan.tests.iter().map(|test| format!("{}: test\n", plan.name(test))).collect();
    }
    let discovered = |test: &Test| {
        let header = &plan.files[test.id.file].entries[test.id.entry].header;
        let (source_path, line) = header.place();
        let column = if header.row_in_file.is_some() { 1 } else { header.location.column };
        let event = TestEvent::Discovered {
            name: &name_for_ide(plan.name(test)),
            ignore: test.policy.has_ignore_tag,
            ignore_message: "",
            source_path,
            start_line: line,
            start_col: column,
            end_line: line,
            end_col: column,
        };
        Line::Test(event).text()
    };
    let (total, ignored) = (plan.tests.len(), plan.tests.iter().filter(|test| test.policy.has_ignore_tag).count());
    let last = Line::Suite(SuiteEvent::Completed { tests: total, benchmarks: 0, total, ignored });
    Line::Suite(SuiteEvent::Discovery).text() + &plan.tests.iter().map(discovered).collect::<String>() + &last.text()
}

/// `--format json`
pub struct Events {
    shows_output: bool,
    filtered_out: usize,
    /// For each scenario, whether it has been said to have started.
    has_started: Vec<bool>,
    order: FileOrder,
}

impl Events {
    pub fn new(options: &Options) -> Self {
        Self {
            shows_output: options.show_output,
            filtered_out: 0,
            has_started: Vec::new(),
            order: FileOrder::default(),
        }
    }

    /// It is empty if that has been said.
    fn start_line(&mut self, plan: &Plan, position: usize) -> String {
        if std::mem::replace(&mut self.has_started[position], true) {
            return String::new();
        }
        Line::Test(TestEvent::Started { name: &name_for_ide(plan.name(&plan.tests[position])) }).text()
    }

    fn result_line(&self, plan: &Plan, tried: Tried<'_>, status: Status) -> String {
        let log = (status.is_failure() || self.shows_output).then(|| Renderer::log(plan, tried));
        let (name, exec_time) = (&name_for_ide(plan.name(tried.test)), tried.duration().as_secs_f64());
        let result = TestResult { name, exec_time, stdout: log.as_deref(), message: None };
        let event = match status {
            // So libtest counts a `#[should_panic]` test.
            Status::Passed | Status::FailedAsExpected => TestEvent::Ok(result),
            Status::Skipped | Status::Ignored => {
                TestEvent::Ignored(TestResult { message: Some(status.as_str()), ..result })
            }
            _ => TestEvent::Failed(result),
        };
        Line::Test(event).text()
    }
}

impl Report for Events {
    fn handle(&mut self, plan: &Plan, event: &RunEvent, out: &mut Output) -> io::Result<()> {
        match *event {
            RunEvent::Began => {
                (self.filtered_out, self.has_started) = (plan.filtered_out, vec![false; plan.tests.len()]);
                self.order = FileOrder::new(plan);
                Line::Suite(SuiteEvent::Started { test_count: plan.tests.len() }).write(out)
            }
            RunEvent::Started(position) => {
                let line = self.start_line(plan, position);
                self.order.add(plan.tests[position].id.file, &line, false, out)
            }
            RunEvent::Finished { position, .. } => {
                let lines = match event.tried(plan).and_then(|tried| Some((tried, tried.status()?))) {
                    Some((tried, status)) => self.start_line(plan, position) + &self.result_line(plan, tried, status),
                    None => String::new(),
                };
                self.order.add(plan.tests[position].id.file, &lines, true, out)
            }
            _ => Ok(()),
        }
    }

    /// An IDE colours a run by its tests, so each fault must be one.
    fn complete(&mut self, summary: &Summary, out: &mut Output) -> io::Result<()> {
        self.order.finish(out)?;
        for (number, fault) in summary.faults.iter().enumerate() {
            let name = &format!("cwt::fault {}", number + 1);
            Line::Test(TestEvent::Started { name }).write(out)?;
            let result = TestResult { name, exec_time: 0.0, stdout: Some(&fault.text), message: None };
            Line::Test(TestEvent::Failed(result)).write(out)?;
        }
        let totals = Totals::of(summary, self.filtered_out);
        Line::Suite(if summary.is_success() { SuiteEvent::Ok(totals) } else { SuiteEvent::Failed(totals) }).write(out)
    }

    fn is_in_plan_order(&self) -> bool {
        false
    }
}
