//! `--report junit`. Its totals come first, so it is written at the end.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::time::Duration;

use cwt_core::outcome::Status;
use cwt_core::text::{one_line, visible};
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::describe::result_text;
use super::spool::{Held, Spool};
use super::{Output, Renderer, Report, RunEvent, Summary, Tried};
use crate::plan::Plan;

/// One `<testcase>`.
struct Testcase {
    name: String,
    duration: Duration,
    /// The element that says what went wrong, its type, and its text.
    verdict: Option<(&'static str, &'static str, String)>,
    log: Held<String>,
}

/// One `<testsuite>`.
struct Testsuite {
    path: String,
    title: String,
    package: String,
    cases: Vec<Testcase>,
}

#[derive(Default)]
pub struct Junit {
    /// By the number of their run and of their file.
    suites: BTreeMap<(usize, usize), Testsuite>,
    runs: usize,
    spool: Spool,
}

impl Junit {
    fn add(&mut self, plan: &Plan, tried: Tried<'_>) {
        let why = || match tried.attempts.last().and_then(|last| last.culprit()) {
            Some(culprit) => result_text(plan.table(tried.test), Some(tried.case), culprit),
            None => tried.status_name().to_owned(),
        };
        let verdict = match tried.status() {
            Some(Status::Passed) => None,
            Some(status) if status.is_failure() => Some(("failure", status.as_str(), why())),
            _ => Some(("skipped", tried.status_name(), why())),
        };
        let (path, file, log) =
            (&plan.files[tried.test.id.file].label(), tried.test.id.file, Renderer::log(plan.table(tried.test), tried));
        let (name, weight) = (plan.name(tried.test)[one_line(path).len() + "::".len()..].to_owned(), log.len());
        let suite = &plan.suites[plan.files[file].suite];
        let new = || Testsuite {
            path: suite.path_in_workspace(path),
            package: suite.package.clone(),
            title: plan.files[file].title().to_owned(),
            cases: Vec::new(),
        };
        let case = Testcase { name, duration: tried.duration(), verdict, log: self.spool.hold(log, weight) };
        self.suites.entry((self.runs, file)).or_insert_with(new).cases.push(case);
    }
}

impl Report for Junit {
    fn handle(&mut self, plan: &Plan, event: &RunEvent, _: &mut Output) -> io::Result<()> {
        self.runs += usize::from(matches!(event, RunEvent::Began));
        event.tried(plan).inspect(|tried| self.add(plan, *tried));
        Ok(())
    }

    fn complete(&mut self, summary: &Summary, out: &mut Output) -> io::Result<()> {
        let faults = summary.faults.iter().enumerate().map(|(number, fault)| Testcase {
            name: format!("fault {}", number + 1),
            duration: Duration::ZERO,
            verdict: Some(("error", "error", fault.text.clone())),
            log: Held::InMemory { value: String::new(), weight: 0 },
        });
        let faults = Testsuite {
            path: "cwt".to_owned(),
            package: String::new(),
            title: "The run".to_owned(),
            cases: faults.collect(),
        };
        let suites = self.suites.values().chain([&faults]).filter(|suite| !suite.cases.is_empty());

        let mut xml = Writer::new_with_indent(&mut *out, ' ', 2);
        xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        let totals = counts(suites.clone().flat_map(|suite| &suite.cases), summary.duration());
        // The schema has no `skipped` on the root.
        let root = xml.create_element("testsuites").with_attributes(pairs(&totals[..4]));
        root.write_inner_content(|xml| {
            for Testsuite { path, package, title, cases } in suites {
                let class = attribute(if title.is_empty() { path } else { title });
                let counts = counts(cases.iter(), cases.iter().map(|case| case.duration).sum());
                let element = xml
                    .create_element("testsuite")
                    .with_attribute(("name", attribute(path).as_str()))
                    .with_attributes((!package.is_empty()).then_some(("package", package.as_str())))
                    .with_attributes(pairs(&counts));
                element.write_inner_content(|xml| {
                    cases.iter().try_for_each(|case| write_case(xml, &class, case, &self.spool.read(&case.log)?))
                })?;
            }
            Ok(())
        })?;
        writeln!(out)
    }
}

fn seconds(duration: Duration) -> String {
    format!("{:.3}", duration.as_secs_f64())
}

fn counts<'c>(cases: impl Iterator<Item = &'c Testcase> + Clone, time: Duration) -> [(&'static str, String); 5] {
    let with = |element| {
        cases
            .clone()
            .filter(|case| case.verdict.as_ref().is_some_and(|verdict| verdict.0 == element))
            .count()
            .to_string()
    };
    let tests = cases.clone().count().to_string();
    [
        ("tests", tests),
        ("failures", with("failure")),
        ("errors", with("error")),
        ("time", seconds(time)),
        ("skipped", with("skipped")),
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

fn write_case(xml: &mut Writer<&mut Output>, class: &str, case: &Testcase, log: &str) -> io::Result<()> {
    let attributes =
        [("classname", class.to_owned()), ("name", attribute(&case.name)), ("time", seconds(case.duration))];
    xml.create_element("testcase").with_attributes(pairs(&attributes)).write_inner_content(|xml| {
        if let Some((element, kind, text)) = &case.verdict {
            let message = text.lines().take(2).collect::<Vec<_>>().join(": ");
            let attributes = [("message", attribute(&message)), ("type", (*kind).to_owned())];
            // Jenkins's schema gives `<skipped>` no attributes.
            xml.create_element(*element)
                .with_attributes(pairs(if *element == "skipped" { &[] } else { &attributes }))
                .write_text_content(BytesText::new(&content(text)))?;
        }
        if !log.is_empty() {
            xml.create_element("system-out").write_text_content(BytesText::new(&content(log)))?;
        }
        Ok(())
    })?;
    Ok(())
}
