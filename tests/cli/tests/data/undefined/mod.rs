//! What is said about undefined steps, tried on the real suites.

mod accuracy;

use std::collections::BTreeSet;
use std::sync::Arc;

use cwt_core::definition::{Checking, Function, FunctionId, Pattern, Place, StepDefinition};
use cwt_core::plan::Resolution;
use cwt_core::step_table::StepTable;
use cwt_patterns::PatternSummary;
use cwt_vm::Resolver;

const SUITES: [&str; 3] = ["opencypher", "osrm", "pt-training"];

/// The Messages of a dry run with no definitions.
fn messages(suite: &str) -> Vec<serde_json::Value> {
    let flags = ["--include-ignored", "--dry-run", "--report", "message:-"];
    crate::run(&format!("suites/{suite}"), "nothing", &flags).warns(" undefined)").json_lines()
}

fn step_texts(messages: &[serde_json::Value]) -> BTreeSet<&str> {
    let steps = messages.iter().filter_map(|message| message["pickle"]["steps"].as_array()).flatten();
    steps.map(|step| step["text"].as_str().unwrap()).collect()
}

/// A `#[step]` with a function of its own for each expression.
fn resolver<'e>(expressions: impl IntoIterator<Item = &'e String>) -> Resolver {
    let define = |(number, source): (usize, &String)| {
        let summary = PatternSummary::of_expression(source).unwrap();
        let parameters = summary.parameters.into_iter().map(|name| &*name.leak()).collect::<Vec<_>>().leak();
        &*Box::leak(Box::new(StepDefinition {
            keyword: None,
            pattern: Pattern {
                source: source.clone().leak(),
                is_regex: false,
                skeleton: summary.skeleton.leak(),
                variants: summary.variants.into_iter().map(|text| &*text.leak()).collect::<Vec<_>>().leak(),
                parameters,
            },
            function: Function { name: "step", place: Place { file: "steps.rs", line: 1, module: "steps" } },
            function_id: FunctionId::Described(number),
            doc: "",
            within: None,
            signature: &[],
            checking: &Checking::NONE,
        }))
    };
    Resolver::new(Arc::new(StepTable::new(expressions.into_iter().enumerate().map(define), [], Vec::new())))
}

#[test]
fn the_snippets_for_a_whole_suite_give_each_step_exactly_one_definition() {
    for suite in SUITES {
        let messages = messages(suite);
        let expression = |message: &serde_json::Value| {
            let attribute = message["suggestion"]["snippets"][0]["code"].as_str()?.lines().next()?;
            Some(serde_json::from_str(&attribute[attribute.find('"')?..=attribute.rfind('"')?]).unwrap())
        };
        let resolver = resolver(&messages.iter().filter_map(expression).collect::<BTreeSet<String>>());
        for text in step_texts(&messages) {
            assert!(matches!(resolver.resolve(text, None), Resolution::Defined(_)), "{suite}: {text}");
        }
    }
}
