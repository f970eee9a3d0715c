//! The functions of a run, numbered as its step table numbers their definitions.

use std::sync::Arc;

use super::registered::{FixtureBody, FixtureFunction, HookFunction, StepFunction};
use super::{Registry, validate};
use crate::step_table::StepTable;
use crate::type_key::TypeKey;

/// A step table, and the functions that its definitions stand for.
#[derive(Debug)]
pub struct Library {
    /// The definitions. Their `problems` include those of the functions.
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
        let usable = Registry { steps, hooks, fixtures, ..Registry::default() };
        table.problems.extend(validate::problems(&usable));
        Self { table: Arc::new(table), steps: usable.steps, hooks: usable.hooks, fixtures: usable.fixtures }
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

    /// Whether any fixture is shared within a process, and so is built again in each.
    pub fn has_per_process_fixtures(&self) -> bool {
        self.fixtures.iter().any(|fixture| matches!(fixture.body, FixtureBody::Feature(_) | FixtureBody::Run(_)))
    }

    pub(super) fn fixture_for(&self, key: TypeKey) -> Option<(usize, &'static FixtureFunction)> {
        self.fixtures.iter().copied().enumerate().find(|(_, fixture)| fixture.key == key)
    }
}
