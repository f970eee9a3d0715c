//! `--report junit`. Its totals come first, so it is written at the end.
//!
//! It keeps to `junit-10.xsd`, since Jenkins's xUnit plug-in refuses a file that does not.

use std::io::{self, Write};
use std::time::Duration;

use cwt_core::lean::{Gather, SortedMap};
use cwt_core::outcome::Status;
use cwt_core::text::{one_line, visible};
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::describe::result_text;
use super::identity::{Identities, Identity};
use super::spool::{Held, Spool};
use super::timestamp::iso_8601;
use super::{Output, Renderer, Report, RunEvent, Summary, Tried};
use crate::plan::Plan;
use crate::record::Attempt;

type Xml<'o> = Writer<&'o mut Output>;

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
    suites: SortedMap<(usize, usize), Testsuite>,
    identities: Identities,
    runs: usize,
    /// The package that the run's faults are put down to, if it has just one.
    package: String,
    spool: Spool,
}

impl Junit {
    fn add(&mut self, plan: &Plan, tried: Tried<'_>) {
        let (header, file) = (&tried.case.header, tried.test.id.file);
        let suite = self.suites.get_or_insert_with((self.runs, file), || Testsuite {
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
        let mut by_package: SortedMap<_, Vec<_>> = SortedMap::new();
        for fault in &summary.faults {
            let cases = by_package.get_or_insert_default(fault.package.as_ref().unwrap_or(&self.package));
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
        by_package.into_iter().map(suite).collect_vec()
    }

    fn write_suite(&self, xml: &mut Xml<'_>, suite: &Testsuite, summary: &Summary) -> io::Result<()> {
        let Testsuite { identity, title, started, cases } = suite;
        let mut attributes = vec![("name", attribute(&identity.joined("::")))];
        attributes.extend(counts(cases.iter(), cases.iter().map(|case| case.duration).sum()));
        attributes.push(("timestamp", iso_8601(started.unwrap_or(summary.started))));
        attributes.extend((!identity.package.is_empty()).then(|| ("package", attribute(&identity.package))));
        attributes.extend(title.is_some().then(|| ("file", attribute(&identity.path))));
        let class = attribute(&identity.class_name());
        xml.create_element("testsuite").with_attributes(pairs(&attributes)).write_inner_content(|xml| {
            title.iter().try_for_each(|title| write_properties(xml, title, cases))?;
            cases.iter().try_for_each(|case| write_case(xml, &class, case, &self.spool.read(&case.log)?))
        })?;
        Ok(())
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
        let mut suites = self.suites.values().chain(&faults).filter(|suite| !suite.cases.is_empty());
        let mut xml = Writer::new_with_indent(&mut *out, ' ', 2);
        xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        let totals = counts(suites.clone().flat_map(|suite| &suite.cases), summary.duration());
        // The schema has no `skipped` on the root.
        let root = xml.create_element("testsuites").with_attributes(pairs(&totals[..4]));
        root.write_inner_content(|xml| suites.try_for_each(|suite| self.write_suite(xml, suite, summary)))?;
        writeln!(out)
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
    own.into_iter().chain(failed.map(|attempt| finding(earlier, attempt.status.as_str(), Some(attempt)))).collect_vec()
}

fn seconds(duration: Duration) -> String {
    format!("{:.3}", duration.as_secs_f64())
}

fn counts<'c>(cases: impl Iterator<Item = &'c Testcase> + Clone, time: Duration) -> [(&'static str, String); 5] {
    let findings = cases.clone().flat_map(|case| &case.findings);
    let with = |element| findings.clone().filter(|finding| finding.element == element).count().to_string();
    [
        ("tests", cases.count().to_string()),
        ("failures", with(Element::Failure)),
        ("errors", with(Element::Error)),
        ("time", seconds(time)),
        ("skipped", with(Element::Skipped)),
    ]
}

fn pairs<'a>(attributes: &'a [(&'static str, String)]) -> impl Iterator<Item = (&'a str, &'a str)> {
    attributes.iter().map(|(name, value)| (*name, value.as_str()))
}

/// XML cannot hold control characters, or these two, even escaped.
fn content(text: &str) -> String {
    visible(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

fn attribute(text: &str) -> String {
    content(&one_line(text))
}

/// The schema gives a `<testcase>` neither a `line` nor properties, so its suite has them.
fn write_properties(xml: &mut Xml<'_>, title: &str, cases: &[Testcase]) -> io::Result<()> {
    let lines = cases.iter().filter_map(|case| Some((format!("line:{}", case.name), case.line?.to_string())));
    xml.create_element("properties").write_inner_content(|xml| {
        [("feature".to_owned(), title.to_owned())].into_iter().chain(lines).try_for_each(|(name, value)| {
            let attributes = [("name", attribute(&name)), ("value", attribute(&value))];
            xml.create_element("property").with_attributes(pairs(&attributes)).write_empty().map(drop)
        })
    })?;
    Ok(())
}

fn write_case(xml: &mut Xml<'_>, class: &str, case: &Testcase, log: &str) -> io::Result<()> {
    let attributes =
        [("classname", class.to_owned()), ("name", attribute(&case.name)), ("time", seconds(case.duration))];
    xml.create_element("testcase").with_attributes(pairs(&attributes)).write_inner_content(|xml| {
        case.findings.iter().try_for_each(|finding| write_finding(xml, finding))?;
        if !log.is_empty() {
            xml.create_element("system-out").write_text_content(BytesText::new(&content(log)))?;
        }
        Ok(())
    })?;
    Ok(())
}

fn write_finding(xml: &mut Xml<'_>, Finding { element, kind, text }: &Finding) -> io::Result<()> {
    let (name, is_earlier_try) = match element {
        Element::Failure => ("failure", false),
        Element::Error => ("error", false),
        Element::Skipped => ("skipped", false),
        Element::RerunFailure => ("rerunFailure", true),
        Element::FlakyFailure => ("flakyFailure", true),
    };
    let message = text.lines().take(2).join(": ");
    let attributes = [("message", attribute(&message)), ("type", (*kind).to_owned())];
    let (start, text) = (xml.create_element(name).with_attributes(pairs(&attributes)), content(text));
    if is_earlier_try {
        start.write_inner_content(|xml| {
            xml.create_element("stackTrace").write_text_content(BytesText::new(&text)).map(drop)
        })?;
    } else {
        start.write_text_content(BytesText::new(&text))?;
    }
    Ok(())
}
