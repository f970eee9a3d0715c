//! `--report junit`. Its totals come first, so it is written at the end.
//!
//! It keeps to `junit-10.xsd`, since Jenkins's xUnit plug-in refuses a file that does not.

use std::collections::BTreeMap;
use std::io;
use std::time::Duration;

use cwt_core::outcome::Status;
use cwt_core::text::one_line;

use crate::describe::result_text;
use crate::identity::{Identities, Identity};
use crate::spool::{Held, Spool};
use crate::timestamp::iso_8601;
use crate::xml::Xml;
use crate::{Output, Renderer, Report, RunEvent, Summary, Tried};
use cwt_plan::Plan;
use cwt_results::record::Attempt;

/// What has kept a try from passing.
struct Finding {
    element: Element,
    kind: &'static str,
    text: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Element {
    Failure,
    Error,
    Skipped,
    /// An earlier try of a scenario that has failed in the end.
    RerunFailure,
    /// An earlier try of one that has not.
    FlakyFailure,
}

/// One `<testcase>`.
struct Testcase {
    name: String,
    line: Option<u32>,
    duration: Duration,
    findings: Vec<Finding>,
    log: Held<String>,
}

/// One `<testsuite>`.
struct Testsuite {
    identity: Identity,
    /// The feature's name. The run's faults have no feature.
    title: Option<String>,
    /// When the first of its scenarios began, as time since the Unix epoch.
    started: Option<Duration>,
    cases: Vec<Testcase>,
}

#[derive(Default)]
pub struct Junit {
    /// By the number of their run and of their file.
    suites: BTreeMap<(usize, usize), Testsuite>,
    identities: Identities,
    runs: usize,
    /// The package that the run's faults are put down to, if it has just one.
    package: String,
    spool: Spool,
}

impl Junit {
    fn add(&mut self, plan: &Plan, tried: Tried<'_>) {
        let (header, file) = (&tried.case.header, tried.test.id.file);
        let suite = self.suites.entry((self.runs, file)).or_insert_with(|| Testsuite {
            identity: self.identities.next(plan, tried.test),
            title: Some(plan.files[file].title().to_owned()),
            started: None,
            cases: Vec::new(),
        });
        let started = tried.attempts.first().map(|first| plan.started + first.started);
        suite.started = suite.started.into_iter().chain(started).min();
        let (test_name, log) = (plan.name(tried.test), Renderer::log(plan.table(tried.test), tried));
        let name = test_name.split_once(&format!("{}::", one_line(&header.path))).map_or(test_name, |(_, name)| name);
        let weight = log.len();
        suite.cases.push(Testcase {
            name: name.to_owned(),
            line: Some(header.location.line),
            duration: tried.duration(),
            findings: findings(plan, tried),
            log: self.spool.hold(log, weight),
        });
    }

    /// A suite for each package that has any.
    fn faults(&self, summary: &Summary) -> Vec<Testsuite> {
        let mut by_package: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for fault in &summary.faults {
            let cases = by_package.entry(fault.package.as_ref().unwrap_or(&self.package)).or_default();
            cases.push(Testcase {
                name: format!("fault {}", cases.len() + 1),
                line: None,
                duration: Duration::ZERO,
                findings: vec![Finding { element: Element::Error, kind: "error", text: fault.text.clone() }],
                log: Held::InMemory { value: String::new(), weight: 0 },
            });
        }
        let suite = |(package, cases): (&String, _)| Testsuite {
            identity: Identity::of_faults(package),
            title: None,
            started: None,
            cases,
        };
        by_package.into_iter().map(suite).collect()
    }

    fn write_suite(&self, xml: &mut Xml<'_>, suite: &Testsuite, summary: &Summary) -> io::Result<()> {
        let Testsuite { identity, title, started, cases } = suite;
        let name = identity.joined("::");
        let totals = Totals::of(&[suite], cases.iter().map(|case| case.duration).sum());
        let timestamp = iso_8601(started.unwrap_or(summary.started));
        let mut attributes = vec![("name", name.as_str())];
        attributes.extend_from_slice(&totals.attributes());
        attributes.extend_from_slice(&[("skipped", &totals.skipped), ("timestamp", &timestamp)]);
        if !identity.package.is_empty() {
            attributes.push(("package", &identity.package));
        }
        if title.is_some() {
            attributes.push(("file", &identity.path));
        }
        xml.open("testsuite", &attributes)?;
        if let Some(title) = title {
            write_properties(xml, title, cases)?;
        }
        let class = identity.class_name();
        for case in cases {
            write_case(xml, &class, case, &self.spool.read(&case.log)?)?;
        }
        xml.close()
    }
}

impl Report for Junit {
    fn handle(&mut self, plan: &Plan, event: &RunEvent, _: &mut Output) -> io::Result<()> {
        if let RunEvent::Began = event {
            self.runs += 1;
            let package = plan.suites.first().map(|first| &first.package);
            let only = package.filter(|package| plan.suites.iter().all(|suite| suite.package == **package));
            self.package = only.cloned().unwrap_or_default();
        }
        event.tried(plan).inspect(|tried| self.add(plan, *tried));
        Ok(())
    }

