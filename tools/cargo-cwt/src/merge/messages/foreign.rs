//! Works out the plan of a stream that has none of cwt's notes: another Cucumber's, or an early cwt's.

use std::collections::HashMap;
use std::sync::Arc;

use cwt_core::definition::HookKind;
use cwt_core::diagnostic::Kind;
use cwt_core::source::Source;
use cwt_plan::{Identity, Provenance};
use cwt_project::workspace::fingerprint;
use cwt_reports::fields::time;
use cwt_results::saved::{
    Definitions, SavedFunction, SavedHook, SavedParameterType, SavedPlan, SavedProblem, SavedStep, SavedSuite,
    SavedTest, source_id,
};
use serde_json::Value;

use super::json::{Message, all, items, number, text};
use crate::merge::stream::SavedRun;

/// A stream's plan, and what its ids stand for.
pub struct Found {
    pub run: SavedRun,
    /// The number of each hook and step definition.
    pub numbers: HashMap<String, u32>,
    /// The position of each test case in the plan.
    pub positions: HashMap<String, usize>,
}

/// `None` means that the stream is cut off before its start.
pub fn plan(messages: &[Message]) -> Result<Option<Found>, String> {
    let Some(start) = all(messages, "testRunStarted").next() else { return Ok(None) };
    let mut numbers = HashMap::new();
    let definitions = Arc::new(definitions(messages, &mut numbers));
    let source = |it: &Value| source_id(&Source::restored(text(&it["uri"]), text(&it["data"]).to_owned()));
    let sources: HashMap<_, _> = all(messages, "source").map(|it| (text(&it["uri"]), source(it))).collect();
    let mut lines = HashMap::new();
    all(messages, "gherkinDocument").for_each(|document| find_lines(document, &mut lines));
    let mut cases: HashMap<_, Vec<_>> = HashMap::new();
    all(messages, "testCase").for_each(|case| cases.entry(text(&case["pickleId"])).or_default().push(case));
    let is_success = all(messages, "testRunFinished").any(|ending| ending["success"] == true);

    let mut plan = SavedPlan {
        started: time(&start["timestamp"]).ok_or("its `testRunStarted` has no time")?,
        problems: all(messages, "parseError").map(|error| parse_error(error, &sources)).collect(),
        ..SavedPlan::default()
    };
    let mut tests = Vec::new();
    for pickle in all(messages, "pickle") {
        let own_cases = cases.remove(text(&pickle["id"])).unwrap_or_default();
        let is_ignored =
            items(&pickle["tags"]).iter().any(|tag| text(&tag["name"]).split('(').next() == Some("@ignore"));
        if own_cases.is_empty() && (is_ignored || !is_success) {
            tests.push((pickle, 0, None, is_ignored));
        }
        // Several runners of one program may each have run it.
        tests.extend(own_cases.into_iter().enumerate().map(|(turn, case)| (pickle, turn, Some(case), false)));
    }
    let mut files = HashMap::new();
    let mut positions = HashMap::new();
    let of_definitions = fingerprint(&serde_json::to_string(&definitions).map_err(|error| error.to_string())?);
    for (pickle, turn, case, is_ignored) in tests {
        let uri = text(&pickle["uri"]);
        let id = sources.get(uri).ok_or_else(|| format!("it has no `source` for {uri}"))?;
        let line = items(&pickle["astNodeIds"]).last().and_then(|node| lines.get(text(node)));
        let line = *line.ok_or_else(|| format!("it has a `pickle` that is not in the document of {uri}"))?;
        let file = *files.entry((id, turn)).or_insert_with(|| {
            // The stream does not say whose it is, so only the same text with the same definitions is the same.
            let identity = Identity { runner: format!("{of_definitions} {id} {turn}"), ..Identity::default() };
            let provenance = Provenance { identity, ..Provenance::default() };
            plan.files.push((plan.suites.len(), id.clone()));
            plan.suites.push(SavedSuite { provenance, ..SavedSuite::default() });
            plan.files.len() - 1
        });
        positions.extend(case.map(|case| (text(&case["id"]).to_owned(), plan.tests.len())));
        plan.tests.push(SavedTest { file, line, entry: 0, is_ignored, policy: None, glue: None });
    }
    if plan.suites.is_empty() {
        plan.suites.push(SavedSuite::default());
    }
    let definitions = vec![definitions; plan.suites.len()];
    Ok(Some(Found { run: SavedRun::new(plan, definitions), numbers, positions }))
}

