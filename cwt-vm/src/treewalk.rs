//! The reference engine. It walks the syntax tree and tries every regex on every step.
//!
//! It is the VM's independent check, so it shares none of the compiler's code, and is written to
//! be obviously right and not to be fast.

use std::sync::Arc;

use cwt_core::argument::{Step, doc_string_at, step_at, table_at};
use cwt_core::definition::{HookKind, Keyword};
use cwt_core::event::Event;
use cwt_core::exec::Context;
use cwt_core::feature::feature_at;
use cwt_core::gherkin::KeywordType;
use cwt_core::gherkin::ast::{self, Document, Row, Section};
use cwt_core::outcome::{Outcome, Status};
use cwt_core::overhead::off_the_clock;
use cwt_core::plan::{Action, CaseSteps, Header, Match, PlannedStep, Resolution};
use cwt_core::step_table::{HookId, StepTable};

use crate::{Engine, Hooks};

/// Runs scenarios straight from a parsed file.
pub struct TreeWalker<'d> {
    /// The file.
    pub document: &'d Document,
    /// Which scenario hooks to run.
    pub hooks: Hooks,
}

/// A header row and a row of values.
type Values<'d> = Option<(&'d Row, &'d Row)>;

impl TreeWalker<'_> {
    /// A row from a data file is numbered past the feature's end, and belongs where its Examples are.
    fn written_at(&self, line: u32) -> u32 {
        if self.document.source.data_files.is_empty() {
            return line;
        }
        let all = self.document.backgrounds_and_scenarios().flat_map(|outline| &outline.examples);
        let before = all.filter(|examples| examples.file.as_ref().is_some_and(|file| file.lines_before < line));
        before.last().map_or(line, |examples| examples.title.location.line)
    }
}

impl Engine for TreeWalker<'_> {
    fn lines(&self) -> Vec<u32> {
        let mut lines = Vec::new();
        for scenario in
            self.document.feature.iter().flat_map(|feature| feature.sections()).flat_map(|section| &section.scenarios)
        {
            if scenario.examples.is_empty() {
                lines.push(scenario.title.location.line);
            }
            lines.extend(scenario.examples.iter().flat_map(|examples| examples.body()).map(|row| row.location.line));
        }
        lines
    }

    fn run(&self, line: u32, context: &mut Context<'_>) {
        let feature = self.document.feature.as_ref().expect("a file with a scenario has a feature");
        let at = self.written_at(line);
        let rule = last_up_to(at, &feature.rules, |rule| rule.title.location.line);
        let sections: Vec<&Section> = [&feature.body].into_iter().chain(rule).collect();
        let scenarios = &rule.unwrap_or(&feature.body).scenarios;
        let scenario =
            last_up_to(at, scenarios, |scenario| scenario.title.location.line).expect("a scenario is at the line");
        let examples = last_up_to(at, &scenario.examples, |examples| examples.title.location.line);
        let values = examples
            .and_then(|examples| Some((&examples.rows[0], last_up_to(line, &examples.rows, |row| row.location.line)?)));

        let titles =
            sections.iter().map(|section| &section.title).chain([&scenario.title]).chain(examples.map(|it| &it.title));
        let added_tags = self.document.source.tags_added_at(line).flat_map(|added| &added.tags);
        let header = Arc::new(Header {
            path: Arc::clone(&self.document.source.path),
            feature: Arc::new(feature_at(Arc::clone(&self.document.source.path), &feature.body.title)),
            rule: rule.map(|rule| rule.title.name.as_str().into()),
            keyword: scenario.title.keyword,
            name: substitute(&scenario.title.name, values),
            location: values.map_or(scenario.title.location, |(_, row)| row.location),
            row_in_file: examples.zip(values).and_then(|(examples, (_, row))| examples.place_in_file(row)),
            tags: titles.flat_map(|title| &title.tags).map(|tag| &tag.name).chain(added_tags).cloned().collect(),
        });
        let mut walk = Walk { context, header: &header, stopped_by: None };
        let backgrounds =
            sections.iter().flat_map(|section| &section.background).filter(|_| !scenario.steps.is_empty());
        let written = backgrounds.flat_map(|background| &background.steps).map(|step| (step, None));
        let steps = off_the_clock(|| walk.plan(written.chain(scenario.steps.iter().map(|step| (step, values)))));
        walk.context.enter(Arc::clone(&header), steps.clone());
        if self.hooks.before {
            walk.scenario_hooks(HookKind::Before);
        }
        walk.steps(&steps);
        if self.hooks.after {
            walk.scenario_hooks(HookKind::After);
        }
    }
}

fn last_up_to<T>(line: u32, items: &[T], line_of: impl Fn(&T) -> u32) -> Option<&T> {
    items[..items.partition_point(|item| line_of(item) <= line)].last()
}

fn substitute(template: &str, values: Values<'_>) -> String {
    let pairs = values.iter().flat_map(|(header, row)| header.cells.iter().zip(&row.cells));
    pairs.fold(template.to_owned(), |text, (name, cell)| text.replace(&format!("<{}>", name.value), &cell.value))
}

struct Walk<'w, 'c> {
    context: &'w mut Context<'c>,
    header: &'w Header,
    /// The first status after which nothing but after-hooks is called.
    stopped_by: Option<Status>,
}

