//! Puts the workers' results back in order, and passes each event to every report.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;

use cwt_core::diagnostic::{Diagnostic, Severity};
use cwt_core::outcome::Status;

use super::{Exit, Report, RunEvent, Summary, Tally, Tried, destinations, print_problems};
use crate::options::Options;
use crate::platform;
use crate::record::{Attempt, Clock};
use crate::suite::Suite;

pub struct Reports {
    pub clock: Clock,
    /// Whether a reader of our output has gone away, as `head` does.
    pub is_pipe_closed: bool,
    /// Each report that is still being written, with the name of its file.
    reports: Vec<(String, Box<dyn Report>)>,
    /// The real standard output, while a report has it to itself.
    stdout: Option<File>,
    /// The position of the first test that has not been reported.
    next: usize,
    early: BTreeMap<usize, Vec<Attempt>>,
    closing_hooks: Vec<Attempt>,
    summary: Summary,
    result: Option<(Exit, Tally)>,
}

impl Reports {
    /// Opens every report's file, so that a bad path shows before anything runs.
    pub fn open(options: &Options, suite: &Suite) -> Result<Self, Diagnostic> {
        let clock = Clock::start();
        let destinations::Opened { reports, stdout } = destinations::open(options, suite, clock)?;
        let summary = Summary { problems: suite.problems.clone(), ..Summary::default() };
        Ok(Self {
            clock,
            is_pipe_closed: false,
            reports,
            stdout,
            next: 0,
            early: BTreeMap::new(),
            closing_hooks: Vec::new(),
            summary,
            result: None,
        })
    }

    pub fn send(&mut self, suite: &Suite, event: &RunEvent<'_>) {
        let mut index = 0;
        while let Some((name, report)) = self.reports.get_mut(index) {
            match report.handle(suite, event) {
                Ok(()) => index += 1,
                Err(error) => {
                    match error.kind() {
                        io::ErrorKind::BrokenPipe if name == destinations::STDOUT => self.is_pipe_closed = true,
                        _ => self.summary.problems.push(Diagnostic::error(format!("cannot write to {name}: {error}"))),
                    }
                    self.reports.remove(index);
                }
            }
        }
    }

    pub fn add_scenario(&mut self, suite: &Suite, position: usize, attempts: Vec<Attempt>) {
        if position != self.next {
            self.early.insert(position, attempts);
            return;
        }
        self.report_next(suite, &attempts);
        while let Some(attempts) = self.early.remove(&self.next) {
            self.report_next(suite, &attempts);
        }
    }

    fn report_next(&mut self, suite: &Suite, attempts: &[Attempt]) {
        let tried = Tried { test: &suite.tests[self.next], attempts };
        self.summary.add(self.next, tried);
        self.next += 1;
        self.send(suite, &RunEvent::Scenario(tried));
    }

    pub fn add_run_hooks(&mut self, suite: &Suite, hooks: &Attempt) {
        self.send(suite, &RunEvent::RunHooks(hooks));
        self.summary.run_hooks.push(hooks.clone());
    }

    /// Keeps a process's last hooks until all scenarios are reported.
    pub fn add_closing_hooks(&mut self, hooks: Attempt) {
        self.closing_hooks.push(hooks);
    }

    pub fn add_problem(&mut self, problem: Diagnostic) {
        self.summary.problems.push(problem);
    }

    /// Completes the reports. A second call, from an exit handler, changes nothing.
    pub fn end(&mut self, suite: &Suite, options: &Options, is_interrupted: bool) -> (Exit, Tally) {
        if let Some(result) = self.result {
            return result;
        }
        while self.next < suite.tests.len() && !suite.is_broken {
            let attempts = self.early.remove(&self.next).unwrap_or_default();
            self.report_next(suite, &attempts);
        }
        for hooks in std::mem::take(&mut self.closing_hooks) {
            self.add_run_hooks(suite, &hooks);
        }
        self.warn_if_all_skipped(options);
        let mut summary = std::mem::take(&mut self.summary);
        (summary.exit, summary.duration) = (summary.verdict(is_interrupted, self.is_pipe_closed), self.clock.now());
        self.send(suite, &RunEvent::Ended(&summary));
        self.reports.clear();
        if let Some(stdout) = self.stdout.take() {
            let _ = platform::restore_stdout(&stdout);
        }
        summary.problems.append(&mut self.summary.problems);
        print_problems(&summary.problems[suite.problems.len()..], options);
        *self.result.insert((summary.verdict(is_interrupted, self.is_pipe_closed), summary.scenarios))
    }

    fn warn_if_all_skipped(&mut self, options: &Options) {
        let scenarios = self.summary.scenarios;
        let unrun = scenarios.count(Status::Skipped) + scenarios.count(Status::Ignored);
        let is_meant = options.dry_run || options.bench || options.is_nextest_run;
        if unrun > 0 && unrun == scenarios.total() && self.summary.not_run == 0 && !is_meant {
            let severity = if options.deny_warnings { Severity::Error } else { Severity::Warning };
            self.add_problem(Diagnostic { severity, ..Diagnostic::warning("every scenario was skipped or ignored") });
        }
    }
}
