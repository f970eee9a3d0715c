//! The list of undefined steps that a run ends with: for each remedy, its places and the nearest definition.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt::Write;
use std::sync::Arc;

use cwt_core::outcome::Status;
use cwt_core::plan::{Case, PlannedStep, Resolution};
use cwt_core::step_table::StepTable;
use cwt_core::text::comment;
use cwt_plan::names::joined;
use cwt_plan::{Plan, Test};
use cwt_results::record::Attempt;
use cwt_vm::Resolver;
use cwt_vm::advice::nearest::Nearest;
use cwt_vm::advice::snippet::{Remedies, Remedy, Steps, mention};
use cwt_vm::advice::wordings::wordings;

use crate::describe::step_of;

/// Looking for the nearest definition is slow, and past this many entries a typo is not the cause.
const MAX_COMPARED: usize = 50;
const MAX_PLACES: usize = 5;

/// The remedies for all the undefined steps of a suite's selected scenarios.
pub fn remedies_for(plan: &Plan, suite: usize) -> Remedies {
    let mut steps = Steps::default();
    let mut tests: Vec<_> = plan.tests.iter().filter(|test| plan.files[test.id.file].suite == suite).collect();
    // A shuffled run gets the same snippets.
    tests.sort_by_key(|test| (test.id.file, test.id.case));
    tests.into_iter().for_each(|test| steps.add_scenario(plan.case(test), plan.origin(test)));
    Remedies::new(&steps, &Resolver::new(Arc::clone(&plan.suites[suite].table)))
}

/// A line that names the definition that a step may have been meant for, unless its remedy names one.
fn name_nearest(nearest: &Nearest<'_>, table: &StepTable, remedy: &Remedy, planned: &PlannedStep) -> Option<String> {
    let is_new = matches!(remedy, Remedy::Define { avoided: None, misfit: None, .. })
        && planned.resolution == (Resolution::Undefined { barred: None });
    let id = is_new.then(|| nearest.find(planned.step.text(), planned.keyword))??;
    Some(format!("nearest definition: {}", mention(table.step(id))))
}

/// The Rust to show under each undefined step of a suite's selected scenarios, by the step's text.
pub fn snippets_by_step(plan: &Plan, suite: usize) -> HashMap<String, Arc<str>> {
    let (remedies, table) = (remedies_for(plan, suite), &plan.suites[suite].table);
    let resolver = Resolver::new(Arc::clone(table));
    let nearest = Nearest::new(&resolver, &wordings(table));
    let cases = plan.files.iter().filter(|file| file.suite == suite).flat_map(|file| file.cases.iter());
    let (mut by_remedy, mut by_step) = (HashMap::<usize, Arc<str>>::new(), HashMap::new());
    for planned in cases.flat_map(|case| case.steps.iter()).filter(|planned| planned.resolution.matches().is_empty()) {
        let Some(number) = remedies.find(planned.step.text()) else { continue };
        let (remedy, is_compared) = (remedies.get(number), by_remedy.len() < MAX_COMPARED);
        let snippet = by_remedy.entry(number).or_insert_with(|| {
            let named = is_compared.then(|| name_nearest(&nearest, table, remedy, planned)).flatten();
            (named.map_or(String::new(), |line| comment(&line) + "\n") + &remedy.text()).into()
        });
        by_step.insert(planned.step.text().to_owned(), Arc::clone(snippet));
    }
    by_step
}

/// The undefined steps that share a remedy.
struct Entry {
    first: Arc<PlannedStep>,
    places: HashSet<(Arc<str>, u32)>,
}

/// Gathers the steps that end as undefined, by suite, since each suite needs definitions of its own.
#[derive(Default)]
pub struct UndefinedSteps(BTreeMap<usize, InSuite>);

#[derive(Default)]
struct InSuite {
    heading: String,
    /// As in the plan's suite.
    folder: String,
    table: Arc<StepTable>,
    /// A run with no undefined step never works them out.
    remedies: Option<Remedies>,
    /// By the number of the remedy.
    entries: BTreeMap<usize, Entry>,
}

impl UndefinedSteps {
    /// Notes the steps of this try that have no definition.
    pub fn add(&mut self, plan: &Plan, test: &Test, attempt: &Attempt) {
        let number = plan.files[test.id.file].suite;
        let suite = &plan.suites[number];
        let new = || InSuite {
            heading: suite.heading(),
            folder: suite.folder.clone(),
            table: Arc::clone(&suite.table),
            ..InSuite::default()
        };
        self.0.entry(number).or_insert_with(new).add(&|| remedies_for(plan, number), plan.case(test), attempt);
    }

    /// The snippets and hints for all the steps so far.
    pub fn advice(&self) -> String {
        self.0.values().map(InSuite::advice).collect()
    }

    /// The advice for a scenario that is in no plan. `passed` are the steps before it.
    pub fn advice_for(resolver: &Resolver, passed: &[PlannedStep], case: &Case, attempt: &Attempt) -> String {
        let remedies = || {
            let mut steps = Steps::default();
            passed.iter().chain(case.steps.iter()).for_each(|planned| steps.add(planned));
            Remedies::new(&steps, resolver)
        };
        let mut undefined = InSuite { table: Arc::clone(&resolver.table), ..InSuite::default() };
        undefined.add(&remedies, case, attempt);
        undefined.advice()
    }
}

impl InSuite {
    fn add(&mut self, remedies: &dyn Fn() -> Remedies, case: &Case, attempt: &Attempt) {
        let undefined = attempt.actions.iter().filter(|result| result.outcome.status == Status::Undefined);
        for planned in undefined.filter_map(|result| step_of(Some(case), result.action)) {
            let Some(number) = self.remedies.get_or_insert_with(remedies).find(planned.step.text()) else { continue };
            let new = || Entry { first: Arc::new(planned.clone()), places: HashSet::new() };
            self.entries
                .entry(number)
                .or_insert_with(new)
                .places
                .insert((Arc::clone(&case.header.path), planned.step.line()));
        }
    }

    /// All that there is to say about them. What follows the heading is Rust.
    fn advice(&self) -> String {
        let Self { heading, folder, table, remedies: Some(remedies), .. } = self else { return String::new() };
        let resolver = Resolver::new(Arc::clone(table));
        let nearest = Nearest::new(&resolver, &wordings(table));
        let mut text = heading.clone() + if table.steps.is_empty() { "No step definition is registered. " } else { "" };
        text += "If the steps are defined in another crate, link it with `use that_crate as _;`.\n";
        text += "To define the undefined steps, start from these:\n\n";
        for (position, (number, Entry { first, places })) in self.entries.iter().enumerate() {
            let remedy = remedies.get(*number);
            let mut places: Vec<_> = places.iter().collect();
            places.sort();
            let mut lines: Vec<_> =
                places.iter().take(MAX_PLACES).map(|(path, line)| format!("{}:{line}", joined(folder, path))).collect();
            lines.extend((places.len() > MAX_PLACES).then(|| format!("and {} more", places.len() - MAX_PLACES)));
            lines.extend((position < MAX_COMPARED).then(|| name_nearest(&nearest, table, remedy, first)).flatten());
            lines.iter().for_each(|line| _ = writeln!(text, "{}", comment(line)));
            let _ = writeln!(text, "{}\n", remedy.text());
        }
        text
    }
}
