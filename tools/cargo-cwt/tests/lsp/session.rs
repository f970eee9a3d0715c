//! What the server does between the protocol and the disk.

use std::io::Write;

use serde_json::{Value, json};

use crate::client::Client;
use crate::project::Project;
use crate::target_folder;

const RUST: &str = "#[cwt::given(\"😀 has {int} pears\")]\nfn has(_: u32) {}\ncwt::main!();\n";
const FEATURE: &str = "Feature: A\n  Scenario: B\n    Given 😀 has 1 pears\n";
const PUBLISH: &str = "textDocument/publishDiagnostics";

fn start(name: &str) -> (Project, Client) {
    let project = Project::with(name, RUST);
    project.write("features/a.feature", FEATURE);
    let client = Client::start(project.root(), &target_folder());
    (project, client)
}

fn count(published: &Value) -> usize {
    published["diagnostics"].as_array().unwrap().len()
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn unsaved_rust_counts_until_it_is_closed() {
    let (_project, mut client) = start("unsaved");
    assert_eq!(client.open("features/a.feature").len(), 0);
    let in_rust = client.edit("didOpen", "tests/bdd.rs", &RUST.replace("pears", "figs"));
    assert_eq!(in_rust[0]["code"], "unused");
    let range = json!({ "start": { "line": 2, "character": 10 }, "end": { "line": 2, "character": 24 } });
    assert_eq!(client.diagnostics[&client.uri("features/a.feature")][0]["range"], range);
    client.notify("textDocument/didClose", json!({ "textDocument": { "uri": client.uri("tests/bdd.rs") } }));
    client.wait_for(PUBLISH, |it| it["uri"].as_str().unwrap().ends_with(".feature") && count(it) == 0);
    client.shut_down();
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn changes_on_disk_are_found_without_being_told() {
    let (project, mut client) = start("polled");
    client.open("features/a.feature");
    project.write("features/new.feature", &FEATURE.replace("pears", "figs"));
    client.wait_for(PUBLISH, |it| it["uri"].as_str().unwrap().ends_with("new.feature") && count(it) == 1);
    std::fs::remove_file(project.root().join("features/new.feature")).unwrap();
    client.wait_for(PUBLISH, |it| it["uri"].as_str().unwrap().ends_with("new.feature") && count(it) == 0);
    client.shut_down();
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn a_rename_edits_a_closed_file_as_it_is_now() {
    let (project, mut client) = start("renamed");
    client.open("features/a.feature");
    project.write("tests/bdd.rs", &format!("\n\n{RUST}"));
    let asked = json!({ "position": { "line": 2, "character": 12 }, "newName": "😀 has {int} figs" });
    let changes = &client.ask("rename", "features/a.feature", asked).unwrap()["changes"];
    assert_eq!(changes[client.uri("tests/bdd.rs")][0]["range"]["start"], json!({ "line": 2, "character": 13 }));
    assert_eq!(changes[client.uri("features/a.feature")][0]["range"]["start"], json!({ "line": 2, "character": 19 }));
    client.shut_down();
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn a_file_that_is_not_saved_yet_belongs_to_its_folders_target() {
    let (_project, mut client) = start("new-file");
    let problems = client.edit("didOpen", "features/b.feature", &FEATURE.replace("pears", "figs"));
    assert_eq!(problems[0]["code"], "undefined");
    client.shut_down();
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn the_server_builds_nothing_and_runs_only_its_own_lenses() {
    let project = Project::with("untouched", RUST);
    project.write("build.rs", "fn main() { std::fs::write(\"built\", \"\").unwrap() }");
    project.write("features/a.feature", FEATURE);
    std::fs::remove_file(project.root().join("Cargo.lock")).unwrap();
    let mut client = Client::start(project.root(), &project.root().join("target"));
    let mut command = client.ask("codeLens", "features/a.feature", json!({})).unwrap()[2]["command"].take();
    assert_eq!(
        command["arguments"][0]["args"],
        json!(["test", "-p", "untouched", "--test", "bdd", "--", "features/a.feature:2"])
    );
    command["arguments"][0]["args"] = json!(["build"]);
    assert!(client.request("workspace/executeCommand", command).is_err());
    client.shut_down();
    assert!(["built", "target", "Cargo.lock"].iter().all(|name| !project.root().join(name).exists()));
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn the_list_of_scenarios_is_told_to_be_outdated() {
    let (_project, mut client) = start("listed");
    let scenario = client.request("cwt/scenarios", Value::Null).unwrap()[0]["features"][0]["children"][0].take();
    let expected =
        json!({ "kind": "scenario", "name": "B", "line": 2, "testName": "features/a.feature::B", "children": [] });
    assert_eq!(scenario, expected);
    let document = json!({ "uri": client.uri("features/a.feature"), "text": "" });
    client.notify("textDocument/didOpen", json!({ "textDocument": document }));
    client.wait_for("cwt/scenariosChanged", |_| true);
    client.shut_down();
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn a_broken_manifest_or_message_is_survived() {
    let (project, mut client) = start("broken");
    client.open("features/a.feature");
    project.write("Cargo.toml", "[package");
    client.wait_for("window/showMessage", |it| it["message"].as_str().unwrap().contains("Cargo.toml"));
    client.input.write_all(b"Content-Length: 3\r\n\r\n{{{").unwrap();
    assert_eq!(client.ask("hover", "features/a.feature", json!({ "position": "here" })).unwrap_err().code, -32602);
    assert_eq!(client.edit("didChange", "features/a.feature", &FEATURE.replace('1', "x"))[0]["code"], "undefined");
    client.shut_down();
}

#[test]
#[ignore = "builds a project"]
fn a_lens_runs_its_scenario_and_the_run_tells_of_steps_that_macros_make() {
    let rust = "macro_rules! make { ($text:literal) => { #[cwt::given($text)] fn made() {} } }\nmake!(\"made\");\ncwt::main!();";
    let project = Project::with("lensed", rust);
    project.write("features/a.feature", "Feature: A\nScenario: B\nGiven made\nScenario: C\nGiven missing\n");
    let mut client = Client::start(project.root(), &target_folder());
    assert_eq!(client.open("features/a.feature").len(), 2);
    // The first lens has to build cwt.
    client.patience *= 15;
    let lenses = client.ask("codeLens", "features/a.feature", json!({})).unwrap();
    for (lens, says) in [(2, "1 Scenario (1 passed"), (4, "failed; the output is in"), (3, "--no-isolate")] {
        client.request("workspace/executeCommand", lenses[lens]["command"].clone()).unwrap();
        let message = client.wait_for("window/showMessage", |_| true);
        assert!(message["message"].as_str().unwrap().contains(says), "{message}");
    }
    if client.diagnostics[&client.uri("features/a.feature")][1].is_object() {
        client.wait_for(PUBLISH, |it| count(it) == 1);
    }
    let found = client.ask("definition", "features/a.feature", json!({ "position": { "line": 2, "character": 0 } }));
    assert_eq!(found.unwrap()[0]["range"]["start"]["line"], 1);
    client.shut_down();
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn the_rows_of_a_data_file_are_tests_and_follow_that_file() {
    let project = Project::with("rows", RUST);
    project.write("features/a.feature", "Feature: A\nScenario: B\n* 😀 has <n> pears\n@examples(a.csv)\nExamples:\n");
    project.write("features/a.csv", "n\n1\n\n2\n");
    let mut client = Client::start(project.root(), &target_folder());
    assert_eq!(client.open("features/a.feature"), [Value::Null; 0]);
    let tests = client.request("cwt/scenarios", Value::Null).unwrap();
    let row = &tests[0]["features"][0]["children"][0]["children"][0]["children"][1];
    assert!(row["rowInFile"][0].as_str().unwrap().ends_with("a.csv") && row["rowInFile"][1] == 4, "{tests}");

    for (rows, message) in [("n\n1\nmany\n", "many pears"), ("n\n1\n2,3\n", "a.csv:3: expected 1 cells")] {
        project.write("features/a.csv", rows);
        client.wait_for(PUBLISH, |it| it["diagnostics"].to_string().contains(message));
    }
    client.shut_down();
}
