//! A set of definitions to run with.

use cwt_syntax::parameter::BUILT_IN;

use crate::definition::{FixtureDefinition, HookDefinition, Need, ParameterType, StepDefinition};

/// A set of steps, hooks, fixtures and parameter types.
#[derive(Debug, Clone, Default)]
pub struct Definitions {
    #[doc(hidden)]
    pub steps: Vec<&'static StepDefinition>,
    #[doc(hidden)]
    pub hooks: Vec<&'static HookDefinition>,
    #[doc(hidden)]
    pub fixtures: Vec<&'static FixtureDefinition>,
    #[doc(hidden)]
    pub parameter_types: Vec<&'static ParameterType>,
}

impl Definitions {
    /// Everything that is linked into this program.
    #[must_use]
    pub fn all() -> Self {
        Self {
            steps: inventory::iter::<StepDefinition>().collect(),
            hooks: inventory::iter::<HookDefinition>().collect(),
            fixtures: inventory::iter::<FixtureDefinition>().collect(),
            parameter_types: inventory::iter::<ParameterType>().collect(),
        }
    }

    /// What one module and the modules inside it define; `path` is as `module_path!()` gives it.
    /// Fixtures and parameter types that they use but do not define come from the whole program.
    #[must_use]
    pub fn in_module(path: &str) -> Self {
        let Self { mut steps, mut hooks, fixtures, parameter_types } = Self::all();
        steps.retain(|step| step.function.place.is_in(path));
        hooks.retain(|hook| hook.function.place.is_in(path));

        let (mut parameter_types, mut outer): (Vec<&ParameterType>, Vec<_>) =
            parameter_types.into_iter().partition(|kind| kind.place.is_in(path));
        outer.retain(|kind| {
            steps.iter().any(|step| step.pattern.parameters.contains(&kind.name))
                && BUILT_IN.iter().all(|(name, ..)| *name != kind.name)
                && parameter_types.iter().all(|inner| inner.name != kind.name)
        });
        parameter_types.extend(outer);

        let (mut fixtures, outer): (Vec<&FixtureDefinition>, Vec<_>) =
            fixtures.into_iter().partition(|fixture| fixture.function.place.is_in(path));
        let functions = steps.iter().map(|step| step.function).chain(hooks.iter().map(|hook| hook.function));
        let mut wanted: Vec<&Need> = functions
            .chain(fixtures.iter().map(|fixture| fixture.function))
            .flat_map(|function| function.needs)
            .collect();
        while let Some(need) = wanted.pop() {
            if fixtures.iter().all(|fixture| fixture.id != need.id) {
                for fixture in outer.iter().filter(|fixture| fixture.id == need.id) {
                    wanted.extend(fixture.function.needs);
                    fixtures.push(fixture);
                }
            }
        }
        Self { steps, hooks, fixtures, parameter_types }
    }
}
