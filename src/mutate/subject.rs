//! What is put to the proof: each `Then` definition, or under `--mutate-all` each `Then` step.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use cwt_core::definition::{FunctionId, StepDefinition};
use cwt_project::options::Mutate;

use super::changes::Changes;
use super::part::{Grain, Part};
use super::suite::Use;

/// If a definition's tables have more headings than this, their first rows hold data, and a column is known by its position.
const MOST_HEADINGS: usize = 16;

pub struct Subject {
    /// The first of the function's attributes that a step uses.
    pub definition: &'static StepDefinition,
    /// The step that messages point to.
    pub first: Use,
    /// Those that may be changed, the quickest first.
    pub uses: Vec<Use>,
    /// Whether all its scenarios have `@no-mutate`.
    pub is_exempt: bool,
    /// Each with the uses that have it.
    pub parts: Vec<(Part, Vec<Use>)>,
}

#[derive(PartialEq, Eq, Hash)]
enum Key {
    Function(FunctionId),
    /// A file, and a place among its steps. The scenarios of a background or an outline share the steps that are the same.
    Step(usize, u32),
}

/// In the order of the plan.
pub fn subjects(changes: Changes<'_>, mutate: Mutate) -> Vec<Subject> {
    let suite = changes.suite;
    let mut numbers = HashMap::new();
    let mut groups: Vec<Vec<Use>> = Vec::new();
    for it in suite.then_steps().filter(|it| !suite.definition(*it).checking.is_unchecked) {
        let key = match mutate {
            Mutate::Definitions => Key::Function(suite.definition(it).function_id),
            Mutate::Steps => {
                Key::Step(suite.test(it.scenario).id.file, suite.case(it.scenario).steps.positions_in_pool()[it.step])
            }
        };
        let number = *numbers.entry(key).or_insert(groups.len());
        groups.resize_with(groups.len().max(number + 1), Vec::new);
        groups[number].push(it);
    }
    groups.into_iter().map(|uses| subject(changes, uses, mutate)).collect()
}

fn subject(changes: Changes<'_>, mut uses: Vec<Use>, mutate: Mutate) -> Subject {
    let suite = changes.suite;
    let first = uses[0];
    let is_exempt = uses.iter().all(|it| suite.test(it.scenario).policy.is_never_mutated);
    uses.retain(|it| suite.may_change(it.scenario));
    uses.sort_by_cached_key(|it| suite.cost(it.scenario));
    let tables = uses.iter().filter_map(|it| suite.step(*it).step.table());
    let headings: BTreeSet<_> = tables.flat_map(|table| table.header()).collect();
    let grain = match mutate {
        Mutate::Steps => Grain::Values,
        Mutate::Definitions if headings.len() > MOST_HEADINGS => Grain::Columns,
        Mutate::Definitions => Grain::Headings,
    };
    let mut parts: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for it in &uses {
        for part in Part::all(suite.step(*it), suite.definition(*it).checking, grain) {
            parts.entry(part).or_default().push(*it);
        }
    }
    parts.retain(|part, uses| !changes.is_constant(part, uses));
    Subject { definition: suite.definition(first), first, uses, is_exempt, parts: parts.into_iter().collect() }
}
