//! A step table as it is stored, and the table that is made from that again.

use std::time::Duration;

use cwt_core::TagExpression;
use cwt_core::definition::{
    Function, FunctionId, HookDefinition, HookKind, Keyword, ParameterType, Pattern, Place, StepDefinition,
};
use cwt_core::step_table::StepTable;
use cwt_patterns::PatternSummary;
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

    /// A table takes its records for checked, but these may be another Cucumber's, in another regex syntax. So what cwt
    /// cannot read is replaced by something harmless.
    pub fn restore(&self) -> StepTable {
        let hook = |hook: &SavedHook| {
            keep(HookDefinition {
                kind: hook.kind,
                tags: hook.tags.as_deref().filter(|tags| tags.parse::<TagExpression>().is_ok()).map(text),
                name: hook.name.as_deref().map(text),
                order: 0,
                function: hook.function.restore(),
            })
        };
        let parameter_type = |kind: &SavedParameterType| {
            let Function { name: type_name, place } = kind.definition.restore();
            let regex = if cwt_patterns::regex::parse(&kind.regex).is_ok() { text(&kind.regex) } else { ".*" };
            keep(ParameterType {
                name: text(&kind.name),
                regex,
                description: text(&kind.description),
                type_name,
                place,
            })
        };
        StepTable::new(
            self.steps.iter().map(|step| keep(step.restore())),
            self.hooks.iter().map(hook),
            self.parameter_types.iter().map(parameter_type).collect(),
        )
    }
}

impl SavedStep {
    fn restore(&self) -> StepDefinition {
        let summarise = if self.is_regex { PatternSummary::of_regex } else { PatternSummary::of_expression };
        let pattern = match summarise(&self.pattern) {
            Ok(summary) => Pattern {
                source: text(&self.pattern),
                is_regex: self.is_regex,
                skeleton: text(&summary.skeleton),
                variants: texts(&summary.variants),
                parameters: texts(&summary.parameters),
            },
            Err(_) => Pattern {
                source: text(&regex::escape(&self.pattern)),
                is_regex: true,
                skeleton: "\0",
                variants: &[],
                parameters: &[],
            },
        };
        StepDefinition {
            keyword: self.keyword,
            pattern,
            function: self.function.restore(),
            function_id: FunctionId::Described(self.function_number),
            within: self.within,
            doc: "",
            signature: texts(&self.signature),
        }
    }
}

impl SavedFunction {
    fn of(Function { name, place: Place { file, line, module } }: Function) -> Self {
        Self { name: name.to_owned(), file: file.to_owned(), line, module: module.to_owned() }
    }

    fn restore(&self) -> Function {
        let place = Place { file: text(&self.file), line: self.line, module: text(&self.module) };
        Function { name: text(&self.name), place }
    }
}

/// A table's records are constants of a program, so these too last as long as the process.
fn keep<T>(record: T) -> &'static T {
    Box::leak(Box::new(record))
}

fn text(text: &str) -> &'static str {
    text.to_owned().leak()
}

fn texts(all: &[String]) -> &'static [&'static str] {
    all.iter().map(|one| text(one)).collect::<Vec<_>>().leak()
}
