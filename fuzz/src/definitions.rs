//! Definitions made at run time, as the attributes make them at compile time.
//!
//! A step table holds only `'static` records, so each of these leaks a few hundred bytes.

use std::any::TypeId;
use std::sync::Arc;

use cwt_core::definition::{Function, ParameterType, Pattern, Place, StepDefinition};
use cwt_core::step_table::{Definitions, StepTable};
use cwt_syntax::Outline;
use cwt_vm::Resolver;

const PLACE: Place = Place { file: "fuzz", line: 1, module: "fuzz" };

fn leak(text: &str) -> &'static str {
    text.to_owned().leak()
}

/// A `#[step]` that does nothing.
pub fn step(source: &str, is_regex: bool, outline: &Outline) -> &'static StepDefinition {
    let parameters = outline.parameters.iter().map(|name| leak(name)).collect::<Vec<_>>().leak();
    Box::leak(Box::new(StepDefinition {
        keyword: None,
        pattern: Pattern { source: leak(source), is_regex, skeleton: leak(&outline.skeleton), parameters },
        function: Function { name: "step", place: PLACE, needs: &[] },
        function_id: TypeId::of::<()>(),
        doc: "",
        signature: &[],
        takes_table: false,
        takes_doc_string: false,
        body: |_| Ok(()),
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
    Resolver::new(Arc::new(StepTable::new(Definitions { steps, parameter_types, ..Definitions::default() })))
}
