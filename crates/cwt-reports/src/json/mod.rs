//! `--report json`: the classic Cucumber JSON.
//!
//! It keeps to the `cucumber-jvm` schema of cucumber-json-schema, the dialect that cucumber-reporting is made for.

mod wire;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::io::{self, Write};
use std::time::Duration;

use cwt_core::attachment::{Attached, Attachment};
use cwt_core::gherkin::ast;
use cwt_core::outcome::Status;
use cwt_core::plan::{Action, Case, PlannedStep};
use cwt_core::step_table::{Capture, StepTable};
use cwt_os::parallel::map_in_parallel;
use cwt_plan::{Plan, PlannedSuite};
use cwt_results::record::ActionResult;
use serde_json::value::to_raw_value;

use self::wire::*;
use crate::assembly::{self, Assembled, Context, Ending, FeatureKey, FeatureName, Format, PartWriter};
use crate::describe::{base64, bearer_of_output, cucumber_status, folded, reasons, step_of, utf16_offset};
use crate::event::Tried;
use crate::places::rebased;
use crate::timestamp::iso_8601;

/// A feature's scenarios each start with a comma, and its remarks are the lines for those that are left out.
#[derive(Default)]
pub struct ClassicJson(BTreeMap<usize, (FeatureKey, assembly::Feature)>);

/// What stands for a scenario.
enum Rendered {
    Element(String),
    LeftOut(String),
}

/// The feature but for its scenarios, as JSON.
fn feature_heading(title: &ast::Title) -> io::Result<String> {
    let tags = title.tags.iter().map(|ast::Tag { name, location, .. }| FeatureTag {
        name,
        location: Location { line: location.line, column: location.column },
    });
    Ok(serde_json::to_string(&Feature {
        uri: String::new(),
        id: String::new(),
        keyword: title.keyword.to_owned(),
        name: title.name.to_string(),
        description: title.description_text(),
        line: title.location.line,
        tags: to_raw_value(&tags.collect::<Vec<_>>())?,
    })?)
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
    Some(format!("{} (line {}) is left out, {status}{reasons}\n", header.name, header.place().1))
}

impl Format for ClassicJson {
    fn begin(&mut self, plan: &Plan, _: &mut PartWriter<'_>) -> io::Result<()> {
        let files: Vec<_> = plan.files.iter().filter(|file| !file.cases.is_empty()).collect();
        // Each is parsed again now, on all cores. Later, one thread would parse a file while the others wait for it.
        map_in_parallel(&files, |file| _ = file.document()).for_each(drop);
        Ok(())
    }

    fn scenarios(&mut self, plan: &Plan, all: &[Tried<'_>], part: &mut PartWriter<'_>) -> io::Result<()> {
        let context = part.context;
        let render = |tried: &Tried<'_>| match left_out(plan, *tried) {
            Some(line) => Ok(Rendered::LeftOut(line)),
            None => element(plan, *tried, context).map(Rendered::Element),
        };
        for (tried, rendered) in all.iter().zip(map_in_parallel(all, render)) {
            let (_, feature) = match self.0.entry(tried.test.id.file) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    let heading = feature_heading(&plan.origin(tried.test).feature.body.title)?;
                    let key = context.feature_key(plan, tried.test.id.file);
                    new.insert((key, assembly::Feature { heading, ..Default::default() }))
                }
            };
            match rendered? {
                Rendered::LeftOut(line) => feature.remarks.push(part.storage.put(&line)?),
                Rendered::Element(element) => feature.scenarios.push(part.storage.put(&format!(",{element}"))?),
            }
        }
        Ok(())
    }

    fn finish(&mut self, part: &mut PartWriter<'_>) -> io::Result<()> {
        part.part.features.extend(std::mem::take(&mut self.0).into_values());
        Ok(())
    }

    fn write_end(&self, report: &Assembled<'_>, out: &mut dyn Write) -> io::Result<()> {
        write!(out, "[")?;
        let mut separator = "";
        for (results, rendered_name, name) in report.contents.features() {
            let mut feature: Feature = serde_json::from_str(&results.heading)?;
            feature.id = name.joined(";");
            feature.uri.clone_from(&name.path);
            if !name.suite.is_empty() {
                feature.name = format!("{}::{}", name.suite, feature.name);
            }
            let left_out = results.remarks.read(report.storage)?;
            let paragraphs = [&feature.description, left_out.trim_end_matches('\n')];
            feature.description = paragraphs.into_iter().filter(|it| !it.is_empty()).collect::<Vec<_>>().join("\n\n");
            open_feature(&feature, std::mem::replace(&mut separator, ","), out)?;
            let [old, new] = [start_of_id(&rendered_name)?, start_of_id(&name)?];
            results.scenarios.skip(",".len() as u64).copy_renamed(&old, &new, report.storage, out)?;
            write!(out, "]}}")?;
        }
        if !report.ending.faults.is_empty() || report.ending.remarks().next().is_some() {
            write_faults(report.ending, separator, out)?;
        }
        writeln!(out, "\n]")
    }
}

