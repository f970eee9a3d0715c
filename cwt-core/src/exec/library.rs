//! The functions of a run, numbered as its step table numbers their definitions.

use std::cell::LazyCell;
use std::sync::Arc;

use super::Registry;
use super::registered::{FixtureBody, FixtureFunction, HookFunction, Need, StepFunction};
use super::validate::{self, Taker};
use crate::diagnostic::Diagnostic;
use crate::plan::{Case, Resolution};
use crate::step_table::{Hook, StepTable};
use crate::type_key::TypeKey;

/// A step table, and the functions that its definitions stand for.
#[derive(Debug)]
pub struct Library {
    /// The definitions. Their `problems` include those of the functions, except for [unmet needs](Self::unmet_needs).
    pub table: Arc<StepTable>,
    pub(super) steps: Vec<&'static StepFunction>,
    pub(super) hooks: Vec<&'static HookFunction>,
    pub(super) fixtures: Vec<&'static FixtureFunction>,
}

impl Library {
    /// Sorts and checks what is registered. Link order is not stable, so it must decide nothing.
    pub fn new(registry: Registry) -> Self {
        let Registry { mut steps, mut hooks, mut fixtures, mut parameter_types } = registry;
        steps.sort_by(|one, other| one.definition.source_order(&other.definition));
        hooks
            .sort_by_key(|HookFunction { definition: hook, .. }| (hook.order, hook.function.place, hook.function.name));
        fixtures.sort_by_key(|fixture| fixture.function.place);
        parameter_types.sort_by_key(|kind| (kind.place, kind.name));
        let mut table = StepTable::new(
            steps.iter().map(|step| &step.definition),
            hooks.iter().map(|hook| &hook.definition),
            parameter_types,
        );
        steps.retain(|step| !table.dropped.iter().any(|(dropped, _)| std::ptr::eq(*dropped, &step.definition)));
        table.problems.extend(validate::problems(&takers(&steps, &hooks), &fixtures));
        Self { table: Arc::new(table), steps, hooks, fixtures }
    }

    /// What keeps these scenarios from getting the state that their steps and hooks take. None may run if there is any.
    pub fn unmet_needs<'c>(&self, cases: impl Iterator<Item = &'c Case> + Clone) -> Vec<Diagnostic> {
        validate::unmet_needs(&takers(&self.steps, &self.hooks), &self.fixtures, &self.is_used_by(cases))
    }

    /// The same for the hooks of a scenario with these tags, whose steps are not known yet.
    pub fn unmet_needs_of_hooks(&self, tags: &[Arc<str>]) -> Vec<Diagnostic> {
        let is_used = |position| self.hook_at(position).is_some_and(|hook| hook.applies_to(tags));
        validate::unmet_needs(&takers(&self.steps, &self.hooks), &self.fixtures, &is_used)
    }

    /// Tells whether these scenarios call the function at a position among the [`takers`].
    fn is_used_by<'c>(&self, cases: impl Iterator<Item = &'c Case> + Clone) -> impl Fn(usize) -> bool {
        let all = cases.clone();
        let is_called = LazyCell::new(move || {
            let mut is_called = vec![false; self.steps.len()];
            for planned in all.flat_map(|case| case.steps.iter()) {
                if let Resolution::Defined(found) = &planned.resolution {
                    is_called[found.definition.0 as usize] = true;
                }
            }
            is_called
        });
        move |position| match self.hook_at(position) {
            Some(hook) => cases.clone().any(|case| hook.applies_to(&case.header.tags)),
            None => is_called[position],
        }
    }

    /// The hook at a position among the [`takers`], unless a step is there.
    fn hook_at(&self, position: usize) -> Option<&Hook> {
        position.checked_sub(self.steps.len()).map(|hook| &self.table.hooks[hook])
    }

    /// The file of each step, hook and fixture, with the module that it is in.
    pub fn places(&self) -> impl Iterator<Item = crate::definition::Place> {
        let steps = self.steps.iter().map(|step| step.definition.function.place);
        let hooks = self.hooks.iter().map(|hook| hook.definition.function.place);
        steps.chain(hooks).chain(self.fixtures.iter().map(|fixture| fixture.function.place))
    }

    /// Whether any fixture is shared by the scenarios of a feature.
    pub fn has_feature_fixtures(&self) -> bool {
        self.fixtures.iter().any(|fixture| matches!(fixture.body, FixtureBody::Feature(_)))
    }

    /// Whether these scenarios need a fixture that is shared within a process, and so is built again in each.
    pub fn needs_per_process_fixtures<'c>(&self, cases: impl Iterator<Item = &'c Case> + Clone) -> bool {
        let is_used = self.is_used_by(cases);
        let needs = self.steps.iter().map(|step| step.needs).chain(self.hooks.iter().map(|hook| hook.needs));
        needs.enumerate().any(|(position, needs)| self.leads_to_shared(needs, &mut Vec::new()) && is_used(position))
    }

    /// Whether building this state builds a feature fixture or a run fixture. `seen` ends a cycle of fixtures.
    fn leads_to_shared(&self, needs: &[Need], seen: &mut Vec<usize>) -> bool {
        let mut built = needs.iter().filter(|need| !need.is_optional).filter_map(|need| self.fixture_for(need.key));
        built.any(|(number, fixture)| match fixture.body {
            FixtureBody::Feature(_) | FixtureBody::Run(_) => true,
            _ if seen.contains(&number) => false,
            _ => {
                seen.push(number);
                self.leads_to_shared(fixture.needs, seen)
            }
        })
    }

    pub(super) fn fixture_for(&self, key: TypeKey) -> Option<(usize, &'static FixtureFunction)> {
        self.fixtures.iter().copied().enumerate().find(|(_, fixture)| fixture.key == key)
    }
}

/// The steps, then the hooks.
fn takers(steps: &[&'static StepFunction], hooks: &[&'static HookFunction]) -> Vec<Taker> {
    steps.iter().copied().map(Taker::step).chain(hooks.iter().copied().map(Taker::hook)).collect()
}
