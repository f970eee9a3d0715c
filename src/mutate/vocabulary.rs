//! The values that are known to be of the same type as another.

use std::cmp::Reverse;
use std::collections::HashMap;

use cwt_core::step_table::DefinitionId;
use cwt_patterns::parameter::BUILT_IN;

use super::part::{Slot, captures};
use super::suite::{PassedSuite, Use};

/// How many values of one kind are kept, and how many of the commonest.
const MOST_VALUES: usize = 4;
const MOST_COMMON: usize = 6;

#[derive(PartialEq, Eq, Hash)]
enum Kind {
    /// A parameter type of the user's, in any step.
    Type(&'static str),
    Capture(DefinitionId, usize),
    /// The column with this heading, in any `Then`.
    Column(String),
}

#[derive(Default)]
pub struct Vocabulary {
    by_kind: HashMap<Kind, Vec<String>>,
    /// The values that `Then` steps have most often. They are likely to be true of other scenarios too.
    pub commonest: Vec<String>,
}

impl Vocabulary {
    pub fn of(suite: &PassedSuite) -> Self {
        let has_own_types = !suite.resolver.table.parameter_types.is_empty();
        let mut vocabulary = Self::default();
        let mut counts: HashMap<_, usize> = HashMap::new();
        for it in suite.scenarios().flat_map(|scenario| suite.steps_of(scenario)) {
            let is_then = suite.is_then(it);
            if !is_then && !has_own_types {
                continue;
            }
            let planned = suite.step(it);
            for capture in captures(planned).iter().filter(|_| is_then) {
                *counts.entry(capture.value(planned.step.text()).unwrap_or_default()).or_default() += 1;
            }
            let mut slots: Vec<_> = (0..captures(planned).iter().count()).map(Slot::Capture).collect();
            if let Some(table) = planned.step.table().filter(|_| is_then) {
                let rows = (1..table.row_count()).take(MOST_VALUES);
                slots.extend(
                    rows.flat_map(|row| (0..table.column_count()).map(move |column| Slot::Cell { row, column })),
                );
            }
            for slot in slots {
                let Some(values) = kind(suite, it, &slot).map(|kind| vocabulary.by_kind.entry(kind).or_default())
                else {
                    continue;
                };
                let value = (values.len() < MOST_VALUES).then(|| slot.value(planned));
                values.extend(value.filter(|value| !values.contains(value)));
            }
        }
        let mut counts: Vec<_> = counts.into_iter().map(|(value, count)| (Reverse(count), value)).collect();
        counts.sort_unstable();
        vocabulary.commonest = counts.into_iter().take(MOST_COMMON).map(|(_, value)| value.into()).collect();
        vocabulary
    }

    /// What the suite has elsewhere in such a slot, and then the alternatives that its regex spells out.
    pub fn known<'a>(&'a self, suite: &'a PassedSuite, it: Use, slot: &Slot) -> impl Iterator<Item = String> + use<'a> {
        let seen = kind(suite, it, slot).and_then(|kind| self.by_kind.get(&kind)).into_iter().flatten().cloned();
        let capture = if let Slot::Capture(position) = slot { Some(*position) } else { None };
        seen.chain(capture.into_iter().flat_map(move |position| alternatives(suite, it, position)))
    }
}

fn kind(suite: &PassedSuite, it: Use, slot: &Slot) -> Option<Kind> {
    match slot {
        Slot::Capture(position) => {
            let own_type = own_type(suite, it, *position);
            Some(own_type.map_or(Kind::Capture(suite.definition_id(it), *position), Kind::Type))
        }
        Slot::Cell { column, .. } => Some(Kind::Column(suite.step(it).step.table()?[0][*column].clone())),
        Slot::Bytes(_) => None,
    }
}

fn own_type(suite: &PassedSuite, it: Use, position: usize) -> Option<&'static str> {
    let name = suite.definition(it).pattern.parameters.get(position).copied();
    name.filter(|name| BUILT_IN.iter().all(|(built_in, ..)| built_in != name))
}

/// Some of the texts that a capture's regex spells out.
pub fn alternatives(suite: &PassedSuite, it: Use, position: usize) -> Vec<String> {
    let pattern = &suite.definition(it).pattern;
    if pattern.is_regex {
        return cwt_patterns::alternatives::of_group(pattern.source, position);
    }
    let regex = own_type(suite, it, position).and_then(|name| suite.resolver.table.parameter_regex(name));
    regex.map_or_else(Vec::new, |regex| cwt_patterns::alternatives::of_group(&format!("({regex})"), 0))
}
