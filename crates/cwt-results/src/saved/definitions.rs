//! A step table as it is stored.

use std::time::Duration;

use cwt_core::definition::{Function, HookDefinition, HookKind, Keyword, ParameterType, Place, StepDefinition};
use cwt_core::step_table::StepTable;
use serde::{Deserialize, Serialize};

/// One suite's definitions.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Definitions {
    /// In the order of their numbers, and then those that the table has left out.
    pub steps: Vec<SavedStep>,
    /// In the order of their numbers.
    pub hooks: Vec<SavedHook>,
    /// The custom ones.
    pub parameter_types: Vec<SavedParameterType>,
}

/// A function or a type, and where it is.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct SavedFunction {
    /// Its name, without a path.
    pub name: String,
    /// Its source file.
    pub file: String,
    /// Its line in that file.
    pub line: u32,
    /// The path of its module.
    pub module: String,
}

/// A step definition.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct SavedStep {
    /// `None` means `#[step]`.
    pub keyword: Option<Keyword>,
    /// As it is written.
    pub pattern: String,
    /// Whether the pattern is a regex, and not a Cucumber Expression.
    pub is_regex: bool,
    /// What answers the step.
    pub function: SavedFunction,
    /// Stacked attributes share it.
    pub function_number: usize,
    /// For how long the step is tried again.
    pub within: Option<Duration>,
    /// The function's parameters.
    pub signature: Vec<String>,
}

/// A hook.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct SavedHook {
    /// When it runs.
    pub kind: HookKind,
    /// The tag expression that limits it to some scenarios.
    pub tags: Option<String>,
    /// The name that its attribute gives it.
    pub name: Option<String>,
    /// What it calls.
    pub function: SavedFunction,
}

/// A custom parameter type.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct SavedParameterType {
    /// What stands between the braces.
    pub name: String,
    /// What it matches.
    pub regex: String,
    /// Its doc comment.
    pub description: String,
    /// Its name is that of the Rust type.
    pub definition: SavedFunction,
}

impl Definitions {
    /// What there is to store of a table.
    pub fn of(table: &StepTable) -> Self {
        let mut functions = std::collections::HashMap::new();
        let step = |step: &StepDefinition| {
            let next = functions.len();
            SavedStep {
                keyword: step.keyword,
                pattern: step.pattern.source.to_owned(),
                is_regex: step.pattern.is_regex,
                function: SavedFunction::of(step.function),
                function_number: *functions.entry(step.function_id).or_insert(next),
                within: step.within,
                signature: step.signature.iter().copied().map(String::from).collect(),
            }
        };
        let hook = |hook: &HookDefinition| SavedHook {
            kind: hook.kind,
            tags: hook.tags.map(String::from),
            name: hook.name.map(String::from),
            function: SavedFunction::of(hook.function),
        };
        let parameter_type = |kind: &&ParameterType| SavedParameterType {
            name: kind.name.to_owned(),
            regex: kind.regex.to_owned(),
            description: kind.description.to_owned(),
            definition: SavedFunction::of(Function { name: kind.type_name, place: kind.place }),
        };
        Self {
            steps: table.steps.iter().copied().chain(table.dropped.iter().map(|(step, _)| *step)).map(step).collect(),
            hooks: table.hooks.iter().map(|entry| hook(entry.definition)).collect(),
            parameter_types: table.parameter_types.iter().map(parameter_type).collect(),
        }
    }
}

impl SavedFunction {
    fn of(Function { name, place: Place { file, line, module } }: Function) -> Self {
        Self { name: name.to_owned(), file: file.to_owned(), line, module: module.to_owned() }
    }
}
