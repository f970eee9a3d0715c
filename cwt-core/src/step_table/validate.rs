//! Checks of patterns and parameter types that need the whole set of definitions.

use cwt_patterns::parameter::BUILT_IN;

use crate::definition::{ParameterType, StepDefinition};
use crate::diagnostic::Diagnostic;

/// `dropped` has each definition that names an unknown parameter type, with that name.
pub fn problems(dropped: &[(&StepDefinition, &str)], types: &[&ParameterType]) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for (step, name) in dropped {
        let message = format!("{} is left out: there is no parameter type `{{{name}}}`", step.function);
        found.push(
            Diagnostic::warning(message).help("define it with `#[derive(cwt::Parameter)]`, or write `\\{` for a brace"),
        );
    }
    check_parameter_types(types, &mut found);
    found
}

fn check_parameter_types(types: &[&ParameterType], found: &mut Vec<Diagnostic>) {
    for (index, kind) in types.iter().enumerate() {
        let earlier = match types[..index].iter().find(|earlier| earlier.name == kind.name) {
            Some(earlier) => format!("at {}", earlier.place),
            None if BUILT_IN.iter().any(|(name, ..)| *name == kind.name) => "by Cucumber".into(),
            None => continue,
        };
        let message =
            format!("the parameter type `{{{}}}` is defined twice: {earlier} and at {}", kind.name, kind.place);
        found.push(Diagnostic::error(message).help("give one of them another `name`"));
    }
}