impl Walk<'_, '_> {
    fn hooks(&self, kind: HookKind) -> Vec<HookId> {
        let all = self.context.environment.library.table.hooks.iter();
        let mut ids: Vec<_> = all
            .filter(|hook| hook.definition.kind == kind && hook.applies_to(&self.header.tags))
            .map(|hook| hook.id)
            .collect();
        if matches!(kind, HookKind::After | HookKind::AfterStep) {
            ids.reverse();
        }
        ids
    }

    fn scenario_hooks(&mut self, kind: HookKind) {
        for hook in self.hooks(kind) {
            self.context.emit(Event::Started(Action::Hook(hook)));
            let is_called = kind == HookKind::After || self.stopped_by.is_none();
            let outcome = if is_called { self.context.call_hook(hook, None) } else { Outcome::of(Status::Skipped) };
            self.finish(outcome, false);
        }
    }

    fn plan<'d>(&self, written: impl Iterator<Item = (&'d ast::Step, Values<'d>)>) -> CaseSteps {
        let mut keyword = None;
        let plan = |(written, values): (&ast::Step, _)| {
            match written.keyword_type {
                KeywordType::Context => keyword = Some(Keyword::Given),
                KeywordType::Action => keyword = Some(Keyword::When),
                KeywordType::Outcome => keyword = Some(Keyword::Then),
                KeywordType::Unknown => keyword = None,
                KeywordType::Conjunction => {}
            }
            let step = self.expand(written, values);
            let resolution = resolve(&self.context.environment.library.table, step.text(), keyword);
            PlannedStep { step, keyword, resolution }
        };
        written.map(plan).collect()
    }

    fn steps(&mut self, steps: &CaseSteps) {
        for (position, planned) in (0..).zip(steps.iter()) {
            self.context.reach(planned);
            self.context.emit(Event::Started(Action::Step(position)));
            let outcome = match (self.stopped_by, &planned.resolution) {
                (None, Resolution::Defined(found)) => self.call(planned, found),
                (Some(Status::Skipped | Status::Ignored), _) | (_, Resolution::Defined(_)) => {
                    Outcome::of(Status::Skipped)
                }
                (_, Resolution::Undefined { .. }) => Outcome::of(Status::Undefined),
                (_, Resolution::Ambiguous(_)) => Outcome::of(Status::Ambiguous),
            };
            let goes_on = self.context.environment.goes_on_after(&outcome);
            self.finish(outcome, goes_on);
        }
    }

    fn expand(&self, step: &ast::Step, values: Values<'_>) -> Step {
        let rows = step.table.iter().map(|row| row.cells.iter().map(|cell| substitute(&cell.value, values)).collect());
        let lines = step.table.iter().map(|row| row.location.line);
        let table =
            (!step.table.is_empty()).then(|| table_at(rows.collect(), Arc::clone(&self.header.path), lines.collect()));
        let doc_string = step.doc_string.as_ref().map(|doc| {
            let text = substitute(&doc.content, values);
            let media_type = substitute(&doc.media_type, values);
            doc_string_at(text, media_type, Arc::clone(&self.header.path), doc.location.line)
        });
        step_at(step.location.line, step.keyword, substitute(&step.text, values).into(), table, doc_string)
    }

    fn call(&mut self, planned: &PlannedStep, found: &Match) -> Outcome {
        let step = &planned.step;
        let mut outcome = Outcome::of(Status::Passed);
        for hook in self.hooks(HookKind::BeforeStep) {
            if outcome.is_passed() {
                outcome = self.context.call_hook(hook, Some(step));
            }
        }
        if outcome.is_passed() {
            outcome = self.context.call_step(planned, found);
        }
        for hook in self.hooks(HookKind::AfterStep) {
            outcome.merge(self.context.call_hook(hook, Some(step)));
        }
        outcome
    }

    fn finish(&mut self, outcome: Outcome, goes_on: bool) {
        if self.stopped_by.is_none() && !outcome.is_passed() && !goes_on {
            self.stopped_by = Some(outcome.status);
        }
        self.context.finish(outcome);
    }
}

fn resolve(table: &StepTable, text: &str, keyword: Option<Keyword>) -> Resolution {
    let declared_for = |found: &Match| table.step(found.definition).keyword;
    let all = table
        .step_ids()
        .filter_map(|definition| Some(Match { definition, captures: table.regex_captures(definition, text)? }));
    let (barred, allowed): (Vec<_>, Vec<_>) = all.partition(|found| {
        keyword == Some(Keyword::Then) && matches!(declared_for(found), Some(Keyword::Given | Keyword::When))
    });
    let (own, others): (Vec<_>, Vec<_>) =
        allowed.into_iter().partition(|found| keyword.is_some() && declared_for(found) == keyword);
    let mut distinct: Vec<Match> = Vec::new();
    for found in if own.is_empty() { others } else { own } {
        let function = table.step(found.definition).function_id;
        if distinct.iter().all(|earlier| table.step(earlier.definition).function_id != function) {
            distinct.push(found);
        }
    }
    match distinct.len() {
        0 => Resolution::Undefined { barred: barred.first().map(|found| found.definition) },
        1 => Resolution::Defined(distinct.remove(0)),
        _ => Resolution::Ambiguous(distinct.into()),
    }
}
