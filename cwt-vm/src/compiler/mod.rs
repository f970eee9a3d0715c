//! From a parsed feature to bytecode, in two stages: [`entries`] lists the scenarios, so that a
//! caller can choose among them, and [`compile`] matches the steps of those that are chosen.

mod codegen;
mod entries;
mod interpolate;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use cwt_core::argument::{Step, doc_string_at, step_at, table_at};
use cwt_core::definition::{HookKind, Keyword};
use cwt_core::diagnostic::Diagnostic;
use cwt_core::gherkin::KeywordType;
use cwt_core::gherkin::ast::{self, Document};
use cwt_core::plan::{Case, CaseSteps, PlannedStep, Resolution, StepPool};

use self::codegen::Shape;
pub use self::entries::{Origin, ScenarioEntry, check_size, entries, expanded_steps};
use self::interpolate::{Interpolator, TooLarge};
use crate::bytecode::{Chunk, Program};
use crate::resolver::Scratch;
use crate::{Hooks, Resolver};

/// Compiles the chosen scenarios of a document.
pub fn compile(
    document: &Document,
    chosen: &[ScenarioEntry],
    resolver: &Resolver,
    hooks: Hooks,
) -> Result<Program, Diagnostic> {
    let plain = chosen.iter().filter(|entry| entry.row.is_none());
    let fewest_steps = plain.map(|entry| entry.origin(document).scenario.steps.len()).sum();
    let mut compiler = Compiler {
        document,
        resolver,
        scratch: Scratch::default(),
        constants: Vec::with_capacity(fewest_steps),
        order: Vec::with_capacity(fewest_steps),
        shared: HashMap::new(),
        interpolator: Interpolator::default(),
    };
    let mut parts = Vec::with_capacity(chosen.len());
    for entry in chosen {
        let start = compiler.order.len() as u32;
        compiler.scenario(entry).map_err(|too_large| too_large.at(document, entry.header.location))?;
        parts.push(start..compiler.order.len() as u32);
    }
    let constants = Arc::new(StepPool { steps: compiler.constants.into(), order: compiler.order.into() });
    let mut cases = Vec::with_capacity(chosen.len());
    let mut chunks = Vec::with_capacity(chosen.len());
    let mut by_shape = BTreeMap::new();
    for (entry, part) in chosen.iter().zip(parts) {
        let steps = CaseSteps::new(Arc::clone(&constants), part);
        let shape = shape_of(entry, &steps, resolver, hooks);
        let before = shape.before.clone();
        let after = shape.after.clone();
        cases.push(Case { header: Arc::clone(&entry.header), before, steps, after });
        chunks.push(Chunk::clone(by_shape.entry(shape).or_insert_with_key(codegen::chunk)));
    }
    let mut by_line: Vec<_> = cases.iter().map(|case| case.header.location.line).zip(0..).collect();
    by_line.sort();
    Ok(Program { cases: Arc::new(cases), by_line, chunks, constants })
}

fn shape_of(entry: &ScenarioEntry, steps: &CaseSteps, resolver: &Resolver, hooks: Hooks) -> Shape {
    let chosen =
        |kind, wanted: bool| resolver.table.hooks_where(kind, |hook| wanted && hook.applies_to(&entry.header.tags));
    let mut uncallable = Vec::new();
    for position in 0..steps.len() {
        if !matches!(steps[position].resolution, Resolution::Defined(_)) {
            uncallable.push(position as u32);
        }
    }
    Shape {
        steps: steps.len() as u32,
        uncallable,
        before: chosen(HookKind::Before, hooks.before),
        before_step: chosen(HookKind::BeforeStep, true),
        after_step: chosen(HookKind::AfterStep, true),
        after: chosen(HookKind::After, hooks.after),
    }
}

struct Compiler<'d> {
    document: &'d Document,
    resolver: &'d Resolver,
    scratch: Scratch,
    /// The two parts of the [`StepPool`] so far.
    constants: Vec<PlannedStep>,
    order: Vec<u32>,
    /// By line, the constants of steps that several scenarios have word for word.
    shared: HashMap<u32, u32>,
    interpolator: Interpolator<'d>,
}

impl<'d> Compiler<'d> {
    fn scenario(&mut self, entry: &ScenarioEntry) -> Result<(), TooLarge> {
        let origin = entry.origin(self.document);
        let mut keyword = None;
        self.interpolator.select(None);
        for step in origin.background_steps() {
            let constant = self.constant(step, &mut keyword, true)?;
            self.order.push(constant);
        }
        self.interpolator.select(origin.row);
        for step in &origin.scenario.steps {
            let constant = self.constant(step, &mut keyword, origin.row.is_some())?;
            self.order.push(constant);
        }
        Ok(())
    }

    /// Resolves a step, and gives its position in the pool. `keyword` is that of the step before it, and becomes its own.
    fn constant(&mut self, step: &ast::Step, keyword: &mut Option<Keyword>, may_recur: bool) -> Result<u32, TooLarge> {
        *keyword = match step.keyword_type {
            KeywordType::Context => Some(Keyword::Given),
            KeywordType::Action => Some(Keyword::When),
            KeywordType::Outcome => Some(Keyword::Then),
            KeywordType::Conjunction => *keyword,
            KeywordType::Unknown => None,
        };
        if may_recur && let Some(constant) = self.shared.get(&step.location.line) {
            return Ok(*constant);
        }
        let constant = self.constants.len() as u32;
        if may_recur && !(self.interpolator.has_row() && interpolate::may_vary(step)) {
            self.shared.insert(step.location.line, constant);
        }
        let step = self.fill_in(step)?;
        let resolution = self.resolver.resolve_with(&mut self.scratch, step.text(), *keyword);
        self.constants.push(PlannedStep { step, keyword: *keyword, resolution });
        Ok(constant)
    }

    fn fill_in(&mut self, step: &ast::Step) -> Result<Step, TooLarge> {
        let filler = &mut self.interpolator;
        let text = if filler.has_row() { filler.fill(&step.text)?.into() } else { step.text.clone() };
        let mut table = None;
        let mut doc_string = None;
        if !step.table.is_empty() {
            let mut rows = Vec::with_capacity(step.table.len());
            for row in &step.table {
                let mut cells = Vec::with_capacity(row.cells.len());
                for cell in &row.cells {
                    cells.push(filler.fill(&cell.value)?);
                }
                rows.push(cells);
            }
            let lines = step.table.iter().map(|row| row.location.line).collect();
            table = Some(table_at(rows, Arc::clone(&self.document.source.path), lines));
        }
        if let Some(doc) = &step.doc_string {
            let text = filler.fill(&doc.content)?;
            let media_type = filler.fill(&doc.media_type)?;
            let path = Arc::clone(&self.document.source.path);
            doc_string = Some(doc_string_at(text, media_type, path, doc.location.line));
        }
        Ok(step_at(step.location.line, step.keyword, text, table, doc_string))
    }
}
