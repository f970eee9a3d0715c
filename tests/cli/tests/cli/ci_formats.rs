//! JUnit and classic JSON, held to the rules of `junit-10.xsd`, of the `cucumber-jvm` schema and of cucumber-reporting.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::project::{MODES, Project, Ran, feature};

/// Each start tag: its name, and its attributes' names and values.
fn tags(xml: &str) -> Vec<(&str, Vec<(&str, &str)>)> {
    let starts = xml.split('<').skip(2).filter(|tag| !tag.starts_with('/')).map(|tag| tag.split('>').next().unwrap());
    starts
        .map(|tag| {
            let (name, rest) = tag.split_once(' ').unwrap_or((tag, ""));
            let pieces: Vec<_> = rest.split('"').collect();
            (name, pieces.chunks_exact(2).map(|pair| (pair[0].trim_matches([' ', '=']), pair[1])).collect())
        })
        .collect()
}

fn values<'x>(xml: &'x str, element: &str, attribute: &str) -> Vec<&'x str> {
    let attributes = tags(xml).into_iter().filter(|(name, _)| *name == element).flat_map(|(_, attributes)| attributes);
    attributes.filter(|(name, _)| *name == attribute).map(|(_, value)| value).collect()
}

#[track_caller]
fn assert_names<'n>(found: impl Iterator<Item = &'n str>, required: &str, optional: &str) {
    let found: BTreeSet<_> = found.filter(|name| !optional.split(' ').any(|allowed| allowed == *name)).collect();
    assert_eq!(found, required.split_whitespace().collect());
}

fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn one_of_everything() -> Project {
    let text = feature(&[
        "@hooked Passes: I attach things; a resource; I note it\n      | a |",
        "@retry(2) Flaky: a step that passes on try 3",
        "@retry(1) Fails: a step that fails",
        "Undefined: unknown",
        "Skips: a step that skips",
        "Strays: another thread panics",
    ]);
    Project::with(&format!("@tagged\n{text}"))
}

