//! What the server's own Run command runs.

use serde_json::{Value, json};

use crate::client::Client;
use crate::project::Project;
use crate::target_folder;

const RUST: &str = "#[cwt::given(\"a pear\")]\nfn pear() {}\ncwt::main!();\n";
const FEATURE: &str = "Feature: A\n  Scenario: B\n    Given a pear\n";

/// The command of the first scenario's Run lens.
fn lens(client: &mut Client) -> Value {
    client.ask("codeLens", "features/a.feature", json!({})).unwrap()[2]["command"].take()
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn nothing_runs_while_the_feature_or_the_code_is_unsaved() {
    let project = Project::with("not-saved", RUST);
    project.write("features/a.feature", &FEATURE.replace('\n', "\r\n"));
    let mut client = Client::start(project.root(), &target_folder());
    let refusal = |client: &mut Client| {
        let command = lens(client);
        client.request("workspace/executeCommand", command).unwrap_err().message
    };
    client.edit("didOpen", "features/a.feature", &FEATURE.replace("Scenario", "Scenario: New\n* a fig\nScenario"));
    assert!(refusal(&mut client).contains("a.feature first"));
    client.edit("didChange", "features/a.feature", FEATURE);
    client.edit("didOpen", "tests/bdd.rs", &RUST.replace("{}", "{ panic!() }"));
    assert!(refusal(&mut client).contains("bdd.rs first"));
    client.shut_down();
}

#[test]
#[ignore = "builds a project"]
fn a_run_has_the_cargo_features_of_the_last_one() {
    let project = Project::empty();
    let features = "[features]\ndefault = [\"figs\"]\nfigs = []\npears = []";
    project.package("", "featured", &format!("{features}\n[[test]]\nname = \"bdd\"\nharness = false\n[workspace]"));
    let other = "#[cfg(feature = \"figs\")]\n#[cwt::given(\"a pear\")]\nfn fig() {}";
    project.write("tests/bdd.rs", &format!("#[cfg(feature = \"pears\")]\n{RUST}{other}"));
    project.write("features/a.feature", FEATURE);
    let mut cargo = std::process::Command::new(env!("CARGO"));
    cargo.args(["test", "--no-default-features", "--features", "pears"]).current_dir(project.root());
    let output = cargo.env("CARGO_TARGET_DIR", target_folder()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    let mut client = Client::start(project.root(), &target_folder());
    // Other tests may be building in the same target folder.
    client.patience *= 15;
    assert_eq!(client.open("features/a.feature"), [Value::Null; 0]);
    let command = lens(&mut client);
    assert_eq!(command["arguments"][0]["featureArgs"], json!(["--features=pears", "--no-default-features"]));
    client.request("workspace/executeCommand", command.clone()).unwrap();
    let message = client.wait_for("window/showMessage", |_| true);
    assert!(message["message"].as_str().unwrap().contains("1 Scenario (1 passed"), "{message}");
    client.shut_down();

    let mut client = Client::start(project.root(), &target_folder());
    assert_eq!(lens(&mut client), command);
    client.shut_down();
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn a_step_that_main_may_make_is_a_note_and_no_error() {
    let main = |calls| format!("fn main() -> cwt::Outcome {{ cwt::Runner::new(){calls}.run() }}");
    let made = ".definitions(cwt::Definitions::all().given(\"a pear\", |_: &mut (), _, _| {}))";
    for (calls, is_known) in
        [(".definitions(cwt::Definitions::all())", true), (made, false), (".filter(|_| true)", false)]
    {
        let project = Project::with("computed", &main(calls));
        project.write("features/a.feature", FEATURE);
        let mut client = Client::start(project.root(), &target_folder());
        let problem = client.open("features/a.feature").remove(0);
        assert_eq!(problem["severity"] == 1, is_known, "{problem}");
        assert_eq!(problem["message"].as_str().unwrap().starts_with("only a run can tell"), !is_known, "{problem}");
        client.shut_down();
    }
}