    fn complete(&mut self, summary: &Summary, out: &mut Output) -> io::Result<()> {
        let faults = self.faults(summary);
        let suites: Vec<_> = self.suites.values().chain(&faults).filter(|suite| !suite.cases.is_empty()).collect();
        let mut xml = Xml::begin(out)?;
        xml.open("testsuites", &Totals::of(&suites, summary.duration()).attributes())?;
        for suite in suites {
            self.write_suite(&mut xml, suite, summary)?;
        }
        xml.close()
    }
}

/// The scenario's own result, unless it has passed, and then the earlier tries that have failed.
fn findings(plan: &Plan, tried: Tried<'_>) -> Vec<Finding> {
    let finding = |element, kind: &'static str, attempt: Option<&Attempt>| {
        let text =
            attempt.and_then(Attempt::culprit).map(|it| result_text(plan.table(tried.test), Some(tried.case), it));
        Finding { element, kind, text: text.unwrap_or_else(|| kind.to_owned()) }
    };
    let (own, earlier) = match tried.status() {
        Some(Status::Passed) => (None, Element::FlakyFailure),
        Some(status) if status.is_failure() => (Some(Element::Failure), Element::RerunFailure),
        _ => (Some(Element::Skipped), Element::FlakyFailure),
    };
    let own = own.map(|element| finding(element, tried.status_name(), tried.attempts.last()));
    let failed = tried.attempts.iter().rev().skip(1).rev().filter(|attempt| attempt.status.is_failure());
    own.into_iter().chain(failed.map(|attempt| finding(earlier, attempt.status.as_str(), Some(attempt)))).collect()
}

fn seconds(duration: Duration) -> String {
    format!("{:.3}", duration.as_secs_f64())
}

struct Totals {
    tests: String,
    failures: String,
    errors: String,
    time: String,
    skipped: String,
}

impl Totals {
    fn of(suites: &[&Testsuite], time: Duration) -> Self {
        let cases = suites.iter().flat_map(|suite| &suite.cases);
        let findings = cases.clone().flat_map(|case| &case.findings);
        let with = |element| findings.clone().filter(|finding| finding.element == element).count().to_string();
        Self {
            tests: cases.count().to_string(),
            failures: with(Element::Failure),
            errors: with(Element::Error),
            time: seconds(time),
            skipped: with(Element::Skipped),
        }
    }

    /// All but `skipped`, which the schema does not allow on the root.
    fn attributes(&self) -> [(&'static str, &str); 4] {
        [("tests", &self.tests), ("failures", &self.failures), ("errors", &self.errors), ("time", &self.time)]
    }
}

/// The schema gives a `<testcase>` neither a `line` nor properties, so its suite has them.
fn write_properties(xml: &mut Xml<'_>, title: &str, cases: &[Testcase]) -> io::Result<()> {
    xml.open("properties", &[])?;
    xml.empty("property", &[("name", "feature"), ("value", title)])?;
    for case in cases {
        if let Some(line) = case.line {
            xml.empty("property", &[("name", &format!("line:{}", case.name)), ("value", &line.to_string())])?;
        }
    }
    xml.close()
}

fn write_case(xml: &mut Xml<'_>, class: &str, case: &Testcase, log: &str) -> io::Result<()> {
    xml.open("testcase", &[("classname", class), ("name", &case.name), ("time", &seconds(case.duration))])?;
    for finding in &case.findings {
        write_finding(xml, finding)?;
    }
    if !log.is_empty() {
        xml.text("system-out", &[], log)?;
    }
    xml.close()
}

fn write_finding(xml: &mut Xml<'_>, Finding { element, kind, text }: &Finding) -> io::Result<()> {
    let (name, is_earlier_try) = match element {
        Element::Failure => ("failure", false),
        Element::Error => ("error", false),
        Element::Skipped => ("skipped", false),
        Element::RerunFailure => ("rerunFailure", true),
        Element::FlakyFailure => ("flakyFailure", true),
    };
    let message = text.lines().take(2).collect::<Vec<_>>().join(": ");
    let attributes = [("message", message.as_str()), ("type", kind)];
    if !is_earlier_try {
        return xml.text(name, &attributes, text);
    }
    xml.open(name, &attributes)?;
    xml.text("stackTrace", &[], text)?;
    xml.close()
}
