//! The registered functions that a run may use.

use cwt_patterns::parameter::BUILT_IN;

use super::registered::{FixtureFunction, HookFunction, Need, StepFunction};
use crate::definition::ParameterType;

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
    /// Fixtures and parameter types that they use but do not define come from the whole program.
    pub fn in_module(path: &str) -> Self {
        let Self { mut steps, mut hooks, fixtures, parameter_types } = Self::all();
        steps.retain(|step| step.definition.function.place.is_in(path));
        hooks.retain(|hook| hook.definition.function.place.is_in(path));

        let (mut parameter_types, mut outer): (Vec<&ParameterType>, Vec<_>) =
            parameter_types.into_iter().partition(|kind| kind.place.is_in(path));
        outer.retain(|kind| {
            steps.iter().any(|step| step.definition.pattern.parameters.contains(&kind.name))
                && BUILT_IN.iter().all(|(name, ..)| *name != kind.name)
                && parameter_types.iter().all(|inner| inner.name != kind.name)
        });
        parameter_types.extend(outer);

        let (mut fixtures, outer): (Vec<&FixtureFunction>, Vec<_>) =
            fixtures.into_iter().partition(|fixture| fixture.function.place.is_in(path));
        let needs = steps.iter().map(|step| step.needs).chain(hooks.iter().map(|hook| hook.needs));
        let mut wanted: Vec<&Need> = needs.chain(fixtures.iter().map(|fixture| fixture.needs)).flatten().collect();
        while let Some(need) = wanted.pop() {
            if fixtures.iter().all(|fixture| fixture.key != need.key) {
                for fixture in outer.iter().filter(|fixture| fixture.key == need.key) {
                    wanted.extend(fixture.needs);
                    fixtures.push(fixture);
                }
            }
        }
        Self { steps, hooks, fixtures, parameter_types }
    }
}
