//! Works out the plan of a stream that has none of cwt's notes: another Cucumber's, or an early cwt's.

use std::collections::HashMap;
use std::sync::Arc;

use cwt_core::definition::HookKind;
use cwt_core::plan::Match;
use cwt_core::source::Source;
use cwt_core::step_table::{Capture, DefinitionId, HookId};
use cwt_plan::{Identity, Provenance};
use cwt_project::workspace::fingerprint;
use cwt_reports::fields::time;
use cwt_results::saved::{
    Definitions, Glue, SavedFunction, SavedHook, SavedParameterType, SavedPlan, SavedProblem, SavedRun, SavedStep,
    SavedSuite, SavedTest, source_id,
};
use serde_json::Value;

use super::Message;

/// What the stream's ids stand for.
#[derive(Default)]
pub struct Foreign {
    pub hooks: HashMap<String, HookId>,
    /// The position of each test case in the plan.
    pub positions: HashMap<String, usize>,
    steps: HashMap<String, DefinitionId>,
    workers: HashMap<String, usize>,
}

fn all<'m>(messages: &'m [Message], wanted: &'m str) -> impl Iterator<Item = &'m Value> {
    messages.iter().filter(move |(kind, _)| kind == wanted).map(|(_, message)| message)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn number(value: &Value) -> u32 {
    value.as_u64().and_then(|number| number.try_into().ok()).unwrap_or_default()
}

impl Foreign {
    /// There is no run if the stream is cut off before its start.
    pub fn plan(messages: &[Message]) -> Result<(Option<SavedRun>, Self), String> {
        let mut foreign = Self::default();
        let Some(start) = all(messages, "testRunStarted").next() else { return Ok((None, foreign)) };
        let definitions = Arc::new(foreign.definitions(messages));
        let source = |it: &Value| source_id(&Source::new(text(&it["uri"]), text(&it["data"]).to_owned()));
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
        let (mut files, mut glue) = (HashMap::new(), Vec::new());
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
            foreign.positions.extend(case.map(|case| (text(&case["id"]).to_owned(), plan.tests.len())));
            let unknown = || format!("a `testCase` of {uri} has a hook or a definition that is not in the stream");
            glue.push(case.map_or(Some(Glue::default()), |case| foreign.glue(case, pickle)).ok_or_else(unknown)?);
            plan.tests.push(SavedTest { file, line, is_ignored, policy: None });
        }
        if plan.suites.is_empty() {
            plan.suites.push(SavedSuite::default());
        }
        let definitions = vec![definitions; plan.suites.len()];
        Ok((Some(SavedRun { glue: Some(glue), ..SavedRun::new(plan, definitions) }), foreign))
    }

    /// The number of a worker, from 1.
    pub fn worker(&mut self, id: &str) -> usize {
        let next = self.workers.len() + 1;
        *self.workers.entry(id.to_owned()).or_insert(next)
    }

    fn definitions(&mut self, messages: &[Message]) -> Definitions {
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
            self.steps.insert(text(&step["id"]).to_owned(), DefinitionId(function_number as u32));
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
            self.hooks.insert(text(&hook["id"]).to_owned(), HookId(definitions.hooks.len() as u32));
            definitions.hooks.push(SavedHook { kind, tags, name, function: function(hook) });
        }
        definitions
    }

    fn glue(&self, case: &Value, pickle: &Value) -> Option<Glue> {
        let mut glue = Glue::default();
        for step in items(&case["testSteps"]) {
            if let Some(hook) = step["hookId"].as_str() {
                if glue.steps.is_empty() { &mut glue.before } else { &mut glue.after }.push(*self.hooks.get(hook)?);
                continue;
            }
            let step_text = text(&pickle["steps"][glue.steps.len()]["text"]);
            let found = |(position, id): (usize, &Value)| {
                let arguments = items(&step["stepMatchArgumentsLists"][position]["stepMatchArguments"]);
                let captures = arguments.iter().map(|it| capture(it, step_text).unwrap_or(Capture::Absent)).collect();
                Some(Match { definition: *self.steps.get(text(id))?, captures })
            };
            glue.steps.push(items(&step["stepDefinitionIds"]).iter().enumerate().map(found).collect::<Option<_>>()?);
        }
        Some(glue)
    }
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

/// The stream counts in UTF-16 units, and cwt in bytes.
fn capture(argument: &Value, step: &str) -> Option<Capture> {
    let (value, units) = (argument["group"]["value"].as_str()?, argument["group"]["start"].as_u64()?);
    let is_there = |start: &usize| step[..*start].encode_utf16().count() as u64 == units;
    let start = step.char_indices().map(|(start, _)| start).chain([step.len()]).find(is_there)?;
    step[start..]
        .starts_with(value)
        .then_some(Capture::Plain { start: start as u32, end: (start + value.len()) as u32 })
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
    SavedProblem { is_error: true, message: text(&error["message"]).to_owned(), help: None, place }
}
