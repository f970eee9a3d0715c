//! `--steps`: the definitions and parameter types.

use std::fmt::Write;

use cwt_core::definition::StepDefinition;
use cwt_core::step_table::StepTable;
use cwt_core::text::{one_line, visible};
use cwt_patterns::parameter::BUILT_IN;
use serde::Serialize;

use cwt_plan::PlannedSuite;

/// `--steps`: the definitions of each suite, under its heading.
pub fn text_of_suites(suites: &[PlannedSuite]) -> String {
    suites.iter().map(|suite| suite.heading() + &text(&suite.table)).collect::<Vec<_>>().join("\n")
}

/// The definitions of one suite, and then its parameter types.
pub fn text(table: &StepTable) -> String {
    let mut text = String::new();
    for step in &table.steps {
        for line in visible(step.doc).lines() {
            let _ = writeln!(text, "/// {line}");
        }
        let _ = writeln!(
            text,
            "{}\nfn {}({})  {}\n",
            one_line(&step.to_string()),
            step.function.name,
            step.signature.join(", "),
            step.function.place
        );
    }
    text += "Parameter types:\n";
    for (name, _, description) in BUILT_IN {
        let _ = writeln!(text, "  {:14} {description}", format!("{{{name}}}"));
    }
    for kind in &table.parameter_types {
        let description = kind.description.lines().next().map_or(String::new(), |line| format!("{line}  "));
        let facts = format!("{description}{} = /{}/  {}", kind.type_name, kind.regex, kind.place);
        let _ = writeln!(text, "  {:14} {}", format!("{{{}}}", kind.name), one_line(&facts));
    }
    text
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Catalogue {
    steps: Vec<Step>,
    parameter_types: Vec<ParameterType>,
}

#[derive(Serialize)]
struct Step {
    #[serde(skip_serializing_if = "String::is_empty")]
    suite: String,
    keyword: &'static str,
    pattern: &'static str,
    syntax: &'static str,
    function: &'static str,
    arguments: &'static [&'static str],
    doc: &'static str,
    file: &'static str,
    line: u32,
}

#[derive(Serialize)]
struct ParameterType {
    name: &'static str,
    regex: &'static str,
    description: &'static str,
    #[serde(flatten)]
    custom: Option<CustomType>,
}

#[derive(Serialize)]
struct CustomType {
    #[serde(skip_serializing_if = "String::is_empty")]
    suite: String,
    r#type: &'static str,
    file: &'static str,
    line: u32,
}

/// `--steps json`.
pub fn json(suites: &[PlannedSuite]) -> String {
    let step = |suite: &PlannedSuite, step: &StepDefinition| Step {
        suite: suite.name.clone(),
        keyword: step.attribute(),
        pattern: step.pattern.source,
        syntax: if step.pattern.is_regex { "regex" } else { "expression" },
        function: step.function.name,
        arguments: step.signature,
        doc: step.doc,
        file: step.function.place.file,
        line: step.function.place.line,
    };
    let built_in = BUILT_IN.map(|(name, regex, description)| ParameterType { name, regex, description, custom: None });
    let kinds = suites.iter().flat_map(|suite| suite.table.parameter_types.iter().map(move |kind| (suite, kind)));
    let custom = kinds.map(|(suite, kind)| ParameterType {
        name: kind.name,
        regex: kind.regex,
        description: kind.description,
        custom: Some(CustomType {
            suite: suite.name.clone(),
            r#type: kind.type_name,
            file: kind.place.file,
            line: kind.place.line,
        }),
    });
    let catalogue = Catalogue {
        steps: suites.iter().flat_map(|suite| suite.table.steps.iter().map(|it| step(suite, it))).collect(),
        parameter_types: built_in.into_iter().chain(custom).collect(),
    };
    serde_json::to_string_pretty(&catalogue).expect("it is plain data") + "\n"
}
