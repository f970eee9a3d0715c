//! Cucumber's own cases. tests/interop/ compares whole documents and pickles, as messages.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use cwt_core::definition::{Checking, Function, FunctionId, Pattern, Place, StepDefinition};
use cwt_core::source::Source;
use cwt_core::step_table::{DefinitionId, StepTable};
use cwt_core::{TagExpression, gherkin};
use cwt_patterns::PatternSummary;
use cwt_vm::{Hooks, Resolver, compiler};
use serde_json::{Value, json};
use yaml_rust2::{Yaml, YamlLoader};

use crate::shared;

pub fn files(folder: &Path, ending: &str) -> Vec<PathBuf> {
    folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.to_str().unwrap().ends_with(ending))
        .collect()
}

fn yaml(path: &Path) -> Yaml {
    YamlLoader::load_from_str(&std::fs::read_to_string(path).unwrap()).unwrap().remove(0)
}

fn source(path: &Path) -> Arc<Source> {
    Source::new(path.to_str().unwrap(), std::fs::read_to_string(path).unwrap())
}

fn messages(feature: &Path, kind: &str) -> Vec<Value> {
    let text = std::fs::read_to_string(format!("{}.{kind}.ndjson", feature.display())).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn good_files_give_the_official_scenarios_and_steps() {
    let good = [".feature", ".feature.md"].map(|ending| files(&shared("conformance/gherkin/good"), ending));
    assert_eq!(good.each_ref().map(Vec::len), [50, 5]);
    let resolver = Resolver::new(Arc::new(StepTable::default()));
    for path in good.concat() {
        let document = gherkin::parse(&source(&path)).unwrap();
        let program =
            compiler::compile(&document, &compiler::entries(&document).unwrap(), &resolver, Hooks::ALL).unwrap();
        let ours = program.cases.iter().map(|case| {
            let tags = case.header.tags.iter().map(|tag| &**tag);
            let steps = case.steps.iter().map(|planned| planned.step.text());
            json!([case.header.name, case.header.location.line, tags.collect::<Value>(), steps.collect::<Value>()])
        });
        let theirs = messages(&path, "pickles").into_iter().map(|message| {
            let each = |list: &str, field: &str| {
                message["pickle"][list].as_array().unwrap().iter().map(|item| item[field].clone()).collect::<Value>()
            };
            json!([
                message["pickle"]["name"],
                message["pickle"]["location"]["line"],
                each("tags", "name"),
                each("steps", "text")
            ])
        });
        assert_eq!(ours.collect::<Value>(), theirs.collect::<Value>(), "{}", path.display());
    }
}

#[test]
fn bad_files_give_errors_at_the_official_places() {
    let bad = files(&shared("conformance/gherkin/bad"), ".feature");
    assert_eq!(bad.len(), 12);
    for path in bad {
        let ours = gherkin::parse(&source(&path))
            .unwrap_err()
            .into_iter()
            .map(|error| error.place.unwrap().1)
            .map(|at| (at.line.into(), at.column.into()));
        let theirs = messages(&path, "errors").into_iter().map(|message| {
            let location = &message["parseError"]["source"]["location"];
            (location["line"].as_u64().unwrap(), location["column"].as_u64().unwrap_or(0))
        });
        assert_eq!(ours.collect::<Vec<(u64, u64)>>(), theirs.collect::<Vec<_>>(), "{}", path.display());
    }
}

/// The table of one definition, or `None` if the pattern is refused or dropped.
fn table_of(pattern: &str, is_regex: bool) -> Option<Arc<StepTable>> {
    let summary =
        if is_regex { PatternSummary::of_regex(pattern) } else { PatternSummary::of_expression(pattern) }.ok()?;
    let parameters = summary.parameters.into_iter().map(|name| &*name.leak()).collect::<Vec<_>>().leak();
    let step = Box::leak(Box::new(StepDefinition {
        keyword: None,
        pattern: Pattern {
            source: pattern.to_owned().leak(),
            is_regex,
            skeleton: summary.skeleton.leak(),
            variants: summary.variants.into_iter().map(|text| &*text.leak()).collect::<Vec<_>>().leak(),
            parameters,
        },
        function: Function { name: "", place: Place { file: "", line: 0, module: "" } },
        function_id: FunctionId::Described(0),
        within: None,
        doc: "",
        signature: &[],
        checking: &Checking::NONE,
    }));
    Some(Arc::new(StepTable::new([&*step], [], Vec::new()))).filter(|table| table.dropped.is_empty())
}

#[test]
fn expressions_match_as_officially() {
    for (folder, is_regex, count) in [("cucumber-expression", false, 65), ("regular-expression", true, 3)] {
        let cases = files(&shared(&format!("conformance/expressions/{folder}")), ".yaml");
        assert_eq!(cases.len(), count);
        for path in cases {
            let case = yaml(&path);
            let name = path.display();
            let table = table_of(case["expression"].as_str().unwrap(), is_regex);
            assert_eq!(table.is_none(), case["exception"].as_str().is_some(), "{name}");
            let Some(table) = table else { continue };
            let text = case["text"].as_str().map_or_else(|| case["text"].as_i64().unwrap().to_string(), String::from);
            let captures = table.regex_captures(DefinitionId(0), &text);
            assert_eq!(
                Resolver::new(table).resolve(&text, None).matches().first().map(|found| &found.captures),
                captures.as_ref(),
                "{name}"
            );
            assert_eq!(
                captures.as_ref().map(|all| all.iter().count()),
                case["expected_args"].as_vec().map(Vec::len),
                "{name}"
            );
            for (capture, expected) in captures.iter().flat_map(|all| all.iter()).zip(case["expected_args"].clone()) {
                let value = capture.value(&text);
                match expected {
                    Yaml::Integer(number) => assert_eq!(value.unwrap().parse(), Ok(number), "{name}"),
                    Yaml::Real(_) => assert_eq!(value.unwrap().parse().ok(), expected.as_f64(), "{name}"),
                    other => assert_eq!(value.as_deref(), other.as_str(), "{name}"),
                }
            }
        }
    }
}

#[test]
fn tag_expressions_parse_evaluate_and_fail_as_officially() {
    let [parsing, evaluations, errors] = ["parsing", "evaluations", "errors"]
        .map(|name| yaml(&shared(&format!("conformance/tags/{name}.yml"))).into_vec().unwrap());
    assert_eq!([parsing.len(), evaluations.len(), errors.len()], [23, 7, 15]);
    let parse = |case: &Yaml| case["expression"].as_str().unwrap().parse::<TagExpression>();
    for case in parsing {
        assert_eq!(parse(&case).unwrap().to_string(), case["formatted"].as_str().unwrap());
    }
    for case in evaluations {
        for test in case["tests"].as_vec().unwrap() {
            let tags: Vec<_> = test["variables"].as_vec().unwrap().iter().map(|tag| tag.as_str().unwrap()).collect();
            assert_eq!(Some(parse(&case).unwrap().matches(&tags)), test["result"].as_bool(), "{case:?}");
        }
    }
    for case in errors {
        assert!(parse(&case).is_err(), "{case:?}");
    }
}