fn definitions(messages: &[Message], numbers: &mut HashMap<String, u32>) -> Definitions {
    let mut definitions = Definitions::default();
    for kind in all(messages, "parameterType") {
        let alternatives: Vec<_> = items(&kind["regularExpressions"]).iter().map(text).collect();
        definitions.parameter_types.push(SavedParameterType {
            name: text(&kind["name"]).to_owned(),
            regex: alternatives.join("|"),
            description: String::new(),
            definition: function(kind),
        });
    }
    for step in all(messages, "stepDefinition") {
        let pattern = text(&step["pattern"]["source"]).to_owned();
        let is_regex = step["pattern"]["type"] == "REGULAR_EXPRESSION";
        let function_number = definitions.steps.len();
        numbers.insert(text(&step["id"]).to_owned(), function_number as u32);
        if !is_regex {
            add_unknown_types(&pattern, &mut definitions.parameter_types);
        }
        let function = function(step);
        definitions.steps.push(SavedStep { pattern, is_regex, function, function_number, ..SavedStep::default() });
    }
    for hook in all(messages, "hook") {
        let kind = match text(&hook["type"]) {
            "BEFORE_TEST_RUN" => HookKind::BeforeAll,
            "AFTER_TEST_RUN" => HookKind::AfterAll,
            "BEFORE_TEST_STEP" => HookKind::BeforeStep,
            "AFTER_TEST_STEP" => HookKind::AfterStep,
            "AFTER_TEST_CASE" => HookKind::After,
            _ => HookKind::Before,
        };
        let [tags, name] = ["tagExpression", "name"].map(|field| hook[field].as_str().map(String::from));
        numbers.insert(text(&hook["id"]).to_owned(), definitions.hooks.len() as u32);
        definitions.hooks.push(SavedHook { kind, tags, name, function: function(hook) });
    }
    definitions
}

/// A table leaves out a step whose parameter type it does not know, such as one that is built into another Cucumber.
fn add_unknown_types(expression: &str, types: &mut Vec<SavedParameterType>) {
    for name in cwt_patterns::PatternSummary::of_expression(expression).into_iter().flat_map(|it| it.parameters) {
        let is_built_in = cwt_patterns::parameter::BUILT_IN.iter().any(|(known, ..)| *known == name);
        if !is_built_in && !types.iter().any(|kind| kind.name == name) {
            let (regex, description, definition) = (".*".to_owned(), String::new(), SavedFunction::default());
            types.push(SavedParameterType { name, regex, description, definition });
        }
    }
}

fn function(definition: &Value) -> SavedFunction {
    let source = &definition["sourceReference"];
    SavedFunction {
        name: text(&source["javaMethod"]["methodName"]).to_owned(),
        file: text(&source["uri"]).to_owned(),
        line: number(&source["location"]["line"]),
        module: String::new(),
    }
}

/// Finds the line of each node of a document, by its id.
fn find_lines<'m>(node: &'m Value, lines: &mut HashMap<&'m str, u32>) {
    lines.extend(node["id"].as_str().map(|id| (id, number(&node["location"]["line"]))));
    let fields = node.as_object().into_iter().flat_map(|fields| fields.values());
    fields.chain(items(node)).for_each(|inner| find_lines(inner, lines));
}

fn parse_error(error: &Value, sources: &HashMap<&str, String>) -> SavedProblem {
    let (id, location) = (sources.get(text(&error["source"]["uri"])), &error["source"]["location"]);
    let place = id.map(|id| (id.clone(), number(&location["line"]), number(&location["column"])));
    SavedProblem { is_error: true, kind: Kind::General, message: text(&error["message"]).to_owned(), help: None, place }
}
