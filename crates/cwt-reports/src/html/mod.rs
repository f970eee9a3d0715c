//! `--report html`: the page, then the features and each scenario as JSON, then the script that shows them.
//!
//! Each feature and scenario is two elements. The script reads the short one at once, for its counts and lists, and
//! the long one that follows it only when it is shown or searched.

mod assets;
mod data;
mod document;
mod steps;

use std::io::{self, Write};

use cwt_os::parallel::map_in_parallel;
use cwt_plan::Plan;
use cwt_project::workspace::fingerprint;
use cwt_results::checks::Checks;
use cwt_results::record::Attempt;
use serde::Serialize;
use serde_json::value::RawValue;

use self::steps::{ShownSteps, millis};
use crate::assembly::{Assembled, Condition, Ending, Format, PartWriter};
use crate::causes::FailureCause;
use crate::event::Tried;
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
    /// Its two elements, or nothing if it is not shown.
    fn feature(&self, plan: &Plan, number: usize) -> io::Result<String> {
        let file = &plan.files[number];
        // A feature that has no scenarios yet is documentation too, unless only some scenarios were asked for.
        let is_shown = !file.cases.is_empty() || (file.entries.is_empty() && plan.filtered_out == 0);
        let Some(written) = is_shown.then(|| document::written(file.document())).flatten() else {
            return Ok(String::new());
        };
        let feature = data::feature(&self.feature_ids[number], plan, file);
        Ok(data_element(r#"class="feature""#, &feature)? + &data_element(r#"class="written""#, &written)?)
    }

    /// Its two elements.
    fn scenario(&self, plan: &Plan, tried: Tried<'_>) -> io::Result<String> {
        let failed = tried.attempts.last().filter(|attempt| attempt.status.is_failure());
        let cause = failed.map(|attempt| FailureCause::of(plan.table(tried.test), tried.case, attempt).to_string());
        let scenario = data::scenario(&self.feature_ids[tried.test.id.file], tried, cause);
        let results = data::results(plan, tried, &self.steps);
        Ok(data_element(r#"class="scenario""#, &scenario)? + &data_element(r#"class="results""#, &results)?)
    }
}

impl Format for Html {
    fn begin(&mut self, plan: &Plan, part: &mut PartWriter<'_>) -> io::Result<()> {
        self.title.clone_from(&plan.title);
        self.is_dry_run = plan.is_dry_run;
        self.steps = ShownSteps::new(plan);
        part.body(Condition::once("head"), assets::HEAD)?;
        let started_ms = millis(part.context.started(plan));
        part.body(Condition::ALWAYS, &data_element(r#"class="part""#, &data::Part { started_ms })?)?;
        let key = |number| (number, fingerprint(&format!("{:?}", part.context.feature_key(plan, number))));
        let mut files: Vec<_> = (0..plan.files.len()).map(key).collect();
        // A scenario belongs to the last feature before it that has its id. Only nextest's parts share features.
        let is_shared = part.context.command_started.is_some();
        self.feature_ids =
            files.iter().map(|(number, key)| if is_shared { key.clone() } else { number.to_string() }).collect();
        files.retain(|(_, key)| part.context.lacks(key));
        for ((_, key), feature) in files.iter().zip(map_in_parallel(&files, |(number, _)| self.feature(plan, *number)))
        {
            let feature = feature?;
            if !feature.is_empty() {
                part.body(Condition::once(key), &feature)?;
            }
        }
        Ok(())
    }

    fn run_hooks(&mut self, plan: &Plan, suite: usize, hooks: &Attempt, part: &mut PartWriter<'_>) -> io::Result<()> {
        for hook in self.steps.of(plan, suite, None, &hooks.actions) {
            part.aside(Condition::ALWAYS, &format!(",{}", serde_json::to_string(&hook)?))?;
        }
        Ok(())
    }

    fn scenarios(&mut self, plan: &Plan, all: &[Tried<'_>], part: &mut PartWriter<'_>) -> io::Result<()> {
        map_in_parallel(all, |tried| self.scenario(plan, *tried))
            .try_for_each(|text| part.body(Condition::ALWAYS, &text?))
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
