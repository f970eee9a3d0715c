//! The registered functions that a run may use.

use std::collections::HashSet;

use cwt_patterns::parameter::BUILT_IN;

use super::call::Supplied;
use super::registered::{FixtureBody, FixtureFunction, HookFunction, Need, StepFunction};
use crate::definition::ParameterType;
use crate::type_key::TypeKey;

/// A set of steps, hooks, fixtures and parameter types, in no particular order.
#[derive(Debug, Clone, Default)]
pub struct Registry {
    /// The steps.
    pub steps: Vec<&'static StepFunction>,
    /// The hooks.
    pub hooks: Vec<&'static HookFunction>,
    /// The fixtures.
    pub fixtures: Vec<&'static FixtureFunction>,
    /// The custom parameter types.
    pub parameter_types: Vec<&'static ParameterType>,
}

impl Registry {
    /// Everything that is linked into this program.
    pub fn all() -> Self {
        Self {
            steps: inventory::iter::<StepFunction>().collect(),
            hooks: inventory::iter::<HookFunction>().collect(),
            fixtures: inventory::iter::<FixtureFunction>().collect(),
            parameter_types: inventory::iter::<ParameterType>().collect(),
        }
    }

    /// What one module and the modules inside it define; `path` is as `module_path!()` gives it.
    pub fn in_module(path: &str) -> Self {
        let mut all = Self::all();
        all.steps.retain(|step| step.definition.function.place.is_in(path));
        all.hooks.retain(|hook| hook.definition.function.place.is_in(path));
        all.fixtures.retain(|fixture| fixture.function.place.is_in(path));
        all.parameter_types.retain(|kind| kind.place.is_in(path));
        all
    }

    /// All that is linked, except the steps and hooks that take scenario state which has nothing to do with this type.
    pub fn for_state(state: TypeKey) -> Self {
        let Self { mut steps, mut hooks, fixtures, parameter_types } = Self::all();
        let is_shared = |key| fixtures.iter().any(|it| it.key == key && !matches!(it.body, FixtureBody::Scenario(_)));
        // What the state is built from belongs to it.
        let mut parts = vec![state];
        let mut next = 0;
        while let Some(&part) = parts.get(next) {
            for need in fixtures.iter().filter(|it| it.key == part).flat_map(|it| it.needs) {
                if !parts.contains(&need.key) {
                    parts.push(need.key);
                }
            }
            next += 1;
        }
        let suits = |needs: &[Need]| {
            needs.iter().any(|need| need.key == state)
                || needs.iter().all(|need| {
                    Supplied::of(need.key.id()).is_some() || is_shared(need.key) || parts.contains(&need.key)
                })
        };
        steps.retain(|step| suits(step.needs));
        hooks.retain(|hook| suits(hook.needs));
        Self { steps, hooks, fixtures, parameter_types }
    }

    /// Adds what the other has and this has not.
    pub fn add(&mut self, other: &Self) {
        add_new(&mut self.steps, &other.steps);
        add_new(&mut self.hooks, &other.hooks);
        add_new(&mut self.fixtures, &other.fixtures);
        add_new(&mut self.parameter_types, &other.parameter_types);
    }

    /// Takes from the whole program the fixtures and parameter types that it uses and does not have.
    pub fn completed(self) -> Self {
        let Self { steps, hooks, mut fixtures, mut parameter_types } = self;
        let is_lacking = |kind: &&ParameterType| {
            parameter_types.iter().all(|own| own.name != kind.name)
                && BUILT_IN.iter().all(|(name, ..)| *name != kind.name)
                && steps.iter().any(|step| step.definition.pattern.parameters.contains(&kind.name))
        };
        let lacking: Vec<_> = inventory::iter::<ParameterType>().filter(is_lacking).collect();
        parameter_types.extend(lacking);

        let linked: Vec<_> = inventory::iter::<FixtureFunction>().collect();
        if linked.len() > fixtures.len() {
            let needs = steps.iter().map(|step| step.needs).chain(hooks.iter().map(|hook| hook.needs));
            let mut wanted: Vec<&Need> = needs.chain(fixtures.iter().map(|fixture| fixture.needs)).flatten().collect();
            while let Some(need) = wanted.pop() {
                if fixtures.iter().all(|fixture| fixture.key != need.key) {
                    for fixture in linked.iter().filter(|fixture| fixture.key == need.key) {
                        wanted.extend(fixture.needs);
                        fixtures.push(fixture);
                    }
                }
            }
        }
        Self { steps, hooks, fixtures, parameter_types }
    }
}

fn add_new<T>(own: &mut Vec<&'static T>, others: &[&'static T]) {
    let known: HashSet<_> = own.iter().map(|it| std::ptr::from_ref(*it)).collect();
    own.extend(others.iter().filter(|it| !known.contains(&std::ptr::from_ref(**it))));
}