/// How the id of each of a feature's scenarios starts. No string can have this in it, since its quotes are bare.
fn start_of_id(feature: &FeatureName) -> io::Result<String> {
    let quoted = serde_json::to_string(&feature.joined(";"))?;
    Ok(format!("\"id\":{};", &quoted[..quoted.len() - 1]))
}

/// Writes a feature up to its first scenario.
fn open_feature(feature: &Feature, separator: &str, out: &mut dyn Write) -> io::Result<()> {
    let object = serde_json::to_string(feature)?;
    write!(out, "{separator}\n{},\"elements\":[", &object[..object.len() - "}".len()])
}

/// The format has only scenarios, so what fails a run outside them is shown as one. The ending's remarks are
/// that feature's description.
fn write_faults(ending: &Ending, separator: &str, out: &mut dyn Write) -> io::Result<()> {
    let feature = Feature {
        uri: "cwt".to_owned(),
        id: "the-run".to_owned(),
        keyword: "Feature".to_owned(),
        name: "The run".to_owned(),
        description: ending.remarks().collect::<Vec<_>>().join("\n"),
        line: 1,
        tags: to_raw_value(&[(); 0])?,
    };
    let steps = ending.faults.iter().map(|fault| StepOrHook {
        step: Some(StepText { keyword: "* ", name: "the run", line: 1, rows: None, doc_string: None }),
        r#match: Match::default(),
        result: StepResult { status: Status::Failed.as_str(), duration: 0, error_message: fault.text.clone() },
        embeddings: Vec::new(),
    });
    let id = "the-run;faults".to_owned();
    let element = Element {
        heading: Heading { id, keyword: "Scenario", name: "Faults", line: 1, description: String::new() },
        start_timestamp: iso_8601(ending.started),
        tags: Vec::new(),
        before: Vec::new(),
        steps: steps.collect(),
        after: Vec::new(),
    };
    open_feature(&feature, separator, out)?;
    if !ending.faults.is_empty() {
        serde_json::to_writer(&mut *out, &element)?;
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

fn element(plan: &Plan, Tried { test, case, attempts }: Tried<'_>, context: &Context) -> io::Result<String> {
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
    let mut all = results.iter().map(|result| step_or_hook(plan.suite_of(test), case, result));
    let mut next = |count| all.by_ref().take(count).collect::<Vec<_>>();
    let feature = FeatureName::of(&context.feature_key(plan, test.id.file));
    let id = format!("{};{};{}", feature.joined(";"), slug(&header.name), header.location.line);
    Ok(serde_json::to_string(&Element {
        heading: Heading { name: &header.name, line: header.location.line, ..heading(&origin.scenario.title, id) },
        start_timestamp: iso_8601(context.started(plan) + attempts.last().map_or(Duration::ZERO, |last| last.started)),
        tags: header.tags.iter().map(|name| Tag { name }).collect(),
        before: next(case.before.len()),
        steps: next(case.steps.len()),
        after: next(case.after.len()),
    })?)
}

fn step_or_hook<'a>(suite: &PlannedSuite, case: &'a Case, result: &'a ActionResult) -> StepOrHook<'a> {
    let table = &suite.table;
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
            error_message: reasons(table, Some(case), &rebased(result, &suite.folder, Some(&case.header.path)))
                .join("\n"),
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
