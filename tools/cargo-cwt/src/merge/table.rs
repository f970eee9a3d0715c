//! Makes a step table of saved definitions, so that reports can name them, and suggest steps that are missing.

use cwt_core::TagExpression;
use cwt_core::definition::{
    Checking, Function, FunctionId, HookDefinition, ParameterType, Pattern, Place, StepDefinition,
};
use cwt_core::step_table::StepTable;
use cwt_patterns::PatternSummary;
use cwt_results::saved::{Definitions, SavedFunction, SavedHook, SavedParameterType, SavedStep};

/// A table takes its records for checked, but these may be another Cucumber's, in another regex syntax. So what cwt
/// cannot read is replaced by something harmless.
pub fn restore(saved: &Definitions) -> StepTable {
    let hook = |hook: &SavedHook| {
        keep(HookDefinition {
            kind: hook.kind,
            tags: hook.tags.as_deref().filter(|tags| tags.parse::<TagExpression>().is_ok()).map(text),
            name: hook.name.as_deref().map(text),
            order: 0,
            function: function(&hook.function),
        })
    };
    let parameter_type = |kind: &SavedParameterType| {
        let Function { name: type_name, place } = function(&kind.definition);
        let regex = if cwt_patterns::regex::parse(&kind.regex).is_ok() { text(&kind.regex) } else { ".*" };
        keep(ParameterType { name: text(&kind.name), regex, description: text(&kind.description), type_name, place })
    };
    StepTable::new(
        saved.steps.iter().map(|step| keep(step_definition(step))),
        saved.hooks.iter().map(hook),
        saved.parameter_types.iter().map(parameter_type).collect(),
    )
}

fn step_definition(saved: &SavedStep) -> StepDefinition {
    let summarise = if saved.is_regex { PatternSummary::of_regex } else { PatternSummary::of_expression };
    let pattern = match summarise(&saved.pattern) {
        Ok(summary) => Pattern {
            source: text(&saved.pattern),
            is_regex: saved.is_regex,
            skeleton: text(&summary.skeleton),
            variants: texts(&summary.variants),
            parameters: texts(&summary.parameters),
        },
        Err(_) => Pattern {
            source: text(&regex::escape(&saved.pattern)),
            is_regex: true,
            skeleton: "\0",
            variants: &[],
            parameters: &[],
        },
    };
    StepDefinition {
        keyword: saved.keyword,
        pattern,
        function: function(&saved.function),
        function_id: FunctionId::Described(saved.function_number),
        within: saved.within,
        doc: "",
        signature: texts(&saved.signature),
        checking: &Checking::NONE,
    }
}

fn function(saved: &SavedFunction) -> Function {
    let place = Place { file: text(&saved.file), line: saved.line, module: text(&saved.module) };
    Function { name: text(&saved.name), place }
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
