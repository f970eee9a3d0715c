//! `--report html`: the page, then the features and each scenario as JSON, then the script that shows them.
//!
//! Each feature and scenario is two elements. The script reads the short one at once, for its counts and lists, and
//! the long one that follows it only when it is shown or searched.

mod assets;
mod data;
mod document;
mod steps;

use std::io::{self, Write};

use cwt_plan::Plan;
use cwt_project::workspace::fingerprint;
use cwt_results::checks::Checks;
use serde::Serialize;
use serde_json::value::RawValue;

use self::steps::{ShownSteps, millis};
use crate::assembly::{Assembled, Condition, Ending, Format, PartWriter};
use crate::causes::FailureCause;
use crate::event::{RunEvent, Tried};
use crate::problem_text;
use crate::summary::{FaultKind, Summary};

/// What a part puts aside is its run hooks, each after a comma.
#[derive(Default)]
pub struct Html {
    title: String,
    is_dry_run: bool,
    /// The id that each of the plan's files has on the page.
    feature_ids: Vec<String>,
    steps: ShownSteps,
}

fn data_element(attribute: &str, data: &impl Serialize) -> io::Result<String> {
    // With no `<` in it, nothing can end the element or open a comment.
    let json = serde_json::to_string(data)?.replace('<', r"\u003c");
    Ok(format!("<script type=\"application/json\" {attribute}>{json}</script>\n"))
}

impl Html {
    fn begin(&mut self, plan: &Plan, part: &mut PartWriter<'_>) -> io::Result<()> {
        self.title.clone_from(&plan.title);
        self.is_dry_run = plan.is_dry_run;
        self.steps = ShownSteps::new(plan);
        part.body(Condition::once("head"), assets::HEAD)?;
        let started_ms = millis(part.context.started(plan));
        part.body(Condition::ALWAYS, &data_element(r#"class="part""#, &data::Part { started_ms })?)?;
        for (number, file) in plan.files.iter().enumerate() {
            let key = fingerprint(&format!("{:?}", part.context.feature_key(plan, number)));
            // A scenario belongs to the last feature before it that has its id. Only nextest's parts share features.
            let id = if part.context.command_started.is_some() { key.clone() } else { number.to_string() };
            // A feature that has no scenarios yet is documentation too, unless only some scenarios were asked for.
            let is_shown = !file.cases.is_empty() || (file.entries.is_empty() && plan.filtered_out == 0);
            if is_shown && let Some(written) = document::written(file.document()) {
                let feature = data::feature(&id, plan, file);
                part.body(Condition::once(&key), &data_element(r#"class="feature""#, &feature)?)?;
                part.body(Condition::once(&key), &data_element(r#"class="written""#, &written)?)?;
            }
            self.feature_ids.push(id);
        }
        Ok(())
    }

    fn scenario(&self, plan: &Plan, tried: Tried<'_>, part: &mut PartWriter<'_>) -> io::Result<()> {
        let failed = tried.attempts.last().filter(|attempt| attempt.status.is_failure());
        let cause = failed.map(|attempt| FailureCause::of(plan.table(tried.test), tried.case, attempt).to_string());
        let scenario = data::scenario(&self.feature_ids[tried.test.id.file], tried, cause);
        part.body(Condition::ALWAYS, &data_element(r#"class="scenario""#, &scenario)?)?;
        part.body(Condition::ALWAYS, &data_element(r#"class="results""#, &data::results(plan, tried, &self.steps))?)
    }
}

impl Format for Html {
    fn render(&mut self, plan: &Plan, event: &RunEvent, part: &mut PartWriter<'_>) -> io::Result<()> {
        match event {
            RunEvent::Began => self.begin(plan, part),
            RunEvent::RunHooks { suite, hooks } => {
                for hook in self.steps.of(plan, *suite, None, &hooks.actions) {
                    part.aside(Condition::ALWAYS, &format!(",{}", serde_json::to_string(&hook)?))?;
                }
                Ok(())
            }
            _ => event.tried(plan).map_or(Ok(()), |tried| self.scenario(plan, tried, part)),
        }
    }

    fn add_to_ending(&self, ending: &mut Ending, summary: &Summary) {
        let warnings = summary.problems.iter().filter(|problem| !problem.is_error());
        ending.warnings = warnings.map(|warning| problem_text::render(warning, false)).collect();
        ending.titles.extend(Some(self.title.clone()).filter(|title| !title.is_empty()));
        ending.is_dry_run = self.is_dry_run;
    }

    fn write_end(&self, report: &Assembled<'_>, out: &mut dyn Write) -> io::Result<()> {
        if !report.has_body {
            out.write_all(assets::HEAD.as_bytes())?;
        }
        let ending = report.ending;
        let errors = ending.faults.iter().filter(|it| it.kind == FaultKind::Problem || it.kind.is_only_in_summary());
        let errors = errors.map(|fault| data::Problem { text: &fault.text, is_error: true });
        let warnings = ending.warnings.iter().map(|text| data::Problem { text, is_error: false });
        let hooks = report.contents.aside.skip(",".len() as u64).read(report.storage)?;
        let run = data::Run {
            title: &ending.titles.iter().map(String::as_str).collect::<Vec<_>>().join(", "),
            started_ms: ending.started.as_millis() as u64,
            duration_ms: millis(ending.duration()),
            success: ending.is_success,
            is_dry_run: ending.is_dry_run,
            problems: errors.chain(warnings).collect(),
            hooks: RawValue::from_string(format!("[{hooks}]"))?,
            checks: ending.checks.as_ref().map(Checks::figure),
            pass_rate: ending.pass_rate.map(|rate| rate.to_string()),
            findings: ending.checks.iter().flat_map(Checks::findings).collect(),
        };
        out.write_all(data_element(r#"id="run""#, &run)?.as_bytes())?;
        assets::write_script(out)
    }
}
