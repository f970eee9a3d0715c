//! `--report json`: the classic Cucumber JSON. Each feature is written when its last scenario ends.
//!
//! It keeps to the `cucumber-jvm` schema of cucumber-json-schema, the dialect that cucumber-reporting is made for.

mod wire;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::time::Duration;

use cwt_core::attachment::{Attached, Attachment};
use cwt_core::gherkin::ast;
use cwt_core::outcome::Status;
use cwt_core::plan::{Action, Case, PlannedStep};
use cwt_core::step_table::{Capture, StepTable};

use self::wire::*;
use super::describe::{base64, bearer_of_output, cucumber_status, folded, reasons, step_of, utf16_offset};
use super::identity::{Identities, Identity};
use super::spool::{Held, Spool};
use super::timestamp::iso_8601;
use super::{Output, Report, RunEvent, Summary, Tried};
use cwt_plan::Plan;
use cwt_results::record::ActionResult;

/// A file that has more scenarios to come.
struct OpenFeature {
    identity: Identity,
    /// The scenarios so far, as JSON.
    elements: Vec<Held<String>>,
    /// A line for each that is left out.
    left_out: Vec<String>,
}

#[derive(Default)]
pub struct ClassicJson {
    open: BTreeMap<usize, OpenFeature>,
    identities: Identities,
    spool: Spool,
    has_feature: bool,
}

impl ClassicJson {
    fn add(&mut self, plan: &Plan, tried: Tried<'_>, out: &mut Output) -> io::Result<()> {
        let file = tried.test.id.file;
        let mut open = self.open.remove(&file).unwrap_or_else(|| OpenFeature {
            identity: self.identities.next(plan, tried.test),
            elements: Vec::new(),
            left_out: Vec::new(),
        });
        if let Some(line) = left_out(plan, tried) {
            open.left_out.push(line);
        } else {
            let element = element(plan, tried, &open.identity)?;
            let weight = element.len();
            open.elements.push(self.spool.hold(element, weight));
        }
        if open.elements.len() + open.left_out.len() < plan.files[file].cases.len() {
            self.open.insert(file, open);
            return Ok(());
        }
        let OpenFeature { identity, elements, left_out } = open;
        let title = &plan.origin(tried.test).feature.body.title;
        let name =
            if identity.suite.is_empty() { &*title.name } else { &format!("{}::{}", identity.suite, title.name) };
        let paragraphs = [title.description_text(), left_out.join("\n")].into_iter().filter(|text| !text.is_empty());
        let description = paragraphs.collect::<Vec<_>>().join("\n\n");
        let tags = title.tags.iter().map(|ast::Tag { name, location, .. }| FeatureTag {
            name,
            location: Location { line: location.line, column: location.column },
        });
        let heading = Heading { name, description, ..heading(title, identity.joined(";")) };
        let feature = Feature { uri: &identity.path, heading, tags: tags.collect() };
        let elements = elements.into_iter().map(|held| self.spool.release(held));
        write_feature(&feature, elements, std::mem::replace(&mut self.has_feature, true), out)
    }
}

/// cucumber-reporting counts a scenario as failed if a step is skipped, and as passed if it has no steps. One that has
/// done neither is therefore left out, and this line in its feature's description stands for it.
fn left_out(plan: &Plan, tried: Tried<'_>) -> Option<String> {
    let status = tried.status().filter(|status| match status {
        Status::Skipped => !plan.is_dry_run,
        _ => matches!(status, Status::Ignored | Status::FailedAsExpected),
    })?;
    let (header, results) = (&tried.case.header, tried.attempts.last().map_or(&[][..], |last| &last.actions));
    let details = results.iter().flat_map(|result| &result.outcome.details);
    let reasons: String =
        details.flat_map(|detail| ["; ", detail.message.lines().next().unwrap_or_default()]).collect();
    Some(format!("{} (line {}) is left out, {status}{reasons}", header.name, header.location.line))
}

impl Report for ClassicJson {
    fn handle(&mut self, plan: &Plan, event: &RunEvent, out: &mut Output) -> io::Result<()> {
        event.tried(plan).map_or(Ok(()), |tried| self.add(plan, tried, out))
    }

    /// The format has only scenarios, so what fails a run outside them is shown as one.
    fn complete(&mut self, summary: &Summary, out: &mut Output) -> io::Result<()> {
        if summary.faults.is_empty() {
            return writeln!(out, "{}\n]", if self.has_feature { "" } else { "[" });
        }
        let heading =
            |id: &str, keyword, name| Heading { id: id.to_owned(), keyword, name, line: 1, description: String::new() };
        let steps = summary.faults.iter().map(|fault| StepOrHook {
            step: Some(StepText { keyword: "* ", name: "the run", line: 1, rows: None, doc_string: None }),
            r#match: Match::default(),
            result: StepResult { status: Status::Failed.as_str(), duration: 0, error_message: fault.text.clone() },
            embeddings: Vec::new(),
        });
        let element = Element {
            heading: heading("the-run;faults", "Scenario", "Faults"),
            start_timestamp: iso_8601(summary.started),
            tags: Vec::new(),
            before: Vec::new(),
            steps: steps.collect(),
            after: Vec::new(),
        };
        let feature = Feature { uri: "cwt", heading: heading("the-run", "Feature", "The run"), tags: Vec::new() };
        write_feature(&feature, [Ok(serde_json::to_string(&element)?)].into_iter(), self.has_feature, out)?;
        writeln!(out, "\n]")
    }
}