#[test]
fn junit_has_only_what_its_schema_allows_and_tells_flaky_from_rerun() {
    let xml = one_of_everything().run(&["--report=junit:-"]).exits(1).stdout;
    for (element, attributes) in tags(&xml) {
        let (required, optional) = match element {
            "testsuites" => ("tests failures errors time", ""),
            "testsuite" => ("name tests failures errors skipped time timestamp", "package file"),
            "testcase" => ("classname name time", ""),
            "property" => ("name value", ""),
            "failure" | "error" | "skipped" | "rerunFailure" | "flakyFailure" => ("type message", ""),
            "properties" | "stackTrace" | "system-out" => ("", ""),
            other => panic!("<{other}>"),
        };
        assert_names(attributes.iter().map(|(name, _)| *name), required, optional);
    }
    let case = |name: &str| xml.split("<testcase").find(|case| case.contains(&format!(" name=\"{name}\""))).unwrap();
    let counts = |name| ["<failure", "<rerunFailure", "<flakyFailure"].map(|tag| case(name).matches(tag).count());
    assert_eq!([counts("Passes"), counts("Flaky"), counts("Fails")], [[0, 0, 0], [0, 0, 2], [1, 1, 0]]);
    assert!(values(&xml, "flakyFailure", "message")[1].ends_with("this is try 2"));
    assert!(xml.contains(r#"<property name="line:Passes" value="4"/>"#), "{xml}");
    let stamp = values(&xml, "testsuite", "timestamp")[0];
    assert!(stamp > "2025" && stamp.len() == "2025-01-01T00:00:00.000Z".len(), "{stamp}");
}

#[test]
fn identities_differ_between_files_and_members_that_are_alike() {
    let text = feature(&["Same: a step that passes", "Same: a step that passes"]);
    let project = Project::empty().and("Cargo.toml", "[workspace]\nmembers = ['crates/*']");
    let mut cases = BTreeSet::new();
    let mut ids = BTreeSet::new();
    for member in ["one", "two"] {
        project.write(&format!("crates/{member}/Cargo.toml"), format!("[package]\nname = '{member}'"));
        ["a", "b"].iter().for_each(|file| project.write(&format!("crates/{member}/features/{file}.feature"), &text));
        let mut command = project.command(&["--report=junit:-", "--report=json:run.json"]);
        let xml = Ran::from(command.current_dir(project.path(&format!("crates/{member}"))).output().unwrap()).stdout;
        assert_eq!(values(&xml, "testsuite", "file")[1], format!("crates/{member}/features/b.feature"));
        assert_eq!(values(&xml, "testcase", "classname")[0], format!("{member}.crates/{member}/features/a"));
        let names = values(&xml, "testcase", "classname").into_iter().zip(values(&xml, "testcase", "name"));
        cases.extend(names.map(|names| format!("{names:?}")));
        let features: Value = serde_json::from_str(&project.read(&format!("crates/{member}/run.json"))).unwrap();
        let all = items(&features).flat_map(|feature| items(&feature["elements"]).chain([feature]));
        ids.extend(all.map(|item| item["id"].to_string()));
    }
    assert_eq!((cases.len(), ids.len()), (8, 12));
}

#[test]
fn classic_json_has_only_what_its_schema_allows() {
    let features: Value = serde_json::from_str(&one_of_everything().run(&["--report=json:-"]).exits(1).stdout).unwrap();
    let check = |object: &Value, required, optional| {
        assert_names(object.as_object().unwrap().keys().map(String::as_str), required, optional);
    };
    assert_eq!(
        features[0]["tags"],
        json!([{ "name": "@tagged", "type": "Tag", "location": { "line": 1, "column": 1 } }])
    );
    assert_eq!(features[0]["elements"][0]["tags"], json!([{ "name": "@tagged" }, { "name": "@hooked" }]));
    for feature in items(&features) {
        check(feature, "uri id line keyword name description elements", "tags");
        for element in items(&feature["elements"]) {
            check(element, "id line type keyword name description start_timestamp steps", "tags before after");
            assert!(element["start_timestamp"].as_str() > Some("2025"));
            let hooks = items(&element["before"]).chain(items(&element["after"]));
            hooks.for_each(|hook| check(hook, "match result", "embeddings"));
            for step in items(&element["steps"]) {
                check(step, "keyword line name match result", "rows doc_string embeddings");
                check(&step["result"], "status duration", "error_message");
                items(&step["match"]["arguments"]).for_each(|argument| check(argument, "val offset", ""));
            }
        }
    }
}

/// The scenarios that cucumber-reporting counts as passed and as failed: one fails unless all its parts have passed.
fn as_cucumber_reporting_counts(ran: &Ran) -> (usize, usize) {
    let features: Value = serde_json::from_str(&ran.stdout).unwrap();
    let has_passed = |element: &&Value| {
        let mut parts = ["before", "steps", "after"].into_iter().flat_map(|part| items(&element[part]));
        parts.all(|part| part["result"]["status"] == "passed")
    };
    let elements = items(&features).flat_map(|feature| items(&feature["elements"]));
    let (passed, failed): (Vec<_>, Vec<_>) = elements.partition(has_passed);
    (passed.len(), failed.len())
}

#[test]
fn cucumber_reporting_counts_what_has_neither_passed_nor_failed_as_neither() {
    let project = Project::of(&[
        "A: a step that passes",
        "@ignore B: a step that fails",
        "C: a step that skips",
        "@expect-fail D: a step that fails",
        "@red E: unknown",
        "@stray F: another thread panics",
    ]);
    for mode in MODES {
        let run = |tags| project.run(&[mode, "--report=json:-", "--tags", tags]);
        let green = run("not @red and not @stray").exits(0).says("B (line 6) is left out, ignored");
        assert_eq!(as_cucumber_reporting_counts(&green.says("D (line 12) is left out, failed as expected")), (1, 0));
        assert_eq!(as_cucumber_reporting_counts(&run("not @stray").exits(1)), (1, 1));
        assert_eq!(as_cucumber_reporting_counts(&run("not @red").exits(1)).1, 1);
    }
    project.run(&["::A", "--dry-run", "--report=json:-"]).exits(0).says(r#""status":"skipped""#);
}

#[test]
fn an_ambiguous_step_is_failed_in_classic_json() {
    let ran =
        Project::of(&["A: I note the process"]).run(&["--report=json:-"]).exits(1).warns("1 Scenario (1 ambiguous)");
    ran.says(r#""status":"failed""#).says("more than one definition matches");
}
