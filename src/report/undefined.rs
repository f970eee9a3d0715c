//! The list of undefined steps that a run ends with: for each remedy, its places and the nearest definition.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::sync::Arc;

use cwt_core::outcome::Status;
use cwt_core::plan::{Case, PlannedStep, Resolution};
use cwt_core::step_table::StepTable;
use cwt_core::text::comment;
use cwt_vm::Resolver;

use super::describe::step_of;
use super::nearest::Nearest;
use super::snippet::{Remedies, Remedy, Steps, mention};
use super::wordings::wordings;
use crate::plan::Plan;
use crate::record::Attempt;

/// Looking for the nearest definition is slow, and past this many entries a typo is not the cause.
const MAX_COMPARED: usize = 50;
const MAX_PLACES: usize = 5;

/// The remedies for all the undefined steps of the selected scenarios.
pub fn remedies_for(plan: &Plan) -> Remedies {
    let (mut steps, mut tests) = (Steps::default(), plan.tests.iter().collect::<Vec<_>>());
    // A shuffled run gets the same snippets.
    tests.sort_by_key(|test| (test.id.file, test.id.case));
    tests.into_iter().for_each(|test| steps.add_scenario(plan.case(test), plan.origin(test)));
    Remedies::new(&steps, &Resolver::new(Arc::clone(&plan.suites[0].table)))
}

/// The undefined steps that share a remedy.
struct Entry {
    first: Arc<PlannedStep>,
    places: BTreeSet<(Arc<str>, u32)>,
}

/// Gathers the steps that end as undefined.
#[derive(Default)]
pub struct UndefinedSteps {
    /// A run with no undefined step never works them out.
    remedies: Option<Remedies>,
    /// By the number of the remedy.
    entries: BTreeMap<usize, Entry>,
}

impl UndefinedSteps {
    pub fn add(&mut self, plan: &Plan, case: &Case, attempt: &Attempt) {
        self.add_with(&|| remedies_for(plan), case, attempt);
    }

    /// The advice for a scenario that is in no plan. `passed` are the steps before it.
    pub fn advice_for(resolver: &Resolver, passed: &[Arc<PlannedStep>], case: &Case, attempt: &Attempt) -> String {
        let remedies = || {
            let mut steps = Steps::default();
            passed.iter().chain(&case.steps).for_each(|planned| steps.add(planned));
            Remedies::new(&steps, resolver)
        };
        let mut undefined = Self::default();
        undefined.add_with(&remedies, case, attempt);
        undefined.advice(&resolver.table)
    }

    fn add_with(&mut self, remedies: &dyn Fn() -> Remedies, case: &Case, attempt: &Attempt) {
        let undefined = attempt.actions.iter().filter(|result| result.outcome.status == Status::Undefined);
        for planned in undefined.filter_map(|result| step_of(Some(case), result.action)) {
            let Some(number) = self.remedies.get_or_insert_with(remedies).find(planned.step.text()) else { continue };
            let new = || Entry { first: Arc::new(planned.clone()), places: BTreeSet::new() };
            self.entries
                .entry(number)
                .or_insert_with(new)
                .places
                .insert((Arc::clone(&case.header.path), planned.step.line()));
        }
    }

    /// All that there is to say about them. What follows the heading is Rust.
    pub fn advice(&self, table: &Arc<StepTable>) -> String {
        let Some(remedies) = &self.remedies else { return String::new() };
        let resolver = Resolver::new(Arc::clone(table));
        let nearest = Nearest::new(&resolver, &wordings(table));
        let mut text = if table.steps.is_empty() { "No step definition is registered. " } else { "" }.to_owned();
        text += "Steps in another crate are linked only if this one names it: `use that_crate as _;`.\n";
        text += "To define the undefined steps, start from these:\n\n";
        for (position, (number, Entry { first, places })) in self.entries.iter().enumerate() {
            let remedy = remedies.get(*number);
            let mut lines: Vec<_> =
                places.iter().take(MAX_PLACES).map(|(path, line)| format!("{path}:{line}")).collect();
            lines.extend((places.len() > MAX_PLACES).then(|| format!("and {} more", places.len() - MAX_PLACES)));
            if position < MAX_COMPARED
                && matches!(remedy, Remedy::Define { avoided: None, .. })
                && first.resolution == (Resolution::Undefined { barred: None })
                && let Some(id) = nearest.find(first.step.text(), first.keyword)
            {
                lines.push(format!("nearest definition: {}", mention(table.step(id))));
            }
            lines.iter().for_each(|line| _ = writeln!(text, "{}", comment(line)));
            let _ = writeln!(text, "{}\n", remedy.text());
        }
        text
    }
}