fn write_feature(
    feature: &Feature<'_>,
    elements: impl Iterator<Item = io::Result<String>>,
    follows_another: bool,
    out: &mut Output,
) -> io::Result<()> {
    let object = serde_json::to_string(feature)?;
    write!(out, "{}\n{},\"elements\":[", if follows_another { "," } else { "[" }, &object[..object.len() - "}".len()])?;
    for (number, element) in elements.enumerate() {
        write!(out, "{}{}", if number > 0 { "," } else { "" }, element?)?;
    }
    write!(out, "]}}")
}

fn slug(name: &str) -> String {
    name.to_lowercase().replace(char::is_whitespace, "-")
}

fn heading(title: &ast::Title, id: String) -> Heading<'_> {
    let (keyword, line) = (title.keyword, title.location.line);
    Heading { id, keyword, name: &title.name, description: title.description_text(), line }
}

fn element(plan: &Plan, Tried { test, case, attempts }: Tried<'_>, feature: &Identity) -> io::Result<String> {
    let (origin, header) = (plan.origin(test), &case.header);
    let unrun = || {
        case.actions().map(|action| ActionResult::new(action, Status::Skipped, Default::default())).collect::<Vec<_>>()
    };
    let mut results = attempts.last().map_or_else(unrun, folded);
    if let (Some(attempt), Some(last)) =
        (attempts.last().filter(|attempt| !attempt.output.is_empty()), bearer_of_output(&mut results))
    {
        last.attachments.push(Attachment::text(&attempt.output, "text/plain").named("output").into());
    }
    let mut all = results.iter().map(|result| step_or_hook(plan.table(test), case, result));
    let mut next = |count| all.by_ref().take(count).collect::<Vec<_>>();
    let id = format!("{};{};{}", feature.joined(";"), slug(&header.name), header.location.line);
    Ok(serde_json::to_string(&Element {
        heading: Heading { name: &header.name, line: header.location.line, ..heading(&origin.scenario.title, id) },
        start_timestamp: iso_8601(plan.started + attempts.last().map_or(Duration::ZERO, |last| last.started)),
        tags: header.tags.iter().map(|name| Tag { name }).collect(),
        before: next(case.before.len()),
        steps: next(case.steps.len()),
        after: next(case.after.len()),
    })?)
}

fn step_or_hook<'a>(table: &StepTable, case: &'a Case, result: &'a ActionResult) -> StepOrHook<'a> {
    let planned = step_of(Some(case), result.action);
    let embedding = |attachment: &'a Attached| Embedding {
        mime_type: &attachment.media_type,
        data: base64(&attachment.content),
        name: attachment.file_name.as_deref(),
    };
    StepOrHook {
        step: planned.map(step_text),
        r#match: match (planned, result.action) {
            (Some(planned), _) => step_match(table, planned),
            (None, Action::Hook(id)) => {
                Match { location: Some(table.hook(id).function.place.to_string()), arguments: None }
            }
            (None, _) => Match::default(),
        },
        result: StepResult {
            status: match cucumber_status(result.outcome.status) {
                // The schema has no such status.
                Status::Ambiguous => Status::Failed.as_str(),
                status => status.as_str(),
            },
            duration: result.duration().as_nanos() as u64,
            error_message: reasons(table, Some(case), result).join("\n"),
        },
        embeddings: result.attachments.iter().map(embedding).collect(),
    }
}

fn step_text(planned: &PlannedStep) -> StepText<'_> {
    let step = &planned.step;
    StepText {
        keyword: planned.written_keyword(),
        name: step.text(),
        line: step.line(),
        rows: step.table().map(|table| table.raw().iter().map(|cells| Row { cells }).collect::<Vec<_>>()),
        doc_string: (step.doc_string()).map(|doc| DocString {
            value: doc.text(),
            content_type: doc.media_type(),
            line: doc.line(),
        }),
    }
}

fn step_match<'a>(table: &StepTable, PlannedStep { step, resolution, .. }: &'a PlannedStep) -> Match<'a> {
    let [only] = resolution.matches() else { return Match::default() };
    let argument = |capture| match capture {
        Capture::Absent => None,
        Capture::Plain { start, end } | Capture::Quoted { start, end } => Some(Argument {
            val: &step.text()[start as usize..end as usize],
            offset: utf16_offset(step.text(), start as usize),
        }),
    };
    let location = table.step(only.definition).function.place.to_string();
    Match { location: Some(location), arguments: Some(only.captures.iter().filter_map(argument).collect()) }
}
