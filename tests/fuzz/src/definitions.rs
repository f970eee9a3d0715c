//! Definitions made at run time, as the attributes make them at compile time.
//!
//! A step table holds only `'static` records, so each of these leaks a few hundred bytes.

use std::sync::Arc;

use cwt_core::definition::{Checking, Function, FunctionId, ParameterType, Pattern, Place, StepDefinition};
use cwt_core::step_table::StepTable;
use cwt_patterns::PatternSummary;
use cwt_vm::Resolver;

const PLACE: Place = Place { file: "fuzz", line: 1, module: "fuzz" };

fn leak(text: &str) -> &'static str {
    text.to_owned().leak()
}

/// A `#[step]` with no function.
pub fn step(source: &str, is_regex: bool, summary: &PatternSummary) -> &'static StepDefinition {
    let leak_all = |texts: &[String]| texts.iter().map(|text| leak(text)).collect::<Vec<_>>().leak();
    let variants = leak_all(&summary.variants);
    let parameters = leak_all(&summary.parameters);
    Box::leak(Box::new(StepDefinition {
        keyword: None,
        pattern: Pattern { source: leak(source), is_regex, skeleton: leak(&summary.skeleton), variants, parameters },
        function: Function { name: "step", place: PLACE },
        function_id: FunctionId::Described(0),
        within: None,
        doc: "",
        signature: &[],
        checking: &Checking::NONE,
    }))
}

/// The parameter type `{custom}`.
pub fn custom_type(regex: &str) -> &'static ParameterType {
    Box::leak(Box::new(ParameterType {
        name: "custom",
        regex: leak(regex),
        description: "",
        type_name: "",
        place: PLACE,
    }))
}

/// A resolver that knows only these.
pub fn resolver(steps: Vec<&'static StepDefinition>, parameter_types: Vec<&'static ParameterType>) -> Resolver {
    Resolver::new(Arc::new(StepTable::new(steps, [], parameter_types)))
}
