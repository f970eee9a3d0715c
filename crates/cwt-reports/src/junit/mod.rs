//! `--report junit`. Its totals come first, so it is written at the end.
//!
//! It keeps to `junit-10.xsd`, since Jenkins's xUnit plug-in refuses a file that does not.

mod attachments;
mod case_names;
mod xml;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::time::Duration;

use cwt_core::outcome::Status;
use cwt_os::parallel::map_in_parallel;
use cwt_plan::Plan;
use cwt_results::checks::Checks;
use cwt_results::record::Attempt;
use quick_xml::events::{BytesDecl, Event};
use quick_xml::{ElementWriter, Writer};

use self::attachments::AttachmentFolder;
use self::case_names::case_names;
use self::xml::element;
use crate::assembly::{
    Assembled, Condition, Context, Counts, Ending, Feature, FeatureKey, FeatureName, Format, PartWriter,
};
use crate::describe::result_text;
use crate::event::Tried;
use crate::renderer::Renderer;
use crate::summary::{FaultKind, RunFault};
use crate::timestamp::iso_8601;

/// CI servers show a `message` as a title. The element's text has all of it.
const MAX_MESSAGE_BYTES: usize = 1000;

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

/// One `<testsuite>`, as far as this run has got.
struct Testsuite {
    key: FeatureKey,
    /// Its heading is the feature's name.
    feature: Feature,
    /// The schema gives a `<testcase>` neither a `line` nor properties, so its suite has them.
    properties: String,
}

/// What the cases of one file are called.
struct Names {
    class: String,
    /// One for each of the file's scenarios.
    cases: Vec<String>,
}

/// One scenario, rendered.
struct Testcase {
    xml: String,
    /// What it adds to its suite's.
    properties: String,
    counts: Counts,
    /// The name of each attachment's file, on a line of its own.
    attachments: String,
}

/// What a part puts aside is the names of its attachments' files.
#[derive(Default)]
pub struct Junit {
    /// These two are by the place of their file in the plan.
    suites: BTreeMap<usize, Testsuite>,
    names: BTreeMap<usize, Names>,
}

fn testcase(plan: &Plan, tried: Tried<'_>, names: &Names, context: &Context) -> io::Result<Testcase> {
    let header = &tried.case.header;
    let name = &names.cases[tried.test.id.entry];
    let findings = findings(plan, tried);
    let count = |element| findings.iter().filter(|finding| finding.element == element).count();
    let counts = Counts {
        tests: 1,
        failures: count(Element::Failure),
        errors: 0,
        skipped: count(Element::Skipped),
        time: tried.duration(),
        started: tried.attempts.first().map(|first| context.started(plan) + first.started),
    };
    let properties = xml::nested(3, |xml| {
        if let Some((path, _)) = &header.row_in_file {
            write_property(xml, &format!("file:{name}"), path)?;
        }
        write_property(xml, &format!("line:{name}"), &header.place().1.to_string())
    })?;
    let folder = context.file.as_deref().map(AttachmentFolder::of);
    let saved = folder.map(|folder| folder.save(tried.attempts)).unwrap_or_default();
    // Jenkins cuts the middle out of a long log, and so does `xml::text`.
    let log = saved.markers + &Renderer::log(plan, tried);
    let xml = xml::nested(2, |xml| write_case(xml, [&names.class, name, &seconds(counts.time)], &findings, &log))?;
    Ok(Testcase { xml, properties, counts, attachments: saved.names })
}

