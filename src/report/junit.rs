//! `--report junit`. Its totals come first, so it is written at the end.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::time::Duration;

use cwt_core::outcome::Status;
use cwt_core::text::{one_line, visible};
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::describe::{run_faults, verdict_text};
use super::{Output, Renderer, Report, RunEvent, Summary, Tried};
use crate::suite::Suite;

/// One `<testcase>`.
struct Testcase {
    name: String,
    duration: Duration,
    /// The element that says what went wrong, its type, and its text.
    verdict: Option<(&'static str, &'static str, String)>,
    log: String,
}

pub struct Junit {
    output: Output,
    /// The cases of each file.
    files: BTreeMap<usize, Vec<Testcase>>,
}

impl Junit {
    pub fn new(output: Output) -> Self {
        Self { output, files: BTreeMap::new() }
    }

    fn add(&mut self, suite: &Suite, tried: Tried<'_>) {
        let case = suite.case(tried.test);
        let why = || {
            tried
                .attempts
                .last()
                .map_or(tried.status_name().to_owned(), |last| verdict_text(&suite.table, Some(case), last))
        };
        let verdict = match tried.status() {
            Some(Status::Passed) => None,
            Some(status) if status.is_failure() => Some(("failure", status.as_str(), why())),
            _ => Some(("skipped", tried.status_name(), why())),
        };
        let mut log = String::new();
        Renderer::PLAIN.scenario(&mut log, &suite.table, case, tried.attempts);
        let name = suite.name(tried.test)[one_line(&case.header.path).len() + "::".len()..].to_owned();
        self.files.entry(tried.test.file).or_default().push(Testcase {
            name,
            duration: tried.duration(),
            verdict,
            log,
        });
    }

    fn write(&mut self, suite: &Suite, summary: &Summary) -> io::Result<()> {
        let as_case = |(number, fault)| Testcase {
            name: format!("fault {}", number + 1),
            duration: Duration::ZERO,
            verdict: Some(("error", "error", fault)),
            log: String::new(),
        };
        let faults: Vec<_> = run_faults(&suite.table, summary).into_iter().enumerate().map(as_case).collect();
        let named = self
            .files
            .iter()
            .map(|(file, cases)| (&*suite.files[*file].document.source.path, suite.files[*file].title(), cases));
        let groups: Vec<_> = named.chain((!faults.is_empty()).then_some(("cwt", "The run", &faults))).collect();

        let mut xml = Writer::new_with_indent(&mut self.output, ' ', 2);
        xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        let totals = counts(groups.iter().flat_map(|(.., cases)| cases.iter()), summary.duration);
        // The schema has no `skipped` on the root.
        let root = xml.create_element("testsuites").with_attributes(pairs(&totals[..4]));
        root.write_inner_content(|xml| {
            for (path, title, cases) in groups {
                let class = attribute(if title.is_empty() { path } else { title });
                let counts = counts(cases.iter(), cases.iter().map(|case| case.duration).sum());
                let element = xml
                    .create_element("testsuite")
                    .with_attribute(("name", attribute(path).as_str()))
                    .with_attributes(pairs(&counts));
                element.write_inner_content(|xml| cases.iter().try_for_each(|case| write_case(xml, &class, case)))?;
            }
            Ok(())
        })?;
        writeln!(self.output)?;
        self.output.flush()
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

fn write_case(xml: &mut Writer<&mut Output>, class: &str, case: &Testcase) -> io::Result<()> {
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
        if !case.log.is_empty() {
            xml.create_element("system-out").write_text_content(BytesText::new(&content(&case.log)))?;
        }
        Ok(())
    })?;
    Ok(())
}

impl Report for Junit {
    fn handle(&mut self, suite: &Suite, event: &RunEvent<'_>) -> io::Result<()> {
        match *event {
            RunEvent::Scenario(tried) => self.add(suite, tried),
            RunEvent::Ended(summary) => self.write(suite, summary)?,
            _ => {}
        }
        Ok(())
    }
}
