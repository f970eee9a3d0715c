//! From a parsed feature to bytecode, in two stages: [`entries`] lists the scenarios, so that a
//! caller can choose among them, and [`compile`] matches the steps of those that are chosen.

mod codegen;
mod entries;
mod interpolate;

use std::collections::HashMap;
use std::sync::Arc;

use cwt_core::argument::{Step, doc_string_at, step_at, table_at};
use cwt_core::definition::{HookKind, Keyword};
use cwt_core::diagnostic::Diagnostic;
use cwt_core::gherkin::KeywordType;
use cwt_core::gherkin::ast::{self, Document};
use cwt_core::plan::{Case, PlannedStep};

use self::codegen::StepHooks;
pub use self::entries::{Entry, Origin, check_size, entries};
use self::interpolate::{Interpolator, TooLarge};
use crate::bytecode::{Constant, Program};
use crate::resolver::Scratch;
use crate::{Hooks, Resolver};

/// Compiles the chosen scenarios of a document.
pub fn compile(
    document: &Document,
    chosen: &[Entry],
    resolver: &Resolver,
    hooks: Hooks,
) -> Result<Program, Diagnostic> {
    let mut compiler = Compiler {
        document,
        resolver,
        scratch: Scratch::default(),
        program: Program::default(),
        cases: Vec::with_capacity(chosen.len()),
        shared: HashMap::new(),
        interpolator: Interpolator::default(),
    };
    compiler.program.chunks.reserve_exact(chosen.len());
    compiler.program.constants.reserve_exact(
        chosen
            .iter()
            .filter(|entry| entry.row.is_none())
            .map(|entry| entry.origin(document).scenario.steps.len())
            .sum(),
    );
    for entry in chosen {
        compiler.scenario(entry, hooks).map_err(|too_large| too_large.at(document, entry.header.location))?;
    }
    Ok(Program { cases: Arc::new(compiler.cases), ..compiler.program })
}

struct Compiler<'d> {
    document: &'d Document,
    resolver: &'d Resolver,
    scratch: Scratch,
    program: Program,
    cases: Vec<Case>,
    /// By line, the constants of steps that several scenarios have word for word.
    shared: HashMap<u32, Constant>,
    interpolator: Interpolator<'d>,
}

impl<'d> Compiler<'d> {
    fn scenario(&mut self, entry: &Entry, hooks: Hooks) -> Result<(), TooLarge> {
        let origin = entry.origin(self.document);
        let mut keyword = None;
        let mut constants = Vec::with_capacity(origin.scenario.steps.len());
        self.interpolator.select(None);
        for step in origin.background_steps() {
            constants.push(self.constant(step, &mut keyword, true)?);
        }
        self.interpolator.select(origin.row);
        for step in &origin.scenario.steps {
            constants.push(self.constant(step, &mut keyword, origin.row.is_some())?);
        }

        let chosen = |kind, wanted: bool| {
            self.resolver.table.hooks_where(kind, |hook| wanted && hook.applies_to(&entry.header.tags))
        };
        let case = Case {
            header: Arc::clone(&entry.header),
            before: chosen(HookKind::Before, hooks.before),
            steps: constants.iter().map(|constant| Arc::clone(&self.program.constants[constant.0 as usize])).collect(),
            after: chosen(HookKind::After, hooks.after),
        };
        let step_hooks =
            StepHooks { before: chosen(HookKind::BeforeStep, true), after: chosen(HookKind::AfterStep, true) };
        self.program.chunks.push(codegen::chunk(&case, &constants, &step_hooks));
        self.cases.push(case);
        Ok(())
    }

    /// Resolves a step. `keyword` is that of the step before it, and becomes its own.
    fn constant(
        &mut self,
        step: &ast::Step,
        keyword: &mut Option<Keyword>,
        may_recur: bool,
    ) -> Result<Constant, TooLarge> {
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
        let constant = Constant(self.program.constants.len() as u32);
        if may_recur && !(self.interpolator.has_row() && interpolate::may_vary(step)) {
            self.shared.insert(step.location.line, constant);
        }
        let step = self.fill_in(step)?;
        let resolution = self.resolver.resolve_with(&mut self.scratch, step.text(), *keyword);
        self.program.constants.push(Arc::new(PlannedStep { step, keyword: *keyword, resolution }));
        Ok(constant)
    }

    fn fill_in(&mut self, step: &ast::Step) -> Result<Step, TooLarge> {
        let filler = &mut self.interpolator;
        let text = if filler.has_row() { filler.fill(&step.text)?.into() } else { step.text.clone() };
        let (mut table, mut doc_string) = (None, None);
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
            let (text, media_type) = (filler.fill(&doc.content)?, filler.fill(&doc.media_type)?);
            let path = Arc::clone(&self.document.source.path);
            doc_string = Some(doc_string_at(text, media_type, path, doc.location.line));
        }
        Ok(step_at(step.location.line, step.keyword, text, table, doc_string))
    }
}