impl Format for Junit {
    fn scenarios(&mut self, plan: &Plan, all: &[Tried<'_>], part: &mut PartWriter<'_>) -> io::Result<()> {
        let context = part.context;
        for file in all.iter().map(|tried| tried.test.id.file) {
            self.names.entry(file).or_insert_with(|| Names {
                class: FeatureName::of(&context.feature_key(plan, file)).class_name(),
                cases: case_names(&plan.files[file]),
            });
        }
        let cases = map_in_parallel(all, |tried| testcase(plan, *tried, &self.names[&tried.test.id.file], context));
        for (tried, case) in all.iter().zip(cases) {
            let case = case?;
            let file = tried.test.id.file;
            let suite = self.suites.entry(file).or_insert_with(|| Testsuite {
                key: context.feature_key(plan, file),
                feature: Feature { heading: plan.files[file].title().to_owned(), ..Feature::default() },
                properties: String::new(),
            });
            suite.feature.counts += case.counts;
            suite.properties += &case.properties;
            suite.feature.scenarios.push(part.storage.put(&case.xml)?);
            if !case.attachments.is_empty() {
                part.aside(Condition::ALWAYS, &case.attachments)?;
            }
        }
        Ok(())
    }

    fn finish(&mut self, part: &mut PartWriter<'_>) -> io::Result<()> {
        for Testsuite { key, mut feature, properties } in std::mem::take(&mut self.suites).into_values() {
            feature.remarks.push(part.storage.put(&properties)?);
            part.part.features.insert(key, feature);
        }
        Ok(())
    }

    fn write_end(&self, report: &Assembled<'_>, out: &mut dyn Write) -> io::Result<()> {
        if let Some(file) = report.context.file.as_deref().filter(|_| report.is_alone) {
            AttachmentFolder::of(file).keep_only(&report.contents.aside.read(report.storage)?);
        }
        let ending = report.ending;
        let features: Vec<_> = report.contents.features().collect();
        let mut totals = counts_of_faults(faults(ending).count());
        totals += ending.checks.as_ref().map(counts_of_checks).unwrap_or_default();
        totals.tests += ending.partial.len();
        features.iter().for_each(|(feature, ..)| totals += feature.counts);
        totals.time = ending.duration();
        let mut xml = xml::writer(&mut *out);
        xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        with_totals(element(&mut xml, "testsuites", &[]), totals).write_inner_content(|xml| {
            for (feature, rendered_name, name) in &features {
                testsuite(xml, name, Some(&name.path), feature.counts, ending).write_inner_content(|xml| {
                    element(xml, "properties", &[]).write_inner_content(|xml| {
                        write_property(xml, "feature", &feature.heading)?;
                        feature.remarks.copy(report.storage, xml.get_mut())
                    })?;
                    let [old, new] = [rendered_name, name].map(start_of_case);
                    feature.scenarios.copy_renamed(&old, &new, report.storage, xml.get_mut())
                })?;
            }
            write_faults(xml, ending)?;
            write_checks(xml, ending)?;
            write_pass_rate(xml, ending)?;
            write_partial(xml, ending)
        })?;
        writeln!(out)
    }
}

/// How each of a feature's cases starts. No text or attribute can have this in it, since its `<` is bare.
fn start_of_case(feature: &FeatureName) -> String {
    format!("<testcase classname=\"{}\"", xml::attribute_value(&feature.class_name()))
}

/// The scenario's own result, unless it has passed, and then the earlier tries that have failed.
fn findings(plan: &Plan, tried: Tried<'_>) -> Vec<Finding> {
    let finding = |element, kind: &'static str, attempt: Option<&Attempt>| {
        let text =
            attempt.and_then(Attempt::culprit).map(|it| result_text(plan.suite_of(tried.test), Some(tried.case), it));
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

fn counts_of_faults(faults: usize) -> Counts {
    Counts { tests: faults, errors: faults, ..Counts::default() }
}

/// All but `skipped`, which the schema does not allow on the root.
fn with_totals<W: Write>(element: ElementWriter<'_, W>, counts: Counts) -> ElementWriter<'_, W> {
    element.with_attributes([
        ("tests", counts.tests.to_string().as_str()),
        ("failures", &counts.failures.to_string()),
        ("errors", &counts.errors.to_string()),
        ("time", &seconds(counts.time)),
    ])
}

fn testsuite<'a, W: Write>(
    xml: &'a mut Writer<W>,
    name: &FeatureName,
    file: Option<&str>,
    counts: Counts,
    ending: &Ending,
) -> ElementWriter<'a, W> {
    let joined = name.joined("::");
    let mut attributes = vec![("name", joined.as_str())];
    attributes.extend(Some(("package", name.package.as_str())).filter(|_| !name.package.is_empty()));
    attributes.extend(file.map(|file| ("file", file)));
    with_totals(element(xml, "testsuite", &attributes), counts).with_attributes([
        ("skipped", counts.skipped.to_string().as_str()),
        ("timestamp", &iso_8601(counts.started.unwrap_or(ending.started))),
    ])
}

/// Weak checks have a suite of their own.
fn faults(ending: &Ending) -> impl Iterator<Item = &RunFault> {
    ending.faults.iter().filter(|fault| fault.kind != FaultKind::WeakCheck)
}

/// A suite for each package that has any.
fn write_faults<W: Write>(xml: &mut Writer<W>, ending: &Ending) -> io::Result<()> {
    let mut by_package: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for fault in faults(ending) {
        by_package.entry(fault.package.as_deref().unwrap_or_default()).or_default().push(&fault.text);
    }
    for (package, faults) in by_package {
        let name = FeatureName::of_faults(package);
        testsuite(xml, &name, None, counts_of_faults(faults.len()), ending).write_inner_content(|xml| {
            for (number, text) in (1..).zip(faults) {
                let error = Finding { element: Element::Error, kind: "error", text: text.clone() };
                write_case(xml, [&name.class_name(), &format!("fault {number}"), "0.000"], &[error], "")?;
            }
            Ok(())
        })?;
    }
    Ok(())
}

fn counts_of_checks(checks: &Checks) -> Counts {
    let failures = checks.findings().len();
    Counts { tests: failures, failures, ..Counts::default() }
}

/// A failed case for each finding of `--mutate`, and its figure as a property.
fn write_checks<W: Write>(xml: &mut Writer<W>, ending: &Ending) -> io::Result<()> {
    let Some(checks) = &ending.checks else { return Ok(()) };
    let name = FeatureName::of_checks();
    testsuite(xml, &name, None, counts_of_checks(checks), ending).write_inner_content(|xml| {
        element(xml, "properties", &[]).write_inner_content(|xml| write_property(xml, "checks", &checks.figure()))?;
        for finding in checks.findings() {
            let failure = Finding { element: Element::Failure, kind: "weak check", text: finding.to_string() };
            let case = format!("{}:{}: {}", finding.path, finding.line, finding.claim);
            write_case(xml, [&name.class_name(), &case, "0.000"], &[failure], "")?;
        }
        Ok(())
    })?;
    Ok(())
}

/// The schema allows properties only in a suite, so the rate has one with no cases.
fn write_pass_rate<W: Write>(xml: &mut Writer<W>, ending: &Ending) -> io::Result<()> {
    let Some(rate) = ending.pass_rate else { return Ok(()) };
    testsuite(xml, &FeatureName::of_baseline(), None, Counts::default(), ending).write_inner_content(|xml| {
        element(xml, "properties", &[])
            .write_inner_content(|xml| write_property(xml, "baseline", &rate.to_string()))
            .map(drop)
    })?;
    Ok(())
}

/// A skipped case for each thing that a partial result lacks.
fn write_partial<W: Write>(xml: &mut Writer<W>, ending: &Ending) -> io::Result<()> {
    if ending.partial.is_empty() {
        return Ok(());
    }
    let name = FeatureName::of_faults("");
    let counts = Counts { tests: ending.partial.len(), skipped: ending.partial.len(), ..Counts::default() };
    testsuite(xml, &name, None, counts, ending).write_inner_content(|xml| {
        for (number, text) in (1..).zip(&ending.partial) {
            let skipped = Finding { element: Element::Skipped, kind: "partial", text: text.clone() };
            write_case(xml, [&name.class_name(), &format!("missing {number}"), "0.000"], &[skipped], "")?;
        }
        Ok(())
    })?;
    Ok(())
}

fn write_property<W: Write>(xml: &mut Writer<W>, name: &str, value: &str) -> io::Result<()> {
    element(xml, "property", &[("name", name), ("value", value)]).write_empty().map(drop)
}

fn write_case<W: Write>(
    xml: &mut Writer<W>,
    [class, name, time]: [&str; 3],
    findings: &[Finding],
    log: &str,
) -> io::Result<()> {
    element(xml, "testcase", &[("classname", class), ("name", name), ("time", time)]).write_inner_content(|xml| {
        findings.iter().try_for_each(|finding| write_finding(xml, finding))?;
        if !log.is_empty() {
            element(xml, "system-out", &[]).write_text_content(xml::text(log))?;
        }
        Ok(())
    })?;
    Ok(())
}

fn write_finding<W: Write>(xml: &mut Writer<W>, finding: &Finding) -> io::Result<()> {
    let (name, is_earlier_try) = match finding.element {
        Element::Failure => ("failure", false),
        Element::Error => ("error", false),
        Element::Skipped => ("skipped", false),
        Element::RerunFailure => ("rerunFailure", true),
        Element::FlakyFailure => ("flakyFailure", true),
    };
    // The second line of an error may be only its margin.
    let message = finding.text.lines().take(2).filter(|line| line.trim() != "|").collect::<Vec<_>>().join(": ");
    let message = xml::shortened(&message, MAX_MESSAGE_BYTES);
    let outer = element(xml, name, &[("message", &message), ("type", finding.kind)]);
    let text = xml::text(&finding.text);
    if is_earlier_try {
        outer.write_inner_content(|xml| element(xml, "stackTrace", &[]).write_text_content(text).map(drop))?;
    } else {
        outer.write_text_content(text)?;
    }
    Ok(())
}
