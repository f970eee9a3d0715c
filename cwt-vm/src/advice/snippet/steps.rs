//! The steps that snippets are made for, and those that they must leave alone.

use std::collections::{HashMap, HashSet};

use crate::compiler::Origin;
use cwt_core::definition::Keyword;
use cwt_core::gherkin::ast::{Examples, Row};
use cwt_core::placeholder::placeholders;
use cwt_core::plan::{Case, PlannedStep, Resolution};
use cwt_core::step_table::DefinitionId;

use super::arguments::{FilledRow, OutlineStep};

/// What a function must accept to serve some steps.
#[derive(Clone, Default)]
pub struct Needs {
    pub keywords: Vec<Option<Keyword>>,
    pub steps: usize,
    pub with_table: usize,
    pub with_doc_string: usize,
}

impl Needs {
    fn of(PlannedStep { step, keyword, .. }: &PlannedStep) -> Self {
        Self {
            keywords: vec![*keyword],
            steps: 1,
            with_table: step.table().is_some().into(),
            with_doc_string: step.doc_string().is_some().into(),
        }
    }

    pub fn add(&mut self, other: &Self) {
        for keyword in &other.keywords {
            if !self.keywords.contains(keyword) {
                self.keywords.push(*keyword);
            }
        }
        self.steps += other.steps;
        self.with_table += other.with_table;
        self.with_doc_string += other.with_doc_string;
    }
}

/// All the undefined steps that have one text.
pub struct Undefined<'a> {
    pub text: &'a str,
    pub needs: Needs,
    /// A definition that matches, but may not answer a `Then`.
    pub barred: Option<DefinitionId>,
}

/// A step that has its definition.
#[derive(Clone, Copy)]
pub struct Defined<'a> {
    pub text: &'a str,
    pub keyword: Option<Keyword>,
    pub definition: DefinitionId,
}

/// The steps of some scenarios, each text once, in the order in which they were added.
#[derive(Default)]
pub struct Steps<'a> {
    pub(super) undefined: Vec<Undefined<'a>>,
    /// Where each text is in `undefined`.
    positions: HashMap<&'a str, usize>,
    pub(super) outlines: Vec<OutlineStep<'a>>,
    /// Where each template is in `outlines`.
    templates: HashMap<&'a str, usize>,
    pub(super) defined: Vec<Defined<'a>>,
    seen_defined: HashSet<(&'a str, Option<u8>)>,
}

impl<'a> Steps<'a> {
    /// Adds the steps of a scenario, or of one row of an outline.
    pub fn add_scenario(&mut self, case: &'a Case, origin: Origin<'a>) {
        case.steps.iter().for_each(|planned| self.add(planned));
        let Some((examples, row)) = origin.row else { return };
        let own = case.steps.iter().skip(case.steps.len() - origin.scenario.steps.len());
        for (planned, written) in own.zip(&origin.scenario.steps) {
            if matches!(planned.resolution, Resolution::Undefined { .. }) && planned.step.text() != &*written.text {
                self.add_row(&written.text, planned.step.text(), examples, row);
            }
        }
    }

    /// Adds a step that is in no outline.
    pub fn add(&mut self, planned: &'a PlannedStep) {
        let text = planned.step.text();
        let keyword = planned.keyword;
        match &planned.resolution {
            Resolution::Undefined { barred } => {
                let position = *self.positions.entry(text).or_insert_with(|| {
                    self.undefined.push(Undefined { text, needs: Needs::default(), barred: None });
                    self.undefined.len() - 1
                });
                let undefined = &mut self.undefined[position];
                undefined.needs.add(&Needs::of(planned));
                undefined.barred = undefined.barred.or(*barred);
            }
            Resolution::Defined(found) if self.seen_defined.insert((text, keyword.map(|keyword| keyword as u8))) => {
                self.defined.push(Defined { text, keyword, definition: found.definition });
            }
            _ => {}
        }
    }

    fn add_row(&mut self, template: &'a str, text: &'a str, examples: &'a Examples, row: &'a Row) {
        let position = *self.templates.entry(template).or_insert_with(|| {
            self.outlines.push(OutlineStep { template, rows: Vec::new() });
            self.outlines.len() - 1
        });
        let value = |name| {
            let column = examples.rows[0].cells.iter().position(|heading| &*heading.value == name)?;
            Some(&*row.cells[column].value)
        };
        self.outlines[position].rows.push(FilledRow { text, values: placeholders(template).map(value).collect() });
    }
}
