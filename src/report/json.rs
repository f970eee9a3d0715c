//! `--report json`: the classic Cucumber JSON. Each feature is written when its last scenario ends.

use std::collections::HashMap;
use std::io::{self, Write};

use cwt_core::attachment::{Attached, Attachment};
use cwt_core::gherkin::ast;
use cwt_core::outcome::Status;
use cwt_core::plan::{Action, Case, PlannedStep};
use cwt_core::step_table::{Capture, StepTable};
use serde::Serialize;

use super::describe::{base64, cucumber_status, folded, reasons, step_of, utf16_offset};
use super::spool::{Held, Spool};
use super::{Output, Report, RunEvent, Summary, Tried};
use crate::plan::Plan;
use crate::record::ActionResult;

/// A feature but for its `elements`, which may be too large to hold at once.
#[derive(Serialize)]
struct Feature<'a> {
    uri: &'a str,
    #[serde(flatten)]
    heading: Heading<'a>,
}

#[derive(Serialize, Default)]
struct Heading<'a> {
    id: String,
    keyword: &'a str,
    name: &'a str,
    description: String,
    line: u32,
    tags: Vec<Tag<'a>>,
}

#[derive(Serialize)]
struct Tag<'a> {
    name: &'a str,
    line: u32,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "scenario")]
struct Element<'a> {
    #[serde(flatten)]
    heading: Heading<'a>,
    before: Vec<StepOrHook<'a>>,
    steps: Vec<StepOrHook<'a>>,
    after: Vec<StepOrHook<'a>>,
}

#[derive(Serialize)]
struct StepOrHook<'a> {
    #[serde(flatten)]
    step: Option<StepText<'a>>,
    r#match: Match<'a>,
    result: StepResult,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    embeddings: Vec<Embedding<'a>>,
}

#[derive(Serialize)]
struct StepText<'a> {
    keyword: &'a str,
    name: &'a str,
    line: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    rows: Option<Vec<Row<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    doc_string: Option<DocString<'a>>,
}

#[derive(Serialize)]
struct Row<'a> {
    cells: &'a [String],
}

#[derive(Serialize)]
struct DocString<'a> {
    value: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    content_type: Option<&'a str>,
    line: u32,
}

#[derive(Serialize, Default)]
struct Match<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    location: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    arguments: Option<Vec<Argument<'a>>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Argument<'a> {
    Present { val: &'a str, offset: usize },
    Absent {},
}

#[derive(Serialize)]
struct StepResult {
    status: &'static str,
    /// In nanoseconds.
    duration: u64,
    #[serde(skip_serializing_if = "String::is_empty")]
    error_message: String,
}

#[derive(Serialize)]
struct Embedding<'a> {
    mime_type: &'a str,
    data: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
}

#[derive(Default)]
pub struct ClassicJson {
    /// The scenarios so far, as JSON, of each file that has more to come.
    elements: HashMap<usize, Vec<Held<String>>>,
    spool: Spool,
    has_feature: bool,
}

impl ClassicJson {
    fn add(&mut self, plan: &Plan, tried: Tried<'_>, out: &mut Output) -> io::Result<()> {
        let (file, element) = (tried.test.id.file, element(plan, tried)?);
        let (elements, weight) = (self.elements.entry(file).or_default(), element.len());
        elements.push(self.spool.hold(element, weight));
        if elements.len() < plan.files[file].cases.len() {
            return Ok(());
        }
        let title = &plan.origin(tried.test).feature.body.title;
        let feature = Feature { uri: &tried.case.header.path, heading: heading(title, slug(&title.name), &title.tags) };
        let elements = self.elements.remove(&file).into_iter().flatten().map(|held| self.spool.release(held));
        write_feature(&feature, elements, std::mem::replace(&mut self.has_feature, true), out)
    }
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
            |id: &str, keyword, name| Heading { id: id.to_owned(), keyword, name, line: 1, ..Heading::default() };
        let steps = summary.faults.iter().map(|fault| StepOrHook {
            step: Some(StepText { keyword: "* ", name: "the run", line: 1, rows: None, doc_string: None }),
            r#match: Match::default(),
            result: StepResult { status: Status::Failed.as_str(), duration: 0, error_message: fault.text.clone() },
            embeddings: Vec::new(),
        });
        let (before, after) = (Vec::new(), Vec::new());
        let element =
            Element { heading: heading("the-run;faults", "Scenario", "Faults"), before, steps: steps.collect(), after };
        let feature = Feature { uri: "cwt", heading: heading("the-run", "Feature", "The run") };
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

fn heading<'a>(title: &'a ast::Title, id: String, tags: impl IntoIterator<Item = &'a ast::Tag>) -> Heading<'a> {
    Heading {
        id,
        keyword: title.keyword,
        name: &title.name,
        description: title.description_text(),
        line: title.location.line,
        tags: tags.into_iter().map(|tag| Tag { name: &tag.name, line: tag.location.line }).collect(),
    }
}

fn element(plan: &Plan, Tried { test, case, attempts }: Tried<'_>) -> io::Result<String> {
    let (origin, header) = (plan.origin(test), &case.header);
    let unrun =
        || case.actions().map(|action| ActionResult::new(action, Status::Skipped, Default::default())).collect();
    let mut results = attempts.last().map_or_else(unrun, folded);
    if let (Some(attempt), Some(last)) =
        (attempts.last().filter(|attempt| !attempt.output.is_empty()), results.last_mut())
    {
        last.attachments.push(Attachment::text(&attempt.output, "text/plain").named("output").into());
    }
    let mut all = results.iter().map(|result| step_or_hook(plan.table(test), case, result));
    let mut next = |count| all.by_ref().take(count).collect();
    let id = format!("{};{};{}", slug(&origin.feature.body.title.name), slug(&header.name), header.location.line);
    let heading = heading(&origin.scenario.title, id, origin.tags().into_iter().flatten());
    Ok(serde_json::to_string(&Element {
        heading: Heading { name: &header.name, line: header.location.line, ..heading },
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
            status: cucumber_status(result.outcome.status).as_str(),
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
        rows: step.table().map(|table| table.raw().iter().map(|cells| Row { cells }).collect()),
        doc_string: (step.doc_string()).map(|doc| DocString {
            value: doc.text(),
            content_type: doc.media_type(),
            line: doc.line(),
        }),
    }
}

fn step_match<'a>(table: &StepTable, PlannedStep { step, resolution, .. }: &'a PlannedStep) -> Match<'a> {
    let [only] = resolution.matches() else { return Match::default() };
    let argument = |capture: &Capture| match *capture {
        Capture::Absent => Argument::Absent {},
        Capture::Plain { start, end } | Capture::Quoted { start, end } => Argument::Present {
            val: &step.text()[start as usize..end as usize],
            offset: utf16_offset(step.text(), start as usize),
        },
    };
    let location = table.step(only.definition).function.place.to_string();
    Match { location: Some(location), arguments: Some(only.captures.iter().map(argument).collect()) }
}
